#include "frontend/translate.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <span>

#include "frontend/process.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace wavecc::frontend {
namespace {

constexpr uint32_t kSwappedMagic = 0x03022307;

struct Tool {
  std::string_view name;
  std::string_view olderName;
  std::string_view language;
  std::string_view package;
};

constexpr Tool kGlslang = {"glslang", "glslangValidator", "GLSL", "glslang-tools"};
constexpr Tool kGlslangForHlsl = {"glslang", "glslangValidator", "HLSL", "glslang-tools"};
constexpr Tool kAssembler = {"spirv-as", "spirv-as", "SPIR-V text", "spirv-tools"};

std::vector<uint32_t> wordsOf(std::string_view bytes) {
  if (bytes.empty()) failInvalid(Origin::Unknown, "the file is empty");
  if (bytes.size() % 4 != 0) {
    failInvalid(Origin(bytes.size() / 4), "the module is cut short or is not SPIR-V: {} bytes are not whole words",
                bytes.size());
  }
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == kSwappedMagic) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  }
  return words;
}

// Indents the tool's lines, and gives the name of the file where the tool saw only its standard input.
std::string quoteMessages(std::string_view messages, std::string_view path) {
  constexpr std::string_view kPlace = " stdin:";
  std::string quoted;
  while (!messages.empty()) {
    std::string line(popUntil(messages, '\n'));
    line.erase(line.find_last_not_of(' ') + 1);
    if (const size_t place = line.find(kPlace); place != std::string::npos) {
      line.replace(place + 1, kPlace.size() - 2, path);
    }
    if (!line.empty()) quoted += "\n  " + line;
  }
  return quoted;
}

std::vector<uint32_t> translate(const Tool& tool, Invocation invocation, std::string_view path) {
  std::optional<std::string> program = findProgram(tool.name);
  if (!program) program = findProgram(tool.olderName);
  if (!program) {
    failUnsupported(Origin::Unknown, "{} needs {}, which is not on PATH; Debian has it in the package {}",
                    tool.language, tool.olderName, tool.package);
  }
  const TemporaryFile module;
  invocation.program = *program;
  invocation.arguments.insert(invocation.arguments.end(), {"-o", module.path()});
  const Outcome outcome = runProgram(invocation);
  if (outcome.status != 0) {
    failInvalid(Origin::Unknown, "{} rejects this {} (status {}):{}", tool.name, tool.language, outcome.status,
                quoteMessages(outcome.output + outcome.errors, path));
  }
  return wordsOf(module.read());
}

// glslang's line information calls its standard input "stdin", in the module's first OpString.
void nameSourceFile(std::vector<uint32_t>& words, std::string_view path) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpString = 7;
  size_t at = kHeaderWords;
  while (at < words.size() && (words[at] & 0xffff) != kOpString) at += std::max(words[at] >> 16, 1U);
  if (at >= words.size()) return;

  std::vector<uint32_t> name(path.size() / 4 + 1);
  std::memcpy(name.data(), path.data(), path.size());
  const auto text = words.erase(words.begin() + at + 2, words.begin() + at + (words[at] >> 16));
  words.insert(text, name.begin(), name.end());
  words[at] = uint32_t(2 + name.size()) << 16 | kOpString;
}

std::string stageOf(const Options& options, const std::string& path) {
  return options.stage.empty() ? std::string(glslStageOf(path)) : options.stage;
}

std::vector<uint32_t> runGlslang(const Tool& tool, std::string_view text, const Options& options,
                                 const std::string& path, const std::vector<std::string>& arguments) {
  const std::string stage = stageOf(options, path);
  // The text goes by standard input, since it may differ from the file in its encoding.
  Invocation invocation{
      .arguments = {"--stdin", "-S", stage.empty() ? "comp" : stage, "--target-env", "vulkan1.3", "--quiet"},
      .input = std::string(text),
      .folder = std::filesystem::path(path).parent_path()};
  invocation.arguments.insert(invocation.arguments.end(), arguments.begin(), arguments.end());
  if (options.lineInformation) invocation.arguments.emplace_back("-g");
  for (const std::string& define : options.defines) {
    // glslang would give a bare name no value, where C compilers give it 1.
    invocation.arguments.push_back("-D" + define + (define.find('=') == std::string::npos ? "=1" : ""));
  }
  for (const std::string& folder : options.includeFolders) {
    invocation.arguments.push_back("-I" + (std::filesystem::current_path() / folder).native());
  }
  std::vector<uint32_t> words = translate(tool, invocation, path);
  if (options.lineInformation) nameSourceFile(words, path);
  return words;
}

std::vector<uint32_t> compileHlsl(std::string_view text, const Options& options, const std::string& path) {
  if (stageOf(options, path).empty()) {
    failInvalid(Origin::Unknown, "HLSL needs its stage: give --stage, or a name such as lit.frag.hlsl");
  }
  return runGlslang(kGlslangForHlsl, text, options, path,
                    {"-D", "-e", options.entryPoint.empty() ? "main" : options.entryPoint, "--auto-map-bindings"});
}

}  // namespace

std::vector<uint32_t> compileGlsl(std::string_view text, const Options& options, const std::string& path) {
  return runGlslang(kGlslang, text, options, path, {});
}

std::vector<uint32_t> assembleSpirv(std::string_view text) {
  constexpr std::string_view kVersionComment = "; Version: ";
  const size_t comment = text.find(kVersionComment);
  const std::string version(comment == std::string_view::npos ? "1.6"
                                                              : text.substr(comment + kVersionComment.size(), 3));
  const Invocation invocation{.arguments = {"-", "--preserve-numeric-ids", "--target-env", "spv" + version},
                              .input = std::string(text)};
  return translate(kAssembler, invocation, {});
}

std::vector<uint32_t> toSpirv(const Input& input, const Options& options) {
  switch (kindOf(input)) {
    case InputKind::Spirv: return wordsOf(input.bytes);
    case InputKind::SpirvText: return assembleSpirv(decodeText(input.bytes));
    case InputKind::Glsl: return compileGlsl(decodeText(input.bytes), options, input.path);
    case InputKind::Hlsl: return compileHlsl(decodeText(input.bytes), options, input.path);
    case InputKind::OpenClC: failInvalid(Origin::Unknown, "OpenCL C holds kernels, and is no stage of a pipeline");
    case InputKind::Fossilize: failUnsupported(Origin::Unknown, "Fossilize archives are not supported");
    case InputKind::IrText:
    case InputKind::Unknown: break;
  }
  failInvalid(
      Origin::Unknown,
      "the file is not SPIR-V, and its name does not end in a stage such as .comp, or in .glsl, .hlsl or .spvasm");
}

}  // namespace wavecc::frontend

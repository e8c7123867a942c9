#include "frontend/translate.h"

#include <cstring>

#include "frontend/glsl_text.h"
#include "frontend/process.h"
#include "frontend/source_files.h"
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
  std::string_view advice;  // For when it fails.
};

constexpr Tool kGlslang = {"glslang", "glslangValidator", "GLSL", "glslang-tools"};
constexpr Tool kGlslangForAnyStage = {"glslang", "glslangValidator", "GLSL", "glslang-tools",
                                      "\n  It was read as a compute shader, since its name has no stage. See --stage."};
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

std::string indented(std::string_view messages) {
  std::string lines;
  while (!messages.empty()) {
    std::string line(popUntil(messages, '\n'));
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) lines += "\n  " + line;
  }
  return lines;
}

std::vector<uint32_t> translate(const Tool& tool, Invocation invocation, const SourceFiles* sources = nullptr) {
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
    const std::string messages = outcome.output + outcome.errors;
    failInvalid(Origin::Unknown, "{} rejects this {} (status {}):{}{}", tool.name, tool.language, outcome.status,
                indented(sources ? sources->withRealNames(messages) : messages), tool.advice);
  }
  return wordsOf(module.read());
}

std::string stageOf(const Options& options, const std::string& path) {
  return options.stage.empty() ? std::string(glslStageOf(path)) : options.stage;
}

std::vector<uint32_t> runGlslang(const Tool& tool, std::string_view text, const Options& options,
                                 const std::string& path, const std::vector<std::string>& arguments) {
  const std::string stage = stageOf(options, path);
  const SourceFiles sources(text, path, options.includeFolders);
  Invocation invocation{
      .arguments = {"--stdin", "-S", stage.empty() ? "comp" : stage, "--target-env", "vulkan1.3", "--quiet"},
      .input = sources.firstCopy(),
      .folder = sources.folder()};
  if (tool.language == kGlslang.language) enableIncludes(invocation.input);
  invocation.arguments.insert(invocation.arguments.end(), arguments.begin(), arguments.end());
  if (options.lineInformation) invocation.arguments.emplace_back("-g");
  for (const std::string& define : options.defines) {
    // glslang would give a bare name no value, where C compilers give it 1.
    invocation.arguments.push_back("-D" + define + (define.find('=') == std::string::npos ? "=1" : ""));
  }
  if (options.includedFiles) sources.listIncluded(*options.includedFiles);
  const std::vector<uint32_t> words = translate(tool, invocation, &sources);
  return options.lineInformation ? sources.withRealSources(words) : words;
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
  Options staged = options;
  staged.stage = stageOf(options, path);
  if (staged.stage.empty()) staged.stage = pragmaStageOf(text);
  return runGlslang(staged.stage.empty() ? kGlslangForAnyStage : kGlslang, text, staged, path, {});
}

std::vector<uint32_t> assembleSpirv(std::string_view text) {
  constexpr std::string_view kVersionComment = "; Version: ";
  const size_t comment = text.find(kVersionComment);
  const std::string version(comment == std::string_view::npos ? "1.6"
                                                              : text.substr(comment + kVersionComment.size(), 3));
  const Invocation invocation{.arguments = {"-", "--preserve-numeric-ids", "--target-env", "spv" + version},
                              .input = std::string(text)};
  return translate(kAssembler, invocation);
}

std::vector<uint32_t> toSpirv(const Input& input, const Options& options) {
  switch (kindOf(input)) {
    case InputKind::Spirv: return wordsOf(input.bytes);
    case InputKind::SpirvText: return assembleSpirv(decodeText(input.bytes));
    case InputKind::Glsl: return compileGlsl(decodeText(input.bytes), options, input.path);
    case InputKind::Hlsl: return compileHlsl(decodeText(input.bytes), options, input.path);
    case InputKind::OpenClC: failInvalid(Origin::Unknown, "OpenCL C holds kernels, and is no stage of a pipeline");
    case InputKind::Fossilize: failInvalid(Origin::Unknown, "a Fossilize archive holds many pipelines; batch takes it");
    case InputKind::IrText:
    case InputKind::Unknown: break;
  }
  if (input.path == kNamelessInput)
    failInvalid(Origin::Unknown, "this is not plainly SPIR-V or GLSL; in place of -, give a name such as stdin:a.cl");
  failInvalid(
      Origin::Unknown,
      "the file is not SPIR-V, and its name does not end in a stage such as .comp, or in .glsl, .hlsl or .spvasm");
}

}  // namespace wavecc::frontend

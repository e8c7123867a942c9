#include "report/sources/debug_lines.h"

#include <charconv>
#include <map>

#include "frontend/process.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace wavecc::report {
namespace {

// A line of "FILE:NUMBER" for each word.
std::string askTool(std::string_view codeObject, uint64_t address, uint32_t bytes) {
  std::optional<std::string> program = frontend::findProgram("llvm-addr2line-22");
  if (!program) program = frontend::findProgram("llvm-addr2line");
  if (!program)
    failUnsupported(Origin::Unknown, "its source lines need llvm-addr2line; Debian has it in the package llvm-22");
  const frontend::TemporaryFile file;
  file.write(codeObject);
  frontend::Invocation invocation{.program = *program, .arguments = {"--no-debuginfod", "--obj=" + file.path()}};
  for (uint32_t offset = 0; offset < bytes; offset += 4) invocation.input += fmt::format("{:#x}\n", address + offset);
  const frontend::Outcome outcome = frontend::runProgram(invocation);
  if (outcome.status != 0) failInvalid(Origin::Unknown, "llvm-addr2line cannot read its source lines");
  return outcome.output;
}

}  // namespace

bool hasDebugLines(std::string_view codeObject) { return codeObject.find(".debug_line") != std::string_view::npos; }

std::vector<CodeOrigin> readDebugLines(std::string_view codeObject, uint64_t address, uint32_t bytes,
                                       Sources& sources) {
  const std::string answers = askTool(codeObject, address, bytes);
  std::map<std::string_view, uint32_t> files;
  std::vector<CodeOrigin> origins;
  std::string_view rest = answers;
  for (uint32_t offset = 0; !rest.empty(); offset += 4) {
    const std::string_view answer = popUntil(rest, '\n');
    const std::string_view name = answer.substr(0, answer.rfind(':'));
    SourceLine line;
    if (name != answer) std::from_chars(answer.data() + name.size() + 1, answer.data() + answer.size(), line.number);
    if (line) {
      const auto [file, isNew] = files.try_emplace(name);
      if (isNew) file->second = sources.addFromDisk(std::string(name));
      line.file = file->second;
    }
    if (origins.empty() || origins.back().line != line) origins.push_back({offset, line});
  }
  return origins;
}

}  // namespace wavecc::report

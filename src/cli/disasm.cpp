// wavecc disasm
#include <fmt/core.h>

#include "cli/output.h"
#include "cli/program.h"
#include "isa/text/disassemble.h"

namespace wavecc::cli {

Status disasmCommand(const Options& options) {
  for (const Program& program : loadPrograms(options)) {
    const bool named = !program.name.empty();
    const std::string labelPrefix = named ? fmt::format(".L{}_", program.name) : ".L";
    if (named) printResult(fmt::format("\n; {}, wave{}\n{}:\n", program.chip->name, program.waveSize, program.name));
    printResult(isa::disassemble(
        *program.chip, program.waveSize, program.words,
        {.executableWords = program.executableWords, .labelPrefix = labelPrefix, .showWords = options.code.showWords}));
  }
  return Status::Done;
}

}  // namespace wavecc::cli

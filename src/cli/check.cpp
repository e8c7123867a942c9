// wavecc check
#include "cli/output.h"
#include "cli/program.h"

namespace wavecc::cli {

Status checkCommand(const Options& options) {
  std::string problems;
  for (const Program& program : loadPrograms(options)) {
    problems += findProblems(program, options.input, options.code.strict);
  }
  printDiagnostics(problems);
  return problems.empty() ? Status::Done : Status::Failed;
}

}  // namespace wavecc::cli

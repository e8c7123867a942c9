// The wavecc command: the one place where a failure becomes a message and an exit status.
#include "cli/failure.h"
#include "cli/options.h"
#include "cli/output.h"

int main(int argumentCount, char** arguments) {
  using namespace wavecc::cli;
  std::string subject = "wavecc";
  try {
    const Options options = parseCommandLine(argumentCount, arguments);
    if (!options.input.empty()) subject = options.input;
    return int(options.command ? options.command(options) : Status::Done);
  } catch (const UsageError& error) {
    printDiagnostics(diagnosticLine("wavecc", "error", error.what()));
    return int(Status::BadUsage);
  } catch (const std::exception& exception) {
    printDiagnostics(describe(exception, subject));
    return int(Status::Failed);
  }
}

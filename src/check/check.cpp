#include "check/check.h"

#include <fmt/core.h>

#include "check/inspection.h"

namespace wavecc::check {
namespace {

void reportEscape(Inspection& inspection, std::span<const uint32_t> words, const analysis::Escape& escape) {
  using enum analysis::Escape::Kind;
  if (escape.kind == UnknownInstruction) {
    inspection.report(
        {Finding::Kind::IllegalInstruction, uint32_t(escape.byteOffset),
         fmt::format(".long {:#010x}", words[escape.byteOffset / 4]),
         fmt::format("wavecc knows no such {} instruction, and cannot check past it", inspection.chip().name)});
    return;
  }
  const char* const place = escape.kind == TargetInsideInstruction ? "inside an instruction" : "outside the code";
  if (escape.from == analysis::Block::kNone) {
    inspection.report(
        {Finding::Kind::ControlFlow, uint32_t(escape.byteOffset), "entry point", fmt::format("lies {}", place)});
  } else {
    inspection.report(Finding::Kind::ControlFlow, escape.from,
                      escape.kind == RunsOffEnd ? "the wave runs off the end of the code"
                                                : fmt::format("its target, {:#x}, lies {}", escape.byteOffset, place));
  }
}

}  // namespace

std::vector<Finding> checkCode(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
                               const Options& options) {
  const analysis::Program program(chip, waveSize, words, options.entries);
  Inspection inspection(program, options);
  for (const analysis::Escape& escape : program.escapes()) reportEscape(inspection, words, escape);
  checkInstructions(inspection);
  checkWaits(inspection);
  checkLateReads(inspection);
  checkSequences(inspection);
  checkHazards(inspection);
  if (inspection.budget().isSpent())
    inspection.report({Finding::Kind::ControlFlow, 0, "entry point", "the code has too many paths to check them all"});
  return inspection.takeFindings();
}

std::string toString(const Finding& finding) {
  return fmt::format("{:#x}: {}: {}", finding.byteOffset, finding.instruction, finding.reason);
}

}  // namespace wavecc::check

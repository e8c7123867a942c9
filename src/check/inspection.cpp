#include "check/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "isa/graphics.h"
#include "isa/text/print.h"

namespace wavecc::check {
namespace {

isa::Wait waitBefore(const target::Chip& chip, const isa::Instruction& instruction) {
  isa::Wait wait = isa::waitOf(chip, instruction).value_or(isa::Wait());
  if (instruction.encoding == isa::Encoding::Vinterp && instruction.modifiers.immediate != isa::kNoInterpolationWait)
    wait[isa::Counter::Exp] = uint8_t(instruction.modifiers.immediate);
  return wait;
}

}  // namespace

Inspection::Inspection(const analysis::Program& program, const Options& options)
    : program_(program), strict_(options.strict), budget_(options.mostSteps), accesses_(program.instructions().size()) {
  for (const analysis::Block& block : program.blocks()) {
    for (uint32_t i = block.first; i < block.end && block.isReachable; ++i) {
      reachable_.push_back(i);
      accesses_[i].reads = isa::registersRead((*this)[i], waveSize());
      accesses_[i].writes = isa::registersWritten((*this)[i], waveSize());
      accesses_[i].wait = waitBefore(chip(), (*this)[i]);
    }
  }
}

isa::RegisterRange Inspection::source(uint32_t index, unsigned place) const {
  const isa::Operand first = (*this)[index].sources[place];
  if (!isVgpr(first) && !isScalarRegister(first)) return {isa::Operand::None, 0};
  return {first, uint16_t(isa::sourceDwords((*this)[index], place, waveSize()))};
}

std::string Inspection::describe(uint32_t index) const {
  return fmt::format("the {} at {:#x}", isa::mnemonic(chip(), (*this)[index].opcode), program_.byteOffset(index));
}

void Inspection::report(Finding::Kind kind, uint32_t index, std::string reason) {
  constexpr unsigned kStepsToFormat = 32;
  budget_.spend(kStepsToFormat);
  if (accesses_[index].reported.has(kind)) return;
  accesses_[index].reported |= kind;
  report({kind, program_.byteOffset(index), isa::toString(chip(), waveSize(), (*this)[index]), std::move(reason)});
}

std::vector<Finding> Inspection::takeFindings() {
  std::ranges::sort(findings_, {},
                    [](const Finding& each) { return std::tie(each.byteOffset, each.kind, each.reason); });
  return std::move(findings_);
}

}  // namespace wavecc::check

#include "check/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "isa/print.h"

namespace wavecc::check {

Inspection::Inspection(const analysis::Program& program, bool strict)
    : program_(program), strict_(strict), accesses_(program.instructions().size()) {
  for (const analysis::Block& block : program.blocks()) {
    for (uint32_t i = block.first; i < block.end && block.isReachable; ++i) {
      reachable_.push_back(i);
      accesses_[i].reads = isa::registersRead((*this)[i], waveSize());
      accesses_[i].writes = isa::registersWritten((*this)[i], waveSize());
    }
  }
}

std::string Inspection::describe(uint32_t index) const {
  return fmt::format("the {} at {:#x}", isa::mnemonic(chip(), (*this)[index].opcode), program_.byteOffset(index));
}

void Inspection::report(Finding::Kind kind, uint32_t index, std::string reason) {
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

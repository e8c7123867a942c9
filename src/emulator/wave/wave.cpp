#include "emulator/wave/wave.h"

#include <algorithm>

#include "emulator/wave/generations.h"
#include "isa/text/print.h"
#include "target/registers.h"

namespace wavecc::emulator {

void throwFault(Fault::Kind kind, Lane lane, fmt::string_view format, fmt::format_args arguments) {
  throw WaveFault({.kind = kind, .cause = fmt::vformat(format, arguments), .lane = lane});
}

VgprCounts declaredVgprs(const Dispatch& dispatch) {
  const bool shares = dispatch.waveSize == 64 && dispatch.chip->has(target::Feature::SharedVgprs);
  return {(target::rsrc1::kVgprBlocks.get(dispatch.rsrc1) + 1) * target::rsrc1::vgprBlock(dispatch.waveSize),
          shares ? target::rsrc3::kSharedVgprBlocks.get(dispatch.rsrc3) * target::rsrc3::kSharedVgprBlock : 0};
}

uint32_t declaredSgprs(const Dispatch& dispatch) {
  using namespace target::rsrc1;
  const target::Chip& chip = *dispatch.chip;
  if (!chip.has(target::Feature::AllocatedSgprs)) return chip.limits.sgprs;
  return roundUp((kSgprBlocks.get(dispatch.rsrc1) + 1) * kSgprBlock, rulesOf(chip).sgprGranule);
}

void checkDeclared(isa::RegisterRange range, const target::Chip& chip, VgprCounts vgprs) {
  using enum isa::Operand;
  if (isa::isVgpr(range.first)) {
    if (range.end() <= isa::vgpr(vgprs.total())) return;
    fault(Fault::Kind::Register, kWholeWave, "v{} is beyond the {} VGPRs that the program declares",
          isa::vgprIndex(range.end()) - 1, vgprs.total());
  }
  const auto within = [&](isa::Operand first, unsigned count) {
    return range.first >= first && range.end() <= first + count;
  };
  if (within(Sgpr0, chip.limits.sgprs) || within(VccLo, 2) || within(M0, 1) || within(ExecLo, 2) || within(Scc, 1))
    return;
  if (chip.has(target::Feature::FlatAddressing) && within(isa::flatScratch(isa::familyOf(chip)), 2)) return;
  fault(Fault::Kind::Register, kWholeWave, "{} is beyond the SGPRs that a program may use",
        isa::registerName(range.first, range.count));
}

}  // namespace wavecc::emulator

#include "emulator/vector/plan.h"

#include "emulator/wave/generations.h"
#include "isa/dpp.h"

namespace wavecc::emulator {
namespace {

using isa::Encoding;
using isa::OperandType;
using isa::Trait;

constexpr const LaneFunction* (*kTables[])(isa::Opcode) = {findIntegerFunction, findFloatFunction, findConversion,
                                                           findSpecialFloatFunction, findPackedIntegerFunction};

constexpr Field kSdwaFields[] = {{0, 8}, {8, 8}, {16, 8}, {24, 8}, {0, 16}, {16, 16}, {0, 32}};
enum SdwaUnused : uint8_t { Pad, SignExtend, Preserve };

constexpr unsigned kResultOpsel = 3;

uint8_t halfShift(unsigned selects, unsigned index) { return selects >> index & 1 ? 16 : 0; }

Format formatOf(View view, bool isHalf, bool isWide) {
  if (view != View::Float) return Format::Bits;
  if (isHalf) return Format::F16;
  return isWide ? Format::F64 : Format::F32;
}

bool keepsOtherHalf(const target::Chip& chip, isa::Opcode opcode) {
  using enum isa::Opcode;
  const OtherHalf rule = rulesOf(chip).otherHalf;
  if (rule != OtherHalf::ZeroedByOldOpcodes) return rule == OtherHalf::Kept;
  if (opcode == v_mac_f16 || opcode == v_madak_f16 || opcode == v_madmk_f16) return true;
  return !isa::isShortVectorAlu(isa::info(opcode).encodingIn(isa::familyOf(chip))) &&
         isa::name(opcode).find("legacy") == std::string_view::npos;
}

class Planner {
 public:
  Planner(const Site& site, const LaneFunction& function)
      : site_(site),
        function_(function),
        instruction_(site.instruction),
        modifiers_(site.instruction.modifiers),
        isVop3p_(instruction_.encoding == Encoding::Vop3p),
        isSdwa_(modifiers_.extension == isa::Extension::Sdwa) {}

  VectorPlan plan(uint32_t variant, bool wideHost) {
    plan_.loop = wideHost ? function_.wide : function_.baseline;
    plan_.variant = negateMeansSigned() ? modifiers_.negate : variant;
    plan_.isScalar = isa::isScalarAlu(instruction_.encoding) || site_.has(Trait::ScalarResult);
    planDenormals();
    plan_.parts = isa::isPacked(site_.info().results[0]) && isa::isPacked(site_.info().sources[0]) ? 2 : 1;
    plan_.sourceCount = site_.info().sourceCount;
    for (unsigned part = 0; part < plan_.parts; ++part)
      for (unsigned i = 0; i < plan_.sourceCount; ++i) plan_.sources[part][i] = planSource(i, part);
    if (site_.has(Trait::ReadsVcc))
      plan_.sources[0][plan_.sourceCount++] = {.scalar = {site_, isa::Operand::VccLo, OperandType::Mask},
                                               .isMask = true};
    if (modifiers_.extension == isa::Extension::Dpp16 || modifiers_.extension == isa::Extension::Dpp8)
      plan_.dpp = planDpp(modifiers_);

    const bool givesOnlyMask = site_.info().results[0] == OperandType::Mask;
    plan_.maskResult = instruction_.results[givesOnlyMask ? 0 : 1];
    if (givesOnlyMask) plan_.secondMask = instruction_.results[1];
    if (!givesOnlyMask) planResult();
    return plan_;
  }

 private:
  bool negateMeansSigned() const { return isVop3p_ && site_.has(Trait::SignModifiers); }

  void planDenormals() {
    constexpr uint32_t kSourceBits = 0b0101;
    const uint32_t all = mode::kDenormals.put(~0U);
    switch (function_.denormals) {
      case Denormals::ByMode: break;
      case Denormals::KeptInSources: plan_.modeSet = mode::kDenormals.put(kSourceBits); break;
      case Denormals::Flushed: plan_.modeCleared = all; break;
      case Denormals::AsOrder: plan_.modeSet = site_.chip().has(target::Erratum::UnflushedMinimum) ? all : 0; break;
    }
  }

  SourcePlan planSource(unsigned index, unsigned part) const {
    const isa::Operand operand = instruction_.sources[index];
    const bool isMixedHalf = site_.has(Trait::MixedPrecision) && halfShift(modifiers_.opselHigh, index);
    const bool isHighHalf = instruction_.opcode == isa::Opcode::s_cvt_hi_f32_f16;
    const OperandType type = isMixedHalf ? OperandType::F16 : site_.info().sources[index];
    const View view = function_.sources[index];

    SourcePlan source;
    if (isa::isVgpr(operand)) {
      source.vgpr = operand;
    } else {
      source.scalar = ScalarSource(site_, operand, type);
    }
    source.isMask = type == OperandType::Mask;
    if (source.isMask) return source;
    source.isWide = isa::dwords(type, kRowLanes) == 2;

    if (isSdwa_ && index < 2) {
      source.selected = kSdwaFields[unsigned(modifiers_.sourceSelect[index])];
      source.selected.isSigned = modifiers_.signExtend >> index & 1;
    }
    if (isHighHalf) {
      source.half = {16, 16};
    } else if (isa::is16Bit(type)) {
      // An accumulator is in the same half as the result.
      const bool accumulates = index == 2 && site_.has(Trait::Accumulates);
      source.half = {halfShift(modifiers_.opsel, accumulates ? kResultOpsel : index), 16, view == View::Signed};
    } else if (isa::isPacked(type)) {
      if (isVop3p_) source.pairShifts = {halfShift(modifiers_.opsel, index), halfShift(modifiers_.opselHigh, index)};
      if (plan_.parts == 2) {
        source.half = {source.pairShifts[part], 16, view == View::Signed};
        source.pairShifts = SourcePlan().pairShifts;
      }
    }
    planSigns(source, index, part, isa::isPacked(type));
    source.format = formatOf(view, source.half.width == 16, source.isWide);
    source.isReshaped = source.pairShifts != SourcePlan().pairShifts || source.selected.width != 32 ||
                        source.half.width != 32 || source.cleared || source.flipped;
    return source;
  }

  void planSigns(SourcePlan& source, unsigned index, unsigned part, bool packed) const {
    if (negateMeansSigned()) return;
    const uint32_t negate = modifiers_.negate >> index & 1, absolute = modifiers_.absolute >> index & 1;
    if (isVop3p_ && packed) {
      // Here they are neg_lo and neg_hi.
      const uint32_t both = negate << 15 | absolute << 31;
      source.flipped = plan_.parts == 2 ? both >> halfShift(part, 0) & 0x8000 : both;
      return;
    }
    const uint32_t signs = source.half.width == 16 ? 0x8000 : (packed ? 0x80008000 : 0x80000000);
    source.cleared = absolute * signs;
    source.flipped = negate * signs;
  }

  void planResult() {
    const OperandType type = site_.info().results[0];
    const bool isHalf = isa::is16Bit(type) || plan_.parts == 2;
    plan_.result = instruction_.results[0];
    plan_.isWide = site_.resultDwords() == 2;
    plan_.format = formatOf(function_.result, isHalf, plan_.isWide);
    plan_.rounding = instruction_.opcode == isa::Opcode::v_cvt_pk_u8_f32 ? Format::F32 : plan_.format;
    plan_.outputModifier = modifiers_.outputModifier;
    plan_.clamps = modifiers_.clamp;
    if (isa::isFloat(type) && plan_.format == Format::Bits && (plan_.clamps || plan_.outputModifier))
      faultUnsupported("an output modifier on this opcode");

    if (plan_.clamps && function_.saturating) {
      const bool isSigned = function_.sources[0] == View::Signed;
      plan_.loop = function_.saturating;
      plan_.highest = int64_t(lowBits((isHalf ? 16 : 32) - isSigned));
      plan_.lowest = isSigned ? ~plan_.highest : 0;
    }

    if (isSdwa_) {
      plan_.placed = kSdwaFields[unsigned(modifiers_.resultSelect)];
      if (isHalf) plan_.placed.width = std::min<uint8_t>(plan_.placed.width, 16);
      plan_.placed.isSigned = modifiers_.resultUnused == SignExtend;
      if (modifiers_.resultUnused == Preserve) keepTheRest();
    } else if (isa::is16Bit(type)) {
      const bool high =
          isVop3p_ ? isa::name(instruction_.opcode).ends_with("mixhi_f16") : modifiers_.opsel >> kResultOpsel;
      plan_.placed = {halfShift(high, 0), 16};
      if (!plan_.isScalar && keepsOtherHalf(site_.chip(), instruction_.opcode)) keepTheRest();
    }
  }

  void keepTheRest() { plan_.kept = ~BitField{plan_.placed.shift, plan_.placed.width}.put(~0U); }

  const Site& site_;
  const LaneFunction& function_;
  const isa::Instruction& instruction_;
  const isa::Modifiers& modifiers_;
  bool isVop3p_;
  bool isSdwa_;
  VectorPlan plan_;
};

// The place in a row of 16 that `lane` reads, which may lie outside the row.
int placeInRow(int control, int lane) {
  using namespace isa::dpp;
  if (isQuadPermute(control)) return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
  const RowPattern* pattern = findRowPattern(control);
  const int amount = control & 15;
  switch (pattern ? pattern->base : 0) {
    case kRowShiftLeft: return lane + amount;
    case kRowShiftRight: return lane - amount;
    case kRowRotateRight: return (lane - amount) & 15;
    case kRowMirror: return lane ^ 15;
    case kRowHalfMirror: return lane ^ 7;
    case kRowShare: return amount;
    case kRowXorMask: return lane ^ amount;
    default: faultUnsupported("this DPP control");
  }
}

uint8_t dpp16Source(int control, int lane) {
  using namespace isa::dpp;
  const auto inWave = [](int from) { return from >= 0 && from < 64 ? uint8_t(from) : DppPlan::kNoLane; };
  switch (control) {
    case kWaveShiftLeft: return inWave(lane + 1);
    case kWaveShiftRight: return inWave(lane - 1);
    case kWaveRotateLeft: return (lane + 1) & 63;
    case kWaveRotateRight: return (lane - 1) & 63;
    case kRowBroadcast15: return inWave((lane & ~15) - 1);
    case kRowBroadcast31: return inWave((lane & ~31) - 1);
    default: break;
  }
  const int place = placeInRow(control, lane & 15);
  return place >= 0 && place < 16 ? (lane & ~15) | place : DppPlan::kNoLane;
}

}  // namespace

DppPlan planDpp(const isa::Modifiers& modifiers) {
  DppPlan plan = {.fetchesInactive = modifiers.fetchInactive, .zeroesMissing = true};
  if (modifiers.extension == isa::Extension::Dpp8) {
    for (int lane = 0; lane < 64; ++lane) plan.from[lane] = (lane & ~7) | (modifiers.immediate >> 3 * (lane & 7) & 7);
    return plan;
  }
  plan.zeroesMissing = modifiers.boundControl;
  for (int lane = 0; lane < 64; ++lane) {
    plan.from[lane] = dpp16Source(modifiers.immediate, lane);
    if (!(modifiers.rowMask >> lane / 16 & modifiers.bankMask >> lane / 4 % 4 & 1))
      plan.enabled &= ~(uint64_t{1} << lane);
  }
  return plan;
}

std::optional<VectorPlan> planVectorAlu(const Site& site, bool wideHost) {
  const isa::Opcode opcode = site.instruction.opcode;
  if (site.info().encoding == Encoding::Vopc || site.info().encoding == Encoding::Sopc) {
    const Comparison comparison = findComparison(opcode);
    if (comparison.function) return Planner(site, *comparison.function).plan(comparison.variant, wideHost);
  }
  for (const auto table : kTables)
    if (const LaneFunction* function = table(opcode)) return Planner(site, *function).plan(0, wideHost);
  return std::nullopt;
}

}  // namespace wavecc::emulator

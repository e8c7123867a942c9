#include "isa/legality.h"

#include "isa/accesses.h"
#include "isa/constants.h"
#include "isa/dpp.h"
#include "isa/graphics.h"
#include "isa/layout.h"

namespace wavecc::isa {
namespace {

using target::Feature;
using Reason = const char*;

constexpr unsigned kVgprCount = 256;

bool isVgprs(Operand first, unsigned count) { return isVgpr(first) && vgprIndex(first) + count <= kVgprCount; }

// Aligned, and all of one kind.
bool isSgprs(Operand first, unsigned count) {
  if (!isScalarRegister(first)) return false;
  if (count == 1 || (first == Operand::Null && count == 2)) return true;
  if (unsigned(first) & (count == 2 ? 1 : 3)) return false;
  if (first == Operand::VccLo || first == Operand::ExecLo) return count == 2;
  return first + count <= (first < Operand::VccLo ? Operand::VccLo : Operand::M0);
}

bool isExec(Operand operand) { return operand == Operand::ExecLo || operand == Operand::ExecHi; }

bool isStatusValue(const target::Chip& chip, Operand operand) {
  if (operand == Operand::Vccz || operand == Operand::Execz) return familyOf(chip) < Family::Gfx11;
  return operand == Operand::Scc || (operand >= Operand::SharedBase && operand <= Operand::PrivateLimit);
}

// Counts the different scalar values that vector instructions read.
class ScalarSources {
 public:
  void add(Operand operand, unsigned width) {
    if (isVgpr(operand) || isInlineConstant(operand) || operand == Operand::Null) return;
    const RegisterRange range = {operand, uint16_t(width)};
    for (unsigned i = 0; i < count_; ++i)
      if (ranges_[i] == range) return;
    ranges_[count_++] = range;
  }
  unsigned count() const { return count_; }

 private:
  std::array<RegisterRange, 6> ranges_;
  unsigned count_ = 0;
};

// Bit i is set if source i is a lane number or a scalar value, and cannot be a VGPR.
unsigned scalarOnlySources(Opcode opcode) {
  switch (opcode) {
    case Opcode::v_readlane_b32: return 0b010;
    case Opcode::v_writelane_b32: return 0b011;
    case Opcode::v_permlane16_b32:
    case Opcode::v_permlanex16_b32: return 0b110;
    default: return 0;
  }
}

unsigned vectorOnlySources(Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (opcode == Opcode::v_mqsad_u32_u8) return 0b100;
  if (opcode == Opcode::v_writelane_b32 || opcode == Opcode::v_movreld_b32) return 0;
  return row.traits.hasAny({Trait::CrossLane, Trait::WritesSource, Trait::Relative}) ? 0b001 : 0;
}

// The rules for one instruction. Each function gives the first rule that is broken.
class Rules {
 public:
  Rules(const target::Chip& chip, unsigned waveSize, const Instruction& instruction)
      : chip_(chip),
        waveSize_(waveSize),
        opcode_(info(instruction.opcode)),
        instruction_(instruction),
        results_(instruction.results),
        sources_(instruction.sources),
        modifiers_(instruction.modifiers) {}

  Reason check() const {
    const Encoding encoding = instruction_.encoding;
    if (!hasOpcode(chip_, instruction_.opcode)) return "the chip lacks this opcode";
    if (encoding != opcode_.encoding && (encoding != Encoding::Vop3 || !opcode_.hasVop3Form()))
      return "the opcode lacks this encoding";
    for (unsigned i = 0; i < results_.size(); ++i)
      if (opcode_.results[i] == OperandType::None && results_[i] != Operand::None) return "it has a result too many";
    for (unsigned i = 0; i < sources_.size(); ++i)
      if (opcode_.sources[i] == OperandType::None && sources_[i] != Operand::None) return "it has a source too many";

    if (isGraphics(encoding)) return whyIllegalGraphics(chip_, instruction_);
    if (isVectorAlu(encoding)) return vectorAlu();
    if (hasSourceOrResultModifiers() || modifiers_.extension != Extension::None)
      return "only vector ALU instructions take these modifiers";
    return encoding <= Encoding::Sopp ? scalarAlu() : memory();
  }

 private:
  unsigned resultWidth(unsigned index) const { return resultDwords(instruction_, index, waveSize_); }
  unsigned sourceWidth(unsigned index) const { return sourceDwords(instruction_, index, waveSize_); }
  bool hasSourceOrResultModifiers() const {
    return modifiers_.negate | modifiers_.absolute | modifiers_.outputModifier | modifiers_.opsel | modifiers_.clamp;
  }
  bool hasCacheBits() const { return modifiers_.glc || modifiers_.slc || modifiers_.dlc; }

  bool isScalarValue(unsigned index) const {
    const Operand source = sources_[index];
    return isSgprs(source, sourceWidth(index)) || isInlineConstant(source) || source == Operand::Literal ||
           isStatusValue(chip_, source);
  }

  Reason scalarAlu() const {
    if (resultWidth(0) && !isSgprs(results_[0], resultWidth(0))) return "the result must be aligned scalar registers";
    const int32_t immediate = modifiers_.immediate;
    if (!opcode_.has(Trait::Immediate) && immediate) return "the opcode takes no immediate";
    const bool fits = instruction_.encoding == Encoding::Sop1 ? immediate == uint8_t(immediate)
                                                              : immediate >= INT16_MIN && immediate <= UINT16_MAX;
    if (!fits || (opcode_.has(Trait::Branch) && immediate > INT16_MAX)) return "the immediate is out of range";
    if (instruction_.encoding == Encoding::Sopk) return opcode_.sourceCount ? sopkSource() : nullptr;
    for (unsigned i = 0; i < opcode_.sourceCount; ++i)
      if (!isScalarValue(i)) return "a source must be aligned scalar registers or a constant";
    const bool needsRegister = instruction_.opcode == Opcode::s_setpc_b64 ||
                               instruction_.opcode == Opcode::s_movrels_b32 ||
                               instruction_.opcode == Opcode::s_movrels_b64;
    return needsRegister && !isScalarRegister(sources_[0]) ? "the source must be a register" : nullptr;
  }

  Reason sopkSource() const {
    const Operand source = sources_[0];
    switch (instruction_.opcode) {
      case Opcode::s_setreg_imm32_b32: return source == Operand::Literal ? nullptr : "the source must be the literal";
      case Opcode::s_waitcnt_vscnt:
      case Opcode::s_waitcnt_vmcnt:
      case Opcode::s_waitcnt_expcnt:
      case Opcode::s_waitcnt_lgkmcnt:
        if (source == Operand::None || source == Operand::Null) return nullptr;
        if (familyOf(chip_) >= Family::Gfx11) return "the register must be null";
        break;
      default: break;
    }
    if (resultWidth(0) && source != results_[0]) return "the source must be the result's register";
    return isScalarRegister(source) ? nullptr : "the source must be a scalar register";
  }

  Reason vectorAlu() const {
    if (const Reason reason = vectorResults()) return reason;
    if (const Reason reason = vectorSources()) return reason;
    if (isShortVectorAlu(instruction_.encoding))
      if (const Reason reason = shortEncoding()) return reason;
    if (modifiers_.extension != Extension::None)
      if (const Reason reason = extension()) return reason;
    return hasSourceOrResultModifiers() ? vectorModifiers() : nullptr;
  }

  Reason vectorResults() const {
    for (unsigned i = 0; i < results_.size() && opcode_.results[i] != OperandType::None; ++i) {
      if (opcode_.results[i] == OperandType::Mask || opcode_.has(Trait::ScalarResult)) {
        if (!isSgprs(results_[i], resultWidth(i))) return "a scalar result must be aligned scalar registers";
      } else if (!isVgprs(results_[i], resultWidth(i))) {
        return "the result must be VGPRs";
      }
    }
    if (opcode_.has(Trait::WritesExec) && results_[0] != Operand::ExecLo) return "the result must be EXEC";
    if (opcode_.has(Trait::Accumulates) && sources_[2] != results_[0]) return "the accumulator must be the result";
    return nullptr;
  }

  Reason vectorSources() const {
    const unsigned scalarOnly = scalarOnlySources(instruction_.opcode);
    const unsigned vectorOnly = vectorOnlySources(instruction_.opcode);
    ScalarSources scalars;
    for (unsigned i = 0; i < opcode_.sourceCount; ++i) {
      const unsigned width = dwords(opcode_.sources[i], waveSize_);
      if (opcode_.sources[i] == OperandType::Mask) {
        if (!isSgprs(sources_[i], width)) return "a lane mask must be aligned scalar registers";
      } else if (isVgprs(sources_[i], width)) {
        if (scalarOnly >> i & 1) return "a source that must be scalar is a VGPR";
        continue;
      } else if (vectorOnly >> i & 1) {
        return "a source that must be a VGPR is not";
      } else if (!isScalarValue(i)) {
        return "a source is missing, misaligned or out of range";
      }
      scalars.add(sources_[i], width);
    }
    if (opcode_.has(Trait::CrossLane) && opcode_.has(Trait::IgnoresExec) && sources_[1] == Operand::Literal)
      return "a lane number cannot be a literal";
    if (opcode_.has(Trait::ReadsVcc)) scalars.add(Operand::VccLo, 2);
    if (opcode_.has(Trait::ReadsM0)) scalars.add(Operand::M0, 1);
    if (scalars.count() > scalarSourceLimit(chip_, instruction_.opcode)) return "it reads too many SGPRs and literals";
    return nullptr;
  }

  Reason shortEncoding() const {
    const bool isSdwa = modifiers_.extension == Extension::Sdwa;
    if (instruction_.encoding != Encoding::Vop1 && !isSdwa &&
        !isVgpr(sources_[layout::vop::secondSource(instruction_.opcode)]))
      return "the second source of a short encoding must be a VGPR";
    if (const unsigned constant = layout::vop::constantSource(instruction_.opcode))
      if (sources_[constant] != Operand::Literal) return "the constant must be the literal";
    const bool hasFixedResult = instruction_.encoding == Encoding::Vopc && !isSdwa && !opcode_.has(Trait::WritesExec);
    if ((hasFixedResult && results_[0] != Operand::VccLo) || (resultWidth(1) && results_[1] != Operand::VccLo) ||
        (opcode_.sources[2] == OperandType::Mask && sources_[2] != Operand::VccLo))
      return "the lane mask of a short encoding must be VCC";

    if (!chip_.has(Feature::True16)) return nullptr;
    const auto isTooHigh = [](Operand operand, OperandType type) {
      return is16Bit(type) && isVgpr(operand) && vgprIndex(operand) >= layout::vop::kHighHalf;
    };
    bool tooHigh = isTooHigh(results_[0], opcode_.results[0]);
    for (unsigned i = 0; i < opcode_.sourceCount; ++i) tooHigh |= isTooHigh(sources_[i], opcode_.sources[i]);
    return tooHigh ? "a 16-bit operand of a short encoding must be below v128" : nullptr;
  }

  Reason extension() const {
    if (!canExtend(chip_, instruction_.opcode, instruction_.encoding, modifiers_.extension))
      return "the opcode cannot take this DPP or SDWA word";
    if (hasLiteral(instruction_)) return "DPP and SDWA leave no room for a literal";
    if (modifiers_.extension == Extension::Sdwa) return sdwa();
    if (!isVgpr(sources_[0]) || (opcode_.sourceCount > 1 && !isVgpr(sources_[1])))
      return "the first two sources of DPP must be VGPRs";
    const int32_t control = modifiers_.immediate;
    const bool isKnown = modifiers_.extension == Extension::Dpp8
                             ? uint32_t(control) <= lowBits(layout::dpp::kLaneSelects.width)
                             : dpp::isQuadPermute(control) || dpp::findRowPattern(control);
    return isKnown ? nullptr : "the DPP pattern does not exist";
  }

  Reason sdwa() const {
    if (modifiers_.sourceSelect[0] > SdwaSelect::Dword || modifiers_.sourceSelect[1] > SdwaSelect::Dword ||
        modifiers_.resultSelect > SdwaSelect::Dword || modifiers_.resultUnused > kSdwaPreserve)
      return "the SDWA selection does not exist";
    if (modifiers_.signExtend & (opcode_.modifiableSources | ~lowBits(opcode_.sourceCount)))
      return "only an integer source can be sign-extended";
    return nullptr;
  }

  // Bit i is set if opsel can choose a half of source i, and bit 3 if of the result.
  unsigned selectableHalves() const {
    if (opcode_.has(Trait::CrossLane)) return scalarOnlySources(instruction_.opcode) == 0b110 ? 0b11 : 0;
    if (opcode_.has(Trait::MixedPrecision)) return 0b111;
    const bool isVop3p = instruction_.encoding == Encoding::Vop3p;
    if (!isVop3p && opcode_.encoding != Encoding::Vop3 && !chip_.has(Feature::True16)) return 0;
    unsigned halves = !isVop3p && is16Bit(opcode_.results[0]) ? 0b1000 : 0;
    for (unsigned i = 0; i < opcode_.sourceCount; ++i) {
      const bool hasHalves = isVop3p ? isPacked(opcode_.sources[i]) : is16Bit(opcode_.sources[i]);
      if (hasHalves && (isVgpr(sources_[i]) || !isShortVectorAlu(instruction_.encoding))) halves |= 1 << i;
    }
    return halves;
  }

  Reason vectorModifiers() const {
    const bool isLong = !isShortVectorAlu(instruction_.encoding);
    const bool isSdwa = modifiers_.extension == Extension::Sdwa;
    if (modifiers_.opsel & ~selectableHalves()) return "opsel chooses a half that it cannot";
    if (const unsigned signs = modifiers_.negate | modifiers_.absolute) {
      if (!isLong && !isSdwa && modifiers_.extension != Extension::Dpp16) return "abs and neg need a longer encoding";
      if (signs & ~opcode_.modifiableSources) return "this source takes no abs or neg";
      if (modifiers_.absolute && isLong && resultWidth(1)) return "there is no room for abs beside a mask result";
      if (modifiers_.absolute && opcode_.has(Trait::SignModifiers) && instruction_.encoding == Encoding::Vop3p)
        return "an integer dot product takes no neg_hi";
    }
    if (!modifiers_.clamp && !modifiers_.outputModifier) return nullptr;
    if (!isLong && (!isSdwa || instruction_.encoding == Encoding::Vopc)) return "clamp and omod need a longer encoding";
    if (modifiers_.clamp && !opcode_.has(Trait::Clamps) && !isSdwa) return "the opcode cannot clamp";
    if (modifiers_.outputModifier && (!opcode_.has(Trait::OutputModifier) || (isSdwa && !isFloat(opcode_.results[0]))))
      return "the opcode takes no output modifier";
    return nullptr;
  }

  Reason memory() const {
    const bool isImage = instruction_.encoding == Encoding::Mimg;
    if (!isImage && !offsetRange(chip_, instruction_.opcode).contains(modifiers_.immediate))
      return "the offset is out of range";
    if (hasCacheBits() && (instruction_.encoding == Encoding::Ds || opcode_.sourceCount == 0))
      return "the opcode takes no cache bits";
    if (instruction_.encoding == Encoding::Smem) return scalarMemory();
    if (instruction_.encoding == Encoding::Ds) return dataShare();
    if (opcode_.sourceCount == 0) return nullptr;

    const bool returns = opcode_.has(Trait::Load) || (opcode_.has(Trait::Atomic) && modifiers_.glc);
    if (returns && !isVgprs(results_[0], resultWidth(0))) return "the result must be VGPRs";
    if (!returns && results_[0] != Operand::None) return "an atomic returns a value only with GLC";
    if (opcode_.has(Trait::Atomic) && modifiers_.dlc && chip_.has(Feature::ShaderArrayCache))
      return "an atomic takes no DLC";
    if (sourceWidth(3) && !isVgprs(sources_[3], sourceWidth(3))) return "the data must be VGPRs";
    if (sources_[1] != Operand::None && !isVgprs(sources_[1], sourceWidth(1))) return "the address must be VGPRs";
    const bool mustReturn =
        instruction_.opcode == Opcode::buffer_atomic_csub_u32 || instruction_.opcode == Opcode::global_atomic_csub_u32;
    if (mustReturn && !returns) return "the opcode needs GLC";
    if (isImage) return image();
    return isBuffer(instruction_.encoding) ? buffer() : flat();
  }

  Reason scalarMemory() const {
    if (resultWidth(0) && (!isSgprs(results_[0], resultWidth(0)) || isExec(results_[0]) || results_[0] == Operand::M0))
      return "the result must be aligned SGPRs";
    if (!opcode_.has(Trait::Load)) return nullptr;
    if (!isSgprs(sources_[0], sourceWidth(0)) || sources_[0] == Operand::Null) return "the base must be aligned SGPRs";
    if (sources_[1] != Operand::None && !isScalarRegister(sources_[1])) return "the scalar offset must be a register";
    return modifiers_.slc ? "scalar loads have no SLC" : nullptr;
  }

  Reason dataShare() const {
    if (resultWidth(0) && !isVgprs(results_[0], resultWidth(0))) return "the result must be VGPRs";
    for (unsigned i = 0; i < opcode_.sourceCount; ++i)
      if (sourceWidth(i) && !isVgprs(sources_[i], sourceWidth(i))) return "the sources must be VGPRs";
    if (opcode_.has(Trait::GlobalShare) && !modifiers_.gds) return "the opcode works only on GDS";
    const bool accessesMemory = opcode_.traits.hasAny({Trait::Load, Trait::Store, Trait::Atomic});
    return modifiers_.gds && !accessesMemory ? "the opcode cannot use GDS" : nullptr;
  }

  Reason buffer() const {
    if (!isSgprs(sources_[0], sourceWidth(0))) return "the descriptor must be aligned SGPRs";
    if ((sources_[1] != Operand::None) != (sourceWidth(1) != 0)) return "a vector address goes with offen or idxen";
    if (sources_[2] != Operand::None && (!isScalarValue(2) || sources_[2] == Operand::Literal))
      return "the scalar offset must be a register or an inline constant";
    if (opcode_.has(Trait::Atomic) && modifiers_.glc && results_[0] != sources_[3])
      return "a buffer atomic returns its value in its data register";
    return nullptr;
  }

  Reason image() const {
    if (!isSgprs(sources_[0], sourceWidth(0))) return "the descriptor must be aligned SGPRs";
    if (sourceWidth(2) && !isSgprs(sources_[2], sourceWidth(2))) return "the sampler must be aligned SGPRs";
    for (const RegisterRange range : imageAddressRanges(instruction_))
      if (!isVgprs(range.first, range.count)) return "the address must be VGPRs";
    if (opcode_.has(Trait::Atomic) && modifiers_.glc && results_[0] != sources_[3])
      return "an image atomic returns its value in its data register";
    return whyIllegalImageControl(chip_, instruction_);
  }

  Reason flat() const {
    const bool hasBase = sources_[0] != Operand::None;
    const bool hasAddress = sources_[1] != Operand::None;
    if (hasBase && (!isSgprs(sources_[0], sourceWidth(0)) || isExec(sources_[0]) || sources_[0] == Operand::Null))
      return "the base must be aligned SGPRs";
    if (instruction_.encoding != Encoding::Scratch)
      return hasAddress || opcode_.sources[1] == OperandType::None ? nullptr : "it needs a vector address";
    if (hasBase && hasAddress && !layout::flat::kScratchHasAddress[familyOf(chip_)].width)
      return "scratch takes a scalar or a vector address, but not both";
    return nullptr;
  }

  const target::Chip& chip_;
  unsigned waveSize_;
  const OpcodeInfo& opcode_;
  const Instruction& instruction_;
  const std::array<Operand, 2>& results_;
  const std::array<Operand, 4>& sources_;
  const Modifiers& modifiers_;
};

OffsetRange unsignedRange(unsigned width) { return {0, int32_t(lowBits(width))}; }
OffsetRange signedRange(unsigned width) { return {-(1 << (width - 1)), int32_t(lowBits(width - 1))}; }

}  // namespace

OffsetRange offsetRange(const target::Chip& chip, Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (!row.traits.hasAny({Trait::Load, Trait::Store, Trait::Atomic, Trait::CrossLane})) return {0, 0};
  const unsigned flatWidth = layout::flat::kOffset[familyOf(chip)].width;
  const unsigned scalarWidth = layout::smem::kOffset.width;
  switch (row.encoding) {
    case Encoding::Smem:
      return row.sources[0] == OperandType::B128 ? unsignedRange(scalarWidth - 1) : signedRange(scalarWidth);
    case Encoding::Ds: return unsignedRange(layout::ds::kOffset.width);
    case Encoding::Mubuf: return unsignedRange(layout::mubuf::kOffset.width);
    case Encoding::Mtbuf: return unsignedRange(kBufferFormatShift + layout::mubuf::kFormat.width);
    case Encoding::Flat: return unsignedRange(flatWidth - 1);
    case Encoding::Global:
    case Encoding::Scratch: return signedRange(flatWidth);
    default: return {0, 0};
  }
}

unsigned scalarSourceLimit(const target::Chip& chip, Opcode opcode) {
  const bool isWideShift =
      opcode == Opcode::v_lshlrev_b64 || opcode == Opcode::v_lshrrev_b64 || opcode == Opcode::v_ashrrev_i64;
  return isWideShift ? 1 : chip.limits.scalarSourcesPerValu;
}

bool canExtend(const target::Chip& chip, Opcode opcode, Encoding encoding, Extension extension) {
  const OpcodeInfo& row = info(opcode);
  if (extension == Extension::None) return true;
  if (!isVectorAlu(encoding) || isGraphics(encoding) || row.sourceCount == 0 || layout::vop::constantSource(opcode) ||
      row.traits.hasAny({Trait::CrossLane, Trait::WritesSource, Trait::Relative, Trait::ReadsVcc}))
    return false;
  for (const OperandType type : {row.results[0], row.sources[0], row.sources[1], row.sources[2]})
    if (type != OperandType::Mask && dwords(type, 32) > 1) return false;
  if (extension == Extension::Sdwa)
    return chip.has(Feature::Sdwa) && isShortVectorAlu(encoding) && !row.has(Trait::Accumulates) &&
           opcode != Opcode::v_cvt_pk_rtz_f16_f32;

  switch (opcode) {
    case Opcode::v_mul_lo_u32:
    case Opcode::v_mul_hi_u32:
    case Opcode::v_mul_hi_i32:
    case Opcode::v_div_fixup_f32:
    case Opcode::v_div_scale_f32:
    case Opcode::v_fma_dx9_zero_f32:
    case Opcode::v_fmac_dx9_zero_f32:
    case Opcode::v_pk_fmac_f16: return false;
    case Opcode::v_dot2_f32_f16: return chip.has(Feature::LongDpp);
    default: break;
  }
  if (encoding == Encoding::Vop3p && !row.has(Trait::MixedPrecision)) return false;
  return encoding == Encoding::Vop1 || encoding == Encoding::Vop2 || chip.has(Feature::LongDpp);
}

const char* whyIllegal(const target::Chip& chip, unsigned waveSize, const Instruction& instruction) {
  return Rules(chip, waveSize, instruction).check();
}

const char* whyIllegalDual(const target::Chip& chip, const Instruction& x, const Instruction& y) {
  if (!chip.has(Feature::DualIssue)) return "the chip has no dual issue";
  if (!info(x.opcode).canBeDualX() || !info(y.opcode).canBeDualY())
    return "an opcode cannot stand in its half of a pair";
  ScalarSources scalars;
  for (const Instruction* half : {&x, &y}) {
    if (half->encoding == Encoding::Vop3 || half->modifiers.extension != Extension::None)
      return "both halves of a pair must be short encodings without DPP";
    for (unsigned i = 0; i < info(half->opcode).sourceCount; ++i) scalars.add(half->sources[i], 1);
  }
  if (hasLiteral(x) && hasLiteral(y) && x.literal != y.literal) return "a pair has room for only one literal";
  if (scalars.count() > chip.limits.scalarSourcesPerValu) return "the pair reads too many SGPRs and literals";
  if ((vgprIndex(x.results[0]) & 1) == (vgprIndex(y.results[0]) & 1)) return "one result must be even and one odd";

  constexpr unsigned kBanks[] = {4, 4, 2};
  for (unsigned i = 0; i < std::size(kBanks); ++i)
    if (isVgpr(x.sources[i]) && isVgpr(y.sources[i]) &&
        vgprIndex(x.sources[i]) % kBanks[i] == vgprIndex(y.sources[i]) % kBanks[i])
      return "sources in the same place must be in different VGPR banks";
  return nullptr;
}

}  // namespace wavecc::isa

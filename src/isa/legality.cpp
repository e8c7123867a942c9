#include "isa/legality.h"

#include "isa/accesses.h"
#include "isa/constants.h"
#include "isa/dpp.h"
#include "isa/encoding/layout.h"
#include "isa/graphics.h"

namespace wavecc::isa {
namespace {

using target::Feature;
using Reason = const char*;

constexpr unsigned kVgprCount = 256;

bool isVgprs(Operand first, unsigned count) { return isVgpr(first) && vgprIndex(first) + count <= kVgprCount; }

// Aligned, and all of one kind.
bool isSgprs(const target::Chip& chip, Operand first, unsigned count) {
  if (!isScalarRegister(first)) return false;
  const Family family = familyOf(chip);
  if (first == Operand::Null) return count <= 2 && family >= Family::Gfx10;
  const Operand plainEnd = family >= Family::Gfx10 ? Operand::VccLo : flatScratch(family);
  if (first >= plainEnd && first < Operand::VccLo && !chip.has(Feature::FlatAddressing)) return false;
  if (count == 1) return true;
  if (unsigned(first) & (count == 2 ? 1 : 3)) return false;
  if ((first >= plainEnd && first < firstTrapTemporary(family)) || first == Operand::ExecLo) return count == 2;
  return first + count <= (first < plainEnd ? plainEnd : Operand::M0);
}

bool isExec(Operand operand) { return operand == Operand::ExecLo || operand == Operand::ExecHi; }

bool isStatusValue(const target::Chip& chip, Operand operand) {
  if (operand == Operand::Vccz || operand == Operand::Execz) return familyOf(chip) < Family::Gfx11;
  return operand == Operand::Scc ||
         (operand >= Operand::SharedBase && operand <= Operand::PrivateLimit && chip.has(Feature::SegmentAddressing));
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
    default: return info(opcode).has(Trait::ScalarResult) && info(opcode).has(Trait::Transcendental);
  }
}

unsigned vectorOnlySources(Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (opcode == Opcode::v_mqsad_u32_u8) return 0b100;
  if (isMatrixProduct(opcode)) return 0b011;
  if (opcode == Opcode::v_writelane_b32 || opcode == Opcode::v_movreld_b32) return 0;
  return row.traits.hasAny({Trait::CrossLane, Trait::WritesSource, Trait::Relative}) ? 0b001 : 0;
}

bool takesExtension(const target::Chip& chip, Opcode opcode, Encoding encoding, Extension extension) {
  const OpcodeInfo& row = info(opcode);
  if (extension == Extension::None) return true;
  if (!chip.has(Feature::Dpp) || !isVectorAlu(encoding) || isGraphics(encoding) || row.sourceCount == 0 ||
      layout::vop::constantSource(opcode) ||
      row.traits.hasAny({Trait::CrossLane, Trait::WritesSource, Trait::Relative, Trait::ReadsVcc, Trait::ScalarResult}))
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
    case Opcode::v_mac_legacy_f32:
    case Opcode::v_pk_fmac_f16: return false;
    case Opcode::v_dot2_f32_f16: return chip.has(Feature::LongDpp);
    default: break;
  }
  if (encoding == Encoding::Vop3p && !row.has(Trait::MixedPrecision)) return false;
  return isShortVectorAlu(encoding) || chip.has(Feature::LongDpp);
}

// The rules for one instruction. Each function gives the first rule that is broken.
class Rules {
 public:
  Rules(const target::Chip& chip, unsigned waveSize, const Instruction& instruction)
      : chip_(chip),
        family_(familyOf(chip)),
        waveSize_(waveSize),
        opcode_(info(instruction.opcode)),
        instruction_(instruction),
        results_(instruction.results),
        sources_(instruction.sources),
        modifiers_(instruction.modifiers) {}

  Reason check() const {
    const Encoding encoding = instruction_.encoding;
    if (!hasOpcode(chip_, instruction_.opcode)) return "the chip lacks this opcode";
    if (encoding != opcode_.encodingIn(family_) && (encoding != Encoding::Vop3 || !opcode_.hasVop3Form(family_)))
      return "the opcode lacks this encoding";
    for (unsigned i = 0; i < results_.size() - namesSecondMask(); ++i)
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
  bool isSgprs(Operand first, unsigned count) const { return isa::isSgprs(chip_, first, count); }
  unsigned resultWidth(unsigned index) const { return resultDwords(instruction_, index, waveSize_); }
  unsigned sourceWidth(unsigned index) const { return sourceDwords(instruction_, index, waveSize_); }
  bool hasSourceOrResultModifiers() const {
    return modifiers_.negate | modifiers_.absolute | modifiers_.outputModifier | modifiers_.opsel | modifiers_.clamp;
  }
  bool hasCacheBits() const {
    return modifiers_.glc || modifiers_.slc || modifiers_.dlc || modifiers_.scope != Scope::ComputeUnit;
  }
  bool namesSecondMask() const {
    return family_ < Family::Gfx10 && opcode_.encoding == Encoding::Vopc && opcode_.has(Trait::WritesExec);
  }

  bool isScalarValue(unsigned index) const {
    const Operand source = sources_[index];
    if (source == Operand::InverseTwoPi) return family_ >= Family::Gfx8;
    return isSgprs(source, sourceWidth(index)) || isInlineConstant(source) || source == Operand::Literal ||
           isStatusValue(chip_, source);
  }

  Reason scalarAlu() const {
    if (resultWidth(0) && !isSgprs(results_[0], resultWidth(0))) return "the result must be aligned scalar registers";
    const int32_t immediate = modifiers_.immediate;
    if (!opcode_.has(Trait::Immediate) && immediate) return "the opcode takes no immediate";
    const bool fits = instruction_.encoding == Encoding::Sopc   ? uint32_t(immediate) < 16
                      : instruction_.encoding == Encoding::Sop1 ? immediate == uint8_t(immediate)
                                                                : immediate >= INT16_MIN && immediate <= UINT16_MAX;
    if (!fits || (opcode_.has(Trait::Branch) && immediate > INT16_MAX)) return "the immediate is out of range";
    if (instruction_.encoding == Encoding::Sopk) return opcode_.sourceCount ? sopkSource() : nullptr;
    for (unsigned i = 0; i < opcode_.sourceCount; ++i)
      if (!isScalarValue(i)) return "a source must be aligned scalar registers or a constant";
    if (const Reason reason = impliedSources()) return reason;
    if (instruction_.opcode == Opcode::s_barrier_signal && sources_[0] != Operand::M0 && !isInlineInteger(sources_[0]))
      return "the barrier must be M0 or an inline integer";
    const bool needsRegister = instruction_.opcode == Opcode::s_setpc_b64 || instruction_.opcode == Opcode::s_rfe_b64 ||
                               instruction_.opcode == Opcode::s_movrels_b32 ||
                               instruction_.opcode == Opcode::s_movrels_b64;
    return needsRegister && !isScalarRegister(sources_[0]) ? "the source must be a register" : nullptr;
  }

  Reason impliedSources() const {
    if (opcode_.has(Trait::Accumulates) && sources_[2] != results_[0]) return "the accumulator must be the result";
    const unsigned constant = layout::vop::constantSource(instruction_.opcode);
    return constant && sources_[constant] != Operand::Literal ? "the constant must be the literal" : nullptr;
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
    return isSgprs(source, 1) ? nullptr : "the source must be a scalar register";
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
    if (opcode_.has(Trait::Transcendental) && isExec(results_[0])) return "the result cannot be EXEC";
    if (namesSecondMask() && !isSgprs(results_[1], 2)) return "it must write a second mask";
    return impliedSources();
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
      // The lane of v_writelane_b32 takes another path if it is M0.
      if (instruction_.opcode != Opcode::v_writelane_b32 || i != 1 || sources_[i] != Operand::M0)
        scalars.add(sources_[i], width);
    }
    if (opcode_.has(Trait::CrossLane) && opcode_.has(Trait::IgnoresExec) && sources_[1] == Operand::Literal)
      return "a lane number cannot be a literal";
    if (family_ < Family::Gfx10 && !isShortVectorAlu(instruction_.encoding) && hasLiteral(instruction_))
      return "a long encoding has no room for a literal";
    if (opcode_.has(Trait::ReadsVcc)) scalars.add(Operand::VccLo, 2);
    if (opcode_.has(Trait::ReadsM0)) scalars.add(Operand::M0, 1);
    if (scalars.count() > scalarSourceLimit(chip_, instruction_.opcode)) return "it reads too many SGPRs and literals";
    return nullptr;
  }

  Reason shortEncoding() const {
    const bool isSdwa = modifiers_.extension == Extension::Sdwa;
    if (instruction_.encoding != Encoding::Vop1 && !isSdwa && !opcode_.has(Trait::CrossLane) &&
        !isVgpr(sources_[layout::vop::secondSource(instruction_.opcode)]))
      return "the second source of a short encoding must be a VGPR";
    const bool isComparison = instruction_.encoding == Encoding::Vopc;
    const Operand mask = results_[!isComparison || opcode_.has(Trait::WritesExec)];
    const bool namesMask = isComparison && isSdwa && family_ > Family::Gfx8;
    if ((mask != Operand::None && mask != Operand::VccLo && !namesMask) ||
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
    if (!takesExtension(chip_, instruction_.opcode, instruction_.encoding, modifiers_.extension))
      return "the opcode cannot take this DPP or SDWA word";
    if (hasLiteral(instruction_)) return "DPP and SDWA leave no room for a literal";
    if (modifiers_.extension == Extension::Sdwa) return sdwa();
    const bool takesScalar = chip_.has(Feature::ScalarFloats) && !isShortVectorAlu(instruction_.encoding);
    if (!isVgpr(sources_[0]) || (opcode_.sourceCount > 1 && !isVgpr(sources_[1]) && !takesScalar))
      return "the first two sources of DPP must be VGPRs";
    const bool hasBroadcasts = chip_.has(Feature::RowBroadcasts);
    if (hasBroadcasts && (modifiers_.extension == Extension::Dpp8 || modifiers_.fetchInactive))
      return "the chip has neither DPP8 nor fi";
    const int32_t control = modifiers_.immediate;
    using enum dpp::RowPattern::Chips;
    const dpp::RowPattern* pattern = dpp::findRowPattern(control);
    const bool isKnown = modifiers_.extension == Extension::Dpp8
                             ? uint32_t(control) <= lowBits(layout::dpp::kLaneSelects.width)
                             : dpp::isQuadPermute(control) ||
                                   (pattern && pattern->chips != (hasBroadcasts ? WithoutBroadcasts : WithBroadcasts));
    return isKnown ? nullptr : "the DPP pattern does not exist";
  }

  Reason sdwa() const {
    if (modifiers_.sourceSelect[0] > SdwaSelect::Dword || modifiers_.sourceSelect[1] > SdwaSelect::Dword ||
        modifiers_.resultSelect > SdwaSelect::Dword || modifiers_.resultUnused > kSdwaPreserve)
      return "the SDWA selection does not exist";
    if (modifiers_.signExtend & (opcode_.modifiableSources | ~lowBits(opcode_.sourceCount)))
      return "only an integer source can be sign-extended";
    if (family_ == Family::Gfx8 &&
        (modifiers_.outputModifier || !isVgpr(sources_[0]) || (opcode_.sourceCount > 1 && !isVgpr(sources_[1]))))
      return "this chip's SDWA takes only VGPRs, and no omod";
    return nullptr;
  }

  // Bit i is set if opsel can choose a half of source i, and bit 3 if of the result.
  unsigned selectableHalves() const {
    if (opcode_.has(Trait::CrossLane)) return scalarOnlySources(instruction_.opcode) == 0b110 ? 0b11 : 0;
    if (opcode_.has(Trait::MixedPrecision)) return 0b111;
    if (instruction_.opcode == Opcode::v_wmma_f16_16x16x16_f16 ||
        instruction_.opcode == Opcode::v_wmma_bf16_16x16x16_bf16)
      return 0b100;
    const bool isVop3p = instruction_.encoding == Encoding::Vop3p;
    const bool isLegacy =
        instruction_.opcode >= Opcode::v_mad_legacy_f16 && instruction_.opcode <= Opcode::v_mad_legacy_i16;
    if (family_ < Family::Gfx9 || isLegacy || opcode_.has(Trait::ScalarResult)) return 0;
    if (!isVop3p && opcode_.encodingIn(family_) != Encoding::Vop3 && !chip_.has(Feature::True16)) return 0;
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
      if (modifiers_.absolute && isLong && opcode_.results[1] != OperandType::None)
        return "there is no room for abs beside a mask result";
      if (modifiers_.absolute && opcode_.has(Trait::SignModifiers) && instruction_.encoding == Encoding::Vop3p)
        return "an integer dot product takes no neg_hi";
    }
    if (!modifiers_.clamp && !modifiers_.outputModifier) return nullptr;
    if (!isLong && (!isSdwa || instruction_.encoding == Encoding::Vopc)) return "clamp and omod need a longer encoding";
    if (modifiers_.clamp && family_ == Family::Gfx6 && (!isFloat(opcode_.results[0]) || resultWidth(1)))
      return "the chip clamps only floats";
    const bool aligns = instruction_.opcode == Opcode::v_alignbit_b32 || instruction_.opcode == Opcode::v_alignbyte_b32;
    if (modifiers_.clamp && (!opcode_.has(Trait::Clamps) || (aligns && family_ == Family::Gfx8)) && !isSdwa)
      return "the opcode cannot clamp";
    if (modifiers_.outputModifier && (!opcode_.has(Trait::OutputModifier) || (isSdwa && !isFloat(opcode_.results[0]))))
      return "the opcode takes no output modifier";
    return nullptr;
  }

  Reason memory() const {
    const bool isImage = instruction_.encoding == Encoding::Mimg;
    const int32_t offset =
        instruction_.encoding == Encoding::Mtbuf ? int32_t(bufferOffset(instruction_)) : modifiers_.immediate;
    if (!isImage && !offsetRange(chip_, instruction_.opcode).contains(offset)) return "the offset is out of range";
    if (const Reason reason = cacheBits()) return reason;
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

  Reason cacheBits() const {
    if (!hasCacheBits()) return nullptr;
    const bool isScalar = instruction_.encoding == Encoding::Smem;
    if (instruction_.encoding == Encoding::Ds || (isScalar && family_ == Family::Gfx6) ||
        (opcode_.sourceCount == 0 && instruction_.encoding != Encoding::Global))
      return "the opcode takes no cache bits";
    if (chip_.has(Feature::ScopedCaches)) return isScalar && modifiers_.dlc ? "scalar loads lack this hint" : nullptr;
    if (modifiers_.scope != Scope::ComputeUnit || (modifiers_.dlc && family_ < Family::Gfx10))
      return "the chip lacks these cache bits";
    return isScalar && modifiers_.slc ? "scalar loads have no SLC" : nullptr;
  }

  Reason scalarMemory() const {
    if (resultWidth(0) && (!isSgprs(results_[0], resultWidth(0)) || isExec(results_[0]) || results_[0] == Operand::M0))
      return "the result must be aligned SGPRs";
    if (!opcode_.has(Trait::Load)) return nullptr;
    if (!isSgprs(sources_[0], sourceWidth(0)) || sources_[0] == Operand::Null) return "the base must be aligned SGPRs";
    if (sources_[1] != Operand::None && !isSgprs(sources_[1], 1)) return "the scalar offset must be a register";
    if (family_ == Family::Gfx6 && modifiers_.immediate % 4) return "the offset must be whole dwords";
    const bool hasBoth = sources_[1] != Operand::None && modifiers_.immediate;
    return hasBoth && family_ < Family::Gfx9 ? "the offset is a register or a constant, but not both" : nullptr;
  }

  Reason dataShare() const {
    if (resultWidth(0) && !isVgprs(results_[0], resultWidth(0))) return "the result must be VGPRs";
    for (unsigned i = 0; i < opcode_.sourceCount; ++i)
      if (sourceWidth(i) && !isVgprs(sources_[i], sourceWidth(i))) return "the sources must be VGPRs";
    if (opcode_.has(Trait::GlobalShare) && !modifiers_.gds) return "the opcode works only on GDS";
    const bool accessesMemory = opcode_.traits.hasAny({Trait::Load, Trait::Store, Trait::Atomic});
    return modifiers_.gds && !(accessesMemory && chip_.has(Feature::GlobalDataShare)) ? "the opcode cannot use GDS"
                                                                                      : nullptr;
  }

  Reason buffer() const {
    if (!isSgprs(sources_[0], sourceWidth(0))) return "the descriptor must be aligned SGPRs";
    if ((sources_[1] != Operand::None) != (sourceWidth(1) != 0)) return "a vector address goes with offen or idxen";
    if (sources_[2] != Operand::None && (!isScalarValue(2) || sources_[2] == Operand::Literal))
      return "the scalar offset must be a register or an inline constant";
    if (!takesInlineBufferOffset(chip_) && sources_[2] != Operand::None && !isScalarRegister(sources_[2]))
      return "the scalar offset must be a register";
    if (modifiers_.address64 && (!chip_.has(Feature::Address64) || modifiers_.offsetEnable || modifiers_.indexEnable))
      return "addr64 needs a chip that has it, and stands alone";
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
    if (!hasBase && !hasAddress && !chip_.has(Feature::Rdna2Opcodes)) return "scratch needs an address";
    return nullptr;
  }

  const target::Chip& chip_;
  Family family_;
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
  const Family family = familyOf(chip);
  const unsigned flatWidth = layout::flat::kOffset[family].width;
  const unsigned scalarWidth = layout::smem::kOffset[family].width;
  const bool isScoped = family >= Family::Gfx12;
  switch (row.encoding) {
    case Encoding::Smem:
      if (family == Family::Gfx6)
        return {0, chip.has(Feature::Gfx7Opcodes) ? INT32_MAX - 3 : 4 * unsignedRange(scalarWidth).highest};
      if (family == Family::Gfx8) return unsignedRange(scalarWidth);
      return row.sources[0] == OperandType::B128 ? unsignedRange(scalarWidth - 1) : signedRange(scalarWidth);
    case Encoding::Ds: return unsignedRange(layout::ds::kOffset.width);
    case Encoding::Mubuf:
    case Encoding::Mtbuf: return unsignedRange(layout::mubuf::kOffset[family].width - isScoped);
    case Encoding::Flat: return isScoped ? signedRange(flatWidth) : unsignedRange(flatWidth ? flatWidth - 1 : 0);
    case Encoding::Global:
    case Encoding::Scratch: return flatWidth ? signedRange(flatWidth) : OffsetRange{0, 0};
    default: return {0, 0};
  }
}

unsigned scalarSourceLimit(const target::Chip& chip, Opcode opcode) {
  const bool isWideShift =
      opcode == Opcode::v_lshlrev_b64 || opcode == Opcode::v_lshrrev_b64 || opcode == Opcode::v_ashrrev_i64;
  if (isMatrixProduct(opcode)) return 0;
  return isWideShift ? 1 : chip.limits.scalarSourcesPerValu;
}

bool canExtend(const target::Chip& chip, Opcode opcode, Encoding encoding, Extension extension) {
  return takesExtension(chip, opcode, encoding, extension) && canSpellExtension(chip, encoding, extension);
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

  if (x.opcode == Opcode::v_mov_b32 && y.opcode == x.opcode && familyOf(chip) >= Family::Gfx12) return nullptr;
  constexpr unsigned kBanks[] = {4, 4, 2};
  for (unsigned i = 0; i < std::size(kBanks); ++i)
    if (isVgpr(x.sources[i]) && isVgpr(y.sources[i]) &&
        vgprIndex(x.sources[i]) % kBanks[i] == vgprIndex(y.sources[i]) % kBanks[i])
      return "sources in the same place must be in different VGPR banks";
  return nullptr;
}

}  // namespace wavecc::isa

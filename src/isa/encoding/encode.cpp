#include "isa/encoding/encode.h"

#include "isa/encoding/layout.h"
#include "isa/graphics.h"
#include "isa/image.h"
#include "isa/legality.h"
#include "isa/text/print.h"
#include "support/diagnostic.h"

namespace wavecc::isa {
namespace {

using namespace layout;

// Places the fields of one legal instruction. An absent operand leaves its field zero.
class FieldWriter {
 public:
  FieldWriter(const target::Chip& chip, const Instruction& instruction)
      : family_(familyOf(chip)),
        opcode_(info(instruction.opcode)),
        instruction_(instruction),
        modifiers_(instruction.modifiers) {}

  // The words that every instruction of the encoding has.
  Bits fixedPart() const {
    const bool samples = family_ >= Gfx12 && usesSampler(instruction_);
    const Format& format = samples ? mimg::kSampleFormat : formatOf(family_, instruction_.encoding);
    const unsigned base = instruction_.encoding == Encoding::Vop3 ? vop3Base(family_, opcode_.encodingIn(family_)) : 0;
    return format.prefix | format.opcode.put(base + opcode_.numberIn(family_)) | operands();
  }

  uint32_t extensionWord() const {
    if (modifiers_.extension == Extension::Sdwa) return sdwaWord();
    const Bits source0 = dpp::kSource0.put(isShortVectorAlu(instruction_.encoding) ? shortSource(0) : source(0));
    if (modifiers_.extension == Extension::Dpp8) return source0 | dpp::kLaneSelects.put(modifiers_.immediate);
    const Bits signs = isShortVectorAlu(instruction_.encoding)
                           ? perSource(dpp::kNegate, modifiers_.negate) | perSource(dpp::kAbsolute, modifiers_.absolute)
                           : 0;
    return source0 | signs | dpp::kControl.put(modifiers_.immediate) |
           dpp::kFetchInactive.put(modifiers_.fetchInactive) | dpp::kBoundControl.put(modifiers_.boundControl) |
           dpp::kBankMask.put(modifiers_.bankMask) | dpp::kRowMask.put(modifiers_.rowMask);
  }

  Bits dualHalf(unsigned slot) const {
    return vopd::kOpcode[slot].put(opcode_.dualNumber) | vopd::kSource0[slot].put(source(0)) |
           vopd::kSource1[slot].put(source(vop::secondSource(instruction_.opcode))) |
           (slot == 0 ? vopd::kResultX.put(result(0)) : vopd::kResultY.put(result(0) >> 1));
  }

 private:
  // A field of eight bits drops the ninth, which marks a VGPR.
  uint32_t number(Operand operand, Operand absent = Operand::Sgpr0) const {
    return renumber(family_, uint32_t(operand == Operand::None ? absent : operand));
  }
  uint32_t result(unsigned index) const { return number(instruction_.results[index]); }
  uint32_t source(unsigned index, Operand absent = Operand::Sgpr0) const {
    return number(instruction_.sources[index], absent);
  }
  uint32_t highHalf(unsigned opselBit) const { return (modifiers_.opsel >> opselBit & 1) * vop::kHighHalf; }
  uint32_t shortSource(unsigned index) const { return source(index) | highHalf(index); }

  static Bits perSource(const Field (&fields)[2], unsigned mask) {
    return fields[0].put(mask) | fields[1].put(mask >> 1);
  }

  Bits cacheBits(const CacheFields& fields) const {
    return fields.glc.put(modifiers_.glc) | fields.slc.put(modifiers_.slc) | fields.dlc.put(modifiers_.dlc) |
           fields.scope.put(uint32_t(modifiers_.scope));
  }

  Bits operands() const {
    switch (instruction_.encoding) {
      case Encoding::Sop1:
      case Encoding::Sop2:
      case Encoding::Sopc: return scalar();
      case Encoding::Sopk: return salu::kResult.put(sopkRegister()) | salu::kImmediate.put(modifiers_.immediate);
      case Encoding::Sopp: return salu::kImmediate.put(modifiers_.immediate);
      case Encoding::Smem: return scalarMemory();
      case Encoding::Vop1:
      case Encoding::Vop2:
      case Encoding::Vopc: return shortVector();
      case Encoding::Vop3: return longVector() | vop3Modifiers();
      case Encoding::Vop3p: return longVector() | packedModifiers();
      case Encoding::Ds: return dataShare();
      case Encoding::Vintrp:
      case Encoding::LdsDirect: return parameterAccess();
      case Encoding::Vinterp:
        return longVector() | vop3::kOpsel[family_].put(modifiers_.opsel) |
               parameter::kExportWait.put(modifiers_.immediate);
      case Encoding::Exp: return exportFields();
      case Encoding::Mubuf:
      case Encoding::Mtbuf: return buffer();
      case Encoding::Mimg: return image();
      default: return flatMemory();
    }
  }

  // An immediate stands in the field after the last source.
  Bits scalar() const {
    const bool hasImmediate = opcode_.has(Trait::Immediate);
    return salu::kResult.put(result(0)) | salu::kSources[0].put(source(0)) |
           (hasImmediate ? salu::kSources[opcode_.sourceCount].put(modifiers_.immediate)
                         : salu::kSources[1].put(source(vop::secondSource(instruction_.opcode))));
  }

  uint32_t sopkRegister() const {
    if (opcode_.results[0] != OperandType::None) return result(0);
    return opcode_.sourceCount && !hasLiteral(instruction_) ? source(0, Operand::Null) : 0;
  }

  Bits scalarMemory() const {
    const Bits data = smem::kData[family_].put(result(0));
    if (!opcode_.has(Trait::Load)) return data;
    return data | smem::kBase[family_].put(source(0) / 2) | scalarOffsets() | cacheBits(smem::kCache[family_]);
  }

  Bits scalarOffsets() const {
    const Field offset = smem::kOffset[family_];
    const Bits immediate = offset.put(family_ == Gfx6 ? modifiers_.immediate / 4 : modifiers_.immediate);
    if (family_ >= Gfx10) return immediate | smem::kScalarOffset[family_].put(source(1, Operand::Null));
    if (smem::needsLiteral(family_, instruction_)) return offset.put(uint32_t(Operand::Literal));
    const bool hasRegister = instruction_.sources[1] != Operand::None;
    if (hasRegister && !modifiers_.immediate) return offset.put(source(1));
    return immediate | smem::kIsImmediate[family_].put(1) | smem::kHasBothOffsets[family_].put(hasRegister) |
           smem::kScalarOffset[family_].put(source(1));
  }

  // Before gfx10, v_cmpx names the mask that it writes beside EXEC.
  bool namesSecondMask() const {
    return opcode_.encoding == Encoding::Vopc && instruction_.results[1] != Operand::None;
  }

  uint32_t source0OrExtension(uint32_t source0) const {
    switch (modifiers_.extension) {
      case Extension::None: return source0;
      case Extension::Dpp16: return vop::kDpp16;
      case Extension::Dpp8: return modifiers_.fetchInactive ? vop::kDpp8FetchInactive : vop::kDpp8;
      default: return vop::kSdwa;
    }
  }

  Bits shortVector() const {
    Bits bits = vop::kSource0.put(source0OrExtension(shortSource(0)));
    if (instruction_.encoding != Encoding::Vop1)
      bits |= vop::kSource1.put(shortSource(vop::secondSource(instruction_.opcode)));
    if (instruction_.encoding != Encoding::Vopc) bits |= vop::kResult.put(result(0) | highHalf(3));
    return bits;
  }

  Bits longVector() const {
    return vop3::kResult.put(result(namesSecondMask())) | vop3::kSources[0].put(source0OrExtension(source(0))) |
           vop3::kSources[1].put(source(1)) | vop3::kSources[2].put(opcode_.has(Trait::Accumulates) ? 0 : source(2)) |
           vop3::kNegate.put(modifiers_.negate) | vop3::kAbsolute.put(modifiers_.absolute) |
           vop3::kClamp[family_].put(modifiers_.clamp);
  }

  Bits vop3Modifiers() const {
    return vop3::kMaskResult.put(namesSecondMask() ? 0 : result(1)) |
           vop3::kOpsel[family_].put(modifiers_.opsel & (opcode_.has(Trait::Accumulates) ? 0b1011 : 0b1111)) |
           vop3::kOutputModifier.put(modifiers_.outputModifier);
  }

  Bits packedModifiers() const {
    unsigned high = modifiers_.opselHigh;
    if (!opcode_.has(Trait::MixedPrecision))
      for (unsigned i = 0; i < 3; ++i) high |= unsigned{!isPacked(opcode_.sources[i])} << i;
    return vop3::kPackedOpsel.put(modifiers_.opsel) | vop3::kOpselHigh01.put(high) | vop3::kOpselHigh2.put(high >> 2);
  }

  uint32_t sdwaWord() const {
    Bits bits = sdwa::kSource0.put(source(0)) | perSource(sdwa::kNegate, modifiers_.negate) |
                perSource(sdwa::kAbsolute, modifiers_.absolute) | perSource(sdwa::kSignExtend, modifiers_.signExtend);
    for (unsigned i = 0; i < 2 && i < opcode_.sourceCount; ++i)
      bits |= sdwa::kSelect[i].put(uint32_t(modifiers_.sourceSelect[i])) |
              sdwa::kIsScalar[i].put(!isVgpr(instruction_.sources[i]));
    if (instruction_.encoding != Encoding::Vopc)
      return bits | sdwa::kResultSelect.put(uint32_t(modifiers_.resultSelect)) |
             sdwa::kResultUnused.put(modifiers_.resultUnused) | sdwa::kClamp.put(modifiers_.clamp) |
             sdwa::kOutputModifier.put(modifiers_.outputModifier);
    const Operand mask = instruction_.results[opcode_.has(Trait::WritesExec)];
    if (mask == Operand::None || mask == Operand::VccLo) return bits;
    return bits | sdwa::kMaskResult.put(number(mask)) | sdwa::kHasMaskResult.put(1);
  }

  Bits parameterAccess() const {
    const ParameterControl control = parameterControl(instruction_);
    return parameter::kDword.put(control.dword) |
           (instruction_.encoding == Encoding::Vintrp
                ? parameter::kResult.put(result(0)) | parameter::kSource.put(source(0) | control.vertex)
                : parameter::kLoaded.put(result(0)) | parameter::kValuWait.put(control.valuWait) |
                      parameter::kSkipsMemoryWait[family_].put(control.skipsMemoryWait));
  }

  Bits exportFields() const {
    const ExportControl control = exportControl(instruction_);
    Bits bits = exports::kTarget.put(control.target) | exports::kDone.put(control.done) |
                exports::kCompressed[family_].put(control.compressed) |
                exports::kMasksPixels[family_].put(control.masksPixels) |
                exports::kRow[family_].put(modifiers_.indexEnable);
    for (unsigned i = 0; i < std::size(exports::kSources); ++i)
      if (instruction_.sources[i] != Operand::None)
        bits |= exports::kSources[i].put(source(i)) | exports::kEnable.put(exports::enableBits(i, control.compressed));
    return bits;
  }

  Bits dataShare() const {
    return ds::kOffset.put(modifiers_.immediate) | ds::kGds[family_].put(modifiers_.gds) | ds::kResult.put(result(0)) |
           ds::kSources[0].put(source(0)) | ds::kSources[1].put(source(1)) | ds::kSources[2].put(source(2));
  }

  Bits buffer() const {
    if (opcode_.sourceCount == 0) return 0;
    const uint32_t format = instruction_.encoding == Encoding::Mtbuf ? bufferFormat(instruction_) : family_ >= Gfx12;
    return mubuf::kOffset[family_].put(bufferOffset(instruction_)) | mubuf::kFormat[family_].put(format) |
           mubuf::kDescriptor[family_].put(source(0) / 4) | mubuf::kAddress[family_].put(source(1)) |
           mubuf::kScalarOffset[family_].put(source(2, family_ >= Gfx12 ? Operand::Null : Operand::Zero)) |
           mubuf::kData[family_].put(opcode_.has(Trait::Load) ? result(0) : source(3)) |
           mubuf::kOffsetEnable[family_].put(modifiers_.offsetEnable) |
           mubuf::kIndexEnable[family_].put(modifiers_.indexEnable) |
           mubuf::kAddress64[family_].put(modifiers_.address64) |
           cacheBits(mubuf::cacheOf(family_, instruction_.encoding));
  }

  // gfx12 has a field for each, whether or not they form a run.
  Bits furtherAddresses(ImageControl control) const {
    const unsigned fields = std::size(mimg::kFurtherAddresses) - usesSampler(instruction_);
    Bits bits = 0;
    for (unsigned i = 0; i < fields && i + 1 < imageAddressDwords(instruction_.opcode, control); ++i)
      bits |= mimg::kFurtherAddresses[i].put(control.isScattered ? instruction_.literal >> 8 * i : source(1) + i + 1);
    return bits;
  }

  Bits image() const {
    const ImageControl control = imageControl(instruction_);
    return mubuf::kDescriptor[family_].put(source(0) / 4) | mimg::kAddress[family_].put(source(1)) |
           (family_ >= Gfx12 ? furtherAddresses(control) : 0) | mimg::kSampler[family_].put(source(2) / 4) |
           mubuf::kData[family_].put(opcode_.has(Trait::Load) ? result(0) : source(3)) |
           mimg::kComponents[family_].put(control.components) |
           mimg::kDimension[family_].put(uint32_t(control.dimension)) |
           mimg::kDeclaresArray[family_].put(declaresArray(control.dimension)) |
           mimg::kUnnormalised[family_].put(control.isUnnormalised) |
           mimg::failureStatus(family_, usesSampler(instruction_)).put(control.hasStatus) |
           mimg::kAddress16[family_].put(control.address16) | mimg::kData16[family_].put(control.data16) |
           mimg::kAddressWords[family_].put(control.isScattered) | cacheBits(mimg::kCache[family_]);
  }

  uint32_t flatBase() const {
    if (instruction_.sources[0] != Operand::None) return source(0);
    if (family_ == Gfx9) return instruction_.encoding == Encoding::Flat ? 0 : flat::kOff;
    const bool isOffsetOnly = instruction_.encoding == Encoding::Scratch && instruction_.sources[1] == Operand::None;
    return isOffsetOnly && family_ == Gfx10 ? flat::kOff : number(Operand::Null);
  }

  Bits flatMemory() const {
    const bool hasScratchAddress =
        instruction_.encoding == Encoding::Scratch && instruction_.sources[1] != Operand::None;
    uint32_t segment = 0;
    while (flat::kSegments[segment] != instruction_.encoding) ++segment;
    return flat::kOffset[family_].put(modifiers_.immediate) | flat::kSegment[family_].put(segment) |
           flat::kBase[family_].put(flatBase()) | flat::kAddress[family_].put(source(1)) |
           flat::kScratchHasAddress[family_].put(hasScratchAddress) | flat::kData[family_].put(source(3)) |
           flat::kResult[family_].put(result(0)) | cacheBits(flat::kCache[family_]);
  }

  Family family_;
  const OpcodeInfo& opcode_;
  const Instruction& instruction_;
  const Modifiers& modifiers_;
};

bool endsWithLiteral(Family family, const Instruction& instruction) {
  return hasLiteral(instruction) || (hasScatteredAddress(instruction) && family < Gfx12);
}

[[noreturn, gnu::cold]] void refuse(const target::Chip& chip, unsigned waveSize, const Instruction& instruction,
                                    const char* reason) {
  failInternal(Origin::Unknown, "cannot encode '{}' for {}: {}", toString(chip, waveSize, instruction), chip.name,
               reason);
}

}  // namespace

unsigned encode(const target::Chip& chip, unsigned waveSize, const Instruction& instruction, uint32_t* words) {
  if (const char* reason = whyIllegal(chip, waveSize, instruction)) refuse(chip, waveSize, instruction, reason);
  if (instruction.dual != DualSlot::None) refuse(chip, waveSize, instruction, "it is half of a dual-issue pair");

  const FieldWriter writer(chip, instruction);
  const Bits bits = writer.fixedPart();
  const Family family = familyOf(chip);
  unsigned count = 0;
  for (; count < formatOf(family, instruction.encoding).words; ++count) words[count] = uint32_t(bits >> 32 * count);
  if (instruction.modifiers.extension != Extension::None) words[count++] = writer.extensionWord();
  if (endsWithLiteral(family, instruction)) words[count++] = instruction.literal;
  if (smem::needsLiteral(family, instruction)) words[count++] = instruction.modifiers.immediate / 4;
  return count;
}

unsigned encodeDual(const target::Chip& chip, const Instruction& x, const Instruction& y, uint32_t* words) {
  constexpr unsigned kWaveSize = 32;
  if (const char* reason = whyIllegal(chip, kWaveSize, x)) refuse(chip, kWaveSize, x, reason);
  if (const char* reason = whyIllegal(chip, kWaveSize, y)) refuse(chip, kWaveSize, y, reason);
  if (const char* reason = whyIllegalDual(chip, x, y))
    failInternal(Origin::Unknown, "cannot pair '{}' with '{}' for {}: {}", toString(chip, kWaveSize, x),
                 toString(chip, kWaveSize, y), chip.name, reason);

  const Bits bits = vopd::kFormat.prefix | FieldWriter(chip, x).dualHalf(0) | FieldWriter(chip, y).dualHalf(1);
  words[0] = uint32_t(bits);
  words[1] = uint32_t(bits >> 32);
  if (hasLiteral(x) || hasLiteral(y)) words[2] = hasLiteral(x) ? x.literal : y.literal;
  return encodedDualSize(x, y);
}

unsigned encodedSize(const target::Chip& chip, const Instruction& instruction) {
  const Family family = familyOf(chip);
  return formatOf(family, instruction.encoding).words + (instruction.modifiers.extension != Extension::None) +
         endsWithLiteral(family, instruction) + smem::needsLiteral(family, instruction);
}

unsigned encodedDualSize(const Instruction& x, const Instruction& y) {
  return vopd::kFormat.words + (hasLiteral(x) || hasLiteral(y));
}

}  // namespace wavecc::isa

#include "isa/encoding/decode.h"

#include <algorithm>

#include "isa/constants.h"
#include "isa/encoding/encode.h"
#include "isa/encoding/layout.h"
#include "isa/graphics.h"
#include "isa/image.h"
#include "isa/opcodes/table.h"

namespace wavecc::isa {
namespace {

using namespace layout;

// Within a family, some chips give a number the second meaning.
constexpr std::pair<Opcode, Opcode> kTwins[] = {
    {Opcode::v_fma_mix_f32, Opcode::v_mad_mix_f32},          {Opcode::v_fma_mixlo_f16, Opcode::v_mad_mixlo_f16},
    {Opcode::v_fma_mixhi_f16, Opcode::v_mad_mixhi_f16},      {Opcode::v_fma_dx9_zero_f32, Opcode::v_mad_legacy_f32},
    {Opcode::v_fmac_dx9_zero_f32, Opcode::v_mac_legacy_f32},
};

constexpr unsigned mostOpcodes(unsigned encoding) {
  unsigned width = 0;
  for (unsigned family = 0; family < kFamilyCount; ++family)
    width = std::max<unsigned>(width, kFormats[encoding][Family(family)].opcode.width);
  return 1 << width;
}

constexpr std::array<OpcodeInfo, kOpcodeCount> kRows = makeOpcodeTable();

// From an encoding and a number back to the opcode, in one family.
class OpcodeIndex {
 public:
  consteval explicit OpcodeIndex(Family family) {
    for (unsigned i = 1; i < kEncodingCount; ++i) starts_[i] = starts_[i - 1] + mostOpcodes(i - 1);
    opcodes_.fill(Opcode::Count);
    dualOpcodes_.fill(Opcode::Count);
    for (unsigned i = kOpcodeCount; i-- > 0;) add(family, Opcode(i), kRows[i]);
  }

  Opcode find(const target::Chip& chip, Encoding encoding, unsigned number) const {
    const Opcode opcode = opcodes_[starts_[unsigned(encoding)] + number];
    if (opcode == Opcode::Count || hasOpcode(chip, opcode)) return opcode;
    for (const auto& [later, earlier] : kTwins)
      if (later == opcode && hasOpcode(chip, earlier)) return earlier;
    return Opcode::Count;
  }
  Opcode findDual(unsigned number) const { return dualOpcodes_[number]; }

 private:
  static constexpr unsigned kSize = [] {
    unsigned size = 0;
    for (unsigned i = 0; i < kEncodingCount; ++i) size += mostOpcodes(i);
    return size;
  }();

  constexpr void add(Family family, Opcode opcode, const OpcodeInfo& row) {
    if (row.canBeDualY()) dualOpcodes_[row.dualNumber] = opcode;
    if (row.numbers[unsigned(family)] == OpcodeInfo::kNoNumber) return;
    const Encoding own = row.encodingIn(family);
    opcodes_[starts_[unsigned(own)] + row.numberIn(family)] = opcode;
    if (row.hasVop3Form(family))
      opcodes_[starts_[unsigned(Encoding::Vop3)] + vop3Base(family, own) + row.numberIn(family)] = opcode;
  }

  std::array<uint16_t, kEncodingCount> starts_{};
  std::array<Opcode, kSize> opcodes_{};
  std::array<Opcode, 1 << vopd::kOpcode[1].width> dualOpcodes_{};
};

// Each is a constant of its own, since all of them together would pass clang's limit on evaluation.
template <unsigned Number>
constexpr OpcodeIndex kIndexOfFamily{Family(Number)};

constexpr auto kIndexes = []<unsigned... Numbers>(std::integer_sequence<unsigned, Numbers...>) {
  return std::array{&kIndexOfFamily<Numbers>...};
}(std::make_integer_sequence<unsigned, kFamilyCount>());

std::optional<Encoding> encodingOf(Family family, uint32_t word) {
  using enum Encoding;
  for (const Encoding encoding : {Vop1, Vopc, Vop2, Vop3p, Vop3, Sopp, Sop1, Sopc, Sopk, Sop2, Smem, Ds, Mtbuf, Mubuf,
                                  Mimg, Exp, Vintrp, Vinterp, LdsDirect})
    if (formatOf(family, encoding).matches(word)) return encoding;
  if (family >= Gfx12 && mimg::kSampleFormat.matches(word)) return Mimg;
  const uint32_t segment = flat::kSegment[family].get(word);
  if (formatOf(family, Flat).matches(word) && segment < std::size(flat::kSegments)) return flat::kSegments[segment];
  return std::nullopt;
}

bool hasSignedImmediate(Opcode opcode) {
  return info(opcode).has(Trait::Branch) || (info(opcode).encoding == Encoding::Sopk && name(opcode).ends_with("_i32"));
}

bool isKnownOperand(Operand operand) {
  return isScalarRegister(operand) || operand >= Operand::Literal || isInlineConstant(operand) ||
         (operand >= Operand::SharedBase && operand <= Operand::PrivateLimit) ||
         (operand >= Operand::Vccz && operand <= Operand::Scc);
}

// Fills in an instruction whose opcode and encoding are known.
class FieldReader {
 public:
  FieldReader(const target::Chip& chip, std::span<const uint32_t> words, Instruction& instruction)
      : chip_(chip),
        family_(familyOf(chip)),
        words_(words),
        bits_(word(0) | Bits{word(1)} << 32 | Bits{word(2)} << 64),
        opcode_(info(instruction.opcode)),
        instruction_(instruction),
        modifiers_(instruction.modifiers) {}

  bool read() {
    switch (instruction_.encoding) {
      case Encoding::Sop1:
      case Encoding::Sop2:
      case Encoding::Sopc: scalar(); break;
      case Encoding::Sopk:
      case Encoding::Sopp: scalarWithImmediate(); break;
      case Encoding::Smem: scalarMemory(); break;
      case Encoding::Vop1:
      case Encoding::Vop2:
      case Encoding::Vopc: shortVector(); break;
      case Encoding::Vop3:
      case Encoding::Vop3p: longVector(); break;
      case Encoding::Ds: dataShare(); break;
      case Encoding::Vintrp:
      case Encoding::LdsDirect: parameterAccess(); break;
      case Encoding::Vinterp: interpolation(); break;
      case Encoding::Exp: exportFields(); break;
      case Encoding::Mubuf:
      case Encoding::Mtbuf: buffer(); break;
      case Encoding::Mimg: image(); break;
      default: flatMemory();
    }
    return finish(formatOf(family_, instruction_.encoding).words);
  }

  bool readDualHalf(unsigned slot) {
    const uint32_t x = vopd::kResultX.get(bits_);
    setResult(0, vgpr(slot == 0 ? x : vopd::kResultY.get(bits_) << 1 | (~x & 1)));
    setSource(0, operand(vopd::kSource0[slot]));
    setSource(vop::secondSource(instruction_.opcode), vector(vopd::kSource1[slot]));
    impliedOperands();
    return finish(vopd::kFormat.words);
  }

 private:
  uint32_t word(size_t index) const { return index < words_.size() ? words_[index] : 0; }
  Operand operand(uint32_t number) const { return Operand(renumber(family_, number)); }
  Operand operand(Field field) const { return operand(field.get(bits_)); }
  Operand vector(Field field) const { return vgpr(field.get(bits_)); }
  static Operand unlessNull(Operand operand) { return operand == Operand::Null ? Operand::None : operand; }

  // A field that the opcode does not use may hold anything.
  void setResult(unsigned index, Operand value) {
    if (opcode_.results[index] != OperandType::None) instruction_.results[index] = value;
  }
  void setSource(unsigned index, Operand value) {
    if (opcode_.sources[index] != OperandType::None) instruction_.sources[index] = value;
  }

  static unsigned perSource(const Field (&fields)[2], uint32_t bits) {
    return fields[0].get(bits) | fields[1].get(bits) << 1;
  }

  bool finish(unsigned literalIndex) {
    if (hasLiteral(instruction_)) {
      instruction_.literal = word(literalIndex);
      isKnown_ &= modifiers_.extension == Extension::None && !isBuffer(instruction_.encoding);
    }
    for (const Operand source : instruction_.sources) isKnown_ &= isKnownOperand(source);
    return isKnown_;
  }

  void scalar() {
    setResult(0, operand(salu::kResult));
    setSource(0, operand(salu::kSources[0]));
    setSource(vop::secondSource(instruction_.opcode), operand(salu::kSources[1]));
    if (opcode_.sourceCount == 3) impliedOperands();
    if (opcode_.has(Trait::Immediate)) modifiers_.immediate = salu::kSources[opcode_.sourceCount].get(bits_);
  }

  void scalarWithImmediate() {
    setResult(0, operand(salu::kResult));
    setSource(0, instruction_.opcode == Opcode::s_setreg_imm32_b32 ? Operand::Literal : operand(salu::kResult));
    if (!opcode_.has(Trait::Immediate)) return;
    const uint32_t immediate = salu::kImmediate.get(bits_);
    modifiers_.immediate = hasSignedImmediate(instruction_.opcode) ? int16_t(immediate) : int32_t(immediate);
  }

  void scalarMemory() {
    setResult(0, operand(smem::kData[family_]));
    if (!opcode_.has(Trait::Load)) return;
    setSource(0, operand(smem::kBase[family_].get(bits_) * 2));
    cacheBits(smem::kCache[family_]);
    const Field field = smem::kOffset[family_];
    const uint32_t offset = field.get(bits_);
    if (family_ >= Gfx10 || smem::kHasBothOffsets[family_].get(bits_))
      setSource(1, unlessNull(operand(smem::kScalarOffset[family_])));
    if (family_ >= Gfx10 || smem::kIsImmediate[family_].get(bits_)) {
      modifiers_.immediate = int32_t(family_ == Gfx6   ? 4 * offset
                                     : family_ == Gfx8 ? offset
                                                       : signExtend(offset, field.width));
    } else if (family_ == Gfx6 && offset == uint32_t(Operand::Literal)) {
      modifiers_.immediate = int32_t(4 * word(1));
      isKnown_ &= smem::needsLiteral(family_, instruction_);
    } else {
      isKnown_ &= offset < uint32_t(Operand::Zero) && instruction_.sources[1] == Operand::None;
      setSource(1, operand(offset & 0x7f));
    }
  }

  bool namesSecondMask() const { return family_ < Gfx10 && opcode_.has(Trait::WritesExec); }

  // The operands for which a short encoding has no field.
  void impliedOperands() {
    if (opcode_.results[0] == OperandType::Mask && instruction_.results[0] == Operand::None)
      setResult(0, opcode_.has(Trait::WritesExec) ? Operand::ExecLo : Operand::VccLo);
    setResult(1, Operand::VccLo);
    if (namesSecondMask() && instruction_.results[1] == Operand::None) instruction_.results[1] = Operand::VccLo;
    if (opcode_.sources[2] == OperandType::Mask) setSource(2, Operand::VccLo);
    if (opcode_.has(Trait::Accumulates)) setSource(2, instruction_.results[0]);
    if (const unsigned constant = vop::constantSource(instruction_.opcode)) setSource(constant, Operand::Literal);
  }

  void splitHalf(Operand& operand, OperandType type, unsigned opselBit) {
    if (!is16Bit(type) || !isVgpr(operand) || !(vgprIndex(operand) & vop::kHighHalf)) return;
    operand = vgpr(vgprIndex(operand) - vop::kHighHalf);
    modifiers_.opsel |= 1 << opselBit;
  }

  void shortVector() {
    if (instruction_.encoding != Encoding::Vopc)
      setResult(0, opcode_.has(Trait::ScalarResult) ? operand(vop::kResult) : vector(vop::kResult));
    if (instruction_.encoding != Encoding::Vop1)
      setSource(vop::secondSource(instruction_.opcode),
                opcode_.has(Trait::CrossLane) ? operand(vop::kSource1) : vector(vop::kSource1));
    source0AndExtension(vop::kSource0.get(bits_), word(1));
    if (chip_.has(target::Feature::True16)) {
      splitHalf(instruction_.results[0], opcode_.results[0], 3);
      for (unsigned i = 0; i < 3; ++i) splitHalf(instruction_.sources[i], opcode_.sources[i], i);
    }
    impliedOperands();
  }

  void longVector() {
    const bool isScalar = opcode_.has(Trait::ScalarResult) || opcode_.results[0] == OperandType::Mask;
    setResult(0, opcode_.has(Trait::WritesExec) ? Operand::ExecLo
                 : isScalar                     ? operand(vop3::kResult)
                                                : vector(vop3::kResult));
    if (namesSecondMask()) instruction_.results[1] = operand(vop3::kResult);
    isKnown_ &= !isScalar || isScalarRegister(instruction_.results[namesSecondMask()]);
    source0AndExtension(vop3::kSources[0].get(bits_), word(2));
    isKnown_ &= modifiers_.extension != Extension::Sdwa;
    setSource(1, operand(vop3::kSources[1]));
    setSource(2, opcode_.has(Trait::Accumulates) ? instruction_.results[0] : operand(vop3::kSources[2]));
    modifiers_.negate = vop3::kNegate.get(bits_);
    modifiers_.clamp = (family_ > Gfx6 || opcode_.results[1] == OperandType::None) && vop3::kClamp[family_].get(bits_);

    if (instruction_.encoding == Encoding::Vop3p) {
      modifiers_.absolute = vop3::kAbsolute.get(bits_);
      modifiers_.opsel = vop3::kPackedOpsel.get(bits_);
      modifiers_.opselHigh =
          (vop3::kOpselHigh01.get(bits_) | vop3::kOpselHigh2.get(bits_) << 2) & lowBits(opcode_.sourceCount);
      return;
    }
    modifiers_.outputModifier = vop3::kOutputModifier.get(bits_);
    setResult(1, operand(vop3::kMaskResult));
    if (opcode_.results[1] != OperandType::None) return;
    modifiers_.absolute = vop3::kAbsolute.get(bits_);
    modifiers_.opsel = vop3::kOpsel[family_].get(bits_) & (opcode_.has(Trait::Accumulates) ? 0b1011 : 0b1111);
  }

  void source0AndExtension(uint32_t source0, uint32_t extension) {
    if (opcode_.sourceCount == 0) return;
    switch (source0) {
      case vop::kSdwa: sdwaWord(extension); break;
      case vop::kDpp16: dpp16Word(extension); break;
      case vop::kDpp8:
      case vop::kDpp8FetchInactive:
        setSource(0, vgpr(dpp::kSource0.get(extension)));
        modifiers_.extension = Extension::Dpp8;
        modifiers_.immediate = dpp::kLaneSelects.get(extension);
        modifiers_.fetchInactive = source0 == vop::kDpp8FetchInactive;
        break;
      default: setSource(0, operand(source0));
    }
  }

  void dpp16Word(uint32_t bits) {
    setSource(0, vgpr(dpp::kSource0.get(bits)));
    modifiers_.extension = Extension::Dpp16;
    modifiers_.immediate = dpp::kControl.get(bits);
    modifiers_.fetchInactive = dpp::kFetchInactive.get(bits);
    modifiers_.boundControl = dpp::kBoundControl.get(bits);
    modifiers_.negate = perSource(dpp::kNegate, bits);
    modifiers_.absolute = perSource(dpp::kAbsolute, bits);
    modifiers_.bankMask = dpp::kBankMask.get(bits);
    modifiers_.rowMask = dpp::kRowMask.get(bits);
  }

  void sdwaWord(uint32_t bits) {
    isKnown_ &= chip_.has(target::Feature::Sdwa);
    modifiers_.extension = Extension::Sdwa;
    const uint32_t numbers[] = {sdwa::kSource0.get(bits), vop::kSource1.get(bits_)};
    for (unsigned i = 0; i < 2 && i < opcode_.sourceCount; ++i) {
      setSource(i, sdwa::kIsScalar[i].get(bits) ? operand(numbers[i]) : vgpr(numbers[i]));
      modifiers_.sourceSelect[i] = SdwaSelect(sdwa::kSelect[i].get(bits));
      isKnown_ &= modifiers_.sourceSelect[i] <= SdwaSelect::Dword;
    }
    modifiers_.negate = perSource(sdwa::kNegate, bits);
    modifiers_.absolute = perSource(sdwa::kAbsolute, bits);
    modifiers_.signExtend = perSource(sdwa::kSignExtend, bits);
    if (instruction_.encoding == Encoding::Vopc) {
      if (family_ > Gfx8 && sdwa::kHasMaskResult.get(bits) && (namesSecondMask() || !opcode_.has(Trait::WritesExec)))
        instruction_.results[namesSecondMask()] = operand(sdwa::kMaskResult.get(bits));
      return;
    }
    modifiers_.resultSelect = SdwaSelect(sdwa::kResultSelect.get(bits));
    modifiers_.resultUnused = sdwa::kResultUnused.get(bits);
    modifiers_.clamp = sdwa::kClamp.get(bits);
    modifiers_.outputModifier = sdwa::kOutputModifier.get(bits);
    isKnown_ &= modifiers_.resultSelect <= SdwaSelect::Dword && modifiers_.resultUnused <= kSdwaPreserve;
  }

  void parameterAccess() {
    ParameterControl control{.dword = uint8_t(parameter::kDword.get(bits_))};
    const bool isLoad = instruction_.encoding == Encoding::LdsDirect;
    if (isLoad) control.valuWait = parameter::kValuWait.get(bits_);
    control.skipsMemoryWait = parameter::kSkipsMemoryWait[family_].get(bits_);
    if (instruction_.opcode == Opcode::v_interp_mov_f32) control.vertex = parameter::kSource.get(bits_);
    modifiers_.immediate = immediateOf(control);
    setResult(0, vector(isLoad ? parameter::kLoaded : parameter::kResult));
    setSource(0, vector(parameter::kSource));
    setSource(2, instruction_.results[0]);
    isKnown_ &= control.vertex <= ParameterControl::kP0;
  }

  void interpolation() {
    setResult(0, vector(vop3::kResult));
    for (unsigned i = 0; i < 3; ++i) {
      setSource(i, operand(vop3::kSources[i]));
      isKnown_ &= isVgpr(instruction_.sources[i]);
    }
    modifiers_.negate = vop3::kNegate.get(bits_);
    modifiers_.clamp = vop3::kClamp[family_].get(bits_);
    modifiers_.opsel = vop3::kOpsel[family_].get(bits_);
    modifiers_.immediate = parameter::kExportWait.get(bits_);
  }

  void exportFields() {
    const ExportControl control{.target = uint8_t(exports::kTarget.get(bits_)),
                                .done = exports::kDone.get(bits_) != 0,
                                .compressed = exports::kCompressed[family_].get(bits_) != 0,
                                .masksPixels = exports::kMasksPixels[family_].get(bits_) != 0};
    modifiers_.immediate = immediateOf(control);
    modifiers_.indexEnable = exports::kRow[family_].get(bits_);  // M0 says which row of a mesh shader's outputs.
    for (unsigned i = 0; i < std::size(exports::kSources); ++i)
      if (exports::kEnable.get(bits_) & exports::enableBits(i, control.compressed))
        setSource(i, vector(exports::kSources[i]));
  }

  void dataShare() {
    setResult(0, vector(ds::kResult));
    for (unsigned i = 0; i < 3; ++i) setSource(i, vector(ds::kSources[i]));
    modifiers_.immediate = ds::kOffset.get(bits_);
    modifiers_.gds = ds::kGds[family_].get(bits_);
  }

  void cacheBits(const CacheFields& fields) {
    modifiers_.glc = fields.glc.get(bits_);
    modifiers_.slc = fields.slc.get(bits_);
    modifiers_.dlc = fields.dlc.get(bits_);
    modifiers_.scope = Scope(fields.scope.get(bits_));
  }

  void cacheBitsAndResult(const CacheFields& fields, Field result) {
    cacheBits(fields);
    if (!opcode_.has(Trait::Atomic) || modifiers_.glc) setResult(0, vector(result));
  }

  void buffer() {
    if (opcode_.sourceCount == 0) return;
    const bool isTyped = instruction_.encoding == Encoding::Mtbuf;
    const uint32_t offset = mubuf::kOffset[family_].get(bits_);
    isKnown_ &= !(isTyped ? mubuf::kTypedOpcodeHigh : mubuf::kToLds)[family_].get(bits_) &&
                !mubuf::kFailureStatus[family_].get(bits_);
    cacheBitsAndResult(mubuf::cacheOf(family_, instruction_.encoding), mubuf::kData[family_]);
    modifiers_.immediate = offset | (isTyped ? mubuf::kFormat[family_].get(bits_) << kBufferFormatShift : 0);
    modifiers_.offsetEnable = mubuf::kOffsetEnable[family_].get(bits_);
    modifiers_.indexEnable = mubuf::kIndexEnable[family_].get(bits_);
    modifiers_.address64 = mubuf::kAddress64[family_].get(bits_);
    setSource(0, operand(mubuf::kDescriptor[family_].get(bits_) * 4));
    if (modifiers_.offsetEnable || modifiers_.indexEnable || modifiers_.address64)
      setSource(1, vector(mubuf::kAddress[family_]));
    setSource(2, operand(mubuf::kScalarOffset[family_]));
    setSource(3, vector(mubuf::kData[family_]));
  }

  // As the bytes of Instruction::literal.
  uint32_t furtherAddresses() const {
    if (family_ < Gfx12) return word(2);
    uint32_t numbers = 0;
    for (unsigned i = 0; i < std::size(mimg::kFurtherAddresses); ++i)
      numbers |= mimg::kFurtherAddresses[i].get(bits_) << 8 * i;
    return usesSampler(instruction_) ? (numbers & 0xffffff) | ((numbers >> 16) + 1) << 24 : numbers;
  }

  void image() {
    const uint32_t addressWords = mimg::kAddressWords[family_].get(bits_);
    setSource(0, operand(mubuf::kDescriptor[family_].get(bits_) * 4));
    setSource(1, vector(mimg::kAddress[family_]));
    setSource(2, operand(mimg::kSampler[family_].get(bits_) * 4));
    setSource(3, vector(mubuf::kData[family_]));
    const bool samples = usesSampler(instruction_);
    isKnown_ &= addressWords <= 1 && !mimg::kShortDescriptor[family_].get(bits_) &&
                !mimg::kLodWarning[family_].get(bits_) && !mimg::kOpcodeHigh[family_].get(bits_) &&
                (family_ < Gfx12 || samples == mimg::kSampleFormat.matches(word(0)));
    cacheBitsAndResult(mimg::kCache[family_], mubuf::kData[family_]);
    ImageControl control = {.components = uint8_t(mimg::kComponents[family_].get(bits_)),
                            .dimension = mimg::kDeclaresArray[family_].get(bits_)
                                             ? ImageDimension::D1Array
                                             : ImageDimension(mimg::kDimension[family_].get(bits_)),
                            .isUnnormalised = mimg::kUnnormalised[family_].get(bits_) != 0,
                            .hasStatus = mimg::failureStatus(family_, samples).get(bits_) != 0,
                            .address16 = mimg::kAddress16[family_].get(bits_) != 0,
                            .data16 = mimg::kData16[family_].get(bits_) != 0};
    const unsigned others = imageAddressDwords(instruction_.opcode, control) - 1;
    control.isScattered = family_ >= Gfx12 ? others : addressWords;
    modifiers_.immediate = packImageControl(control);
    if (control.isScattered) instruction_.literal = furtherAddresses() & lowBits(8 * others);
  }

  void flatMemory() {
    isKnown_ &= !flat::kToLds[family_].get(bits_);
    cacheBitsAndResult(flat::kCache[family_], flat::kResult[family_]);
    if (const Field offset = flat::kOffset[family_]; offset.width && opcode_.sourceCount)
      modifiers_.immediate = int32_t(signExtend(offset.get(bits_), offset.width));
    const bool isOff = flat::kBase[family_].get(bits_) == flat::kOff;
    if (!isOff) setSource(0, unlessNull(operand(flat::kBase[family_])));
    bool hasAddress = true;
    if (instruction_.encoding == Encoding::Scratch) {
      const Field flag = flat::kScratchHasAddress[family_];
      hasAddress =
          flag.width ? flag.get(bits_) : (!isOff || family_ == Gfx9) && instruction_.sources[0] == Operand::None;
    }
    if (hasAddress) setSource(1, vector(flat::kAddress[family_]));
    setSource(3, vector(flat::kData[family_]));
  }

  const target::Chip& chip_;
  Family family_;
  std::span<const uint32_t> words_;
  Bits bits_;
  const OpcodeInfo& opcode_;
  Instruction& instruction_;
  Modifiers& modifiers_;
  bool isKnown_ = true;
};

bool decodeDual(const target::Chip& chip, std::span<const uint32_t> words, Decoded& decoded) {
  for (unsigned slot = 0; slot < 2; ++slot) {
    Instruction& half = decoded.slots[slot];
    half.opcode = kIndexes.back()->findDual(vopd::kOpcode[slot].get(words[0]));
    if (half.opcode == Opcode::Count) return false;
    half.encoding = info(half.opcode).encoding;
    half.dual = slot == 0 ? DualSlot::X : DualSlot::Y;
    if (!FieldReader(chip, words, half).readDualHalf(slot)) return false;
  }
  decoded.count = 2;
  decoded.words = encodedDualSize(decoded.slots[0], decoded.slots[1]);
  return true;
}

bool decodeSingle(const target::Chip& chip, std::span<const uint32_t> words, Decoded& decoded) {
  const std::optional<Encoding> encoding = encodingOf(familyOf(chip), words[0]);
  if (!encoding) return false;
  Instruction& instruction = decoded.slots[0];
  instruction.encoding = *encoding;
  instruction.opcode = kIndexes[unsigned(familyOf(chip))]->find(
      chip, *encoding, formatOf(familyOf(chip), *encoding).opcode.get(words[0]));
  if (instruction.opcode == Opcode::Count || !FieldReader(chip, words, instruction).read()) return false;
  decoded.words = encodedSize(chip, instruction);
  return true;
}

}  // namespace

std::optional<Decoded> decode(const target::Chip& chip, std::span<const uint32_t> words) {
  if (words.empty()) return std::nullopt;
  Decoded decoded;
  const bool isDual = chip.has(target::Feature::DualIssue) && vopd::kFormat.matches(words[0]);
  const bool isKnown = isDual ? decodeDual(chip, words, decoded) : decodeSingle(chip, words, decoded);
  if (!isKnown || decoded.words > words.size()) return std::nullopt;
  return decoded;
}

}  // namespace wavecc::isa

#include "samples.h"

#include "isa/constants.h"
#include "isa/dpp.h"
#include "isa/encoding/layout.h"
#include "isa/graphics.h"
#include "isa/image.h"
#include "isa/legality.h"

namespace wavecc::isa {
namespace {

using enum Operand;

Operand plainSource(const Instruction& instruction, unsigned index) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  const Operand scalar = sgpr(32 + 8 * index);
  const Operand vector = vgpr(33 + 6 * index);
  if (instruction.opcode == Opcode::s_setreg_imm32_b32) return Literal;
  if (instruction.encoding == Encoding::Sopk)
    return instruction.results[0] != None                   ? instruction.results[0]
           : name(instruction.opcode).starts_with("s_wait") ? Null
                                                            : scalar;
  if (opcode.has(Trait::ScalarResult) && opcode.has(Trait::Transcendental)) return scalar;
  if (instruction.opcode == Opcode::s_barrier_signal) return MinusOne;
  if (instruction.opcode == Opcode::v_writelane_b32 && index == 1) return M0;
  if (index && index == layout::vop::constantSource(instruction.opcode)) return Literal;
  if (index == 2 && opcode.has(Trait::Accumulates)) return instruction.results[0];
  if (instruction.encoding <= Encoding::Smem) return scalar;
  if (instruction.encoding == Encoding::Ds) return vector;
  if (instruction.encoding == Encoding::Scratch && index == 0) return None;
  if (isVectorMemory(instruction.encoding)) return index & 1 ? vector : scalar;
  if (opcode.sources[index] == OperandType::Mask) return isShortVectorAlu(instruction.encoding) ? VccLo : scalar;
  return opcode.has(Trait::CrossLane) && (index || instruction.opcode == Opcode::v_writelane_b32) ? scalar : vector;
}

Operand plainResult(const Instruction& instruction, unsigned index) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (opcode.results[index] == OperandType::Mask)
    return opcode.has(Trait::WritesExec) ? ExecLo : isShortVectorAlu(instruction.encoding) ? VccLo : sgpr(6);
  if (instruction.encoding <= Encoding::Smem || opcode.has(Trait::ScalarResult)) return sgpr(12);
  const bool hasOneDataField = instruction.encoding == Encoding::Mubuf || instruction.encoding == Encoding::Mimg;
  return hasOneDataField && opcode.has(Trait::Atomic) ? plainSource(instruction, 3) : vgpr(5);
}

Instruction plainForm(Family family, Opcode opcode, Encoding encoding) {
  const OpcodeInfo& row = info(opcode);
  Instruction instruction{.opcode = opcode, .encoding = encoding};
  for (unsigned i = 0; i < 2; ++i)
    if (row.results[i] != OperandType::None) instruction.results[i] = plainResult(instruction, i);
  for (unsigned i = 0; i < 4; ++i)
    if (row.sources[i] != OperandType::None) instruction.sources[i] = plainSource(instruction, i);
  if (family < Family::Gfx10 && row.encoding == Encoding::Vopc && row.has(Trait::WritesExec))
    instruction.results[1] = encoding == Encoding::Vopc ? VccLo : sgpr(6);
  if (hasLiteral(instruction)) instruction.literal = 0x1234;
  instruction.modifiers.offsetEnable = isBuffer(encoding) && row.sourceCount;
  instruction.modifiers.gds = row.has(Trait::GlobalShare);
  instruction.modifiers.glc = isVectorMemory(encoding) && row.has(Trait::Atomic);
  if (encoding == Encoding::Mimg)
    instruction.modifiers.immediate = packImageControl({.components = uint8_t(isImageCompareSwap(opcode) ? 3 : 1)});
  if (encoding == Encoding::Vop3p) instruction.modifiers.opselHigh = (1 << row.sourceCount) - 1;
  return instruction;
}

class Variants {
 public:
  explicit Variants(const Instruction& plain) : plain_(plain), opcode_(info(plain.opcode)) {}

  void varyOperands() {
    for (unsigned i = 0; i < opcode_.sourceCount; ++i) {
      if (opcode_.sources[i] == OperandType::None) continue;
      for (const Operand source : {sgpr(100), sgpr(102), sgpr(104), Ttmp0 + 2, Ttmp0 + 8, vgpr(200), M0, VccLo,
                                   inlineInteger(-3), InverseTwoPi})
        add().sources[i] = source;
      if (plain_.encoding >= Encoding::Smem && !isVectorAlu(plain_.encoding)) add().sources[i] = None;
      // The second and third are inline constants for some types, and the last is beyond an inline -1 when 64 bits
      // wide.
      for (const uint32_t literal : {0x5678U, 0x3c00U, 0x3ff00000U, 0xffffffffU}) {
        Instruction& variant = add();
        variant.sources[i] = Literal;
        variant.literal = literal;
      }
    }
    if (opcode_.results[0] == OperandType::None) return;
    for (const Operand result : {sgpr(20), vgpr(130), M0, ExecLo}) {
      Instruction& variant = add();
      variant.results[0] = result;
      if (opcode_.has(Trait::Accumulates)) variant.sources[2] = result;
    }
  }

  void varyVectorModifiers() {
    for (unsigned i = 0; i < opcode_.sourceCount; ++i) {
      add().modifiers.negate = 1 << i;
      add().modifiers.absolute = 1 << i;
      if (i < 2 || !opcode_.has(Trait::Accumulates)) add().modifiers.opsel = 1 << i;
      if (plain_.encoding == Encoding::Vop3p && (isPacked(opcode_.sources[i]) || opcode_.has(Trait::MixedPrecision)))
        add().modifiers.opselHigh ^= 1 << i;
    }
    add().modifiers.opsel = 8;
    add().modifiers.clamp = true;
    add().modifiers.outputModifier = 1 + unsigned(plain_.opcode) % 3;
  }

  void varyDpp() {
    const dpp::RowPattern& pattern = dpp::kRowPatterns[unsigned(plain_.opcode) % std::size(dpp::kRowPatterns)];
    add(Extension::Dpp16).immediate = dpp::quadPermute(3, 1, 0, 2);
    Modifiers& row = add(Extension::Dpp16);
    row.immediate = pattern.base + pattern.highest;
    row.rowMask = 0x5;
    row.bankMask = 0xc;
    row.boundControl = true;
    row.absolute = opcode_.modifiableSources & 1;
    row.negate = opcode_.modifiableSources & 2;
    add(Extension::Dpp16).fetchInactive = true;
    add(Extension::Dpp16).opsel = 1;
    add(Extension::Dpp8).immediate = 012345670;
    add(Extension::Dpp8).fetchInactive = true;
  }

  void varySdwa() {
    if (opcode_.sourceCount == 0) return;
    const unsigned last = opcode_.sourceCount > 1;
    add(Extension::Sdwa).sourceSelect[0] = SdwaSelect::Byte2;
    add(Extension::Sdwa).sourceSelect[last] = SdwaSelect::Word1;
    add(Extension::Sdwa).signExtend = 1 << last;
    add(Extension::Sdwa).negate = 1;
    add(Extension::Sdwa).absolute = 1 << last;
    add(Extension::Sdwa).clamp = true;
    add(Extension::Sdwa).outputModifier = 2;
    add(Extension::Sdwa);
    variants_.back().sources[last] = sgpr(9);
    Modifiers& modifiers = add(Extension::Sdwa);
    if (plain_.encoding == Encoding::Vopc) {
      variants_.back().results[plain_.results[1] != None] = sgpr(10);
    } else {
      modifiers.resultSelect = SdwaSelect::Byte1;
      modifiers.resultUnused = kSdwaPreserve;
    }
  }

  void varyMemory(const target::Chip& chip) {
    const OffsetRange range = offsetRange(chip, plain_.opcode);
    for (const int32_t offset : {range.lowest, range.highest}) add().modifiers.immediate = offset;
    Instruction& toggled = add();
    toggled.modifiers.glc = !toggled.modifiers.glc;
    if (opcode_.has(Trait::Atomic)) toggled.results[0] = None;
    add().modifiers.slc = true;
    add().modifiers.dlc = true;
    add().modifiers.scope = Scope(1 + unsigned(plain_.opcode) % 3);
    if (plain_.encoding == Encoding::Smem) {
      for (const int32_t offset : {range.lowest, range.highest, 0x400}) {
        add().modifiers.immediate = offset;
        variants_.back().sources[1] = None;
      }
    }
    if (plain_.encoding == Encoding::Mtbuf) add().modifiers.immediate = 22 << kBufferFormatShift | 8;
    if (isBuffer(plain_.encoding) && opcode_.sourceCount) {
      Modifiers& wide = add().modifiers;
      wide.offsetEnable = false;
      wide.address64 = true;
    }
    if (plain_.encoding == Encoding::Ds) add().modifiers.gds = true;
    if (isBuffer(plain_.encoding) && opcode_.sourceCount) add().modifiers.indexEnable = true;
    Instruction& noAddress = add();
    noAddress.modifiers.offsetEnable = false;
    noAddress.sources[1] = None;
    if (plain_.encoding == Encoding::Scratch) noAddress.sources[0] = sgpr(7);
  }

  void varyImageControl() {
    const ImageControl plain = imageControl(plain_);
    const auto addChanged = [&](ImageControl control, auto change) {
      change(control);
      Instruction& variant = add();
      variant.modifiers.immediate = packImageControl(control);
      if (control.isScattered)
        variant.literal = 0x50c80a07 & lowBits(8 * (imageAddressDwords(plain_.opcode, control) - 1));
    };
    for (unsigned dimension = 0; dimension < 8; ++dimension) {
      ImageControl base = plain;
      base.dimension = ImageDimension(dimension);
      addChanged(base, [&](ImageControl& control) { control.isUnnormalised = dimension & 1; });
      addChanged(base, [](ImageControl& control) { control.address16 = true; });
      addChanged(base, [](ImageControl& control) { control.isScattered = true; });
    }
    for (const uint8_t components : {0x2, 0x3, 0xb, 0xf}) {
      ImageControl base = plain;
      base.components = components;
      addChanged(base, [](ImageControl&) {});
      addChanged(base, [](ImageControl& control) { control.data16 = true; });
      addChanged(base, [](ImageControl& control) { control.hasStatus = true; });
    }
  }

  void varyExport() {
    for (uint8_t target = 0; target < 64; ++target) {
      Instruction& variant = add();
      variant.modifiers.immediate = immediateOf(ExportControl{target, target % 2 == 0, false, target == 9});
      variant.sources[target % 4] = None;
    }
    for (unsigned absent = 0; absent < 3; ++absent) {
      Instruction& variant = add();
      variant.modifiers.immediate = immediateOf(ExportControl{.compressed = true});
      variant.sources[absent] = variant.sources[2] = variant.sources[3] = None;
    }
  }

  void varyParameter() {
    for (const ParameterControl control : {ParameterControl{5}, {131}, {14, 1}, {14, 2}, {3, 0, 9}, {3, 0, 0, 1}})
      add().modifiers.immediate = immediateOf(control);
  }

  void varyImmediate() {
    for (const int32_t immediate : {3, 0x80, 0x0491, 0x0f9f, 0x3f70, 0x7c07}) add().modifiers.immediate = immediate;
  }

  std::vector<Instruction> take() { return std::move(variants_); }

 private:
  Instruction& add() { return variants_.emplace_back(plain_); }
  Modifiers& add(Extension extension) {
    Modifiers& modifiers = add().modifiers;
    modifiers.extension = extension;
    return modifiers;
  }

  const Instruction& plain_;
  const OpcodeInfo& opcode_;
  std::vector<Instruction> variants_;
};

}  // namespace

std::vector<Instruction> plainForms(const target::Chip& chip, Opcode opcode) {
  const Family family = familyOf(chip);
  const Encoding own = info(opcode).encodingIn(family);
  std::vector<Instruction> forms = {plainForm(family, opcode, own)};
  if (info(opcode).hasVop3Form(family) && own != Encoding::Vop3)
    forms.push_back(plainForm(family, opcode, Encoding::Vop3));
  return forms;
}

std::vector<Instruction> variantsOf(const target::Chip& chip, const Instruction& plain) {
  Variants variants(plain);
  variants.varyOperands();
  if (isGraphics(plain.encoding)) {
    variants.varyVectorModifiers();
    plain.encoding == Encoding::Exp ? variants.varyExport() : variants.varyParameter();
  } else if (isVectorAlu(plain.encoding)) {
    variants.varyVectorModifiers();
    variants.varyDpp();
    variants.varySdwa();
  } else if (plain.encoding >= Encoding::Smem) {
    variants.varyMemory(chip);
    if (plain.encoding == Encoding::Mimg) variants.varyImageControl();
  } else {
    variants.varyImmediate();
  }
  return variants.take();
}

}  // namespace wavecc::isa

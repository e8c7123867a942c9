#include "isa/text/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "isa/accesses.h"
#include "isa/constants.h"
#include "isa/dpp.h"
#include "isa/encoding/layout.h"
#include "isa/graphics.h"
#include "isa/legality.h"
#include "isa/text/print_immediate.h"

namespace wavecc::isa {
namespace {

constexpr char kFloatNames[][20] = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"};
constexpr char kSelectNames[][8] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD", "?"};
constexpr char kUnusedNames[][12] = {"PAD", "SEXT", "PRESERVE", "?"};
constexpr char kOutputModifierNames[][8] = {"", " mul:2", " mul:4", " div:2"};

std::string_view specialName(Operand operand, unsigned count) {
  switch (operand) {
    case Operand::VccLo: return count == 1 ? "vcc_lo" : "vcc";
    case Operand::VccHi: return "vcc_hi";
    case Operand::M0: return "m0";
    case Operand::Null: return "null";
    case Operand::ExecLo: return count == 1 ? "exec_lo" : "exec";
    case Operand::ExecHi: return "exec_hi";
    case Operand::SharedBase: return "src_shared_base";
    case Operand::SharedLimit: return "src_shared_limit";
    case Operand::PrivateBase: return "src_private_base";
    case Operand::PrivateLimit: return "src_private_limit";
    case Operand::Vccz: return "src_vccz";
    case Operand::Execz: return "src_execz";
    case Operand::Scc: return "src_scc";
    case Operand::None: return "off";
    default: return {};
  }
}

// The pairs that only GCN has.
std::string_view olderPairName(Family family, Operand operand) {
  const auto pair = Operand(unsigned(operand) & ~1U);
  if (family >= Family::Gfx10) return {};
  if (pair >= flatScratch(family) && pair < Operand::VccLo)
    return pair == flatScratch(family) ? "flat_scratch" : "xnack_mask";
  if (pair >= Operand::Ttmp0 && pair < firstTrapTemporary(family)) return pair == Operand::Ttmp0 ? "tba" : "tma";
  return {};
}

void appendRegisters(std::string& text, Family family, Operand first, unsigned count) {
  if (const std::string_view pair = olderPairName(family, first); !pair.empty()) {
    text.append(pair).append(count > 1 ? "" : unsigned(first) % 2 ? "_hi" : "_lo");
    return;
  }
  if (const std::string_view special = specialName(first, count); !special.empty()) {
    text += special;
    return;
  }
  const Operand base = isVgpr(first)             ? Operand::Vgpr0
                       : first >= Operand::Ttmp0 ? firstTrapTemporary(family)
                                                 : Operand::Sgpr0;
  const unsigned index = unsigned(first) - unsigned(base);
  text += base == Operand::Vgpr0 ? "v" : base == Operand::Sgpr0 ? "s" : "ttmp";
  text += count > 1 ? fmt::format("[{}:{}]", index, index + count - 1) : std::to_string(index);
}

OperandType assemblerType(const OpcodeInfo& opcode, unsigned source) {
  return opcode.has(Trait::MixedPrecision) ? OperandType::F16 : opcode.sources[source];
}

bool looksInline(uint32_t literal, OperandType type) {
  // The assembler takes some 16-bit integer sources for floats.
  if (type == OperandType::B16) type = OperandType::F16;
  return inlineConstant(literalValue(literal, type), type) || inlineConstant(literal, OperandType::B32);
}

bool canSpellLiteral(const target::Chip& chip, const Instruction& instruction, unsigned source) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  const OperandType type = assemblerType(opcode, source);
  const bool isShiftOfAlign =
      source == 2 && (instruction.opcode == Opcode::v_alignbit_b32 || instruction.opcode == Opcode::v_alignbyte_b32);
  const bool isNarrow = is16Bit(type) || (isShiftOfAlign && chip.has(target::Feature::True16));
  if (isNarrow && instruction.literal > UINT16_MAX) return false;

  const bool absolute = instruction.modifiers.absolute >> source & 1;
  if (type == OperandType::F64 && (absolute || (instruction.modifiers.negate >> source & 1))) return false;
  const bool allowsLit = !absolute && !(isPacked(type) && opcode.has(Trait::ShortOnly));
  return allowsLit || !looksInline(instruction.literal, type);
}

class Printer {
 public:
  Printer(std::string& text, const target::Chip& chip, unsigned waveSize, const Instruction& instruction)
      : text_(text),
        chip_(chip),
        family_(familyOf(chip)),
        waveSize_(waveSize),
        opcode_(info(instruction.opcode)),
        instruction_(instruction),
        modifiers_(instruction.modifiers) {}

  void print(std::string_view label) {
    printMnemonic();
    const Encoding encoding = instruction_.encoding;
    if (encoding <= Encoding::Sopp) {
      scalar(label);
    } else if (encoding == Encoding::Exp) {
      exportOperands();
    } else if (isGraphics(encoding)) {
      interpolation();
    } else if (isVectorAlu(encoding)) {
      vector();
    } else if (encoding == Encoding::Smem) {
      scalarMemory();
    } else if (encoding == Encoding::Ds) {
      dataShare();
    } else if (encoding == Encoding::Mimg) {
      image();
    } else if (opcode_.sourceCount) {
      vectorMemory();
    } else {
      cacheBits();
    }
  }

 private:
  template <typename... Arguments>
  void append(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::vformat_to(std::back_inserter(text_), format, fmt::make_format_args(arguments...));
  }

  void flag(bool isSet, std::string_view name) {
    if (isSet) text_.append(" ").append(name);
  }

  void separate() {
    text_ += hasOperand_ ? ", " : " ";
    hasOperand_ = true;
  }

  void printMnemonic() {
    const std::string_view name = mnemonic(chip_, instruction_.opcode);
    if (instruction_.dual != DualSlot::None) {
      text_.append("v_dual").append(name.substr(1));
      return;
    }
    text_ += name;
    const bool hasTwoForms = isShortVectorAlu(opcode_.encodingIn(family_)) && opcode_.hasVop3Form(family_);
    const bool isLong = !isShortVectorAlu(instruction_.encoding);
    if (modifiers_.extension == Extension::Sdwa) {
      text_ += "_sdwa";
    } else if (modifiers_.extension != Extension::None) {
      text_ += isLong ? "_e64_dpp" : "_dpp";
    } else if (hasTwoForms) {
      text_ += isLong ? "_e64" : opcode_.sourceCount ? "_e32" : "";
    }
  }

  void half(Operand operand, OperandType type, unsigned opselBit) {
    if (isVgpr(operand) && is16Bit(type) && instruction_.encoding != Encoding::Vop3p &&
        chip_.has(target::Feature::True16))
      text_ += modifiers_.opsel >> opselBit & 1 ? ".h" : ".l";
  }

  void result(unsigned index) {
    if (opcode_.results[index] == OperandType::None && instruction_.results[index] == Operand::None) return;
    separate();
    appendRegisters(text_, family_, instruction_.results[index], resultDwords(instruction_, index, waveSize_));
    half(instruction_.results[index], opcode_.results[index], 3);
  }

  void literal(unsigned index) {
    const uint32_t bits = instruction_.literal;
    const bool isAlwaysLiteral =
        instruction_.encoding == Encoding::Sopk || (index && layout::vop::constantSource(instruction_.opcode) == index);
    if (looksInline(bits, assemblerType(opcode_, index)) && !isAlwaysLiteral) {
      append("lit({:#x})", bits);
    } else {
      append("{:#x}", bits);
    }
  }

  void value(unsigned index) {
    const Operand operand = instruction_.sources[index];
    const unsigned width = sourceDwords(instruction_, index, waveSize_);
    if (operand == Operand::Literal) {
      literal(index);
    } else if (isInlineInteger(operand)) {
      text_ += std::to_string(inlineIntegerValue(operand));
    } else if (operand == Operand::InverseTwoPi && width == 2) {
      text_ += "0.15915494309189532";
    } else if (isInlineFloat(operand)) {
      text_ += kFloatNames[unsigned(operand) - unsigned(Operand::Half)];
    } else {
      appendRegisters(text_, family_, operand, width);
      half(operand, opcode_.sources[index], index);
    }
  }

  void source(unsigned index) {
    if (opcode_.sources[index] == OperandType::None) return;
    separate();
    const Operand operand = instruction_.sources[index];
    const bool hasSigns = instruction_.encoding != Encoding::Vop3p || opcode_.has(Trait::MixedPrecision);
    const bool negate = hasSigns && (modifiers_.negate >> index & 1);
    const bool absolute = hasSigns && (modifiers_.absolute >> index & 1);
    const bool signExtend = modifiers_.extension == Extension::Sdwa && (modifiers_.signExtend >> index & 1);
    // A minus sign before a number would become part of it.
    const bool spellNegate = negate && !absolute && (isInlineConstant(operand) || operand == Operand::Literal);
    text_ += signExtend ? "sext(" : spellNegate ? "neg(" : negate ? "-" : "";
    if (absolute) text_ += '|';
    value(index);
    if (absolute) text_ += '|';
    if (signExtend || spellNegate) text_ += ')';
  }

  void scalar(std::string_view label) {
    const bool isSetRegister =
        instruction_.opcode == Opcode::s_setreg_b32 || instruction_.opcode == Opcode::s_setreg_imm32_b32;
    const bool isSopk = instruction_.encoding == Encoding::Sopk;
    result(0);
    if (isSetRegister) immediate(label);
    if (isSopk && opcode_.sourceCount && instruction_.sources[0] == Operand::None) {
      separate();
      text_ += "null";
    } else if (!isSopk || opcode_.results[0] == OperandType::None) {
      for (unsigned i = 0; i < (opcode_.has(Trait::Accumulates) ? 2 : 3); ++i) source(i);
    }
    if (opcode_.has(Trait::Immediate) && !isSetRegister) immediate(label);
  }

  void immediate(std::string_view label) {
    separate();
    if (opcode_.has(Trait::Branch) && !label.empty()) {
      text_ += label;
    } else {
      text_ += immediateText(chip_, instruction_.opcode, uint16_t(modifiers_.immediate));
    }
  }

  void vector() {
    if (!opcode_.has(Trait::WritesExec)) result(0);
    result(1);
    const bool omitsThird = opcode_.has(Trait::Accumulates) ||
                            (instruction_.dual != DualSlot::None && opcode_.sources[2] == OperandType::Mask);
    for (unsigned i = 0; i < (omitsThird ? 2 : 3); ++i) source(i);
    if (instruction_.encoding == Encoding::Vop3) longOpsel();
    if (instruction_.encoding == Encoding::Vop3p) packedModifiers();
    flag(modifiers_.clamp, "clamp");
    text_ += kOutputModifierNames[modifiers_.outputModifier];
    if (modifiers_.extension == Extension::Sdwa) sdwa();
    if (modifiers_.extension == Extension::Dpp16) dpp16();
    if (modifiers_.extension == Extension::Dpp8) list("dpp8", modifiers_.immediate, 8, 3);
    flag(modifiers_.fetchInactive && modifiers_.extension != Extension::None, "fi:1");
  }

  void list(std::string_view name, unsigned bits, unsigned count, unsigned bitsEach = 1) {
    append(" {}:[", name);
    for (unsigned i = 0; i < count; ++i) {
      text_ += char('0' + (bits >> (i * bitsEach) & lowBits(bitsEach)));
      text_ += i + 1 < count ? ',' : ']';
    }
  }

  void longOpsel() {
    const unsigned opsel = modifiers_.opsel;
    if (!opsel) return;
    if (opcode_.has(Trait::CrossLane)) return list("op_sel", opsel, 2);
    const unsigned count = opcode_.sourceCount;
    bool suffixesSayAll = chip_.has(target::Feature::True16);
    for (unsigned i = 0; i < count; ++i) suffixesSayAll &= !(opsel >> i & 1) || isVgpr(instruction_.sources[i]);
    if (!suffixesSayAll) list("op_sel", (opsel & lowBits(count)) | (opsel >> 3) << count, count + 1);
  }

  void packedModifiers() {
    const unsigned count = opcode_.sourceCount;
    const bool isMixed = opcode_.has(Trait::MixedPrecision);
    unsigned high = modifiers_.opselHigh & lowBits(count);
    for (unsigned i = 0; i < count && !isMixed; ++i) high |= unsigned{!isPacked(opcode_.sources[i])} << i;
    if (modifiers_.opsel) list("op_sel", modifiers_.opsel, count);
    if (high != (isMixed ? 0 : lowBits(count))) list("op_sel_hi", high, count);
    if (modifiers_.negate && !isMixed) list("neg_lo", modifiers_.negate, count);
    if (modifiers_.absolute && !isMixed) list("neg_hi", modifiers_.absolute, count);
  }

  void sdwa() {
    if (instruction_.encoding != Encoding::Vopc)
      append(" dst_sel:{} dst_unused:UNUSED_{}", kSelectNames[unsigned(modifiers_.resultSelect)],
             kUnusedNames[modifiers_.resultUnused]);
    for (unsigned i = 0; i < 2 && i < opcode_.sourceCount; ++i)
      append(" src{}_sel:{}", i, kSelectNames[unsigned(modifiers_.sourceSelect[i]) & 7]);
  }

  void dpp16() {
    const int32_t control = modifiers_.immediate;
    if (dpp::isQuadPermute(control)) {
      list("quad_perm", control, 4, 2);
    } else if (const dpp::RowPattern* pattern = dpp::findRowPattern(control)) {
      flag(true, pattern->name);
      if (pattern->highest) append(":{}", control - pattern->base);
    } else {
      append(" dpp_ctrl:{:#x}", control);
    }
    append(" row_mask:{:#x} bank_mask:{:#x}", unsigned{modifiers_.rowMask}, unsigned{modifiers_.bankMask});
    flag(modifiers_.boundControl, "bound_ctrl:1");
  }

  void interpolation() {
    result(0);
    if (instruction_.encoding == Encoding::Vinterp) {
      for (unsigned i = 0; i < 3; ++i) source(i);
      flag(modifiers_.clamp, "clamp");
      append(" wait_exp:{}", modifiers_.immediate);
      return;
    }
    const ParameterControl control = parameterControl(instruction_);
    source(0);
    if (instruction_.opcode == Opcode::v_interp_mov_f32) append(", p{}", (control.vertex + 1) % 3 * 10);
    append(", attr{}.{}", control.dword / 4, "xyzw"[control.dword % 4]);
    if (instruction_.encoding == Encoding::LdsDirect)
      append(" wait_{}vdst:{}", family_ >= Family::Gfx12 ? "va_" : "", control.valuWait);
    if (family_ >= Family::Gfx12) append(" wait_vm_vsrc:{}", control.skipsMemoryWait);
  }

  void exportOperands() {
    const ExportControl control = exportControl(instruction_);
    flag(true, exportTargetName(chip_, control.target));
    for (unsigned i = 0; i < 4; ++i) source(control.compressed ? i / 2 : i);
    flag(control.done, "done");
    flag(control.compressed, "compr");
    flag(control.masksPixels, "vm");
    flag(modifiers_.indexEnable, "row_en");
  }

  void cacheBits() {
    if (chip_.has(target::Feature::ScopedCaches)) {
      text_ += cachePolicyText(instruction_);
      return;
    }
    flag(modifiers_.glc, "glc");
    flag(modifiers_.slc, "slc");
    flag(modifiers_.dlc, "dlc");
  }

  void offset(std::string_view name, int32_t bytes) {
    if (bytes) append(" {}:{}", name, bytes);
  }

  void scalarMemory() {
    result(0);
    if (!opcode_.has(Trait::Load)) return;
    source(0);
    if (instruction_.sources[1] == Operand::None) {
      append(", {:#x}", family_ == Family::Gfx6 ? modifiers_.immediate / 4 : modifiers_.immediate);
    } else {
      source(1);
      offset("offset", modifiers_.immediate);
    }
    cacheBits();
  }

  void dataShare() {
    result(0);
    for (unsigned i = 0; i < 3; ++i) source(i);
    if (opcode_.has(Trait::TwoAddresses)) {
      offset("offset0", modifiers_.immediate & 0xff);
      offset("offset1", modifiers_.immediate >> 8);
    } else {
      offset("offset", modifiers_.immediate);
    }
    flag(modifiers_.gds, "gds");
  }

  void image() {
    const ImageControl control = imageControl(instruction_);
    opcode_.has(Trait::Load) ? result(0) : source(3);
    imageAddress(control);
    source(0);
    source(2);
    append(" dmask:{:#x}", unsigned{control.components});
    const bool namesDimension = chip_.has(target::Feature::ScatteredAddresses);
    if (namesDimension) append(" dim:SQ_RSRC_IMG_{}", info(control.dimension).name);
    flag(control.isUnnormalised, "unorm");
    cacheBits();
    flag(control.address16, "a16");
    flag(control.hasStatus, "tfe");
    flag(!namesDimension && declaresArray(control.dimension), "da");
    flag(control.data16, "d16");
  }

  void imageAddress(ImageControl control) {
    const unsigned dwords = imageAddressDwords(instruction_.opcode, control);
    const bool isList = control.isScattered || (family_ >= Family::Gfx12 && dwords > 1);
    const unsigned most = kMostScatteredRanges - (family_ >= Family::Gfx12 && usesSampler(instruction_));
    const unsigned count = isList ? std::min(dwords, most) : 1;
    for (unsigned i = 0; i < count; ++i) {
      text_ += isList && i == 0 ? ", [" : ", ";
      const Operand first =
          control.isScattered && i ? vgpr(uint8_t(instruction_.literal >> 8 * (i - 1))) : instruction_.sources[1] + i;
      appendRegisters(text_, family_, first, i + 1 < count ? 1 : dwords - i);
    }
    if (isList) text_ += ']';
  }

  void vectorMemory() {
    const bool isTyped = instruction_.encoding == Encoding::Mtbuf;
    if (isBuffer(instruction_.encoding)) {
      opcode_.has(Trait::Load) ? result(0) : source(3);
      source(1);
      source(0);
      instruction_.sources[2] == Operand::None ? append(", {}", family_ >= Family::Gfx12 ? "null" : "0") : source(2);
      if (isTyped) append(" format:{}", bufferFormat(instruction_));
      flag(modifiers_.indexEnable, "idxen");
      flag(modifiers_.offsetEnable, "offen");
      flag(modifiers_.address64, "addr64");
    } else {
      if (instruction_.results[0] != Operand::None) result(0);
      for (const unsigned index : {1, 3, 0}) source(index);
    }
    offset("offset", isTyped ? int32_t(bufferOffset(instruction_)) : modifiers_.immediate);
    cacheBits();
  }

  std::string& text_;
  const target::Chip& chip_;
  Family family_;
  unsigned waveSize_;
  const OpcodeInfo& opcode_;
  const Instruction& instruction_;
  const Modifiers& modifiers_;
  bool hasOperand_ = false;
};

}  // namespace

void print(std::string& text, const target::Chip& chip, unsigned waveSize, const Instruction& instruction,
           std::string_view label) {
  Printer(text, chip, waveSize, instruction).print(label);
}

std::string toString(const target::Chip& chip, unsigned waveSize, const Instruction& instruction) {
  std::string text;
  print(text, chip, waveSize, instruction);
  return text;
}

bool canSpell(const target::Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (chip.has(target::Feature::ScopedCaches) && cachePolicyText(instruction).find('?') != std::string::npos)
    return false;
  if (!canSpellExtension(chip, instruction.encoding, instruction.modifiers.extension)) return false;
  if (opcode.has(Trait::ScalarResult) && instruction.results[0] == Operand::M0) return false;
  if (instruction.encoding == Encoding::Mimg && imageControl(instruction).hasStatus &&
      imageControl(instruction).data16 && name(instruction.opcode).starts_with("image_gather"))
    return false;
  if (instruction.opcode == Opcode::v_pk_fmac_f16 && isInlineFloat(instruction.sources[0])) return false;
  if (isMatrixProduct(instruction.opcode) && !isVgpr(instruction.sources[2]) &&
      !isInlineInteger(instruction.sources[2]))
    return false;
  for (const Operand result : instruction.results)
    if (olderPairName(familyOf(chip), result) == "xnack_mask") return false;
  for (unsigned i = 0; i < opcode.sourceCount; ++i) {
    const Operand source = instruction.sources[i];
    if (familyOf(chip) == Family::Gfx6 && is16Bit(opcode.sources[i]) && isInlineConstant(source)) return false;
    if (olderPairName(familyOf(chip), source) == "xnack_mask") return false;
    if (source == Operand::Literal && !canSpellLiteral(chip, instruction, i)) return false;
    if (instruction.opcode == Opcode::v_cndmask_b16 && (instruction.modifiers.opsel >> i & 1) && !isVgpr(source))
      return false;
  }
  return true;
}

std::string registerName(Operand first, unsigned count) {
  std::string text;
  appendRegisters(text, Family::Gfx10, first, count);
  return text;
}

}  // namespace wavecc::isa

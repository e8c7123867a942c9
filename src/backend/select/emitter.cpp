#include "backend/select/emitter.h"

#include <algorithm>

#include "isa/constants.h"
#include "isa/legality.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using isa::OperandType;

constexpr MaskOpcodes kMasks32 = {s_mov_b32,      s_not_b32,     s_and_b32,     s_or_b32,           s_xor_b32,
                                  s_and_not1_b32, s_or_not1_b32, s_cselect_b32, s_and_saveexec_b32, s_or_saveexec_b32};
constexpr MaskOpcodes kMasks64 = {s_mov_b64,      s_not_b64,     s_and_b64,     s_or_b64,           s_xor_b64,
                                  s_and_not1_b64, s_or_not1_b64, s_cselect_b64, s_and_saveexec_b64, s_or_saveexec_b64};

struct OlderForm {
  isa::Opcode newer, older;
  bool swapsSources;
};

constexpr OlderForm kOlderForms[] = {
    {v_add_nc_u32, v_add_co_u32, false}, {v_sub_nc_u32, v_sub_co_u32, false}, {v_subrev_nc_u32, v_subrev_co_u32, false},
    {v_lshlrev_b64, v_lshl_b64, true},   {v_lshrrev_b64, v_lshr_b64, true},   {v_ashrrev_i64, v_ashr_i64, true},
};

// The scalar values that one instruction reads: SGPRs, and at most one literal.
class ScalarReads {
 public:
  explicit ScalarReads(unsigned limit) : limit_(limit) {}

  bool admit(Operand operand) {
    for (unsigned i = 0; i < count_; ++i) {
      if (reads_[i].sameAs(operand)) return true;
      if (reads_[i].kind == Operand::Kind::Constant && operand.kind == Operand::Kind::Constant) return false;
    }
    if (count_ == limit_) return false;
    reads_[count_++] = operand;
    return true;
  }

 private:
  std::array<Operand, 2> reads_;
  unsigned count_ = 0;
  unsigned limit_;
};

}  // namespace

Emitter::Emitter(Function& target) : function(target), masks(target.waveSize == 64 ? kMasks64 : kMasks32) {}

Operand Emitter::wholeWaveVgprs(unsigned first, unsigned size) {
  function.wholeWaveVgprs = std::max(function.wholeWaveVgprs, first + size);
  return {first, Operand::Kind::WholeWave, uint8_t(size)};
}

bool Emitter::isVgpr(Source source) const {
  const Operand operand = source.operand;
  return operand.isVirtual() ? function.bankOf(operand) == Bank::Vector : operand.kind >= Operand::Kind::WholeWave;
}

Instruction& Emitter::append(Kind kind, std::span<const Operand> results, std::span<const Operand> sources) {
  const uint32_t first = function.operands.size();
  function.operands.append(results);
  function.operands.append(sources);
  return function.instructions.push(Instruction{.kind = kind,
                                                .resultCount = uint16_t(results.size()),
                                                .sourceCount = uint32_t(sources.size()),
                                                .firstOperand = first,
                                                .origin = origin_});
}

Instruction& Emitter::append(isa::Opcode opcode, std::initializer_list<Operand> results,
                             std::initializer_list<Operand> sources, isa::Modifiers modifiers) {
  Instruction& instruction = append(Kind::Machine, results, sources);
  instruction.opcode = opcode;
  instruction.modifiers = modifiers;
  return instruction;
}

// Gives a register, an inline constant or a literal.
Operand Emitter::encode(Source source, OperandType type) {
  if (source.operand.kind == Operand::Kind::Undefined) source = Source::constant(0, source.size());
  if (!source.isConstant()) return source.operand;
  // A constant is no lane mask, and what a packed operation makes of one differs between chips.
  if (type == OperandType::Mask || isPacked(type)) return inSgprs(source);
  if (const auto code = isa::inlineConstant(function.chip, source.bits(), type)) return Operand::fixed(*code);
  // Chips differ in how they extend a literal to 64 bits.
  if ((type == OperandType::B64 || type == OperandType::I64) && source.bits() > INT32_MAX) return inSgprs(source);
  if (const auto literal = isa::literalFor(source.bits(), type)) return Operand::constant(*literal);
  return inSgprs(source);
}

Operand Emitter::scalar(isa::Opcode opcode, Sources sources, Operand result) {
  const isa::OpcodeInfo& facts = isa::info(opcode);
  std::array<Operand, 3> operands;
  ScalarReads reads(2);
  unsigned count = 0;
  for (const Source& source : sources) {
    Operand operand = isVgpr(source) ? inSgprs(source) : encode(source, facts.sources[count]);
    if (operand.kind == Operand::Kind::Constant && !reads.admit(operand)) operand = inSgprs(source);
    operands[count++] = operand;
  }
  if (!result && facts.results[0] != OperandType::None)
    result = newSgprs(isa::dwords(facts.results[0], function.waveSize));
  append(Kind::Machine, std::span(&result, result ? 1 : 0), std::span(operands.data(), count)).opcode = opcode;
  return result;
}

// If an instruction that may be short turns out long, it gets its literal through a spare SGPR.
bool Emitter::takesLiteral(isa::Opcode opcode, OperandType type) const {
  if (function.chip.has(target::Feature::LongLiterals)) return true;
  const bool mayBeShort =
      opcode == v_mad_f32 || isa::isShortVectorAlu(isa::info(opcode).encodingIn(isa::familyOf(function.chip)));
  return mayBeShort && isa::dwords(type, function.waveSize) == 1;
}

Operand Emitter::olderVector(isa::Opcode opcode, Sources sources, isa::Modifiers modifiers, Operand result) {
  const OlderForm* form = std::ranges::find(kOlderForms, opcode, &OlderForm::newer);
  if (form == std::end(kOlderForms)) failInternal(origin_, "{} lacks {}", function.chip.name, isa::name(opcode));
  if (!form->swapsSources) return vector(form->older, sources, modifiers, result);
  return vector(form->older, {sources.begin()[1], sources.begin()[0]}, modifiers, result);
}

Operand Emitter::vector(isa::Opcode opcode, Sources sources, isa::Modifiers modifiers, Operand result) {
  if (!isa::hasOpcode(function.chip, opcode)) [[unlikely]]
    return olderVector(opcode, sources, modifiers, result);
  const isa::OpcodeInfo& facts = isa::info(opcode);
  std::array<Operand, 3> operands;
  ScalarReads reads(isa::scalarSourceLimit(function.chip, opcode));
  // From the last source, because a lane mask stands there and cannot move to a VGPR.
  for (unsigned i = unsigned(sources.size()); i-- > 0;) {
    const Source& source = sources.begin()[i];
    Operand operand = encode(source, facts.sources[i]);
    if (operand.kind == Operand::Kind::Constant && !takesLiteral(opcode, facts.sources[i])) operand = inSgprs(source);
    const bool isInline = operand.kind == Operand::Kind::Fixed && isa::isInlineConstant(isa::Operand(operand.value));
    if (!isVgpr(operand) && !isInline && !reads.admit(operand)) operand = inVgprs(source);
    operands[i] = operand;
    modifiers.negate = modifiers.negate | source.negate << i;
    modifiers.absolute = modifiers.absolute | source.absolute << i;
    modifiers.opsel = modifiers.opsel | source.highHalf << i;
  }

  std::array<Operand, 2> results = {result};
  unsigned count = 0;
  for (; count < results.size() && facts.results[count] != OperandType::None; ++count) {
    if (results[count]) continue;
    const bool isMask = facts.results[count] == OperandType::Mask;
    const Bank bank = isMask || facts.has(isa::Trait::ScalarResult) ? Bank::Scalar : Bank::Vector;
    results[count] = function.addGroup(bank, isa::dwords(facts.results[count], function.waveSize));
    function.registers[results[count].first()].prefersVcc = isMask;
  }
  Instruction& instruction =
      append(Kind::Machine, std::span(results.data(), count), std::span(operands.data(), sources.size()));
  instruction.opcode = opcode;
  instruction.modifiers = modifiers;
  return results[0];
}

Operand Emitter::copy(Bank bank, std::span<const Source> parts) {
  std::array<Operand, 16> dwords;
  unsigned count = 0;
  for (const Source& part : parts) {
    for (unsigned i = 0; i < part.size(); ++i) {
      const Source dword = part.slice(i);
      dwords[count++] = bank == Bank::Scalar && isVgpr(dword) ? inSgprs(dword) : dword.operand;
    }
  }
  const Operand result = function.addGroup(bank, count);
  append(Kind::Copy, std::span(&result, 1), std::span(dwords.data(), count));
  return result;
}

template <typename Make>
Operand Emitter::reuse(Operand source, uint32_t amount, Bank bank, Make make) {
  for (const Recent& recent : recent_)
    if (recent.source.sameAs(source) && recent.amount == amount && recent.bank == bank) return recent.result;
  const Operand result = make();
  recent_[nextRecent_++ % recent_.size()] = {source, amount, bank, result};
  return result;
}

Operand Emitter::inVgprs(Source source) {
  if (isVgpr(source)) return source.operand;
  if (source.size() > 1) return copy(Bank::Vector, source);
  return reuse(source.operand, 0, Bank::Vector, [&] { return copy(Bank::Vector, source); });
}

Operand Emitter::inSgprs(Source source) {
  if (!isVgpr(source) && (source.operand.isVirtual() || source.operand.kind == Operand::Kind::Fixed))
    return source.operand;
  if (source.size() > 1) return copy(Bank::Scalar, source);
  return reuse(source.operand, 0, Bank::Scalar, [&] {
    return isVgpr(source) ? vector(v_readfirstlane_b32, {source.operand}) : copy(Bank::Scalar, source);
  });
}

Operand Emitter::inSgprsOrInline(Source source) {
  if (source.isConstant())
    if (const auto code = isa::inlineConstant(function.chip, source.bits(), OperandType::B32))
      return Operand::fixed(*code);
  return inSgprs(source);
}

Operand Emitter::asBufferOffset(Source source) {
  if (isa::takesInlineBufferOffset(function.chip)) return inSgprsOrInline(source);
  return source.isConstant() && source.bits() == 0 ? Operand::fixed(isa::Operand::Null) : inSgprs(source);
}

Operand Emitter::endlessBuffer(Source address, uint32_t format) {
  // The bits above 48 would be a stride.
  const auto make = [&] {
    const Source high = address.isConstant() ? constant(address.upper & 0xffff)
                                             : scalar(s_and_b32, {address.slice(1), constant(0xffff)});
    return copy(Bank::Scalar, std::array{address.slice(0), high, constant(UINT32_MAX), constant(format)});
  };
  return address.upper ? make() : reuse(address.operand, format, Bank::Scalar, make);
}

Operand Emitter::offsetBy(Operand base, uint32_t amount) {
  if (amount == 0) return base;
  const bool inVgpr = isVgpr(base);
  return reuse(base, amount, inVgpr ? Bank::Vector : Bank::Scalar, [&] {
    return inVgpr ? vector(v_add_nc_u32, {constant(amount), base}) : scalar(s_add_u32, {base, constant(amount)});
  });
}

}  // namespace wavecc::backend

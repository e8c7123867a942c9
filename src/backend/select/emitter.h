// Appends machine instructions, and makes their operands legal: it encodes constants, and copies what an instruction
// cannot read into the bank that it can.
#pragma once

#include <initializer_list>

#include "backend/mir.h"

namespace wavecc::backend {

// An operand before it is made legal. A constant may be 64 bits wide.
struct Source {
  Source() = default;
  Source(Operand plain) : operand(plain) {}
  static Source constant(uint64_t bits, unsigned size = 1) {
    Source source(Operand{uint32_t(bits), Operand::Kind::Constant, uint8_t(size)});
    source.upper = size > 1 ? uint32_t(bits >> 32) : 0;
    return source;
  }

  explicit operator bool() const { return bool(operand); }
  unsigned size() const { return operand.size; }
  bool isConstant() const { return operand.kind == Operand::Kind::Constant; }
  uint64_t bits() const { return uint64_t{upper} << 32 | operand.value; }
  Source slice(unsigned dword, unsigned count = 1) const {
    if (isConstant()) return constant(bits() >> (32 * dword), count);
    return operand.kind == Operand::Kind::Undefined ? Operand::undefined(count) : operand.slice(dword, count);
  }

  Operand operand;
  uint32_t upper = 0;
  bool negate = false;
  bool absolute = false;
  bool highHalf = false;
};

inline Source constant(uint32_t bits) { return Source::constant(bits); }

constexpr isa::Modifiers kNoModifiers;

// Opcodes on lane masks, for one wave size.
struct MaskOpcodes {
  isa::Opcode move, invert, both, either, differ, firstOnly, firstOrNot, select, narrowExec, widenExec;
};

class Emitter {
 public:
  using Sources = std::initializer_list<Source>;

  explicit Emitter(Function& target);

  void setOrigin(Origin origin) { origin_ = origin; }

  Operand newSgprs(unsigned size) { return function.addGroup(Bank::Scalar, size); }
  Operand newVgprs(unsigned size) { return function.addGroup(Bank::Vector, size); }
  Operand newMask() { return newSgprs(function.maskSize()); }
  Operand wholeWaveVgprs(unsigned first, unsigned size);
  Operand exec() const { return Operand::fixed(isa::Operand::ExecLo, function.maskSize()); }
  Source allLanes() const { return Source::constant(UINT64_MAX, function.maskSize()); }
  Source noLanes() const { return Source::constant(0, function.maskSize()); }
  bool isVgpr(Source source) const;

  // Appends an instruction whose operands are legal already.
  Instruction& append(Kind kind, std::span<const Operand> results, std::span<const Operand> sources);
  Instruction& append(isa::Opcode opcode, std::initializer_list<Operand> results,
                      std::initializer_list<Operand> sources, isa::Modifiers modifiers = kNoModifiers);

  // These give the first result, which is a new group unless the caller names one. A vector opcode that the chip lacks
  // gives way to its older form, if it has one.
  Operand scalar(isa::Opcode opcode, Sources sources, Operand result = {});
  Operand vector(isa::Opcode opcode, Sources sources, isa::Modifiers modifiers = kNoModifiers, Operand result = {});
  // The mask that the last instruction wrote beside its result.
  Operand lastCarry() const { return function.results(function.instructions.back())[1]; }

  // A new group that holds the parts one after another.
  Operand copy(Bank bank, std::span<const Source> parts);
  Operand copy(Bank bank, Source whole) { return copy(bank, std::span(&whole, 1)); }

  Operand inVgprs(Source source);
  // From VGPRs this takes the first active lane, so the value must be uniform.
  Operand inSgprs(Source source);
  // An inline constant where there is one.
  Operand inSgprsOrInline(Source source);
  // For the scalar offset of a buffer instruction.
  Operand asBufferOffset(Source source);
  // The descriptor of a buffer that starts at a 64-bit address. `format` is its last word.
  Operand endlessBuffer(Source address, uint32_t format);

  // `base + amount`, in the bank of `base`.
  Operand offsetBy(Operand base, uint32_t amount);

  // Call it when EXEC changes or paths meet: earlier copies no longer serve.
  void forgetCopies() { recent_ = {}; }

  Function& function;
  const MaskOpcodes& masks;

 private:
  // A few recent results that are cheap to keep and likely to be asked for again.
  struct Recent {
    Operand source;
    uint32_t amount;
    Bank bank;
    Operand result;
  };

  template <typename Make>
  Operand reuse(Operand source, uint32_t amount, Bank bank, Make make);
  Operand encode(Source source, isa::OperandType type);
  bool takesLiteral(isa::Opcode opcode, isa::OperandType type) const;
  Operand olderVector(isa::Opcode opcode, Sources sources, isa::Modifiers modifiers, Operand result);

  std::array<Recent, 6> recent_{};
  unsigned nextRecent_ = 0;
  Origin origin_ = Origin::Unknown;
};

}  // namespace wavecc::backend

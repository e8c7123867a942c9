// The machine IR: the chip's instructions on virtual registers, in one array in the order of the final code.
//
// A virtual register is one dword. An instruction defines a group of consecutive registers and may read any run of
// one group, so taking part of a vector needs no instruction, and each dword dies on its own.
//
// The code is in SSA form, with one exception: an instruction may write a register again if it also reads it. Lane
// masks that gather lanes from several paths use that.
//
// Lanes and waves take different paths: at a divergent branch each lane takes one side, and the wave takes both.
// Vector values flow along lane edges and scalar values along wave edges. A label is reached only by edges, and its
// results are the phis; an edge to the next instruction costs nothing.
#pragma once

#include <span>
#include <string>

#include "isa/instruction.h"
#include "support/diagnostic.h"
#include "support/vector.h"

namespace wavecc::backend {

using Register = Id<struct RegisterTag>;
using LabelId = Id<struct LabelTag>;

// A spilled register moves to the slots of its bank: lanes of a VGPR for scalars, scratch memory for vectors.
enum class Bank : uint8_t { Scalar, Vector, ScalarSlot, VectorSlot };
constexpr unsigned kBankCount = 4;

constexpr bool isPerLane(Bank bank) { return bank == Bank::Vector || bank == Bank::VectorSlot; }
constexpr bool isSlot(Bank bank) { return bank >= Bank::ScalarSlot; }
constexpr unsigned alignmentOf(Bank bank, unsigned size) { return bank != Bank::Scalar ? 1 : size > 2 ? 4 : size; }

struct RegisterInfo {
  Bank bank;
  uint8_t groupSize;
  uint8_t indexInGroup;
  bool prefersVcc : 1;
  bool isReload : 1;  // It lives for one instruction, so spilling it would free nothing.
};

struct Operand {
  enum class Kind : uint8_t {
    None,
    Virtual,
    Fixed,      // An isa::Operand: a named register or an inline constant.
    Constant,   // A literal. In a copy, any 32 bits.
    Undefined,  // Only in a copy.
    WholeWave,  // A VGPR that no value shares, so all its lanes may be written whatever EXEC was.
    Shared,     // A VGPR that the two halves of a wave64 have in common.
  };

  uint32_t value = 0;
  Kind kind = Kind::None;
  uint8_t size = 0;
  // One bit for each dword. In a source, this is its last use; in a result, it has no use. In the argument of an edge,
  // it is not live at the target.
  uint16_t dead = 0;

  static constexpr Operand of(Register first, unsigned size) { return {first.index(), Kind::Virtual, uint8_t(size)}; }
  static constexpr Operand fixed(isa::Operand code, unsigned size = 1) {
    return {uint32_t(code), Kind::Fixed, uint8_t(size)};
  }
  static constexpr Operand constant(uint32_t bits) { return {bits, Kind::Constant, 1}; }
  static constexpr Operand undefined(unsigned size = 1) { return {0, Kind::Undefined, uint8_t(size)}; }

  constexpr explicit operator bool() const { return kind != Kind::None; }
  constexpr bool isVirtual() const { return kind == Kind::Virtual; }
  constexpr bool is(isa::Operand code) const { return kind == Kind::Fixed && value == uint32_t(code); }
  constexpr bool sameAs(Operand other) const {
    return kind == other.kind && value == other.value && size == other.size;
  }
  constexpr bool isDead(unsigned dword) const { return (dead >> dword) & 1; }
  constexpr Register first() const { return Register(value); }
  constexpr IdRange<Register> registers() const { return {first(), first() + (isVirtual() ? size : 0)}; }
  constexpr Operand slice(unsigned dword, unsigned count = 1) const { return {value + dword, kind, uint8_t(count)}; }
};

enum class Kind : uint8_t {
  Machine,
  Copy,  // All at once. Each source is one dword, and the results take them in order.
  ConstantAddress,
  Fence,     // Memory accesses do not move across it. It waits for the kinds in `waitsFor`, and keeps its sources live.
  Handover,  // Like Copy, but into fixed registers, each of one dword, that no live virtual register is in.
  Label,
  // The sources of an edge are a lane mask or None, and then one argument for each dword of the label's results.
  Edge,      // Of the wave and its active lanes.
  LaneEdge,  // The instructions after it take the lanes out of EXEC.
  WaveEdge,  // Taken when no lane is active.
};

// When an edge is taken.
enum class When : uint8_t {
  Always,
  SccSet,
  SccClear,
  ExecZero,
  InMask,     // By the active lanes in the mask.
  SomeLanes,  // By lanes that have just left EXEC. It has no arguments.
};

// What a memory instruction may be reordered with.
enum class Memory : uint8_t { None, ReadOnly, Device, Shared, Scratch, Ordered };

// Memory operations that finish in one queue.
enum class Queue : uint8_t { VectorLoad, Sample, VectorStore, Lds, Scalar, Parameter, Export };
constexpr unsigned kQueueCount = 7;
using Queues = EnumSet<Queue, uint8_t>;

struct Instruction {
  Kind kind = Kind::Machine;
  When when = When::Always;
  isa::Opcode opcode = isa::Opcode::Count;
  Memory memory = Memory::None;
  Queues waitsFor;
  uint16_t resultCount = 0;
  uint32_t sourceCount = 0;   // Past four, those of a machine instruction are the rest of an image's address.
  uint32_t firstOperand = 0;  // The results, then the sources in the places that isa::Instruction gives them.
  Origin origin = Origin::Unknown;
  isa::Modifiers modifiers;

  bool isEdge() const { return kind >= Kind::Edge; }
  LabelId label() const { return LabelId(uint32_t(modifiers.immediate)); }
  bool has(isa::Trait trait) const { return kind == Kind::Machine && isa::info(opcode).has(trait); }
  bool readsScc() const { return when == When::SccSet || when == When::SccClear || has(isa::Trait::ReadsScc); }
};
static_assert(sizeof(Instruction) == 32);

struct LabelInfo {
  uint32_t firstResult = 0;
  uint16_t resultCount = 0;
  bool startsLoop = false;
};

struct Function {
  Function(Arena& home, const target::Chip& target, unsigned lanes)
      : arena(home), chip(target), waveSize(lanes), instructions(home), operands(home), registers(home), labels(home) {}

  unsigned maskSize() const { return waveSize / 32; }
  Bank bankOf(Operand operand) const { return registers[operand.first()].bank; }

  std::span<Operand> results(const Instruction& instruction) {
    return operands.slice(instruction.firstOperand, instruction.resultCount);
  }
  std::span<Operand> sources(const Instruction& instruction) {
    return operands.slice(instruction.firstOperand + instruction.resultCount, instruction.sourceCount);
  }
  std::span<const Operand> results(const Instruction& instruction) const {
    return operands.slice(instruction.firstOperand, instruction.resultCount);
  }
  std::span<const Operand> sources(const Instruction& instruction) const {
    return operands.slice(instruction.firstOperand + instruction.resultCount, instruction.sourceCount);
  }
  std::span<const Operand> results(LabelId label) const {
    return operands.slice(labels[label].firstResult, labels[label].resultCount);
  }

  // Calls `visit(destination, source)` for each dword that a Copy or an edge moves.
  template <typename Visitor>
  void forEachMove(const Instruction& instruction, Visitor visit) const {
    const bool isEdge = instruction.isEdge();
    if (instruction.sourceCount <= unsigned{isEdge}) return;
    const Operand* source = sources(instruction).data() + isEdge;
    for (const Operand group : isEdge ? results(instruction.label()) : results(instruction))
      for (unsigned dword = 0; dword < group.size; ++dword, ++source)
        if (!group.isDead(dword)) visit(group.first() + dword, *source);
  }

  Operand addGroup(Bank bank, unsigned size) {
    const Register first = registers.nextId();
    for (unsigned i = 0; i < size; ++i) registers.push({bank, uint8_t(size), uint8_t(i), false, false});
    return Operand::of(first, size);
  }

  // Whether the instruction changes which lanes run, or has any other effect that its results do not show.
  bool hasHiddenEffect(const Instruction& instruction) const;

  // Whether its results may not take the registers of the scalar sources that die in it.
  bool keepsScalarSources(const Instruction& instruction) const {
    // A wave64 instruction runs in two halves, and the second still needs what the first would overwrite.
    if (waveSize != 64 || instruction.kind != Kind::Machine) return false;
    const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
    return facts.results[0] == isa::OperandType::Mask || facts.results[1] == isa::OperandType::Mask;
  }

  // The same for its vector sources.
  bool keepsVectorSources(const Instruction& instruction) const {
    if (instruction.opcode == isa::Opcode::v_interp_p1_f32) return chip.has(target::Erratum::InterpolationOverlap);
    if (isa::isMatrixProduct(instruction.opcode)) return true;
    return (instruction.opcode == isa::Opcode::v_mad_u64_u32 || instruction.opcode == isa::Opcode::v_mad_i64_i32) &&
           chip.has(target::Erratum::WideMadForwarding);
  }

  Arena& arena;
  const target::Chip& chip;
  unsigned waveSize;
  Vector<Instruction> instructions;
  Vector<Operand> operands;
  IdVector<Register, RegisterInfo> registers;
  IdVector<LabelId, LabelInfo> labels;
  uint32_t wholeWaveVgprs = 0;
  uint32_t sharedVgprs = 0;
  uint32_t widestVgprs = 0;  // The fewest to allocate from: at least what one instruction reads.
};

std::string print(const Function& function);

// Removes instructions whose results nothing needs. Selection leaves them behind when it folds one operation into
// another. Gives the number of uses of each register.
IdVector<Register, uint32_t> removeDeadCode(Function& function);

}  // namespace wavecc::backend

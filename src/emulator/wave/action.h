// An instruction is decoded once, into a closure that does its work.
//
// Each unit of the machine has a function that prepares the instructions that belong to it. Whatever does not depend on
// the wave is settled there. Preparing may fault, and then the instruction faults when a wave reaches it.
#pragma once

#include <functional>
#include <initializer_list>

#include "emulator/wave/wave.h"

namespace wavecc::emulator {

using Action = std::function<void(Wave&)>;

struct Site {
  const Dispatch& dispatch;
  const Settings& settings;
  const isa::Instruction& instruction;
  int64_t offset;  // From the dispatch's code address.

  const target::Chip& chip() const { return *dispatch.chip; }
  const isa::OpcodeInfo& info() const { return isa::info(instruction.opcode); }
  bool has(isa::Trait trait) const { return info().has(trait); }
  unsigned resultDwords(unsigned index = 0) const { return isa::resultDwords(instruction, index, dispatch.waveSize); }
};

// Empty if the emulator has no semantics for the opcode.
Action prepare(const Site& site);

// The units. Each gives an empty action for an opcode that is not its own.
Action prepareScalarAlu(const Site& site);
Action prepareControl(const Site& site);
Action prepareHardwareRegister(const Site& site);
Action prepareGraphics(const Site& site);
Action prepareMove(const Site& site);
Action prepareVectorAlu(const Site& site);
Action prepareMatrixProduct(const Site& site);
Action prepareScalarMemory(const Site& site);
Action prepareGlobalShare(const Site& site);
Action prepareLds(const Site& site);
Action prepareImage(const Site& site);
Action prepareTypedBuffer(const Site& site);
Action prepareVectorMemory(const Site& site);

// Runs a vector ALU instruction while s_set_gpr_idx_on moves its registers.
void runIndexed(const Site& site, Wave& wave);

// A source that is the same for all lanes: a constant, SGPRs or a condition. An absent one is zero.
class ScalarSource {
 public:
  explicit ScalarSource(uint64_t constant = 0) : constant_(constant) {}
  ScalarSource(const Site& site, isa::Operand operand, isa::OperandType type);
  ScalarSource(const Site& site, unsigned index)
      : ScalarSource(site, site.instruction.sources[index], site.info().sources[index]) {}

  uint64_t read(const Wave& wave) const {
    if (operand_ == isa::Operand::None) return constant_;
    if (isa::isScalarRegister(operand_)) return wave.readScalar(operand_, dwords_);
    if (operand_ == isa::Operand::Scc) return wave.scc;
    return (operand_ == isa::Operand::Vccz ? wave.vcc() : wave.exec()) == 0;
  }

 private:
  uint64_t constant_ = 0;
  isa::Operand operand_ = isa::Operand::None;
  uint8_t dwords_ = 1;
};

// A row of a table of semantics. Opcodes that differ only in the width or the place of their operands share one.
template <typename Function>
struct Rule {
  constexpr Rule(std::initializer_list<isa::Opcode> list, Function meaning) : function(meaning) {
    opcodes.fill(isa::Opcode::Count);
    for (unsigned i = 0; i < list.size(); ++i) opcodes.at(i) = list.begin()[i];
  }

  std::array<isa::Opcode, 8> opcodes{};
  Function function;
};

template <typename Function, size_t Count>
const Function* findRule(const Rule<Function> (&rules)[Count], isa::Opcode opcode) {
  for (const Rule<Function>& rule : rules)
    for (const isa::Opcode each : rule.opcodes)
      if (each == opcode) return &rule.function;
  return nullptr;
}

// A result, and the SCC or lane-mask bit that comes with it.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

}  // namespace wavecc::emulator

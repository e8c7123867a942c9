#include <algorithm>

#include "backend/schedule/schedule.h"

namespace wavecc::backend {
namespace {

using isa::Trait;

// How many instructions a load may pass: about what it takes to cover its latency.
constexpr uint32_t kVectorWindow = 160;
constexpr uint32_t kScalarWindow = 64;
constexpr uint32_t kLdsWindow = 32;
constexpr uint32_t kMostCarried = 24;

enum class Unit : uint8_t { None, Scalar, Lds, Vector };

Unit memoryUnitOf(const Instruction& instruction) {
  if (instruction.memory == Memory::None) return Unit::None;
  const isa::Encoding encoding = isa::info(instruction.opcode).encoding;
  return encoding == isa::Encoding::Smem ? Unit::Scalar : isa::isVectorMemory(encoding) ? Unit::Vector : Unit::Lds;
}

class LoadHoister {
 public:
  LoadHoister(Function& function, const Liveness& liveness, const IdVector<Register, uint32_t>& useCounts,
              Demand budget)
      : function_(function),
        code_(function.instructions),
        useCounts_(useCounts),
        budget_(budget),
        demand_(function.arena),
        neededBy_(function.arena, function.registers.size()),
        carried_(function.arena),
        lastArguments_(lastArgumentCopy(function)) {
    demand_.reserve(code_.size());
    for (uint32_t i = 0; i < code_.size(); ++i) demand_.push(liveness.demandAt(i));
  }

  void run() {
    for (uint32_t i = 0; i < code_.size(); ++i)
      if (code_[i].memory != Memory::Ordered && code_[i].memory != Memory::None && code_[i].has(Trait::Load)) hoist(i);
  }

 private:
  struct Carried {
    Instruction instruction;
    uint32_t index;
    Demand extra;  // What the move adds to the demand of instructions above this one.
  };

  bool changesLanes(const Instruction& instruction) const {
    return instruction.has(Trait::WritesExec) ||
           (instruction.resultCount && function_.results(instruction)[0].kind == Operand::Kind::Fixed);
  }

  bool blocks(const Instruction& above, const Instruction& load) const {
    if (above.kind >= Kind::Handover || changesLanes(above)) return true;
    if (memoryUnitOf(above) == memoryUnitOf(load) && above.has(Trait::Load)) return true;
    if (load.memory == Memory::ReadOnly) return false;
    return above.kind == Kind::Fence || above.memory == Memory::Ordered || above.memory == load.memory ||
           (above.memory == Memory::None && function_.hasHiddenEffect(above));
  }

  bool isNeeded(const Instruction& instruction) const {
    for (const Operand result : function_.results(instruction)) {
      if (result.kind == Operand::Kind::WholeWave && needsWholeWave_) return true;
      for (const Register each : result.registers())
        if (neededBy_[each] == stamp_) return true;
    }
    return false;
  }

  bool canCarry(uint32_t index) const {
    const Instruction& instruction = code_[index];
    return instruction.memory == Memory::None && !instruction.readsScc() &&
           !(instruction.has(Trait::WritesScc) && isBeforeSccReader(function_, index + 1)) &&
           !function_.hasHiddenEffect(instruction) && !instruction.has(Trait::CrossLane) &&
           carried_.size() < kMostCarried;
  }

  // The two halves of a scalar 64-bit sum can move together.
  bool endsWideSum(uint32_t index) const {
    return code_[index].opcode == isa::Opcode::s_addc_u32 && code_[index - 1].opcode == isa::Opcode::s_add_u32 &&
           !isBeforeSccReader(function_, index + 1) && carried_.size() < kMostCarried;
  }

  void carry(uint32_t index, Demand& extra) {
    const Instruction& instruction = code_[index];
    for (const Operand result : function_.results(instruction))
      for (const Register each : result.registers())
        if (carried_.empty() || useCounts_[each] > 1 || neededBy_[each] != stamp_)
          ++extra[function_.registers[each].bank];
    for (const Operand source : function_.sources(instruction)) {
      needsWholeWave_ |= source.kind == Operand::Kind::WholeWave;
      for (const Register each : source.registers()) neededBy_[each] = stamp_;
    }
    carried_.push({instruction, index, extra});
  }

  void hoist(uint32_t index) {
    const Instruction& load = code_[index];
    const Unit unit = memoryUnitOf(load);
    const uint32_t window = unit == Unit::Vector ? kVectorWindow : unit == Unit::Lds ? kLdsWindow : kScalarWindow;
    ++stamp_;
    needsWholeWave_ = false;
    carried_.clear();
    Demand extra;
    carry(index, extra);

    // The load will stand just above the instruction that is now at `target`.
    uint32_t target = index;
    for (uint32_t i = index - 1; i > lastArguments_ && index - i <= window; --i) {
      if (isNeeded(code_[i])) {
        if (endsWideSum(i))
          carry(i--, extra);
        else if (!canCarry(i))
          break;
        carry(i, extra);
        continue;
      }
      if (blocks(code_[i], load) || (extra.vgprs && demand_[i].vgprs + extra.vgprs > budget_.vgprs) ||
          (extra.sgprs && demand_[i].sgprs + extra.sgprs > budget_.sgprs))
        break;
      if (!isBeforeSccReader(function_, i)) target = i;
    }
    while (carried_.back().index < target) carried_.pop();
    if (target < index) move(target, index);
  }

  void move(uint32_t target, uint32_t index) {
    uint32_t passed = 0;
    for (uint32_t i = index + 1; i-- > target;) {
      if (passed < carried_.size() && carried_[passed].index == i) {
        ++passed;
        continue;
      }
      const Demand extra = carried_[passed - 1].extra;
      const uint32_t to = i + passed;
      code_[to] = code_[i];
      demand_[to] = {demand_[i].sgprs + extra.sgprs, demand_[i].vgprs + extra.vgprs};
    }
    const Demand there = demand_[target + passed];
    for (uint32_t i = 0; i < passed; ++i) {
      code_[target + i] = carried_[passed - 1 - i].instruction;
      demand_[target + i] = there;
    }
  }

  Function& function_;
  Vector<Instruction>& code_;
  const IdVector<Register, uint32_t>& useCounts_;
  Demand budget_;
  Vector<Demand> demand_;
  IdVector<Register, uint32_t> neededBy_;  // The stamp of the last load that needed it.
  Vector<Carried> carried_;                // The load, then what it needs, upwards.
  uint32_t lastArguments_;
  uint32_t stamp_ = 0;
  bool needsWholeWave_ = false;  // Such a VGPR has no stamp, so any write to one counts.
};

}  // namespace

void hoistLoads(Function& function, const Liveness& liveness, const IdVector<Register, uint32_t>& useCounts,
                Demand budget) {
  LoadHoister(function, liveness, useCounts, budget).run();
}

}  // namespace wavecc::backend

// A list scheduler over a sliding window, whose dependences are the bits of one word (Gibbons and Muchnick, 1986).
//
// Of the instructions that could start soonest, it takes the one with the longest chain of latency behind it. The ones
// that are left always fit the budget in their old order, so the oldest can always go, and the time taken is linear.
#include <algorithm>
#include <bit>

#include "backend/schedule/schedule.h"
#include "backend/timings.h"

namespace wavecc::backend {
namespace {

using analysis::Unit;
using isa::Trait;

using Slots = uint64_t;  // A node in the window has the bit of its position, modulo 64.
constexpr uint32_t kWindow = 64;
constexpr uint32_t kNoNode = UINT32_MAX;
constexpr unsigned kMemoryCount = unsigned(Memory::Ordered) + 1;

constexpr Slots slotOf(uint32_t position) { return Slots{1} << position % kWindow; }

// One instruction, or a writer of SCC with its readers.
struct Node {
  uint32_t first, end;
  Timing timing;
  uint32_t height = 0;
  int32_t sgprs, vgprs;  // The demand at it, if the nodes that are left keep their order.
};

struct Slot {
  Slots users;      // Those that read its results.
  Slots followers;  // Those, and all others that must come after it.
  uint32_t earliest;
  uint32_t scalarBatch;  // The last that it reads from.
  uint32_t waitsFor;     // How many nodes.
};

struct Value {
  Slots readers = 0;
  uint32_t writer = kNoNode;  // While that is in the window.
  uint32_t ready = 0;
  uint32_t height = 0;
  uint32_t scalarBatch = 0;
  Register replaces;  // The phi that it flows back to.
};

class Interleaver {
 public:
  Interleaver(Function& function, const Liveness& liveness, Demand budget)
      : function_(function),
        code_(function.instructions),
        liveness_(liveness),
        budget_(budget),
        timings_(function.arena, function.chip, function.waveSize),
        values_(function.arena, function.registers.size()),
        nodes_(function.arena),
        ordered_(function.arena) {}

  void run() {
    findLoopValues();
    for (uint32_t i = lastArgumentCopy(function_) + 1; i < code_.size();) {
      const Node barrier = gatherUpToBarrier(i);
      measureHeights(barrier);
      orderNodes();
      std::ranges::copy(ordered_, code_.begin() + i);
      pass(barrier);
      i = barrier.end;
    }
  }

 private:
  std::span<const Instruction> instructionsOf(const Node& node) const {
    return code_.slice(node.first, node.end - node.first);
  }

  void findLoopValues() {
    IdVector<LabelId, bool> passed(function_.arena, function_.labels.size());
    for (const Instruction& instruction : code_) {
      if (instruction.kind == Kind::Label) passed[instruction.label()] = true;
      if (instruction.isEdge() && passed[instruction.label()])
        function_.forEachMove(instruction, [&](Register phi, Operand source) {
          if (source.isVirtual()) values_[source.first()].replaces = phi;
        });
    }
  }

  // Most copies come to nothing.
  Timing timingOf(const Instruction& instruction) {
    return instruction.kind == Kind::Machine ? timings_[instruction.opcode] : Timing{.unit = Unit::Branch};
  }

  // Whether nothing may pass it, since it writes registers that have no dependences here, or has some other effect.
  bool isBarrier(const Instruction& instruction) const {
    if (instruction.kind >= Kind::Fence || instruction.has(Trait::WritesExec)) return true;
    for (const Operand result : function_.results(instruction))
      if (!result.isVirtual() && !result.is(isa::Operand::Null)) return true;
    for (const Operand source : function_.sources(instruction))
      if (source.kind >= Operand::Kind::WholeWave) return true;
    if (instruction.kind != Kind::Machine) return false;
    const isa::OpcodeInfo& facts = isa::info(instruction.opcode);
    const bool isAccess =
        instruction.memory != Memory::None && facts.traits.hasAny({Trait::Load, Trait::Store, Trait::Atomic});
    if (isAccess || facts.encoding == isa::Encoding::Exp) return false;
    return function_.hasHiddenEffect(instruction);
  }

  Node gatherUpToBarrier(uint32_t index) {
    nodes_.clear();
    while (index < code_.size()) {
      Node node{index, index, timingOf(code_[index])};
      bool isFixed = false;
      const bool writesScc = code_[index].has(Trait::WritesScc);
      do {
        isFixed |= isBarrier(code_[index]);
        node.sgprs = std::max(node.sgprs, int32_t(liveness_.demandAt(index).sgprs));
        node.vgprs = std::max(node.vgprs, int32_t(liveness_.demandAt(index).vgprs));
        node.end = ++index;
      } while (writesScc && index < code_.size() && isBeforeSccReader(function_, index));
      if (isFixed) return node;
      nodes_.push(node);
    }
    return {index, index};
  }

  // A result that only later code reads need not be finished here, but a load should still start early.
  void measureHeights(const Node& barrier) {
    const auto raiseSources = [&](const Node& node, uint32_t height) {
      for (const Instruction& instruction : instructionsOf(node))
        for (const Operand source : function_.sources(instruction))
          for (const Register each : source.registers()) values_[each].height = std::max(values_[each].height, height);
    };
    if (nodes_.size() < 2) return;
    raiseSources(barrier, 1);
    for (uint32_t i = nodes_.size(); i-- > 0;) {
      Node& node = nodes_[i];
      uint32_t after = 0;
      for (const Instruction& instruction : instructionsOf(node))
        for (const Operand result : function_.results(instruction))
          for (const Register each : result.registers()) after = std::max(after, values_[each].height);
      node.height = after || code_[node.first].has(Trait::Load) ? after + node.timing.latency : 1;
      raiseSources(node, node.height);
    }
  }

  void orderNodes() {
    ordered_.clear();
    for (uint32_t end = oldest_ = 0; oldest_ < nodes_.size();) {
      for (; end < nodes_.size() && end < oldest_ + kWindow; ++end) admit(end);
      issue(choose());
      oldest_ = waiting_ ? oldest_ + std::countr_zero(std::rotr(waiting_, int(oldest_ % kWindow))) : end;
    }
  }

  // The accesses in the window that one must follow. Memory may be read-only only until a kernel's first store.
  Slots orderAccess(const Instruction& instruction, Slots own) {
    const bool isExport =
        instruction.kind == Kind::Machine && isa::info(instruction.opcode).encoding == isa::Encoding::Exp;
    const Memory memory = isExport ? Memory::Ordered : instruction.memory;
    if (memory == Memory::None) return 0;
    Slots before = 0;
    if (memory == Memory::Ordered) {
      for (const Slots each : accesses_) before |= each;
    } else if (instruction.has(Trait::Store)) {
      before = accessesTo(Memory::Ordered) | accessesTo(memory) |
               (memory == Memory::Device ? accessesTo(Memory::ReadOnly) : 0);
      stores_ |= own;
    } else if (memory != Memory::ReadOnly) {
      before = accessesTo(Memory::Ordered) | (accessesTo(memory) & stores_);
    }
    accessesTo(memory) |= own;
    return before;
  }

  Slots& accessesTo(Memory memory) { return accesses_[unsigned(memory)]; }

  void admit(uint32_t position) {
    const Slots own = slotOf(position);
    Slot& slot = slots_[position % kWindow] = {};
    Slots writers = 0, before = 0;
    for (const Instruction& instruction : instructionsOf(nodes_[position])) {
      for (const Operand source : function_.sources(instruction)) {
        for (unsigned i = 0; source.isVirtual() && i < source.size; ++i) {
          Value& value = values_[source.first() + i];
          if (value.writer != kNoNode) writers |= slotOf(value.writer);
          slot.earliest = std::max(slot.earliest, value.ready);
          slot.scalarBatch = std::max<uint32_t>(slot.scalarBatch, value.scalarBatch);
          // A copy is free only while it is the last reader.
          if (source.isDead(i) && instruction.kind == Kind::Copy) before |= value.readers;
          value.readers |= own;
        }
      }
      for (const Operand result : function_.results(instruction)) {
        for (const Register each : result.registers()) {
          Value& value = values_[each];
          value.writer = position;
          before |= value.readers | (value.replaces ? values_[value.replaces].readers : 0);
        }
      }
      before |= orderAccess(instruction, own);
    }
    before = (before | writers) & ~own;
    for (Slots rest = before; rest; rest &= rest - 1) {
      Slot& other = slots_[std::countr_zero(rest)];
      other.followers |= own;
      if (writers & rest & -rest) other.users |= own;
      ++slot.waitsFor;
    }
    waiting_ |= own;
    if (!before) ready_ |= own;
  }

  // Scalar loads finish in any order, so to wait for one is to wait for the whole batch.
  uint32_t startOf(const Slot& slot, Timing timing) const {
    const uint32_t start = std::max({now_, slot.earliest, slot.scalarBatch == scalarBatch_ ? batchDone_ : 0});
    return timing.unit < Unit::Branch ? std::max(start, unitsFree_[unsigned(timing.unit)]) : start;
  }

  uint32_t choose() {
    for (Slots candidates = std::rotr(ready_, int(oldest_ % kWindow));;) {
      uint32_t best = oldest_;
      uint64_t lowest = UINT64_MAX;
      for (Slots rest = candidates; rest; rest &= rest - 1) {
        const uint32_t position = oldest_ + std::countr_zero(rest);
        const Node& node = nodes_[position];
        const uint64_t rank = uint64_t{startOf(slots_[position % kWindow], node.timing)} << 32 | ~node.height;
        if (rank < lowest) lowest = rank, best = position;
      }
      const uint32_t obstacle = makeRoom(best);
      if (obstacle == kNoNode) return best;
      candidates &= (Slots{2} << (obstacle - oldest_)) - 1;
    }
  }

  // Adds the results of a node to the demand of those that it would pass, or else gives the first that has no room.
  uint32_t makeRoom(uint32_t position) {
    if (position == oldest_) return kNoNode;
    std::array<int32_t, kBankCount> growth{};
    for (const Instruction& instruction : instructionsOf(nodes_[position])) {
      for (const Operand result : function_.results(instruction))
        if (result.isVirtual()) growth[unsigned(function_.bankOf(result))] += result.size;
      for (const Operand source : function_.sources(instruction))
        for (unsigned dead = source.isVirtual() ? source.dead : 0; dead; dead &= dead - 1)
          if (values_[source.first() + std::countr_zero(dead)].readers == slotOf(position))
            --growth[unsigned(function_.bankOf(source))];
    }
    const int32_t sgprs = growth[unsigned(Bank::Scalar)], vgprs = growth[unsigned(Bank::Vector)];
    if (!sgprs && !vgprs) return kNoNode;
    const Slots passed = std::rotr(waiting_, int(oldest_ % kWindow)) & ((Slots{1} << (position - oldest_)) - 1);
    for (Slots rest = sgprs > 0 || vgprs > 0 ? passed : 0; rest; rest &= rest - 1) {
      const uint32_t other = oldest_ + std::countr_zero(rest);
      if ((sgprs > 0 && nodes_[other].sgprs + sgprs > int32_t(budget_.sgprs)) ||
          (vgprs > 0 && nodes_[other].vgprs + vgprs > int32_t(budget_.vgprs)))
        return other;
    }
    for (Slots rest = passed; rest; rest &= rest - 1) {
      Node& other = nodes_[oldest_ + std::countr_zero(rest)];
      other.sgprs += sgprs;
      other.vgprs += vgprs;
    }
    return kNoNode;
  }

  struct Outcome {
    uint32_t done, scalarBatch;
  };

  Outcome advance(const Node& node, const Slot& slot) {
    const uint32_t start = startOf(slot, node.timing) + 2 * (node.end - node.first - 1);
    if (slot.scalarBatch == scalarBatch_) ++scalarBatch_;
    now_ = start + node.timing.issue;
    unitsFree_[unsigned(node.timing.unit)] = start + node.timing.busy;
    const bool isScalarLoad = node.timing.unit == Unit::Scalar && code_[node.first].has(Trait::Load);
    const Outcome outcome{start + node.timing.latency, isScalarLoad ? scalarBatch_ : 0};
    if (isScalarLoad) batchDone_ = outcome.done;
    return outcome;
  }

  void issue(uint32_t position) {
    const Slots own = slotOf(position);
    const Slot& slot = slots_[position % kWindow];
    const Outcome outcome = advance(nodes_[position], slot);
    for (const Instruction& instruction : instructionsOf(nodes_[position])) {
      ordered_.push(instruction);
      for (const Operand source : function_.sources(instruction))
        for (const Register each : source.registers()) values_[each].readers &= ~own;
      for (const Operand result : function_.results(instruction)) {
        for (const Register each : result.registers()) {
          Value& value = values_[each];
          if (value.writer == position) value.writer = kNoNode;
          value.ready = outcome.done;
          value.scalarBatch = outcome.scalarBatch;
        }
      }
    }
    for (Slots rest = slot.followers; rest; rest &= rest - 1) {
      Slot& other = slots_[std::countr_zero(rest)];
      if (slot.users & rest & -rest) {
        other.earliest = std::max(other.earliest, outcome.done);
        other.scalarBatch = std::max(other.scalarBatch, outcome.scalarBatch);
      }
      if (--other.waitsFor == 0) ready_ |= rest & -rest;
    }
    ready_ &= ~own;
    waiting_ &= ~own;
    stores_ &= ~own;
    for (Slots& each : accesses_) each &= ~own;
  }

  void pass(const Node& barrier) {
    Slot slot{};
    for (const Instruction& instruction : instructionsOf(barrier)) {
      for (const Operand source : function_.sources(instruction)) {
        if (!source.isVirtual() || (instruction.isEdge() && isPerLane(function_.bankOf(source)))) continue;
        slot.earliest = std::max(slot.earliest, values_[source.first()].ready);
        slot.scalarBatch = std::max<uint32_t>(slot.scalarBatch, values_[source.first()].scalarBatch);
      }
    }
    if (barrier.first < barrier.end) advance(barrier, slot);
  }

  Function& function_;
  Vector<Instruction>& code_;
  const Liveness& liveness_;
  Demand budget_;
  Timings timings_;
  IdVector<Register, Value> values_;
  Vector<Node> nodes_;
  Vector<Instruction> ordered_;

  std::array<Slot, kWindow> slots_;
  uint32_t oldest_ = 0;
  Slots waiting_ = 0;
  Slots ready_ = 0;  // Those that follow none of the others.
  Slots stores_ = 0;
  std::array<Slots, kMemoryCount> accesses_{};

  uint32_t now_ = 0;
  std::array<uint32_t, analysis::kUnitCount> unitsFree_{};
  uint32_t scalarBatch_ = 1;  // It counts the waits for scalar loads.
  uint32_t batchDone_ = 0;
};

}  // namespace

void interleave(Function& function, const Liveness& liveness, Demand budget) {
  Interleaver(function, liveness, budget).run();
}

}  // namespace wavecc::backend

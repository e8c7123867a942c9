#include "backend/registers/spill.h"

#include <algorithm>
#include <bit>

#include "isa/graphics.h"

namespace wavecc::backend {
namespace {

constexpr unsigned kDeepestWeighedLoop = 6;

class VictimChooser {
 public:
  VictimChooser(Function& function, const Liveness& liveness, Bank bank, uint32_t limit)
      : function_(function),
        liveness_(liveness),
        bank_(bank),
        slots_(bank == Bank::Scalar ? Bank::ScalarSlot : Bank::VectorSlot),
        limit_(limit),
        usage_(function.arena, function.registers.size()),
        live_(function),
        candidates_(function.arena) {}

  Spills run() {
    measureUsage();
    for (uint32_t i = 0; i < function_.instructions.size(); ++i) visit(i);
    return spills_;
  }

 private:
  // Kept at the first register of each group.
  struct Usage {
    uint64_t weight = 0;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    uint32_t neededAt = UINT32_MAX;
  };

  struct Candidate {
    double cost;
    uint32_t order;  // It breaks ties alike with every library's heap.
    Register group;
  };

  Register groupOf(Register each) const { return each - function_.registers[each].indexInGroup; }
  std::span<const Operand> operandsOf(const Instruction& instruction) const {
    return function_.operands.slice(instruction.firstOperand, instruction.resultCount + instruction.sourceCount);
  }

  void measureUsage() {
    Vector<LabelId> loops(function_.arena);
    for (uint32_t i = 0; i < function_.instructions.size(); ++i) {
      const Instruction& instruction = function_.instructions[i];
      if (instruction.kind == Kind::Label && function_.labels[instruction.label()].startsLoop)
        loops.push(instruction.label());
      for (const Operand operand : operandsOf(instruction)) {
        if (!operand.isVirtual()) continue;
        Usage& usage = usage_[groupOf(operand.first())];
        usage.weight += uint64_t{operand.size} << 3 * std::min(loops.size(), kDeepestWeighedLoop);
        usage.first = std::min(usage.first, i);
        usage.last = i;
      }
      if (instruction.isEdge() && !loops.empty() && loops.back() == instruction.label()) loops.pop();
    }
  }

  // The traffic that spilling a group would cause, for the room that it would free.
  double costOf(Register group) const {
    const Usage& usage = usage_[group];
    return double(usage.weight) / (double(usage.last - usage.first + 1) * function_.registers[group].groupSize);
  }

  void add(Register each) {
    if (function_.registers[each].bank == bank_) live_.add(each);
  }

  void removeDead(std::span<const Operand> operands) {
    for (const Operand operand : operands)
      for (unsigned i = 0; operand.isVirtual() && i < operand.size; ++i)
        if (operand.isDead(i)) live_.remove(operand.first() + i);
  }

  void visit(uint32_t index) {
    const Instruction& instruction = function_.instructions[index];
    if (instruction.kind == Kind::Label) {
      live_.clear();
      for (const Register each : liveness_.liveAt(instruction.label())) add(each);
    }
    // Moves read and write slots by themselves. Other operands need a register even when spilled.
    const bool onlyMoves = instruction.kind == Kind::Copy || instruction.kind >= Kind::Handover;
    const std::span<const Operand> needed =
        operandsOf(instruction).first(onlyMoves ? unsigned{instruction.isEdge()} : operandsOf(instruction).size());
    uint32_t reloads = 0;
    for (const Operand operand : needed) {
      if (!operand.isVirtual()) continue;
      usage_[groupOf(operand.first())].neededAt = index;
      if (function_.bankOf(operand) == slots_) reloads += operand.size;
    }

    if (instruction.kind == Kind::Copy) removeDead(function_.sources(instruction));
    for (const Operand result : function_.results(instruction))
      for (const Register each : result.registers()) add(each);
    if (live_.size() + reloads > limit_) spillCheapest(index, reloads);

    if (instruction.isEdge()) {
      for (const Register each : liveness_.dyingAt(index)) live_.remove(each);
      return;
    }
    removeDead(function_.sources(instruction));
    // An instruction that updates a register in place has just removed it.
    for (const Operand result : function_.results(instruction))
      for (const Register each : result.registers()) add(each);
    removeDead(function_.results(instruction));
  }

  // A heap, since a label may have thousands of results too many.
  void spillCheapest(uint32_t index, uint32_t reloads) {
    candidates_.clear();
    for (const Register each : live_.members()) {
      const Register group = groupOf(each);
      if (!function_.registers[each].isReload && usage_[group].neededAt != index)
        candidates_.push({costOf(group), candidates_.size(), group});
    }
    const auto isDearer = [](const Candidate& a, const Candidate& b) {
      return a.cost != b.cost ? a.cost > b.cost : a.order > b.order;
    };
    std::ranges::make_heap(candidates_, isDearer);
    while (live_.size() + reloads > limit_ && !candidates_.empty()) {
      std::ranges::pop_heap(candidates_, isDearer);
      const Register victim = candidates_.pop().group;
      if (function_.registers[victim].bank == slots_) continue;
      if (spills_.dwords == 0) spills_.first = function_.instructions[index].origin;
      for (const Register each : Operand::of(victim, function_.registers[victim].groupSize).registers()) {
        function_.registers[each].bank = slots_;
        live_.remove(each);
        ++spills_.dwords;
      }
    }
  }

  Function& function_;
  const Liveness& liveness_;
  Bank bank_, slots_;
  uint32_t limit_;
  IdVector<Register, Usage> usage_;
  LiveSet live_;
  Vector<Candidate> candidates_;
  Spills spills_;
};

// Gives each instruction registers in place of the slots that it names.
class Rewriter {
 public:
  explicit Rewriter(Function& function)
      : function_(function), code_(function.arena), isHeld_(function.arena, function.registers.size()) {
    for (const Instruction& instruction : function.instructions) {
      if (instruction.kind == Kind::Machine) firstWholeWave_ = pastWholeWave(function.results(instruction));
      if (instruction.kind == Kind::Fence)
        for (const Operand source : function.sources(instruction))
          for (const Register each : source.registers()) isHeld_[each] = true;
    }
  }

  void run() {
    code_.reserve(function_.instructions.size() + function_.instructions.size() / 2);
    for (const Instruction& instruction : function_.instructions) {
      if (instruction.kind == Kind::Copy || instruction.kind == Kind::Handover || instruction.kind == Kind::Label) {
        code_.push(instruction);
      } else {
        rewrite(instruction);
      }
    }
    function_.instructions = code_;
  }

 private:
  struct Reload {
    Operand slots, registers;
  };

  uint32_t pastWholeWave(std::span<const Operand> operands) const {
    uint32_t end = firstWholeWave_;
    for (const Operand operand : operands)
      if (operand.kind == Operand::Kind::WholeWave) end = std::max(end, operand.value + operand.size);
    return end;
  }

  bool isSpilled(Operand operand) const { return operand.isVirtual() && isSlot(function_.bankOf(operand)); }

  Operand newReload(Bank bank, unsigned size) {
    const Operand registers = function_.addGroup(bank, size);
    for (const Register each : registers.registers()) function_.registers[each].isReload = true;
    return registers;
  }

  // An instruction that updates a value in place must read and write the same registers.
  Operand standIn(Operand slots, bool& isNew) {
    for (const Reload& reload : std::span(reloads_.data(), reloadCount_))
      if (reload.slots.value == slots.value && reload.slots.size >= slots.size)
        return reload.registers.slice(0, slots.size);
    isNew = true;
    const Operand registers = newReload(isPerLane(function_.bankOf(slots)) ? Bank::Vector : Bank::Scalar, slots.size);
    reloads_[reloadCount_++] = {slots, registers};
    return registers;
  }

  void addCopy(Operand target, Operand source, Origin origin) {
    code_.push(Instruction{.kind = Kind::Copy,
                           .resultCount = 1,
                           .sourceCount = source.size,
                           .firstOperand = function_.operands.size(),
                           .origin = origin});
    function_.operands.push(target);
    for (unsigned i = 0; i < source.size; ++i) function_.operands.push(source.slice(i));
  }

  void add(Kind kind, Operand result, Operand source, Origin origin, isa::Opcode opcode = isa::Opcode::Count) {
    code_.push(Instruction{.kind = kind,
                           .opcode = opcode,
                           .resultCount = 1,
                           .sourceCount = 1,
                           .firstOperand = function_.operands.size(),
                           .origin = origin});
    function_.operands.append(std::array{result, source});
  }

  // A sample takes differences with inactive lanes, either itself or through a move that runs in all of them. A
  // dual-source export finds one of a pixel's colours in the lane beside it.
  bool readsInactiveLanes(const Instruction& instruction, Operand slots) const {
    if (instruction.kind != Kind::Machine || slots.size != 1 || function_.bankOf(slots) != Bank::VectorSlot)
      return false;
    if (isa::info(instruction.opcode).encoding == isa::Encoding::Mimg) return isHeld_[slots.first()];
    if (instruction.opcode == isa::Opcode::exp) {
      const uint8_t target = std::bit_cast<isa::ExportControl>(instruction.modifiers.immediate).target;
      return target >= isa::ExportControl::kDualSource0 && target < isa::ExportControl::kParameter0;
    }
    return instruction.modifiers.fetchInactive && instruction.modifiers.extension == isa::Extension::None;
  }

  // In any other VGPR, an inactive lane may hold a value that it needs later.
  Operand reloadEveryLane(Operand slot, uint32_t wholeWave, Origin origin) {
    const isa::Opcode move = function_.waveSize == 64 ? isa::Opcode::s_mov_b64 : isa::Opcode::s_mov_b32;
    const Operand exec = Operand::fixed(isa::Operand::ExecLo, function_.maskSize());
    const Operand saved = newReload(Bank::Scalar, function_.maskSize());
    const Operand reloaded{wholeWave, Operand::Kind::WholeWave, 1};
    function_.wholeWaveVgprs = std::max(function_.wholeWaveVgprs, wholeWave + 1);
    add(Kind::Machine, saved, exec, origin, move);
    add(Kind::Machine, exec, Operand::fixed(isa::Operand::MinusOne), origin, move);
    add(Kind::Handover, reloaded, slot, origin);
    add(Kind::Machine, exec, saved, origin, move);
    return reloaded;
  }

  void rewrite(const Instruction& instruction) {
    reloadCount_ = 0;
    const uint32_t firstSource = instruction.firstOperand + instruction.resultCount;
    for (uint32_t i = 0; i < (instruction.isEdge() ? 1 : instruction.sourceCount); ++i) {
      const Operand source = function_.operands[firstSource + i];
      if (!isSpilled(source)) continue;
      if (readsInactiveLanes(instruction, source)) {
        const Operand reloaded =
            reloadEveryLane(source, pastWholeWave(function_.sources(instruction)), instruction.origin);
        function_.operands[firstSource + i] = reloaded;
        continue;
      }
      bool isNew = false;
      const Operand registers = function_.operands[firstSource + i] = standIn(source, isNew);
      if (isNew) addCopy(registers, source, instruction.origin);
    }
    code_.push(instruction);
    for (uint32_t i = instruction.firstOperand; i < firstSource; ++i) {
      const Operand result = function_.operands[i];
      if (!isSpilled(result)) continue;
      bool isNew = false;
      const Operand registers = function_.operands[i] = standIn(result, isNew);
      addCopy(result, registers, instruction.origin);
      if (!isNew) keepSlotBetween(result);
    }
  }

  // Between the reload and the store the slot would look free. Naming it as a spare source of the store keeps it live.
  void keepSlotBetween(Operand slots) {
    function_.operands.push(slots);
    ++code_.back().sourceCount;
  }

  Function& function_;
  Vector<Instruction> code_;
  IdVector<Register, bool> isHeld_;  // A fence keeps it live in the lanes that a divergent scope leaves inactive.
  uint32_t firstWholeWave_ = 0;      // That only reloads use. Each serves one instruction.
  std::array<Reload, 9> reloads_;
  unsigned reloadCount_ = 0;
};

}  // namespace

Spills spill(Function& function, const Liveness& liveness, Bank bank, uint32_t limit) {
  const Spills spills = VictimChooser(function, liveness, bank, limit).run();
  if (spills.dwords) Rewriter(function).run();
  return spills;
}

}  // namespace wavecc::backend

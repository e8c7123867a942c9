#include "backend/registers/allocate.h"

#include <algorithm>

#include "backend/registers/register_file.h"

namespace wavecc::backend {
namespace {

constexpr uint32_t kVcc = uint32_t(isa::Operand::VccLo);
// A mask that lives longer than this many instructions would keep VCC from others that could use short encodings.
constexpr uint32_t kLongestVccLife = 24;

// These have a short form whose result is also their third source.
bool canAccumulate(isa::Opcode opcode) {
  using enum isa::Opcode;
  return opcode == v_fma_f32 || opcode == v_mad_f32 || opcode == v_fma_f16 || opcode == v_dot2_f32_f16 ||
         opcode == v_dot4_i32_i8;
}

bool isLabel(const Instruction& instruction, LabelId label) {
  return instruction.kind == Kind::Label && instruction.label() == label;
}

class Allocator {
 public:
  Allocator(const Function& function, const Liveness& liveness, Demand goal, Demand limit)
      : function_(function),
        liveness_(liveness),
        result_{.places = {function.arena, function.registers.size(), kNoPlace}},
        webs_(function.arena, function.registers.size()),
        files_{RegisterFile(function.arena, 128), RegisterFile(function.arena, 256),
               RegisterFile(function.arena, slotCount()), RegisterFile(function.arena, slotCount())},
        goals_{goal.sgprs, goal.vgprs, slotCount(), slotCount()},
        limits_{limit.sgprs, limit.vgprs, slotCount(), slotCount()} {}

  Allocation run() {
    buildWebs();
    for (uint32_t i = 0; i < function_.instructions.size() && !result_.exhausted; ++i) visit(i);
    return result_;
  }

 private:
  // Union-find. The root is a member of the widest group, since that has the least freedom.
  struct Web {
    Register parent;
    uint32_t plannedPlace = kNoPlace;  // Of a root.
    uint32_t unplaced : 30 = 1;        // Of a root: how many members are still to be defined.
    uint32_t feedsCopy : 1 = false;
    uint32_t feedsBackEdge : 1 = false;
  };

  uint32_t slotCount() {
    if (slotCount_ == kNoPlace)
      slotCount_ =
          uint32_t(std::ranges::count_if(function_.registers, [](RegisterInfo each) { return isSlot(each.bank); }));
    return slotCount_;
  }
  RegisterFile& fileOf(Register each) { return files_[unsigned(function_.registers[each].bank)]; }

  Register rootOf(Register each) {
    while (const Register parent = webs_[each].parent) {
      if (webs_[parent].parent) webs_[each].parent = webs_[parent].parent;
      each = parent;
    }
    return each;
  }

  // A value follows one move, and also one back edge: a loop's result should share a place with its phi.
  void join(Register destination, Operand source, bool isBackEdge) {
    if (!source.isVirtual() || !source.dead) return;
    if (function_.bankOf(source) != function_.registers[destination].bank) return;
    Web& own = webs_[source.first()];
    if (isBackEdge ? own.feedsBackEdge : own.feedsCopy) return;
    own.feedsCopy = true;
    own.feedsBackEdge |= isBackEdge;
    Register root = rootOf(destination);
    Register other = rootOf(source.first());
    if (root == other) return;
    if (function_.registers[other].groupSize > function_.registers[root].groupSize) std::swap(root, other);
    webs_[other].parent = root;
    webs_[root].unplaced += webs_[other].unplaced;
  }

  // Backwards, so that a value that feeds both a back edge and an exit follows the back edge.
  void buildWebs() {
    const Instruction* handover = nullptr;
    for (uint32_t i = function_.instructions.size(); i-- > 0;) {
      const Instruction& instruction = function_.instructions[i];
      const bool isBackEdge = instruction.isEdge() && function_.labels[instruction.label()].startsLoop &&
                              !isLabel(function_.instructions[i + 1], instruction.label());
      if (instruction.kind == Kind::Copy || instruction.isEdge())
        function_.forEachMove(instruction, [&](Register to, Operand source) { join(to, source, isBackEdge); });
      if (instruction.kind == Kind::Handover && !handover) handover = &instruction;
    }
    if (handover) planHandover(*handover);
  }

  void planHandover(const Instruction& handover) {
    for (unsigned i = 0; i < handover.sourceCount; ++i) {
      const Operand source = function_.sources(handover)[i];
      const auto destination = isa::Operand(function_.results(handover)[i].value);
      if (!source.isVirtual() || !isa::isVgpr(destination) || function_.bankOf(source) != Bank::Vector) continue;
      Web& web = webs_[rootOf(source.first())];
      if (web.plannedPlace != kNoPlace) continue;
      web.plannedPlace = isa::vgprIndex(destination);
      fileOf(source.first()).promise(web.plannedPlace);
    }
  }

  void release(Register each) { fileOf(each).release(result_.places[each]); }

  void releaseDead(Operand operand) {
    for (unsigned dead = operand.isVirtual() ? operand.dead : 0; dead; dead &= dead - 1)
      release(operand.first() + std::countr_zero(dead));
  }

  void visit(uint32_t index) {
    const Instruction& instruction = function_.instructions[index];
    if (instruction.isEdge()) {
      for (const Register each : liveness_.dyingAt(index)) release(each);
      return;
    }
    if (instruction.kind == Kind::Label) {
      for (RegisterFile& file : files_) file.releaseAll();
      for (const Register each : liveness_.liveAt(instruction.label())) fileOf(each).occupy(result_.places[each]);
    }

    if (isa::isMatrixProduct(instruction.opcode) && accumulatesInPlace(instruction)) return;
    const bool keepsScalars = function_.keepsScalarSources(instruction);
    const bool keepsVectors = function_.keepsVectorSources(instruction);
    const auto isKept = [&](Operand source) {
      if (!(keepsScalars || keepsVectors) || !source.isVirtual()) return false;
      return function_.bankOf(source) == Bank::Scalar ? keepsScalars && !isCarryIn(instruction, source) : keepsVectors;
    };
    for (const Operand source : function_.sources(instruction))
      if (!isKept(source)) releaseDead(source);
    placeResults(instruction, index);
    if (result_.exhausted) return;
    for (const Operand source : function_.sources(instruction))
      if (isKept(source)) releaseDead(source);
    for (const Operand result : function_.results(instruction)) releaseDead(result);
  }

  // A matrix product may write exactly over its addend, and must keep clear of its sources otherwise.
  bool accumulatesInPlace(const Instruction& product) {
    if (!mayReplaceAddend(function_, product)) return false;
    const std::span<const Operand> sources = function_.sources(product);
    const Operand result = function_.results(product)[0];
    releaseDead(sources[2]);
    for (unsigned i = 0; i < result.size; ++i) place(result.first() + i, result_.places[sources[2].first() + i]);
    for (const Operand operand : {sources[0], sources[1], result}) releaseDead(operand);
    return true;
  }

  // Each half of the wave reads only its own half of a mask, so the carry out may replace the carry in.
  bool isCarryIn(const Instruction& instruction, Operand source) const {
    return instruction.sourceCount == 3 && source.sameAs(function_.sources(instruction)[2]) &&
           isa::info(instruction.opcode).sources[2] == isa::OperandType::Mask;
  }

  // Those that can have the place they want go first, so that no other takes it.
  void placeResults(const Instruction& instruction, uint32_t index) {
    const std::span<const Operand> results = function_.results(instruction);
    const Operand* source = function_.sources(instruction).data();
    for (const Operand result : results) {
      if (!result.isVirtual()) continue;
      if (result_.places[result.first()] != kNoPlace) {
        for (const Register each : result.registers()) fileOf(each).occupy(result_.places[each]);
      } else if (!(instruction.kind == Kind::Copy && placeOnSources(result, source)) && !placeAsPlanned(result) &&
                 canAccumulate(instruction.opcode) && function_.registers[rootOf(result.first())].groupSize == 1) {
        placeOnSources(result, source + 2);
      }
      if (instruction.kind == Kind::Copy) source += result.size;
    }
    for (const Operand result : results)
      if (result.isVirtual() && result_.places[result.first()] == kNoPlace) placeAnywhere(result, index);
  }

  bool fits(Operand group, uint32_t first) {
    const Bank bank = function_.bankOf(group);
    const bool isVcc = bank == Bank::Scalar && first == kVcc && group.size <= function_.maskSize();
    return (isVcc || (first < limits_[unsigned(bank)] && first + group.size <= limits_[unsigned(bank)])) &&
           first % alignmentOf(bank, group.size) == 0 && files_[unsigned(bank)].isFree(first, group.size);
  }

  bool tryPlace(Operand group, uint32_t first) {
    if (!fits(group, first)) return false;
    for (unsigned i = 0; i < group.size; ++i) place(group.first() + i, first + i);
    return true;
  }

  void place(Register each, uint32_t place) {
    const Bank bank = function_.registers[each].bank;
    RegisterFile& file = files_[unsigned(bank)];
    result_.places[each] = place;
    file.occupy(place);
    if (bank != Bank::Scalar || place < kVcc)
      result_.used[unsigned(bank)] = std::max(result_.used[unsigned(bank)], place + 1);
    // Once the goal is passed, the registers up to there cost nothing more.
    if (bank == Bank::Vector) goals_[unsigned(bank)] = std::max(goals_[unsigned(bank)], place + 1);

    Web& web = webs_[rootOf(each)];
    if (web.plannedPlace != kNoPlace) file.withdrawPromise(web.plannedPlace);
    web.plannedPlace = place;
    if (--web.unplaced) file.promise(place);
  }

  // Where the dwords that it is copied from were.
  bool placeOnSources(Operand group, const Operand* sources) {
    const Bank bank = function_.bankOf(group);
    for (unsigned i = 0; i < group.size; ++i) {
      uint32_t from = kNoPlace;
      if (sources[i].isVirtual() && function_.bankOf(sources[i]) == bank) from = result_.places[sources[i].first()];
      if (sources[i].kind == Operand::Kind::Fixed && !isSlot(bank))
        from = sources[i].value - (bank == Bank::Vector ? uint32_t(isa::Operand::Vgpr0) : 0);
      if (from != kNoPlace && tryPlace(group, from - i)) return true;
    }
    return false;
  }

  bool placeAsPlanned(Operand group) {
    for (unsigned i = 0; i < group.size; ++i) {
      const uint32_t planned = webs_[rootOf(group.first() + i)].plannedPlace;
      if (planned != kNoPlace && tryPlace(group, planned - i)) return true;
    }
    return false;
  }

  // Finds room for all of a wider group that this one will be copied into, and takes its own part of it.
  bool placeInFutureGroup(Operand group) {
    const Register root = rootOf(group.first());
    const RegisterInfo wider = function_.registers[root];
    if (wider.groupSize <= group.size || webs_[root].plannedPlace != kNoPlace || isSlot(wider.bank)) return false;
    const std::optional<uint32_t> first = search(wider.bank, wider.groupSize, goals_[unsigned(wider.bank)], true);
    if (!first) return false;
    for (unsigned i = 0; i < wider.groupSize; ++i) {
      Web& web = webs_[rootOf(root - wider.indexInGroup + i)];
      if (web.plannedPlace != kNoPlace || !web.unplaced) continue;
      web.plannedPlace = *first + i;
      fileOf(root).promise(*first + i);
    }
    return placeAsPlanned(group);
  }

  bool diesSoon(Operand group, uint32_t index) const {
    const uint32_t end = std::min(index + kLongestVccLife, function_.instructions.size());
    for (uint32_t i = index + 1; i < end && function_.instructions[i].kind != Kind::Label; ++i)
      for (const Operand source : function_.sources(function_.instructions[i]))
        if (source.dead && source.sameAs(group)) return true;
    return group.dead;
  }

  // Single registers fill the file from the bottom and VGPR groups from the top, which keeps free runs long.
  std::optional<uint32_t> search(Bank bank, uint32_t size, uint32_t limit, bool avoidsPromised) const {
    const bool fromTop = bank == Bank::Vector && size > 1 && limit == goals_[unsigned(bank)];
    return files_[unsigned(bank)].find({size, alignmentOf(bank, size), limit, avoidsPromised, fromTop});
  }

  void placeAnywhere(Operand group, uint32_t index) {
    const Bank bank = function_.bankOf(group);
    if (placeInFutureGroup(group)) return;
    if (function_.registers[group.first()].prefersVcc && bank == Bank::Scalar && fits(group, kVcc) &&
        diesSoon(group, index) && tryPlace(group, kVcc))
      return;

    std::optional<uint32_t> first = search(bank, group.size, goals_[unsigned(bank)], true);
    if (!first) first = search(bank, group.size, goals_[unsigned(bank)], false);
    if (!first) first = search(bank, group.size, limits_[unsigned(bank)], false);
    if (first) {
      tryPlace(group, *first);
    } else if (bank != Bank::Scalar || !tryPlace(group, kVcc)) {
      result_.exhausted = bank;
    }
  }

  const Function& function_;
  const Liveness& liveness_;
  uint32_t slotCount_ = kNoPlace;
  Allocation result_;
  IdVector<Register, Web> webs_;
  std::array<RegisterFile, kBankCount> files_;
  std::array<uint32_t, kBankCount> goals_, limits_;
};

}  // namespace

Allocation allocate(const Function& function, const Liveness& liveness, Demand goal, Demand limit) {
  return Allocator(function, liveness, goal, limit).run();
}

}  // namespace wavecc::backend

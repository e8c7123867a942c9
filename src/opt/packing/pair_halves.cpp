// Finds pairs in the way of superword-level parallelism (Larsen and Amarasinghe, 2000): from a seed, it pairs like
// operands for as far as they go. Pairs that feed each other form a web, which stays only if it saves instructions.
//
// The seeds, in order, are two halves that are collected, two neighbouring phis of a loop, and two operations that read
// the same registers.
#include <algorithm>
#include <utility>

#include "ir/pairwise.h"
#include "isa/opcode.h"
#include "opt/packing/packing_plan.h"
#include "support/hash_map.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// A use before the pair is made keeps the scalar, and perhaps its operands too.
constexpr int kCostOfEarlyUse = 3;
// An instruction counts four times as much for each loop around it, up to this many.
constexpr unsigned kDeepestLoop = 4;

// Such an instruction takes each half of a source from either half of a register, and can negate a float.
bool picksHalves(Op op) { return op == Op::Fma || hasPairwiseForm(op); }

uint64_t keyOf(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

class Pairing {
 public:
  Pairing(const Function& function, const target::Chip& chip, PackingPlan& plan)
      : function_(function),
        chip_(chip),
        plan_(plan),
        webs_(function.arena()),
        gathered_(function.arena()),
        weights_(function.arena()),
        isShifted_(function.arena(), function.size()) {}

  bool run() {
    for (const Instruction& instruction : function_.instructions)
      forEachCollectedPair(instruction, [&](Value low, Value high) { grow(low, high); });
    for (const Scope& scope : function_.scopes)
      if (scope.kind == Op::Loop) growFromPhis(scope.begin);
    growFromSharedSources();
    if (plan_.pairs.empty()) return false;

    webs_.resize(plan_.pairs.size());
    weighRegions();
    for (const PairId pair : plan_.pairs.ids()) weighPair(pair);
    for (const Value user : function_.values()) weighUses(user);
    return keepSavings();
  }

 private:
  // Union-find.
  struct Web {
    PairId parent;
    int64_t saving = 0;  // Of a root, in weighted instructions.
  };

  template <typename Visitor>
  void forEachCollectedPair(const Instruction& instruction, Visitor visit) const {
    if (instruction.op != Op::Collect) return;
    const std::span<const Value> parts = function_.operands(instruction);
    for (size_t i = 0, offset = 0; i + 1 < parts.size(); offset += bytesOf(function_[parts[i++]].type))
      if (offset % 4 == 0 && function_[parts[i]].type == Type::B16 && function_[parts[i + 1]].type == Type::B16)
        visit(parts[i], parts[i + 1]);
  }

  Value operandOf(Value user, unsigned index) const {
    const Value operand = function_.operands(function_[user])[index];
    const bool absorbsSign = isFloatOp(function_[user].op) && function_[operand].op == Op::FNeg;
    return absorbsSign ? function_[operand].operands[0] : operand;
  }

  template <typename Visitor>
  void forEachOperand(Pair pair, Visitor visit) const {
    const Instruction& low = function_[pair.low];
    for (unsigned i = low.op == Op::Select; i < function_.operands(low).size(); ++i)
      visit(operandOf(pair.low, i), operandOf(pair.high, pair.highOperand(i)));
  }

  // Names the register that a half will be in. All constants are alike.
  uint64_t homeOf(Value half) const {
    const Instruction& instruction = function_[half];
    if (instruction.op == Op::Const || instruction.op == Op::Undef) return UINT32_MAX;
    if (const PairId pair = plan_.pairOf[half]) return keyOf(0, plan_.pairs[pair].low.index());
    // Only a shift's count is B32.
    const bool isField =
        instruction.type == Type::B32 && (instruction.op == Op::UShr || instruction.op == Op::UBitField);
    if (instruction.op != Op::Extract && !isField) return keyOf(0, half.index());
    return keyOf(instruction.immediate / 4, instruction.operands[0].index());
  }

  bool isHighHalf(Value half) const {
    if (const PairId pair = plan_.pairOf[half]) return plan_.pairs[pair].high == half;
    return function_[half].op == Op::Extract && function_[half].immediate % 4;
  }

  bool formsRegister(Value low, Value high) const {
    return homeOf(low) == homeOf(high) && (homeOf(low) == UINT32_MAX || (!isHighHalf(low) && isHighHalf(high)));
  }

  bool isCandidate(Value value) const {
    const Instruction& instruction = function_[value];
    if (instruction.type != Type::B16 || plan_.pairOf[value]) return false;
    if (isPhi(instruction.op)) return !plan_.groupOf[value] || plan_.groups[plan_.groupOf[value]].slot == Type::B16;
    // A kernel's minimum and maximum first make their operands quiet.
    const bool isExtreme = instruction.op == Op::FMin || instruction.op == Op::FMax;
    return canPair(instruction, chip_) && !(isExtreme && function_.shader->stage == Stage::Kernel);
  }

  bool areAlike(Value a, Value b) const {
    const Instruction& first = function_[a];
    const Instruction& second = function_[b];
    return a != b && first.op == second.op && first.flags == second.flags && plan_.regions[a] == plan_.regions[b] &&
           (first.op != Op::Select || first.operands[0] == second.operands[0]) && isCandidate(a) && isCandidate(b);
  }

  unsigned likeness(Pair pair) const {
    unsigned total = 0;
    forEachOperand(pair,
                   [&](Value low, Value high) { total += homeOf(low) == homeOf(high) ? 2 : areAlike(low, high); });
    return total;
  }

  void tryPair(Value low, Value high) {
    if (!areAlike(low, high)) return;
    const bool swaps =
        has(function_[low].op, Trait::Commutative) && likeness({low, high, true}) > likeness({low, high});
    plan_.pairOf[low] = plan_.pairOf[high] = plan_.pairs.add({low, high, swaps});
  }

  void grow(Value low, Value high) {
    PairId next = plan_.pairs.nextId();
    for (tryPair(low, high); next != plan_.pairs.nextId(); next = next + 1)
      forEachOperand(plan_.pairs[next], [&](Value first, Value second) { tryPair(first, second); });
  }

  void growFromPhis(Value loop) {
    Value waiting;
    for (const Value phi : function_.phisAfter(loop)) {
      if (!isCandidate(phi)) continue;
      if (waiting) grow(waiting, phi);
      waiting = plan_.pairOf[phi] ? Value() : phi;
    }
  }

  void growFromSharedSources() {
    HashMap<Value> waiting(function_.arena());
    for (const Value value : function_.values()) {
      const Op op = function_[value].op;
      if (!isCandidate(value) || isPhi(op)) continue;
      // A sum ignores the order of the operands. Keys that collide cost only a poor pair.
      uint64_t key = mixBits(keyOf(plan_.regions[value], uint32_t(op)));
      for (unsigned i = 0; i < info(op).operandCount; ++i) key += mixBits(mixBits(homeOf(operandOf(value, i))));
      const Value earlier = std::exchange(waiting[key >> 1], value);
      if (earlier) grow(earlier, value);
    }
  }

  void weighRegions() {
    unsigned depth = 0;
    for (const Value value : function_.values()) {
      const Instruction& instruction = function_[value];
      depth += instruction.op == Op::Loop;
      depth -= instruction.op == Op::End && function_.scopes[instruction.scope()].kind == Op::Loop;
      weights_.resize(plan_.regions[value] + 1, 1 << 2 * std::min(depth, kDeepestLoop));
    }
  }

  int weightOf(Value value) const { return weights_[plan_.regions[value]]; }

  Web& webOf(PairId pair) { return webs_[rootOf(pair)]; }

  PairId rootOf(PairId pair) {
    while (const PairId parent = webs_[pair].parent) {
      if (webs_[parent].parent) webs_[pair].parent = webs_[parent].parent;
      pair = parent;
    }
    return pair;
  }

  void join(PairId a, PairId b) {
    if (!b || rootOf(a) == rootOf(b)) return;
    webOf(a).saving += webOf(b).saving;
    webOf(b).parent = rootOf(a);
  }

  void weighPair(PairId id) {
    const Op op = function_[plan_.pairs[id].low].op;
    const int weight = weightOf(plan_.pairs[id].low);
    webOf(id).saving += isPhi(op) ? 1 : weight;  // Two phis save a register, and most often a first move.
    forEachOperand(plan_.pairs[id], [&](Value low, Value high) {
      join(id, plan_.pairOf[low]);
      join(id, plan_.pairOf[high]);
      // The scalars would have been one instruction each too.
      if (op == Op::FAdd && function_[low].op == Op::FMul && function_.useCounts[low] == 1 && plan_.pairOf[low])
        webOf(id).saving -= weight;
      if (picksHalves(op) ? homeOf(low) == homeOf(high) : formsRegister(low, high)) return;
      // All that need these two in one register share the instruction that puts them there.
      PairId& payer = gathered_[keyOf(high.index(), low.index())];
      if (!payer) webOf(id).saving -= op == Op::LoopPhi ? weightOf(std::max(low, high)) : weight;
      join(id, std::exchange(payer, id));
    });
  }

  bool readsHighHalves(Op op) const {
    return op == Op::Collect || op == Op::FConvert || (isFloatOp(op) && chip_.has(target::Feature::True16));
  }

  void weighUses(Value user) {
    const Instruction& instruction = function_[user];
    if (instruction.op == Op::FNeg) return;
    forEachCollectedPair(instruction, [&](Value low, Value high) {
      if (plan_.pairOf[low] && formsRegister(low, high)) webOf(plan_.pairOf[low]).saving += weightOf(user);
    });
    const PairId own = plan_.pairOf[user];
    const Value position = own ? plan_.pairs[own].later() : user;
    for (Value operand : function_.operands(instruction)) {
      if (function_[operand].op == Op::FNeg) operand = function_[operand].operands[0];
      const PairId pair = plan_.pairOf[operand];
      if (!pair) continue;
      if (!isPhi(instruction.op) && position <= plan_.pairs[pair].later()) {
        webOf(pair).saving -= kCostOfEarlyUse * weightOf(operand);
      } else if (!own && isHighHalf(operand) && !readsHighHalves(instruction.op)) {
        if (!std::exchange(isShifted_[operand], true)) webOf(pair).saving -= weightOf(operand);
      }
    }
  }

  bool keepSavings() {
    bool saves = false;
    for (const PairId id : plan_.pairs.ids()) {
      const Pair pair = plan_.pairs[id];
      const bool stays = webOf(id).saving > 0;
      saves |= stays;
      if (stays && !isPhi(function_[pair.low].op)) continue;
      plan_.pairOf[pair.low] = plan_.pairOf[pair.high] = {};
      if (stays && !plan_.groupOf[pair.low] && !plan_.groupOf[pair.high])
        plan_.addGroup(function_.arena(), std::array{pair.low, pair.high}, Type::B16);
    }
    return saves;
  }

  const Function& function_;
  const target::Chip& chip_;
  PackingPlan& plan_;
  IdVector<PairId, Web> webs_;
  HashMap<PairId> gathered_;
  Vector<int> weights_;  // By region.
  IdVector<Value, bool> isShifted_;
};

}  // namespace

bool canPair(const Instruction& instruction, const target::Chip& chip) {
  const Op op = instruction.op;
  return instruction.type == Type::B16 && (picksHalves(op) || (op >= Op::Select && op <= Op::Xor)) &&
         isa::hasOpcode(chip, isa::Opcode::v_pk_add_f16);
}

bool pairHalves(const Function& function, const target::Chip& chip, PackingPlan& plan) {
  return Pairing(function, chip, plan).run();
}

}  // namespace wavecc::opt

// Moves a store that ends both arms of an If to after the End, with a phi for its data. The second arm is then often
// empty, as in `if (inside) tile[i] = load(...); else tile[i] = 0;`.
//
// Each arm computes its own copy of the address, so addresses are compared, and made again, as expressions.
#include <algorithm>

#include "ir/rebuilder.h"
#include "opt/cost.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kMostStores = 16;        // From one If: each keeps a register up to the End.
constexpr uint32_t kMostAddressSteps = 24;  // Bounds the time, and the depth of recursion.

using SinkId = Id<struct SinkTag>;

// Stores, one on each path through an If, that become one.
struct Sink {
  Instruction store;  // Any of them, with what holds for all.
  Type type;
  ScopeId scope;  // It goes after this one.
  SinkId outer;   // Set if it moves on from there, as part of another.
  SinkId next;    // Of the same scope, in program order.
  Variable data;
};

// A store at the end of an arm. Two halves of an aligned dword count as one, so that they share a register.
struct Item {
  Instruction store;
  Type type;
  Value low, high;  // The positions of a plain store, and of the upper half of a pair.
  SinkId sink;      // Or else what has come out of an inner If.
};

struct Plan {
  // What a store does in place of storing.
  struct Role {
    SinkId sink;
    Value low;  // If it is the upper half of a pair, the lower.
    bool isLow = false;
  };

  IdVector<SinkId, Sink> sinks;
  IdVector<ScopeId, SinkId> firstSinks;
  HashMap<Role> roles;  // By position.
};

class Planner {
 public:
  explicit Planner(const Function& function)
      : function_(function),
        plan_{IdVector<SinkId, Sink>(function.arena()),
              {function.arena(), function.scopes.size()},
              HashMap<Plan::Role>(function.arena())},
        first_(function.arena()),
        second_(function.arena()) {}

  Plan run() {
    for (uint32_t index = function_.scopes.size(); index-- > 0;) {
      const Scope& scope = function_.scopes[ScopeId(index)];
      if (scope.kind == Op::If && scope.thenFallsThrough && scope.fallsThrough && scope.middle + 1 != scope.end)
        visit(ScopeId(index));
    }
    return plan_;
  }

 private:
  void visit(ScopeId id) {
    const Scope& scope = function_.scopes[id];
    findItems(scope.end, second_);
    if (second_.empty()) return;
    findItems(scope.middle, first_);
    for (uint32_t i = 0; i < std::min(first_.size(), second_.size()) && match(scope, first_[i], second_[i]); ++i) {
      Instruction store = first_[i].store;
      store.flags = store.flags & second_[i].store.flags;
      store.alignmentLog2 = std::min(store.alignmentLog2, second_[i].store.alignmentLog2) & 0xf;
      const SinkId sink = plan_.sinks.add({store, first_[i].type, id, {}, plan_.firstSinks[id]});
      plan_.firstSinks[id] = sink;
      assign(first_[i], sink);
      assign(second_[i], sink);
    }
  }

  // The stores that may move down to `marker`, the last one first.
  void findItems(Value marker, Vector<Item>& items) const {
    items.clear();
    for (Value position = marker - 1; items.size() < kMostStores; position = position - 1) {
      const Instruction& instruction = function_[position];
      if (instruction.op == Op::Store && instruction.space != Space::Local && !instruction.flags.has(Flag::Volatile)) {
        addStore(position, items);
      } else if (instruction.op == Op::End) {
        const uint32_t own = items.size();
        for (SinkId sink = plan_.firstSinks[instruction.scope()]; sink; sink = plan_.sinks[sink].next)
          items.push({.store = plan_.sinks[sink].store, .type = plan_.sinks[sink].type, .sink = sink});
        std::reverse(items.begin() + own, items.end());
        return;
      } else if (!dependsOnlyOnOperands(instruction) && instruction.op != Op::Phi) {
        return;
      }
    }
  }

  void addStore(Value position, Vector<Item>& items) const {
    const Instruction& store = function_[position];
    const Type type = function_[store.data()].type;
    if (type == Type::B16 && store.alignment() >= 4 && !items.empty()) {
      Item& next = items.back();
      if (next.type == Type::B16 && next.store.immediate == store.immediate + 2 && sameKind(store, next.store) &&
          next.store.base() == store.base() && next.store.offset() == store.offset()) {
        next = {store, Type::B32, position, next.low};
        return;
      }
    }
    items.push({store, type, position});
  }

  static bool dependsOnlyOnOperands(const Instruction& instruction) {
    return info(instruction.op).traits.hasAny({Trait::Pure, Trait::Pinned}) || instruction.flags.has(Flag::ReadOnly);
  }

  static bool sameKind(const Instruction& a, const Instruction& b) {
    return a.op == b.op && a.type == b.type && a.space == b.space && a.flags - Flag::NoWrap == b.flags - Flag::NoWrap;
  }

  // Bytes would each take a register, and could no longer merge for free.
  bool match(const Scope& scope, const Item& a, const Item& b) const {
    uint32_t steps = 0;
    return a.type == b.type && a.type != Type::B8 && sameKind(a.store, b.store) &&
           a.store.immediate == b.store.immediate && same(scope, a.store.base(), b.store.base(), steps) &&
           same(scope, a.store.offset(), b.store.offset(), steps);
  }

  bool same(const Scope& scope, Value left, Value right, uint32_t& steps) const {
    if (left < scope.begin || right < scope.begin) return left == right;
    const Instruction& a = function_[left];
    const Instruction& b = function_[right];
    // A descriptor stays uniform only if both arms name it by a constant.
    const bool movable =
        isSpeculatable(function_, a) || (a.op == Op::BufferDescriptor && function_[a.operands[0]].op == Op::Const);
    if (++steps > kMostAddressSteps || !movable || a.op == Op::Collect || !sameKind(a, b) || a.immediate != b.immediate)
      return false;
    for (unsigned i = 0; i < info(a.op).operandCount; ++i)
      if (!same(scope, a.operands[i], b.operands[i], steps)) return false;
    return true;
  }

  void assign(const Item& item, SinkId sink) {
    if (item.sink) plan_.sinks[item.sink].outer = sink;
    if (item.low) plan_.roles[item.low.index()] = {.sink = sink, .isLow = bool(item.high)};
    if (item.high) plan_.roles[item.high.index()] = {.sink = sink, .low = item.low};
  }

  const Function& function_;
  Plan plan_;
  Vector<Item> first_, second_;
};

class Sinker : public Rebuilder {
 public:
  Sinker(const Function& function, const Plan& plan) : Rebuilder(function, Effort::Simplify), plan_(plan) {
    // An outer sink comes after its parts.
    for (uint32_t index = plan_.sinks.size(); index-- > 0;) {
      Sink& sink = plan_.sinks[SinkId(index)];
      sink.data = sink.outer ? plan_.sinks[sink.outer].data : builder.declare(sink.type);
    }
  }

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    const Plan::Role* role = instruction.op == Op::Store ? plan_.roles.find(old.index()) : nullptr;
    if (!role) return Rebuilder::rewrite(old, instruction);
    if (role->isLow) return {};
    const Value data = instruction.data();
    builder.write(plan_.sinks[role->sink].data,
                  role->low ? builder.collect(newValues[source[role->low].data()], data) : data);
    return {};
  }

  Value step(Value position) override {
    const Value next = Rebuilder::step(position);
    if (source[position].op != Op::End || !builder.reachable()) return next;
    for (SinkId id = plan_.firstSinks[source[position].scope()]; id; id = plan_.sinks[id].next) {
      const Sink& sink = plan_.sinks[id];
      if (sink.outer) continue;
      const Value begin = source.scopes[sink.scope].begin;
      builder.setOrigin(sink.store.origin);
      Instruction store = sink.store;
      store.operands = {remake(store.base(), begin), remake(store.offset(), begin), builder.read(sink.data)};
      builder.emit(store);
    }
    return next;
  }

  Value remake(Value old, Value begin) {
    if (old < begin) return newValues[old];
    Instruction instruction = source[old];
    for (unsigned i = 0; i < info(instruction.op).operandCount; ++i)
      instruction.operands[i] = remake(instruction.operands[i], begin);
    return builder.emit(instruction);
  }

  Plan plan_;
};

}  // namespace

Function sinkStores(const Function& function) {
  const Plan plan = Planner(function).run();
  return plan.sinks.empty() ? function : Sinker(function, plan).run();
}

}  // namespace wavecc::opt

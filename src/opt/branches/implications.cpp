#include "opt/branches/implications.h"

#include <algorithm>

namespace wavecc::opt {
namespace {

using namespace ir;

// These keep the work for one instruction constant.
constexpr uint32_t kMostConsulted = 6;
constexpr unsigned kDeepestCondition = 3;

}  // namespace

Implications::Implications(const Function& function)
    : function_(function), known_(function.arena()), knownBefore_(function.arena(), function.scopes.size()) {}

Implications::Order Implications::Order::of(const Instruction& comparison) {
  const Op op = comparison.op;
  return {comparison.operands[0], comparison.operands[1], op == Op::ULt || op == Op::SLt, op >= Op::SLt};
}

void Implications::pass(const Instruction& marker) {
  if (marker.op == Op::Exit) return learn(marker.operands[0], false);
  const Scope& scope = function_.scopes[marker.scope()];
  if (marker.op == Op::Else || marker.op == Op::End) {
    known_.truncate(knownBefore_[marker.scope()]);
  } else {
    knownBefore_[marker.scope()] = known_.size();
  }
  if (scope.kind != Op::If) return;
  const Value condition = function_[scope.begin].operands[0];
  if (marker.op != Op::End) {
    learn(condition, marker.op == Op::If);
  } else if (scope.thenFallsThrough != scope.fallsThrough) {
    learn(condition, scope.thenFallsThrough);
  }
}

void Implications::learn(Value condition, bool truth, unsigned depth) {
  const Instruction& test = function_[condition];
  if (isOrdering(test.op)) {
    known_.push(truth ? Order::of(test) : Order::of(test).negated());
  } else if (depth < kDeepestCondition && (test.op == Op::Not || test.op == (truth ? Op::And : Op::Or))) {
    for (const Value part : function_.operands(test)) learn(part, truth != (test.op == Op::Not), depth + 1);
  }
}

std::optional<bool> Implications::decide(const Instruction& comparison) const {
  const Order asked = Order::of(comparison);
  const uint32_t count = std::min(known_.size(), kMostConsulted);
  for (const Order& known : known_.slice(known_.size() - count, count)) {
    if (known.isSigned != asked.isSigned) continue;
    if (implies(known, asked)) return true;
    if (implies(known, asked.negated())) return false;
  }
  return std::nullopt;
}

bool Implications::implies(const Order& known, const Order& asked) const {
  const bool sameLow = known.low == asked.low;
  if (!sameLow && known.high != asked.high) return false;
  // The other side may be nearer by one if that is what separates "less" from "at most".
  const int slack = int{known.strict} - int{asked.strict};
  const Value smaller = sameLow ? known.high : asked.low;
  const Value larger = sameLow ? asked.high : known.low;
  if (smaller == larger) return slack >= 0;
  // A sum that wrapped would be the least of numbers, which suits both sides.
  if (isNext(smaller, larger)) return slack > 0;
  const std::optional<int64_t> a = numberOf(smaller, known.isSigned), b = numberOf(larger, known.isSigned);
  return a && b && *a <= *b + slack;
}

std::optional<int64_t> Implications::numberOf(Value value, bool isSigned) const {
  if (function_[value].op != Op::Const || function_[value].type != Type::B32) return std::nullopt;
  const auto bits = uint32_t(function_[value].constant());
  return isSigned ? int64_t{int32_t(bits)} : int64_t{bits};
}

bool Implications::isNext(Value value, Value before) const {
  const Instruction& sum = function_[value];
  return sum.op == Op::Add && sum.operands[0] == before && function_.constantOf(sum.operands[1]) == 1;
}

}  // namespace wavecc::opt

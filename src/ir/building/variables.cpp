#include "ir/building/variables.h"

#include <algorithm>

namespace wavecc::ir {
namespace {

// Variables times the ways into their scopes can be the square of a shader's size, so the search has a budget. A step
// is one scope passed. What takes memory costs more, and so bounds that too.
constexpr uint32_t kMostSteps = 1U << 27;
constexpr uint32_t kStepsPerInput = 32;
constexpr uint32_t kStepsPerJoin = 128;
constexpr uint32_t kStepsPerVariable = 128;

}  // namespace

Variables::Variables(Draft& draft)
    : draft_(draft),
      histories_(draft.arena()),
      regions_(draft.arena()),
      phis_(draft.arena()),
      tasks_(draft.arena()),
      inputs_(draft.arena()),
      closable_(draft.arena()) {}

void Variables::spend(uint32_t steps) {
  steps_ += steps;
  if (steps_ > kMostSteps) [[unlikely]]
    failUnsupported(Origin::Unknown, "the shader is too large: too many variables cross too many branches");
}

Variable Variables::declare(Type type) {
  spend(kStepsPerVariable);
  const Variable variable = histories_.add({.writes = Vector<Write>(draft_.arena())});
  write(variable, draft_.undefined(type));
  return variable;
}

void Variables::write(Variable variable, Value value) {
  History& history = histories_[variable];
  if (!history.writes.empty() && history.writes.back().point.time == time_) history.writes.pop();
  history.writes.push({now(), value});
  history.current = value;
  history.currentTime = time_;
}

Value Variables::read(Variable variable) {
  History& history = histories_[variable];
  if (history.currentTime != time_) {
    history.current = valueAt(variable, now());
    history.currentTime = time_;
    closePhis();
  }
  return draft_.resolve(history.current);
}

void Variables::enter(ScopeId scope) {
  assert(scope == regions_.nextId());
  regions_.push({.entry = now(),
                 .repeats = draft_.scopes[scope].kind == Op::Loop,
                 .edges = Vector<Point>(draft_.arena()),
                 .openPhis = Vector<OpenPhi>(draft_.arena())});
  scope_ = scope;
  ++time_;
}

void Variables::enterElse() { regions_[scope_].elseTime = ++time_; }

void Variables::addEdge(ScopeId scope) {
  regions_[scope].edges.push(now());
  ++time_;
}

void Variables::leave(bool repeats) {
  Region& region = regions_[scope_];
  region.repeats = repeats;
  region.endTime = time_++;
  scope_ = region.entry.scope;
  closable_.append(region.openPhis);
  closePhis();
}

Variables::Lookup Variables::lookUp(Variable variable, Join join) const {
  const Value* phi = phis_.find(key(variable, join));
  return {phi ? *phi : Value(), join};
}

Variables::Lookup Variables::lookUp(Variable variable, Point point) {
  const Vector<Write>& writes = histories_[variable].writes;
  for (;;) {
    const Write* next = writes.end();
    if (writes.back().point.time > point.time)
      next = std::partition_point(writes.begin(), next, [&](const Write& w) { return w.point.time <= point.time; });
    if (next == writes.begin()) return {draft_.undefined(draft_[next->value].type)};
    const Write& last = next[-1];

    // Between the write and the point, a loop may bring a later write round.
    ScopeId common = point.scope;
    for (; common && regions_[common].entry.time >= last.point.time; common = regions_[common].entry.scope) {
      spend(1);
      const Region& region = regions_[common];
      const bool mayChange = region.endTime == kNever || (next != writes.end() && next->point.time <= region.endTime);
      if (region.repeats && mayChange) return lookUp(variable, Join{common, true});
    }

    // A write in one arm of an If does not reach the other.
    if (common && last.point.time < regions_[common].elseTime && regions_[common].elseTime <= point.time) {
      point = regions_[common].entry;
      continue;
    }

    if (last.point.scope == common) return {last.value};
    ScopeId ended = last.point.scope;
    for (; regions_[ended].entry.scope != common; spend(1)) ended = regions_[ended].entry.scope;
    return lookUp(variable, Join{ended, false});
  }
}

Value Variables::valueAt(Variable variable, Point point) {
  const Lookup first = lookUp(variable, point);
  if (first.value) return draft_.resolve(first.value);

  tasks_.push({first.missing, 0});
  while (!tasks_.empty()) {
    const Task task = tasks_.back();
    const Region& region = regions_[task.join.scope];
    const std::span<const Point> sources = task.join.atStart ? std::span(&region.entry, 1) : region.edges;
    const uint32_t found = inputs_.size() - task.firstInput;
    if (found == sources.size()) {
      spend(kStepsPerJoin + kStepsPerInput * found);
      const Value phi = makePhi(variable, task.join, inputs_.slice(task.firstInput, found));
      phis_[key(variable, task.join)] = phi;
      tasks_.pop();
      inputs_.truncate(task.firstInput);
      inputs_.push(phi);
    } else if (const Lookup input = lookUp(variable, sources[found]); input.value) {
      inputs_.push(draft_.resolve(input.value));
    } else {
      tasks_.push({input.missing, inputs_.size()});
    }
  }
  return inputs_.pop();
}

Value Variables::makePhi(Variable variable, Join join, std::span<Value> inputs) {
  if (join.atStart) {
    Region& loop = regions_[join.scope];
    const Value phi = draft_.addLoopPhi(join.scope, inputs[0]);
    (loop.endTime == kNever ? loop.openPhis : closable_).push({variable, phi, join.scope});
    return phi;
  }

  // An undefined input may take the value of the others, if that value is there on every path.
  const auto defined = [&](Value input) { return draft_[input].op != Op::Undef; };
  const auto some = std::ranges::find_if(inputs, defined);
  if (some == inputs.end()) return draft_.undefined(draft_[histories_[variable].writes[0].value].type);
  const bool placeless = has(draft_[*some].op, Trait::Placeless);
  if (std::ranges::all_of(inputs, [&](Value input) { return input == *some || (placeless && !defined(input)); }))
    return *some;
  return draft_.addPhi(join.scope, inputs);
}

void Variables::closePhis() {
  while (!closable_.empty()) {
    const OpenPhi open = closable_.pop();
    const Region& loop = regions_[open.loop];
    const Value next = loop.repeats ? valueAt(open.variable, {loop.endTime, open.loop}) : open.phi;
    const Value initial = draft_.resolve(draft_[open.phi].operands[0]);
    if (next == open.phi || next == initial) {
      draft_.forward(open.phi, initial);
    } else {
      draft_.instructions[open.phi].operands[1] = next;
    }
  }
}

}  // namespace wavecc::ir

// The builder's values. Its control flow is in structure.cpp.
#include "ir/builder.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "ir/folding/simplify.h"
#include "ir/rebuilder.h"
#include "support/bits.h"

namespace wavecc::ir {
namespace {

// Each takes a copy of the function, and real code needs one at most.
constexpr uint32_t kMostLateDecisions = 16;

// Of rules that apply to what other rules make. It bounds the work for one instruction.
constexpr uint32_t kDeepestNesting = 8;

// A derivative that dominates another has had at least its lanes.
bool isNumbered(const Instruction& instruction) {
  return instruction.op == Op::Derivative || info(instruction.op).traits.hasAny({Trait::Pure, Trait::Pinned}) ||
         instruction.flags.has(Flag::ReadOnly);
}

}  // namespace

Builder::Builder(Shader& shader, Effort effort, uint32_t expectedSize)
    : draft_(shader, expectedSize),
      effort_(effort),
      placeless_(draft_, 256),
      values_(draft_, expectedSize),
      variables_(draft_),
      frames_(*shader.arena) {}

Value Builder::constant(Type type, uint64_t bits) {
  bits &= lowBits(bitsOf(type));
  const Instruction instruction{
      .op = Op::Const, .type = type, .operands = {Value(uint32_t(bits)), Value(uint32_t(bits >> 32))}};
  const Value next = draft_.instructions.nextId();
  const Value value = placeless_.findOrAdd(instruction, next);
  return value == next ? draft_.append(instruction) : value;
}

Value Builder::floating(Type type, double number) { return constant(type, floatBits(type, number)); }

Value Builder::argument(Type type, uint32_t index, Bounds bounds) {
  const Instruction instruction{.op = Op::Argument, .type = type, .immediate = index};
  const Value next = draft_.instructions.nextId();
  const Value value = placeless_.findOrAdd(instruction, next);
  if (value == next) draft_.bounds[draft_.append(instruction)] = bounds;
  return value;
}

void Builder::assume(Value value, Bounds known) {
  if (draft_[value].op == Op::Const || draft_[value].op == Op::Undef) return;
  Bounds& bounds = draft_.bounds[value];
  bounds = {bounds.possibleOnes & known.possibleOnes, std::min(bounds.largest, known.largest)};
}

Value Builder::emit(Op op, Value a, Value b, Value c, Flags flags) {
  Type type = Type::Void;
  switch (info(op).result) {
    case ResultType::First: type = typeOf(a); break;
    case ResultType::Last: type = typeOf(c); break;
    case ResultType::Bool: type = Type::Bool; break;
    case ResultType::B32: type = Type::B32; break;
    case ResultType::B64: type = Type::B64; break;
    case ResultType::B128: type = Type::B128; break;
    case ResultType::Void: break;
    case ResultType::Given: failInternal(origin_, "{} needs a result type", nameOf(op));
  }
  return emit({.op = op, .type = type, .flags = flags, .operands = {a, b, c}});
}

Value Builder::emit(const Instruction& given) {
  if (!reachable_) return undefined(given.type);
  if (given.op == Op::Argument) return argument(given.type, given.immediate);

  // The caller has only just written these fields, and a copy in wider pieces would wait for its stores.
  Instruction instruction = {.op = given.op,
                             .type = given.type,
                             .flags = given.flags,
                             .space = given.space,
                             .alignmentLog2 = given.alignmentLog2,
                             .immediate = given.immediate,
                             .origin = origin_};
  const OpInfo& facts = info(given.op);
  std::array<Value, 3>& operands = instruction.operands;
  unsigned constants = 0;
  for (unsigned i = 0; i < facts.operandCount; ++i) {
    operands[i] = draft_.resolve(given.operands[i]);
    constants += draft_[operands[i]].op == Op::Const;
  }
  if (constants && constants == facts.operandCount && facts.traits.has(Trait::Pure))
    if (const std::optional<uint64_t> bits = fold(draft_, instruction)) return constant(instruction.type, *bits);

  // A constant goes last, and otherwise the older value first, so that rules and numbering see one order.
  if (facts.traits.has(Trait::Commutative) && draft_[operands[1]].op != Op::Const &&
      (draft_[operands[0]].op == Op::Const || operands[1] < operands[0]))
    std::swap(operands[0], operands[1]);

  if (const Value folded = foldPartlyConstant(*this, instruction)) return folded;
  if (effort_ == Effort::FoldConstants) return number(instruction);

  if (nesting_ < kDeepestNesting) {
    ++nesting_;
    const Value simpler = simplify(*this, instruction);
    --nesting_;
    if (simpler) return simpler;
  }
  const Value value = number(instruction);
  return draft_.bounds[value].largest == 0 ? constant(instruction.type, 0) : value;
}

Value Builder::collect(std::span<const Value> parts) {
  if (parts.size() == 1) return parts[0];
  const uint32_t first = draft_.lists.size();
  unsigned bits = 0;
  for (const Value part : parts) bits += bitsOf(typeOf(draft_.lists.push(draft_.resolve(part))));

  Instruction instruction{.op = Op::Collect,
                          .type = typeOfBits(bits),
                          .operands = {Value(first), Value(uint32_t(parts.size()))},
                          .origin = origin_};
  if (instruction.type == Type::Void) failInternal(origin_, "no type has the {} bits of this Collect", bits);
  if (!reachable_) return undefined(instruction.type);
  if (const Value folded = foldPartlyConstant(*this, instruction)) return folded;
  return number(instruction);
}

// Code may have been built after an Exit whose condition proved true only when its loop ended. No lane gets there, so
// a copy leaves it out, and may in turn decide another Exit.
Function Builder::finish() {
  bool decidedLate = draft_.hasExitDecidedLate();
  Function function = draft_.finish();
  for (uint32_t round = 0; decidedLate; ++round) {
    if (round == kMostLateDecisions)
      failUnsupported(Origin::Unknown, "over {} exits from loops each prove certain only once another has",
                      kMostLateDecisions);
    Builder copy(shader(), effort_, function.size());
    Rebuilder(function, copy).copy();
    decidedLate = copy.draft_.hasExitDecidedLate();
    function = copy.draft_.finish();
  }
  return function;
}

Value Builder::number(const Instruction& instruction) {
  const Value next = draft_.instructions.nextId();
  if (effort_ == Effort::Simplify && isNumbered(instruction))
    if (const Value earlier = values_.findOrAdd(instruction, next); earlier != next) return earlier;
  return lastPlaced_ = draft_.append(instruction);
}

Value Builder::access(Op op, Type type, const Address& address, Value data) {
  Instruction instruction{.op = op,
                          .type = type,
                          .flags = address.flags,
                          .space = address.space,
                          .operands = {address.base ? address.base : word(0), address.offset, data},
                          .immediate = address.immediate};
  instruction.alignmentLog2 = std::countr_zero(address.alignment | limits::kAlignment) & 0xf;
  return emit(instruction);
}

}  // namespace wavecc::ir

// Most instructions match no rule, so that case is the quick one: the operations of an instruction's operands index
// bit sets of the rules that would accept them, and only a rule in all of the sets is tried.
#include "ir/rules/rules.h"

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/signature.h"
#include "support/bits.h"

namespace wavecc::ir::rules {
namespace notation {

constexpr Rule kRules[] = {
#define RULE(pattern, replacement, ...) {pattern, replacement, sizeof(#__VA_ARGS__) > 1},
#include "ir/rules/all.def"
};

}  // namespace notation

namespace {

using notation::kRules;
using Kind = Node::Kind;

// The index tells the constant 0 from the others, as so many rules ask for it.
constexpr Op kZero = Op::Nop;
constexpr Op kAny = Op::Store;

// Up to 64 rules, among them all those of some operations.
struct Group {
  std::array<std::array<uint64_t, kOpCount>, 3> accepting;  // By operand, then by the operation that made it.
  std::array<uint64_t, kTypeCount> ofType;
  uint64_t needTwins;  // The last two operands must be one value.
  std::array<uint16_t, 64> rules;
};

struct Index {
  std::array<Group, std::size(kRules) / 48 + 1> groups;
  std::array<uint8_t, kOpCount> groupOf;
  std::array<uint64_t, kOpCount> rulesOf;
};

// Compilers limit the steps of a constant expression, so a variable, which accepts anything, is only noted here. It
// stands under an operation that no operand has, until `spreadVariables`.
constexpr void accept(std::array<uint64_t, kOpCount>& sets, const Node& node, uint64_t member) {
  switch (node.kind) {
    case Kind::Variable: sets[unsigned(kAny)] |= member; break;
    case Kind::Constant:
      sets[unsigned(Op::Const)] |= member;
      sets[unsigned(kZero)] |= member;
      break;
    case Kind::Operation: sets[unsigned(node.op)] |= member; break;
    default: sets[unsigned(node.number == 0 ? kZero : Op::Const)] |= member;
  }
}

constexpr void addRule(Group& group, unsigned bit, unsigned rule) {
  const Node& root = *kRules[rule].pattern.root();
  const unsigned count = root.operandCount;
  const uint64_t member = uint64_t{1} << bit;
  group.rules[bit] = uint16_t(rule);
  for (unsigned type = 0; type < kTypeCount; ++type)
    if (root.type == Type::Void || root.type == Type(type)) group.ofType[type] |= member;
  for (unsigned i = 0; i < count; ++i) accept(group.accepting[i], *root.operand(i), member);
  if (count > 1 && root.operand(count - 1)->kind == Kind::Variable &&
      *root.operand(count - 1) == *root.operand(count - 2))
    group.needTwins |= member;
}

constexpr void spreadVariables(std::array<uint64_t, kOpCount>& sets) {
  const uint64_t variables = sets[unsigned(kAny)];
  for (uint64_t& set : sets) set |= variables;
}

constexpr Index kIndex = [] {
  std::array<unsigned, kOpCount> counts = {};
  for (const Rule& rule : kRules) ++counts[unsigned(rule.pattern.root()->op)];

  Index index = {};
  std::array<unsigned, kOpCount> nextBits = {};
  for (unsigned op = 0, group = 0, used = 0; op < kOpCount; used += counts[op++]) {
    if (used + counts[op] > 64) {
      ++group;
      used = 0;
    }
    index.groupOf[op] = uint8_t(group);
    index.rulesOf[op] = counts[op] ? lowBits(counts[op]) << used : 0;
    nextBits[op] = used;
  }
  for (unsigned rule = 0; rule < std::size(kRules); ++rule) {
    const auto op = unsigned(kRules[rule].pattern.root()->op);
    addRule(index.groups[index.groupOf[op]], nextBits[op]++, rule);
  }
  for (Group& group : index.groups)
    for (auto& sets : group.accepting) spreadVariables(sets);
  return index;
}();

class Matcher {
 public:
  Matcher(const Function& function, const Instruction& root) : match{function, root, root.flags} {}

  bool matchOperands(const Node& node, const Instruction& instruction, bool swapped) {
    if (node.type != Type::Void && node.type != instruction.type) return false;
    const Value* operands = instruction.operands.data();
    if (node.op == Op::Collect || node.op == Op::Extract) [[unlikely]] {
      const std::span<const Value> parts = match.function.operands(instruction);
      if (parts.size() != node.operandCount || instruction.immediate != uint32_t(node.number)) return false;
      operands = parts.data();
    }
    const Node* operand = &node + 1;
    for (unsigned i = 0; i < node.operandCount; ++i, operand += operand->size)
      if (!matchValue(*operand, operands[i ^ unsigned(swapped && i < 2)])) return false;
    return true;
  }

  Match match;

 private:
  static bool bind(Value& name, Value value) {
    if (!name) name = value;
    return name == value;
  }

  [[gnu::always_inline]] bool matchValue(const Node& node, Value value) {
    if (node.kind == Kind::Variable) return bind(match.variables[node.number], value);
    const Instruction& instruction = match.function[value];
    if (node.kind == Kind::Operation) return instruction.op == node.op && matchOperation(node, instruction);
    if (instruction.op != Op::Const) return false;
    if (node.kind == Kind::Constant) return bind(match.constants[node.number], value);
    return instruction.constant() == (literalBits(node, instruction.type) & lowBits(bitsOf(instruction.type)));
  }

  // Once an order of the operands fits, the other is never tried.
  bool matchOperation(const Node& node, const Instruction& instruction) {
    match.flags |= instruction.flags;
    const auto variables = match.variables;
    const auto constants = match.constants;
    if (matchOperands(node, instruction, false)) return true;
    if (!has(node.op, Trait::Commutative) || node.operand(1)->kind == Kind::Constant) return false;
    match.variables = variables;
    match.constants = constants;
    return matchOperands(node, instruction, true);
  }
};

class Replacer {
 public:
  Replacer(Builder& builder, const Match& match) : builder_(builder), match_(match) {}

  Value run(const Node& root) { return valueOf(build(root, match_.root.type)); }

 private:
  // A constant becomes a value only once an instruction needs it.
  struct Term {
    Type type = Type::Void;
    Value value;
    std::optional<uint64_t> bits;
  };

  Value valueOf(const Term& term) { return term.value ? term.value : builder_.constant(term.type, *term.bits); }
  Term termOf(Value value) const { return {builder_.typeOf(value), value, builder_.constantOf(value)}; }

  // `place` is the type that the result should have, if nothing else decides.
  Term build(const Node& node, Type place) {
    switch (node.kind) {
      case Kind::Variable: return termOf(match_.variables[node.number]);
      case Kind::Constant: return termOf(match_.constants[node.number]);
      case Kind::Operation: return buildOperation(node, place);
      default: return {place, {}, literalBits(node, place) & lowBits(bitsOf(place))};
    }
  }

  Term buildOperation(const Node& node, Type place) {
    if (node.op == Op::Collect) {
      const Value low = valueOf(build(*node.operand(0), Type::B32));
      return termOf(builder_.collect(low, valueOf(build(*node.operand(1), Type::B32))));
    }

    // Literals wait for their neighbours, whose type they take.
    const Signature& signature = signatureOf(node.op);
    const unsigned count = node.operandCount;
    std::array<Term, 3> terms;
    Type common = place;
    for (const bool literals : {false, true}) {
      for (unsigned i = 0; i < count; ++i) {
        const Node& operand = *node.operand(i);
        if ((operand.kind == Kind::Integer || operand.kind == Kind::Real) != literals) continue;
        terms[i] = build(operand, signature.operands[i].empty() ? common : onlyType(signature.operands[i], Type::B32));
        if (signature.operands[i].empty()) common = terms[i].type;
      }
    }

    Instruction instruction = {.op = node.op,
                               .type = signature.result.empty() ? common : onlyType(signature.result, place)};
    if (node.type != Type::Void) instruction.type = node.type;
    if (isFloatOp(node.op)) instruction.flags = match_.flags & Flag::Exact;
    instruction.immediate = uint32_t(node.number);
    return make(instruction, std::span(terms).first(count));
  }

  Term make(Instruction instruction, std::span<const Term> terms) {
    std::array<uint64_t, 3> bits = {};
    unsigned known = 0;
    for (; known < terms.size() && terms[known].bits; ++known) bits[known] = *terms[known].bits;
    if (known == terms.size())
      if (const auto result = evaluate(instruction, terms[0].type, bits, builder_.shader().floatMode))
        return {instruction.type, {}, result};
    for (unsigned i = 0; i < terms.size(); ++i) instruction.operands[i] = valueOf(terms[i]);
    return termOf(builder_.emit(instruction));
  }

  Builder& builder_;
  const Match& match_;
};

Value tryRule(Builder& builder, const Instruction& instruction, unsigned index, bool swapped) {
  const Rule& rule = kRules[index];
  Matcher matcher(builder.function(), instruction);
  if (!matcher.matchOperands(*rule.pattern.root(), instruction, swapped)) return {};
  if (rule.hasCondition && !conditionHolds(index, matcher.match)) return {};
  return Replacer(builder, matcher.match).run(*rule.replacement.root());
}

[[gnu::noinline]] Value tryRules(Builder& builder, const Instruction& instruction, const Group& group,
                                 uint64_t straight, uint64_t swapped) {
  for (uint64_t left = straight | swapped; left; left &= left - 1) {
    const int bit = std::countr_zero(left);
    Value result;
    if (straight >> bit & 1) result = tryRule(builder, instruction, group.rules[bit], false);
    if (!result && (swapped >> bit & 1)) result = tryRule(builder, instruction, group.rules[bit], true);
    if (result) return result;
  }
  return {};
}

}  // namespace

Value applyAny(Builder& builder, const Instruction& instruction) {
  uint64_t straight = kIndex.rulesOf[unsigned(instruction.op)];
  if (!straight) return {};
  const Group& group = kIndex.groups[kIndex.groupOf[unsigned(instruction.op)]];
  straight &= group.ofType[unsigned(instruction.type)];
  const std::array<Value, 3>& operands = instruction.operands;
  const auto kindOf = [&](Value operand) {
    const Instruction& source = builder[operand];
    return unsigned(source.op == Op::Const && source.constant() == 0 ? kZero : source.op);
  };

  const OpInfo& facts = info(instruction.op);
  const unsigned first = kindOf(operands[0]);
  uint64_t swapped = 0;
  if (facts.operandCount > 1) {
    const unsigned second = kindOf(operands[1]);
    if (operands[facts.operandCount - 1] != operands[facts.operandCount - 2]) straight &= ~group.needTwins;
    if (facts.operandCount > 2) straight &= group.accepting[2][kindOf(operands[2])];
    if (facts.traits.has(Trait::Commutative))
      swapped = straight & group.accepting[0][second] & group.accepting[1][first];
    straight &= group.accepting[1][second];
  }
  straight &= group.accepting[0][first];
  return straight | swapped ? tryRules(builder, instruction, group, straight, swapped) : Value();
}

std::span<const Rule> all() { return kRules; }

Value applyOne(Builder& builder, const Instruction& instruction, unsigned rule) {
  const Value result = tryRule(builder, instruction, rule, false);
  return result || !has(instruction.op, Trait::Commutative) ? result : tryRule(builder, instruction, rule, true);
}

}  // namespace wavecc::ir::rules

#include "random/expressions.h"

#include <fmt/core.h>

namespace wavecc::random {
namespace {

using enum Kind;

constexpr Type kScalars[] = {
    {Unsigned, 8}, {Unsigned, 16}, {Unsigned, 32}, {Unsigned, 64}, {Signed, 8}, {Signed, 16},
    {Signed, 32},  {Signed, 64},   {Float, 16},    {Float, 32},    {Float, 64}, {Bool},
};

// Joins one spelling per component, in which {0} is the component.
std::string join(uint32_t count, std::string_view term, std::string_view separator) {
  std::string text;
  for (uint32_t i = 0; i < count; ++i) text += std::string(i > 0 ? separator : "") + fmt::format(fmt::runtime(term), i);
  return text;
}

// Converts the results of the two spellings to `type`.
Node typed(Type type, const std::string& glsl, const std::string& c, std::vector<Node> children) {
  return expression(type, fmt::format("{}({})", type.glslName(), glsl),
                    fmt::format("(({})({}))", type.scalar().cName(), c), std::move(children));
}

}  // namespace

Expressions::Expressions(Dice& dice, const std::vector<Variable>& scope)
    : dice_(dice), scope_(scope), palette_{kWord, kWord, {Signed}, kBool} {
  for (uint32_t extra = dice_.between(1, 6); extra > 0; --extra) {
    const Type scalar = dice_.pick(kScalars);
    palette_.push_back(scalar);
    if (dice_.percent(35)) palette_.push_back(scalar.withComponents(dice_.pick({2U, 2U, 3U, 4U})));
  }
}

Type Expressions::someType() { return dice_.pick(palette_); }

Node Expressions::constant(Type type) {
  if (type.isInteger()) return literal(type, dice_.integer(type.bits));
  if (type.kind == Bool) return literal(type, dice_.below(2));
  const uint32_t limit = dice_.pick({4U, type.floatLimit()});
  return literal(type, int64_t{dice_.below(2 * limit + 1)} - limit);
}

Node Expressions::make(Type type, uint32_t depth, bool uniform) {
  if (depth == 0 || dice_.percent(12)) return leaf(type, uniform);
  --depth;
  // Uniform islands in divergent expressions make the scalar and vector units meet.
  uniform = uniform || dice_.percent(8);
  if (type.kind == Bool && dice_.percent(70)) {
    Type operand = someType().withComponents(type.components);
    if (operand.kind == Bool && dice_.percent(70)) operand.kind = Unsigned;
    return apply(comparisons(), operand, type, depth, uniform);
  }
  const uint32_t choice = dice_.below(100);
  if (choice < 12) return convert(make(someType().withComponents(type.components), depth, uniform), type);
  if (choice < 16 && type.isInteger()) return repack(type, depth, uniform);
  if (choice < 19 && type.components == 1) return reduce(type, depth, uniform);
  if (choice < 30 && type.components > 1) return construct(type, depth, uniform);
  return apply(arithmetic(), type, type, depth, uniform);
}

Node Expressions::access(const Variable& variable, bool uniform) {
  const char* component = variable.type.components > 1 ? ".c[@]" : "";
  if (variable.length == 0) return expression(variable.type, variable.name, variable.nameInC + component);
  if (!variable.takesVariableIndex || dice_.percent(35)) {
    const std::string index = fmt::format("[{}]", dice_.below(variable.length));
    return expression(variable.type, variable.name + index, variable.nameInC + index + component);
  }
  // The second form leaves a constant to fold into an instruction's offset, and neighbours to merge.
  const std::string index = variable.length < 8 || dice_.percent(50)
                                ? fmt::format("[$0 % {}u]", variable.length)
                                : fmt::format("[($0 & {}u) + {}u]", variable.length / 2, dice_.below(4));
  const uint32_t depth = dice_.below(2);
  return expression(variable.type, variable.name + index, variable.nameInC + index + component,
                    {make(kWord, depth, uniform || dice_.percent(25))});
}

Node Expressions::leaf(Type type, bool uniform) {
  // The first tries hold out for a variable that needs no conversion. Some push constant always fits the later ones.
  for (uint32_t tries = 0;; ++tries) {
    const Variable& variable = scope_[dice_.below(scope_.size())];
    if (uniform && !variable.isUniform) continue;
    if (tries < 3 && variable.length > 0) continue;
    if (tries < 10 && variable.type.scalar() != type.scalar()) continue;
    return convert(swizzle(access(variable, uniform), type.components), type);
  }
}

Node Expressions::apply(std::span<const Operation> table, Type type, Type result, uint32_t depth, bool uniform) {
  uint32_t total = 0;
  const Operation* chosen = nullptr;
  for (const Operation& operation : table) {
    if (!operation.appliesTo(type)) continue;
    total += operation.weight;
    if (dice_.below(total) < operation.weight) chosen = &operation;
  }
  std::vector<Node> operands;
  for (const char letter : chosen->operands) {
    const Type wanted = letter == 'b'   ? kBool
                        : letter == 'B' ? kBool.withComponents(type.components)
                        : letter == 'u' ? kWord
                                        : type;
    // The first operand is never a constant: what glslang folds, wavecc does not see.
    const bool isConstant = letter == 'K' || (!operands.empty() && wanted.kind != Bool && dice_.percent(22));
    operands.push_back(isConstant ? constant(wanted) : make(wanted, depth, uniform));
  }
  return typed(result, spellInGlsl(chosen->glsl, type), spellInC(chosen->c, type), std::move(operands));
}

Node Expressions::convert(Node value, Type type) {
  const Type from = value.type;
  if (from == type) return value;
  std::string glsl = "$0";
  std::string c = "$0";
  if (from.isInteger() && (type.kind == Float || type.kind == Bool)) {
    const uint32_t kept = type.kind == Bool ? 1 : type.bits == 16 ? 5 : 7;
    if (dice_.percent(50)) {
      glsl = c = fmt::format("$0 >> {}", from.bits - kept);
    } else {
      glsl = fmt::format("$0 & %T({})", (1 << kept) - 1);
      c = fmt::format("$0 & {}", (1 << kept) - 1);
    }
  } else if (from.kind == Float && type.kind != Bool) {
    const uint32_t room = type.kind == Float ? type.floatLimit() : type.bits > 16 ? 1U << 30 : 127;
    if (type.kind == Unsigned) glsl = "abs($0)", c = "fabs($0)";
    if (room < from.floatLimit()) {
      glsl = fmt::format("clamp({0}, %S(-{1}), %S({1}))", glsl, room);
      c = fmt::format("fmin(fmax({0}, -{1}), {1})", c, room);
    }
  }
  return typed(type, spellInGlsl(glsl, from), c, {std::move(value)});
}

Node Expressions::swizzle(Node vector, uint32_t components) {
  const Type type = vector.type.withComponents(components);
  if (vector.type == type && (components == 1 || dice_.percent(60))) return vector;
  if (vector.type.components == 1) return typed(type, "$0", "$0", {std::move(vector)});
  Node result{Node::Role::Expression, type, "$0."};
  for (uint32_t i = 0; i < components; ++i) {
    const uint32_t source = dice_.below(vector.type.components);
    result.glsl += "xyzw"[source];
    result.c.push_back(fmt::format("$0#{}", source));
  }
  result.children.push_back(std::move(vector));
  return result;
}

Node Expressions::construct(Type type, uint32_t depth, bool uniform) {
  Node result{Node::Role::Expression, type,
              fmt::format("{}({})", type.glslName(), join(type.components, "${0}", ", "))};
  for (uint32_t i = 0; i < type.components; ++i) {
    result.c.push_back(fmt::format("${}", i));
    result.children.push_back(make(type.scalar(), depth, uniform));
  }
  return result;
}

Node Expressions::reduce(Type type, uint32_t depth, bool uniform) {
  const uint32_t count = dice_.between(2, 4);
  Node vector = make(type.withComponents(count), depth, uniform);
  if (type.kind == Bool) {
    const bool all = dice_.percent(50);
    return typed(type, all ? "all($0)" : "any($0)", join(count, "$0#{0}", all ? " && " : " || "), {vector});
  }
  if (type.kind == Float && dice_.percent(60)) {
    return typed(type, spellInGlsl("floor(dot($0, sign($1)) * %S(0.25))", type),
                 fmt::format("floor(({}) * 0.25)", join(count, "$0#{0} * signOf($1#{0})", " + ")),
                 {vector, leaf(vector.type, uniform)});
  }
  return typed(type, fmt::format("$0[$1 % {}u]", count), fmt::format("($0#*).c[$1 % {}u]", count),
               {vector, leaf(kWord, uniform)});
}

Node Expressions::repack(Type type, uint32_t depth, bool uniform) {
  const uint32_t whole = type.bits * type.components;
  if (type.components == 1 && type.bits > 8) {
    const uint32_t count = type.bits > 16 && dice_.percent(50) ? 4 : 2;
    const Type part{type.kind, type.bits / count, count};
    // spirv-opt packs a constant vector of narrow integers wrongly. A specialisation constant hides it from all but
    // wavecc.
    return typed(type, fmt::format("pack{}($0 ^ {}(zero))", whole, part.glslName()),
                 join(count, fmt::format("(u64)(u{0})$0#{{0}} << {0} * {{0}}", part.bits), " | "),
                 {make(part, depth, uniform)});
  }
  if (type.components == 2 && type.bits < 64) {
    return typed(type, fmt::format("unpack{}($0)", type.bits), fmt::format("$0 >> {} * @", type.bits),
                 {make({type.kind, whole}, depth, uniform)});
  }
  const Node bits = typed(kWord, "floatBitsToUint(abs($0))", "bitsOf(fabs($0))", {make({Float}, depth, uniform)});
  return convert(swizzle(bits, type.components), type);
}

}  // namespace wavecc::random

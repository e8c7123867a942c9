#include "graphics/random/body.h"

#include <fmt/core.h>

namespace wavecc::random {
namespace {

// $0 is the body, $1 a word and $2 a condition. {0} is the counter, {1} the most trips, and {2} the type of words.
constexpr const char* kLoops[] = {
    "for ({2} {0} = 0u; {0} < {1}u; ++{0}) {{\n$0}}",
    "for ({2} {0} = $1 % ({1}u + 1u); {0} != 0u; --{0}) {{\n$0}}",
    "{{ {2} {0} = 0u;\ndo {{\n$0}} while (++{0} < {1}u && $2); }}",
    "for ({2} {0} = $1 & 1u;;) {{\nif ({0}++ >= {1}u) break;\n$0}}",
};

constexpr uint32_t kMostRepeats = 9;
constexpr uint32_t kMostNesting = 4;

}  // namespace

Node sameStatement(const std::string& spelling, std::vector<Node> children) {
  return statement(spelling, spelling, std::move(children));
}

Node sequence(std::vector<Node> statements) {
  Node all = sameStatement("");
  for (Node& each : statements) {
    // The shrinker tries a list in place of the statement around it. Without that statement's brace, it cannot compile.
    const bool isList = each.role == Node::Role::List;
    Node longer = sameStatement(isList ? "$0$1{" : "$0$1\n");
    longer.children.push_back(std::move(all));
    longer.children.push_back(std::move(each));
    all = isList ? sameStatement("$0}\n", {std::move(longer)}) : std::move(longer);
  }
  return all;
}

Body::Body(Dice& source)
    : dice(source),
      expressions(dice, scope),
      uniformPercent_(dice.pick({15U, 40U, 70U})),
      nestingPercent_(dice.pick({8U, 25U, 35U})) {
  offer([this](const Flow& flow) { return assignment(flow); }, true);
}

void Body::offer(const Maker& maker, bool always) {
  makers_.insert(makers_.end(), always ? dice.between(2, 4) : dice.pick({0U, 0U, 0U, 1U, 1U, 3U}), maker);
}

std::string Body::freshName(char letter) { return fmt::format("{}{}", letter, names_++); }

Node Body::value(Type type, bool uniform) { return expressions.make(type, dice.pick({0U, 1U, 1U, 2U}), uniform); }

Node Body::gather(const std::string& glsl, const std::string& c, std::vector<Node> children) {
  const uint32_t word = dice.below(3);
  return statement(fmt::format("w{0} = w{0} * 3u + {1};", word, glsl), fmt::format("w{0} = w{0} * 3u + {1};", word, c),
                   std::move(children));
}

Node Body::declarations(uint32_t count) {
  Node list;
  for (const char* name : {"w0", "w1", "w2"}) scope.push_back({name, kWord});
  // A long array lives in scratch memory, which helper lanes must write too.
  if (count > 0 && dice.percent(25)) {
    const Variable array{freshName('a'), kWord, dice.pick({3U, 8U, 70U})};
    const char* spelling = "{0} {1}[{2}];\nfor ({0} k = 0u; k < {2}u; ++k) {1}[k] = $0 + k;";
    list.children.push_back(statement(fmt::format(fmt::runtime(spelling), "uint", array.name, array.length),
                                      fmt::format(fmt::runtime(spelling), "u32", array.name, array.length),
                                      {expressions.make(kWord, 0, false)}));
    scope.insert(scope.end(), 2, array);
  }
  for (; count > 0; --count) {
    const Variable variable{freshName('v'), expressions.someType(), 0, dice.percent(uniformPercent_)};
    list.children.push_back(statement(fmt::format("{} {} = $0;", variable.type.glslName(), variable.name),
                                      fmt::format("{} {} = $0#*;", variable.type.cName(), variable.name),
                                      {expressions.make(variable.type, dice.below(2), variable.isUniform)}));
    scope.push_back(variable);
  }
  return list;
}

Node Body::digest() {
  Node list;
  for (const Variable& variable : scope) {
    if (!variable.isWritable || variable.name == "w0") continue;
    if (variable.length > 0) {
      list.children.push_back(sameStatement(fmt::format("w0 += {}[w1 % {}u];", variable.name, variable.length)));
      continue;
    }
    const uint32_t component = dice.below(variable.type.components);
    const bool isVector = variable.type.components > 1;
    list.children.push_back(statement(
        fmt::format("w0 = w0 * 33u + uint(int({}{}));", variable.name, isVector ? fmt::format("[{}]", component) : ""),
        fmt::format("w0 = w0 * 33u + (i32){}{};", variable.name, isVector ? fmt::format(".c[{}]", component) : "")));
  }
  return list;
}

Node Body::assignment(const Flow& flow) {
  for (;;) {
    const Variable variable = dice.pick(scope);
    if (!variable.isWritable || (variable.isUniform && !flow.isUniform)) continue;
    if (variable.length > 0) return sameStatement("$0 += $1;", {expressions.access(variable, false), value(kWord)});
    // An update keeps the old value in play, so that an earlier fault still shows.
    const bool updates = variable.type.isInteger() && variable.type.components == 1;
    return sameStatement(variable.name + (updates ? " += $0;" : " = $0#*;"),
                         {value(variable.type, variable.isUniform)});
  }
}

bool Body::enter(Flow& flow) {
  const bool uniform = dice.percent(uniformPercent_);
  flow.isUniform = flow.isUniform && uniform;
  ++flow.nesting;
  return uniform;
}

Node Body::branch(Flow flow) {
  const bool uniform = enter(flow);
  if (dice.percent(50)) return sameStatement("if ($0) {\n$1}", {value(kBool, uniform), block(flow)});
  return sameStatement("if ($0) {\n$1} else {\n$2}", {value(kBool, uniform), block(flow), block(flow)});
}

Node Body::loop(Flow flow) {
  const uint32_t trips = dice.between(1, std::min(kMostRepeats / flow.repeats, 4U));
  const bool uniform = enter(flow);
  flow.canJump = true;
  flow.loopIsWhole = flow.isUniform;
  flow.repeats *= trips;
  const std::string counter = freshName('c');
  const char* shape = dice.pick(kLoops);
  const Node start = value(kWord, uniform);
  scope.push_back({counter, kWord, 0, flow.isUniform, false});
  std::vector<Node> parts{block(flow), start, value(kBool, uniform)};
  scope.pop_back();
  return statement(fmt::format(fmt::runtime(shape), counter, trips, "uint"),
                   fmt::format(fmt::runtime(shape), counter, trips, "u32"), std::move(parts));
}

Node Body::selection(Flow flow) {
  const bool uniform = enter(flow);
  flow.canJump = false;
  return sameStatement("switch ($0 % 4u) {\ncase 0u: {\n$1}\ncase 1u: {\n$2} break;\ncase 3u: {\n$3}\n}",
                       {value(kWord, uniform), block(flow), block(flow), block(flow)});
}

Node Body::anyStatement(const Flow& flow) {
  if (budget_ > 0) --budget_;
  if (budget_ > 0 && flow.nesting < kMostNesting && dice.percent(nestingPercent_)) {
    const uint32_t choice = dice.below(10);
    return choice < 6 ? branch(flow) : choice < 9 ? loop(flow) : selection(flow);
  }
  if (flow.canJump && (flow.isUniform || !flow.loopIsWhole) && dice.percent(15)) {
    const char* jump = dice.pick({"if ($0) break;", "if ($0) continue;"});
    return sameStatement(jump, {value(kBool, flow.loopIsWhole)});
  }
  return makers_[dice.below(makers_.size())](flow);
}

Node Body::block(const Flow& flow) {
  Node list;
  for (uint32_t count = budget_ > 0 ? dice.between(1, 4) : 1; count > 0; --count)
    list.children.push_back(anyStatement(flow));
  return list;
}

Node Body::statements(uint32_t count) {
  Node list;
  for (budget_ = count; budget_ > 0;) list.children.push_back(anyStatement({}));
  return list;
}

}  // namespace wavecc::random

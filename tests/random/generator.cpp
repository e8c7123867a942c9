// Functions and their statements. Every variable is declared at the top of its function, and the entry function ends
// by storing all of its own, so they are live throughout.
#include "random/generator.h"

#include <fmt/core.h>

#include <algorithm>

#include "random/expressions.h"
#include "random/storage.h"

namespace wavecc::random {
namespace {

constexpr std::array<uint32_t, 3> kWorkgroups[] = {{1, 1, 1},  {7, 1, 1},  {32, 1, 1}, {33, 1, 1}, {48, 1, 1},
                                                   {64, 1, 1}, {64, 1, 1}, {65, 1, 1}, {8, 8, 1},  {5, 3, 3},
                                                   {16, 5, 1}, {1, 9, 4},  {100, 1, 1}};

struct PlaceUse {
  Place place;
  const char* prefix;
  bool isUniform;
  bool isWritable;
  uint32_t percent;  // Of the programs that use each member.
};

constexpr PlaceUse kPlaceUses[] = {
    {Place::Inputs, "inputs.", true, false, 50},
    {Place::Push, "push.", true, false, 100},
    {Place::Lane, "outputs.lanes[id].", false, true, 70},
    {Place::Cell, "cells[local].", false, true, 15},
    {Place::Private, "own.", false, true, 30},
};

// $0 is the body, $1 a word and $2 a condition. {0} is the counter, which stays readable after the loop, and {1} the
// most trips.
constexpr const char* kLoops[] = {
    "for ({0} = 0u; {0} < {1}u; ++{0}) {{\n$0}}",
    "for ({0} = 0u; {0} < $1 % ({1}u + 1u); ++{0}) {{\n$0}}",
    "for ({0} = $1 % ({1}u + 1u); {0} != 0u; --{0}) {{\n$0}}",
    "for ({0} = 1u; {0} <= 2u * {1}u; {0} += 2u) {{\n$0if ($2) break;\n}}",
    "{0} = 0u;\ndo {{\n$0}} while (++{0} < {1}u && $2);",
    "{0} = $1 & 1u;\nfor (;;) {{\nif ({0}++ >= {1}u) break;\n$0}}",
};

constexpr uint32_t kMostRepeats = 40;  // Of one statement, through all the loops and calls around it.
constexpr uint32_t kMostNesting = 5;

enum class Passing : uint8_t { In, Out, InOut };

struct Function {
  std::string name;
  Type result;
  std::vector<std::pair<Passing, Type>> parameters;
  uint32_t repeats = 1;
  uint32_t statements = 0;  // With its calls inlined.
};

// Where a statement stands.
struct Context {
  bool isUniform = true;
  bool canBreak = false;
  bool canContinue = false;
  uint32_t nesting = 0;
  uint32_t repeats = 1;
};

Node sameStatement(const std::string& spelling, std::vector<Node> children = {}) {
  return statement(spelling, spelling, std::move(children));
}

class Generator {
 public:
  explicit Generator(uint32_t seed) : seed_(seed), dice_(seed), expressions_(dice_, scope_) {}

  Program run() {
    Program program{seed_, dice_.pick(kWorkgroups), dice_.between(1, 2)};
    uniformPercent_ = dice_.pick({15U, 40U, 40U, 75U});
    Node resets = declareMemory();
    for (uint32_t count = dice_.below(4); count > 0; --count) program.functions.children.push_back(function());
    program.functions.children.push_back(entry(resets));
    return program;
  }

 private:
  // Returns one statement that gives shared and private memory their first values.
  Node declareMemory() {
    scope_ = {{"id", kWord, 0, false, false},
              {"local", kWord, 0, false, false},
              {"position", kWord.withComponents(3), 0, false, false},
              {"group", kWord, 0, true, false}};
    Node resets = sameStatement("");
    for (const PlaceUse& use : kPlaceUses) {
      for (const Member& member : members(use.place)) {
        if (member.length == kResultWords || !dice_.percent(use.percent)) continue;
        const std::string name = std::string(use.prefix) + member.name;
        // Vulkan wants a dynamically uniform index into push constants.
        scope_.push_back({name, member.type, member.length, use.isUniform, use.isWritable, use.place != Place::Push});
        if (use.place != Place::Cell && use.place != Place::Private) continue;
        for (uint32_t i = 0; i < member.length; ++i) {
          const Node value = expressions_.constant(member.type);
          resets.glsl += fmt::format("{}[{}] = {};\n", name, i, value.glsl);
          for (uint32_t k = 0; k < member.type.components; ++k) {
            const std::string component = member.type.components > 1 ? fmt::format(".c[{}]", k) : "";
            resets.c[0] += fmt::format("{}[{}]{} = {};\n", name, i, component, value.c[0]);
          }
        }
      }
    }
    return resets;
  }

  std::string freshName(char letter) { return fmt::format("{}{}", letter, names_++); }

  Node value(Type type, bool uniform) { return expressions_.make(type, dice_.pick({1U, 1U, 2U, 2U, 3U}), uniform); }

  void declareVariable() {
    Variable variable{freshName('v'), expressions_.someType(), 0, dice_.percent(uniformPercent_)};
    const Type type = variable.type;
    if (dice_.percent(10)) {
      variable.length = dice_.pick({2U, 3U, 4U, 8U, 13U});
      scope_.push_back({"k", kWord, 0, true, false});
      const auto spell = [&](const std::string& typeName, const char* word) {
        return fmt::format("{0} {1}[{2}];\nfor ({3} k = 0u; k < {2}u; ++k) {1}[k] = $0#*;", typeName, variable.name,
                           variable.length, word);
      };
      declarations_.children.push_back(
          statement(spell(type.glslName(), "uint"), spell(type.cName(), "u32"), {value(type, variable.isUniform)}));
      scope_.pop_back();
    } else {
      declarations_.children.push_back(statement(
          fmt::format("{} {} = $0;", type.glslName(), variable.name),
          fmt::format("{} {} = $0#*;", type.cName(), variable.name),
          {dice_.percent(15) ? expressions_.constant(type) : expressions_.make(type, 1, variable.isUniform)}));
    }
    scope_.push_back(variable);
  }

  // A variable that fits, if a few tries find one. Uniform ones are rarely written in divergent flow.
  template <typename Predicate>
  const Variable* target(const Context& context, Predicate fits) {
    for (uint32_t tries = 0; tries < 60; ++tries) {
      const Variable& variable = scope_[dice_.below(scope_.size())];
      if (!variable.isWritable || !fits(variable)) continue;
      if (context.isUniform || !variable.isUniform || dice_.percent(10)) return &variable;
    }
    return nullptr;
  }

  Node assignment(const Context& context) {
    const Variable* variable = target(context, [](const Variable&) { return true; });
    if (variable == nullptr) return atomic();
    const bool uniform = variable->isUniform || dice_.percent(10);
    Node place = expressions_.access(*variable, uniform);
    Type type = variable->type;
    std::string& c = place.c[0];
    if (type.components > 1) c.resize(c.size() - std::string_view(".c[@]").size());
    if (type.components > 1 && dice_.percent(35)) {
      const std::string index = fmt::format("[${} % {}u]", place.children.size(), type.components);
      place.children.push_back(dice_.percent(50) ? expressions_.constant(kWord) : expressions_.make(kWord, 0, uniform));
      place.glsl += index;
      c += ".c" + index;
      type = type.scalar();
    }
    // An update keeps the old value in play, so that an earlier fault still shows.
    const bool updates = type.isInteger() && type.components == 1 && dice_.percent(55);
    const std::string tail =
        fmt::format(" {}= ${}#*;", updates ? dice_.pick({"+", "^", "-"}) : "", place.children.size());
    place.children.push_back(value(type, uniform));
    return statement(place.glsl + tail, c + tail, std::move(place.children));
  }

  // Stores and loads at neighbouring elements of one array, which may merge only where they do not overlap.
  Node neighbours(const Context& context) {
    const Variable* found = target(context, [](const Variable& variable) {
      return variable.length >= 8 && variable.type.isInteger() && variable.type.components == 1;
    });
    if (found == nullptr) return assignment(context);
    const Variable array = *found;
    std::string spelling;
    for (uint32_t count = dice_.between(2, 5); count > 0; --count) {
      const uint32_t stored = dice_.below(4);
      const uint32_t loaded = dice_.below(4);
      spelling += fmt::format("{0}[($0 & 4u) + {1}u] = {0}[(${2} & 4u) + {3}u] ^ $2; ", array.name, stored,
                              dice_.percent(25) ? 1 : 0, loaded);
    }
    return sameStatement(spelling, {expressions_.make(kWord, 0, dice_.percent(30)), expressions_.make(kWord, 0, false),
                                    expressions_.make(array.type, 0, false)});
  }

  // Sometimes adds one of the two attributes that tell the optimiser what to do with a construct.
  Node hinted(Node construct, const char* keyword, const char* attribute) {
    if (const size_t at = construct.glsl.find(keyword); at != std::string::npos && dice_.percent(30)) {
      construct.glsl.insert(at, fmt::format("[[{}{}]] ", dice_.percent(50) ? "dont_" : "", attribute));
    }
    return construct;
  }

  Node atomic() {
    return statement("atomicAdd(outputs.totals[$0 % 4u], $1);", "outputs.totals[$0 % 4u] += $1;",
                     {expressions_.make(kWord, 0, dice_.percent(60)), value(kWord, dice_.percent(30))});
  }

  // Enters a construct, and decides whether its condition is uniform.
  bool enter(Context& context) {
    const bool uniform = dice_.percent(uniformPercent_);
    context.isUniform = context.isUniform && uniform;
    ++context.nesting;
    return uniform;
  }

  Node branch(Context context) {
    const bool uniform = enter(context);
    if (dice_.percent(50)) return sameStatement("if ($0) {\n$1}", {value(kBool, uniform), block(context, true)});
    return sameStatement("if ($0) {\n$1} else {\n$2}",
                         {value(kBool, uniform), block(context, true), block(context, dice_.percent(40))});
  }

  Node loop(Context context) {
    const uint32_t trips = dice_.between(1, std::min(kMostRepeats / context.repeats, 7U));
    const bool uniform = enter(context);
    context.canBreak = context.canContinue = true;
    context.repeats *= trips;
    current_.repeats = std::max(current_.repeats, context.repeats);
    const std::string counter = freshName('c');
    declarations_.children.push_back(statement("uint " + counter + " = 0u;", "u32 " + counter + " = 0;"));
    scope_.push_back({counter, kWord, 0, uniform, false});
    const std::string spelling = fmt::format(fmt::runtime(dice_.pick(kLoops)), counter, trips);
    return sameStatement(spelling,
                         {block(context, false), expressions_.make(kWord, 1, uniform), value(kBool, uniform)});
  }

  Node selection(Context context) {
    const bool uniform = enter(context);
    context.canBreak = true;
    const uint32_t cases = dice_.between(1, 5);
    const uint32_t defaultCase = dice_.below(cases + 2);
    const uint32_t range = cases + 3;
    uint32_t label = dice_.below(range);
    std::string spelling = fmt::format("switch ($0 % {}u) {{\n", range);
    std::vector<Node> children{value(kWord, uniform)};
    for (uint32_t i = 0; i < cases; ++i) {
      spelling += i == defaultCase ? "default:" : fmt::format("case {}u:", label++ % range);
      if (i < 2 && dice_.percent(25)) spelling += fmt::format(" case {}u:", label++ % range);
      spelling += fmt::format(" {{\n${}}}{}\n", i + 1, dice_.percent(65) ? " break;" : "");
      children.push_back(block(context, dice_.percent(50)));
    }
    return sameStatement(spelling + "}", std::move(children));
  }

  Node jump(const Context& context) {
    if (context.canContinue && dice_.percent(40)) return sameStatement("continue;");
    if (context.canBreak && dice_.percent(80)) return sameStatement("break;");
    if (!current_.name.empty()) return sameStatement("return $0#*;", {value(current_.result, false)});
    // Leaving the entry function skips its final stores, so most lanes should stay.
    return sameStatement("if ($0 % 5u == 1u) {\noutputs.lanes[id].results[0] = $1;\nreturn;\n}",
                         {expressions_.make(kWord, 1, dice_.percent(20)), value(kWord, false)});
  }

  Node call(const Context& context) {
    const Function callee = dice_.pick(functions_);
    if (callee.repeats * context.repeats > kMostRepeats || callee.statements > 2 * budget_ + 4) return atomic();
    const bool uniform = dice_.percent(uniformPercent_);
    std::vector<Node> inputs;
    std::string glsl;
    std::string c;
    const auto local = [&](Type type) {
      // Distinct variables, since GLSL copies results back where C writes through pointers.
      const Variable* found = target(context, [&](const Variable& variable) {
        return variable.type == type && variable.length == 0 && variable.name[0] == 'v' &&
               glsl.find(variable.name) == std::string::npos;
      });
      if (found != nullptr) return found->name;
      const Variable& made = scope_.emplace_back(Variable{freshName('v'), type});
      declarations_.children.push_back(statement(fmt::format("{} {} = $0;", type.glslName(), made.name),
                                                 fmt::format("{} {} = $0#*;", type.cName(), made.name),
                                                 {expressions_.constant(type)}));
      return made.name;
    };
    for (const auto& [passing, type] : callee.parameters) {
      const std::string argument = passing == Passing::In ? fmt::format("${}#*", inputs.size()) : local(type);
      if (passing == Passing::In) inputs.push_back(value(type, uniform));
      const char* separator = glsl.empty() ? "" : ", ";
      glsl += separator + argument;
      c += fmt::format("{}{}{}", separator, passing == Passing::In ? "" : "&", argument);
    }
    const std::string head = fmt::format("{} = {}(", local(callee.result), callee.name);
    current_.repeats = std::max(current_.repeats, callee.repeats * context.repeats);
    current_.statements += callee.statements;
    budget_ -= std::min(budget_, callee.statements / 2);
    return statement(head + glsl + ");", head + c + ");", std::move(inputs));
  }

  Node anyStatement(const Context& context) {
    ++current_.statements;
    if (budget_ > 0) --budget_;
    const uint32_t choice = dice_.below(100);
    if (budget_ > 0 && context.nesting < kMostNesting) {
      if (choice < 17) return hinted(branch(context), "if", "flatten");
      if (choice < 31) return hinted(loop(context), "for", "unroll");
      if (choice < 36) return selection(context);
    }
    if (choice >= 88 && !functions_.empty()) return call(context);
    if (choice >= 80 && choice < 88 && (context.canBreak || dice_.percent(30))) {
      return sameStatement("if ($0) {\n$1\n}", {value(kBool, dice_.percent(uniformPercent_)), jump(context)});
    }
    if (choice >= 75 && choice < 79) return neighbours(context);
    return choice == 79 ? atomic() : assignment(context);
  }

  Node block(const Context& context, bool mayJump) {
    Node list;
    for (uint32_t count = budget_ > 0 ? dice_.between(1, 4) : 1; count > 0; --count) {
      list.children.push_back(anyStatement(context));
    }
    if (mayJump && dice_.percent(context.canBreak ? 35 : 12)) list.children.push_back(jump(context));
    return list;
  }

  Node body(uint32_t variables, uint32_t statements) {
    declarations_ = {};
    for (uint32_t i = 0; i < variables; ++i) declareVariable();
    Node list;
    for (budget_ = statements; budget_ > 0;) list.children.push_back(anyStatement({}));
    return list;
  }

  Node function() {
    const size_t outerScope = scope_.size();
    current_ = {fmt::format("f{}_{}", seed_, functions_.size()), expressions_.someType()};
    std::string glsl = fmt::format("{} {}(", current_.result.glslName(), current_.name);
    std::string c = fmt::format("static {} {}(", current_.result.cName(), current_.name);
    std::string resets[2];
    for (uint32_t count = dice_.between(1, 4); count > 0; --count) {
      const Passing passing = dice_.pick({Passing::In, Passing::In, Passing::Out, Passing::InOut});
      Variable parameter{freshName('p'), expressions_.someType(), 0, dice_.percent(uniformPercent_)};
      if (passing != Passing::In) parameter.nameInC = "(*" + parameter.name + ")";
      constexpr const char* kQualifiers[] = {"in", "out", "inout"};
      const char* end = count > 1 ? ", " : ") {\n";
      glsl += fmt::format("{} {} {}{}", kQualifiers[size_t(passing)], parameter.type.glslName(), parameter.name, end);
      c += fmt::format("{} {}{}", parameter.type.cName(), parameter.nameInC, end);
      if (passing == Passing::Out) {
        resets[0] += fmt::format("{} = {}(0);\n", parameter.name, parameter.type.glslName());
        resets[1] += fmt::format("{} = ({}){{0}};\n", parameter.nameInC, parameter.type.cName());
      }
      current_.parameters.emplace_back(passing, parameter.type);
      scope_.push_back(parameter);
    }
    const uint32_t variables = dice_.below(4);
    const Node statements = body(variables, dice_.between(1, 7));
    const std::string tail = "$0$1return $2#*;\n}";
    Node result = statement(glsl + resets[0] + tail, c + resets[1] + tail,
                            {declarations_, statements, value(current_.result, false)});
    functions_.push_back(current_);
    scope_.resize(outerScope);
    return result;
  }

  // Adds a variable's every component to the lane's results.
  static Node observe(const Variable& variable, uint32_t& slot) {
    const Type type = variable.type;
    Node result = sameStatement("");
    for (uint32_t component = 0; component < type.components; ++component, ++slot) {
      const auto spell = [&](const char* toWord, const char* select) {
        std::string part = variable.name + (variable.length > 0 ? "[k]" : "");
        if (type.components > 1) part += fmt::format("{}[{}]", select, component);
        const std::string word = type.isInteger() && type.bits == 64
                                     ? fmt::format("{0}({1}) + 3u * {0}({1} >> 32)", toWord, part)
                                     : fmt::format("{}({})", toWord, part);
        const std::string place = fmt::format("outputs.lanes[id].results[{}]", slot % kResultWords);
        if (variable.length == 0) return fmt::format("{} {}= {}; ", place, slot < kResultWords ? "" : "+", word);
        return fmt::format("for (int k = 0; k < {}; ++k) {} += {}(2 * k + 1) * ({}); ", variable.length, place, toWord,
                           word);
      };
      result.glsl += spell(type.kind == Kind::Float ? "int" : "uint", "");
      result.c[0] += spell(type.kind == Kind::Float ? "(i32)" : "(u32)", ".c");
    }
    return result;
  }

  Node entry(const Node& resets) {
    const size_t outerScope = scope_.size();
    current_ = {};
    const uint32_t variables = dice_.percent(45) ? dice_.between(24, 48) : dice_.between(3, 14);
    const Node statements = body(variables, dice_.between(6, 36));
    Node stores;
    uint32_t slot = 0;
    for (size_t i = outerScope; i < scope_.size(); ++i) stores.children.push_back(observe(scope_[i], slot));
    return statement(fmt::format("void entry{}() {{\n{}$0$1$2}}", seed_, resets.glsl),
                     fmt::format("static void entry{}(void) {{\n{}$0$1$2}}", seed_, resets.c[0]),
                     {declarations_, statements, stores});
  }

  uint32_t seed_;
  Dice dice_;
  std::vector<Variable> scope_;
  Expressions expressions_;
  std::vector<Function> functions_;
  Function current_;  // Nameless for the entry function.
  Node declarations_;
  uint32_t uniformPercent_ = 0;
  uint32_t budget_ = 0;  // Statements.
  uint32_t names_ = 0;
};

}  // namespace

Program generate(uint32_t seed) { return Generator(seed).run(); }

}  // namespace wavecc::random

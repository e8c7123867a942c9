// Random programs of variables and nested control flow, run directly and as the builder turns them into SSA form.
#include <gtest/gtest.h>

#include "harness/ir/edge_values.h"
#include "harness/ir/probes.h"
#include "ir/rebuilder.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace wavecc::ir {
namespace {

constexpr uint32_t kVariables = 4;
constexpr uint32_t kIterations = 3;

struct Statement {
  enum class Kind : uint8_t { Copy, Set, Mix, Trace, Exit, ExitIf, If, Block, Loop };

  Kind kind;
  uint32_t target;  // A variable, or the depth of a Block or Loop.
  uint32_t source;
  uint32_t number;  // A condition tests these bits of the source.
  std::vector<Statement> body, otherwise;
};
using Kind = Statement::Kind;
using Program = std::vector<Statement>;

Program generate(harness::EdgeValues& random, uint32_t depth, uint32_t targets) {
  Program program;
  for (uint32_t count = random.below(4) + (depth ? 0 : 2); count > 0; --count) {
    Statement statement = {Kind(random.below(depth < 5 ? 9 : 6)), random.below(kVariables), random.below(kVariables),
                           random.below(8)};
    if (statement.kind == Kind::Exit || statement.kind == Kind::ExitIf) {
      if (!targets) continue;
      statement.target = random.below(targets);
    }
    if (statement.kind >= Kind::If)
      statement.body = generate(random, depth + 1, targets + (statement.kind != Kind::If));
    if (statement.kind == Kind::If && random.below(2)) statement.otherwise = generate(random, depth + 1, targets);
    program.push_back(statement);
  }
  return program;
}

struct DirectRun {
  static constexpr uint32_t kNoExit = UINT32_MAX;

  // Gives the depth of the scope that is being left.
  uint32_t run(const Program& program, uint32_t depth) {
    for (const Statement& statement : program)
      if (const uint32_t exit = run(statement, depth); exit != kNoExit) return exit;
    return kNoExit;
  }

  uint32_t run(const Statement& statement, uint32_t depth) {
    const uint32_t source = variables[statement.source];
    uint32_t exit = kNoExit;
    switch (statement.kind) {
      case Kind::Copy: variables[statement.target] = source; break;
      case Kind::Set: variables[statement.target] = statement.number; break;
      case Kind::Mix: variables[statement.target] = variables[statement.target] * 3 + source + 1; break;
      case Kind::Trace: trace = trace * 31 + source; break;
      case Kind::Exit: return statement.target;
      case Kind::ExitIf: return source & statement.number ? statement.target : kNoExit;
      case Kind::If: return run(source & statement.number ? statement.body : statement.otherwise, depth);
      default:
        for (uint32_t i = statement.kind == Kind::Loop ? kIterations : 1; i > 0 && exit == kNoExit; --i)
          exit = run(statement.body, depth + 1);
    }
    return exit == depth ? kNoExit : exit;
  }

  std::array<uint32_t, kVariables> variables;
  uint32_t trace = 0;
};

class Translator {
 public:
  Translator(Shader& shader, Effort effort) : builder_(shader, effort) {}

  // The trace is the first probe, and the first variable's last value the second.
  Function run(const Program& program) {
    for (uint32_t i = 0; i < kVariables; ++i) {
      variables_[i] = builder_.declare(Type::B32);
      builder_.write(variables_[i], builder_.argument(Type::B32, i));
    }
    translate(program);
    harness::probe(builder_, 1, builder_.read(variables_[0]));
    return builder_.finish();
  }

 private:
  Value plus(Value a, Value b) { return builder_.emit(Op::Add, a, b); }
  Value times(Value a, uint32_t factor) { return builder_.emit(Op::Mul, a, builder_.word(factor)); }

  void translate(const Program& program) {
    for (const Statement& statement : program) translate(statement);
  }

  void translate(const Statement& statement) {
    const auto source = [&] { return builder_.read(variables_[statement.source]); };
    const auto assign = [&](Value value) { builder_.write(variables_[statement.target], value); };
    const auto condition = [&] {
      return builder_.emit(Op::Ne, builder_.emit(Op::And, source(), builder_.word(statement.number)), builder_.word(0));
    };
    const Address trace = {.space = Space::Shared, .offset = builder_.word(0), .alignment = 4};
    switch (statement.kind) {
      case Kind::Copy: assign(source()); break;
      case Kind::Set: assign(builder_.word(statement.number)); break;
      case Kind::Mix:
        assign(plus(plus(times(builder_.read(variables_[statement.target]), 3), source()), builder_.word(1)));
        break;
      case Kind::Trace: builder_.store(trace, plus(times(builder_.load(Type::B32, trace), 31), source())); break;
      case Kind::Exit: builder_.exit(targets_[statement.target]); break;
      case Kind::ExitIf: builder_.exitIf(targets_[statement.target], condition()); break;
      case Kind::If:
        builder_.beginIf(condition());
        translate(statement.body);
        if (!statement.otherwise.empty()) builder_.beginElse();
        translate(statement.otherwise);
        builder_.end();
        break;
      default: translateScope(statement);
    }
  }

  void translateScope(const Statement& statement) {
    const Variable counter = builder_.declare(Type::B32);
    builder_.write(counter, builder_.word(0));
    targets_.push_back(statement.kind == Kind::Loop ? builder_.beginLoop() : builder_.beginBlock());
    translate(statement.body);
    if (statement.kind == Kind::Loop) {
      builder_.write(counter, plus(builder_.read(counter), builder_.word(1)));
      builder_.exitIf(targets_.back(), builder_.emit(Op::Eq, builder_.read(counter), builder_.word(kIterations)));
    }
    targets_.pop_back();
    builder_.end();
  }

  Builder builder_;
  std::array<Variable, kVariables> variables_;
  std::vector<ScopeId> targets_;
};

TEST(Builder, RandomControlFlowKeepsItsMeaning) {
  Arena arena;
  for (uint32_t seed = 0; seed < 10000; ++seed) {
    SCOPED_TRACE(seed);
    arena.reset();
    harness::EdgeValues random(seed);
    const Program program = generate(random, 0, 0);
    Shader shader(arena);
    const Function built = Translator(shader, Effort(seed % 2)).run(program);
    ASSERT_NO_THROW(verify(built)) << print(built);
    const Function rebuilt =
        seed % 8 ? Rebuilder(built, Effort::Simplify).run() : parse(print(built), shader, Effort::Simplify);
    ASSERT_NO_THROW(verify(rebuilt)) << print(built) << print(rebuilt);
    for (unsigned round = 0; round < 4; ++round) {
      DirectRun direct;
      for (uint32_t& variable : direct.variables) variable = random.below(8) & random.below(8);
      const std::vector<uint64_t> arguments(direct.variables.begin(), direct.variables.end());
      direct.run(program, 0);
      const std::vector<uint64_t> expected = {direct.trace, direct.variables[0]};
      ASSERT_EQ(harness::runProbes(built, arguments, 2), expected) << print(built);
      ASSERT_EQ(harness::runProbes(rebuilt, arguments, 2), expected) << print(built) << print(rebuilt);
    }
  }
}

}  // namespace
}  // namespace wavecc::ir

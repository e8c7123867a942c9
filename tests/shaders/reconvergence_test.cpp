// Maximal reconvergence: random nests of branches, loops and calls, in which every ballot must see exactly the lanes
// that the specification keeps together. The host runs the same program on masks.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

constexpr uint32_t kLanes = 75;
constexpr uint32_t kTurns = 3;

enum class Kind : uint8_t { Ballot, Sum, If, Loop, Call, Break, Continue, Return };

struct Statement {
  Kind kind;
  uint32_t salt;  // Its low bits choose the kind of condition.
  std::vector<Statement> body, otherwise;
};
using Block = std::vector<Statement>;

Block generate(uint64_t& seed, uint32_t depth, bool inLoop) {
  constexpr Kind kKinds[] = {Kind::Ballot, Kind::Sum, Kind::If, Kind::If, Kind::If, Kind::Loop, Kind::Loop, Kind::Call};
  const auto below = [&](uint32_t limit) { return uint32_t(scramble(++seed) % limit); };
  Block block;
  for (uint32_t count = 1 + below(3); count > 0; --count) {
    Statement& statement = block.emplace_back(Statement{kKinds[below(depth ? 8 : 2)], below(1000)});
    if (statement.kind < Kind::If) continue;
    statement.body = generate(seed, depth - 1, statement.kind == Kind::If ? inLoop : statement.kind == Kind::Loop);
    if (statement.kind != Kind::If) continue;
    // Equal arms tempt a compiler to join them.
    if (below(2)) statement.otherwise = below(3) ? generate(seed, depth - 1, inLoop) : statement.body;
    if (below(2)) continue;
    if (below(3) == 0) statement.body.clear();
    statement.body.push_back({inLoop ? std::array{Kind::Break, Kind::Continue, Kind::Return}[below(3)] : Kind::Return});
  }
  return block;
}

// `turn` counts the iterations of the loops around a statement.
std::string print(const Block& block, std::string& functions) {
  constexpr const char* kConditions[] = {"inputs[{} + turn] % 2 == 0", "inputs[{} + turn + id] % 2 == 0",
                                         "inputs[{} + turn + id] % 2 == 0", "subgroupElect() || {} % 8 == turn"};
  std::string text;
  for (const Statement& statement : block) {
    const std::string body = print(statement.body, functions);
    const std::string condition = fmt::format(fmt::runtime(kConditions[statement.salt % 4]), statement.salt);
    switch (statement.kind) {
      case Kind::Ballot: text += "hash = hash * 31 + pack64(subgroupBallot(true).xy);\n"; break;
      case Kind::Sum: text += "hash = hash * 31 + subgroupAdd(1u);\n"; break;
      case Kind::If:
        text += fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", condition, body, print(statement.otherwise, functions));
        break;
      case Kind::Loop:
        text += fmt::format("for (uint outer = turn, turn = outer; turn < outer + {}; ++turn) {{\n{}}}\n",
                            statement.salt % 2 ? std::to_string(kTurns) : fmt::format("1 + id % {}", kTurns), body);
        break;
      case Kind::Call:
        text += fmt::format("function{}(turn);\n", functions.size());
        functions += fmt::format("void function{}(uint turn) {{\n{}}}\n", functions.size(), body);
        break;
      case Kind::Break: text += "break;\n"; break;
      case Kind::Continue: text += "continue;\n"; break;
      case Kind::Return: text += "return;\n"; break;
    }
  }
  return text;
}

// One wave, as seen by one of its lanes.
class Wave {
 public:
  Wave(uint32_t firstId, uint32_t self) : firstId_(firstId), self_(self) {}

  // Gives the lanes that reach the end. Those that continue are added to `continuing`.
  uint64_t run(const Block& block, uint64_t active, uint32_t turn, uint64_t& continuing) {
    for (const Statement& statement : block)
      if (active) active = run(statement, active, turn, continuing);
    return active;
  }

  uint64_t hash = 0;

 private:
  template <typename Test>
  uint64_t where(uint64_t active, Test test) const {
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < 64; ++lane) lanes |= uint64_t{test(firstId_ + lane)} << lane;
    return active & lanes;
  }

  uint64_t taking(uint32_t salt, uint64_t active, uint32_t turn) const {
    if (salt % 4 == 3) return salt % 8 == turn ? active : active & -active;
    return where(active, [&](uint32_t id) { return inputs[salt + turn + (salt % 4 ? id : 0)] % 2 == 0; });
  }

  uint64_t runLoop(const Statement& loop, uint64_t entering, uint32_t turn) {
    uint64_t active = entering;
    for (uint32_t i = 0; i < kTurns; ++i) {
      uint64_t continuing = 0;
      active = where(active, [&](uint32_t id) { return loop.salt % 2 || i <= id % kTurns; });
      active = run(loop.body, active, turn + i, continuing);
      active |= continuing;
    }
    return entering & ~returned_;
  }

  uint64_t run(const Statement& statement, uint64_t active, uint32_t turn, uint64_t& continuing) {
    switch (statement.kind) {
      case Kind::Ballot:
      case Kind::Sum:
        if (active >> self_ & 1) hash = hash * 31 + (statement.kind == Kind::Sum ? std::popcount(active) : active);
        return active;
      case Kind::If: {
        const uint64_t taken = taking(statement.salt, active, turn);
        const uint64_t through = run(statement.body, taken, turn, continuing);
        return through | run(statement.otherwise, active & ~taken, turn, continuing);
      }
      case Kind::Loop: return runLoop(statement, active, turn);
      case Kind::Call:
        run(statement.body, active, turn, continuing);
        returned_ &= ~active;
        return active;
      case Kind::Continue: continuing |= active; break;
      case Kind::Return: returned_ |= active; break;
      case Kind::Break: break;
    }
    return 0;
  }

  uint32_t firstId_;
  uint32_t self_;
  uint64_t returned_ = 0;
};

void expectReconvergence(uint64_t seed) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  seed <<= 32;
  Block program;
  for (int i = 0; i < 6; ++i) program.push_back({Kind::Call, 0, generate(seed, 3, false)});
  std::string functions;
  const std::string body = print(program, functions);
  Shader(fmt::format("uint64_t hash = 0;\n{}void main() {{ uint turn = 0;\n{}put(hash); }}", functions, body))
      .groups(1)
      .expect([&](Lane& lane) {
        const uint32_t self = lane.id % lane.waveSize;
        Wave wave(lane.id - self, self);
        uint64_t continuing = 0;
        wave.run(program, UINT64_MAX >> (64 - std::min(lane.waveSize, kLanes - (lane.id - self))), 0, continuing);
        lane.put(wave.hash);
      });
}

TEST(Reconvergence, IsMaximal) {
  for (uint64_t seed = 0; seed < 4; ++seed) expectReconvergence(seed);
}

// Run it with --gtest_also_run_disabled_tests.
TEST(Reconvergence, DISABLED_IsMaximalInManyPrograms) {
  for (uint64_t seed = 4; seed < 100; ++seed) expectReconvergence(seed);
}

}  // namespace
}  // namespace wavecc::shaders

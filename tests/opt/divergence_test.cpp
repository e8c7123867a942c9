#include "opt/divergence.h"

#include <gtest/gtest.h>

#include "ir/text.h"

namespace wavecc::opt {
namespace {

// Whether the value that the last line stores differs between lanes there.
bool storesDivergent(std::string_view body) {
  Arena arena;
  ir::Shader shader(arena);
  const std::string text = "%u:b32 = Argument 0\n%lane = LaneId\n%uniform = ULt %u, 9\n%divergent = ULt %lane, 9\n" +
                           std::string(body) + "\nStore Shared[0], %result";
  const ir::Function function = ir::parse(text, shader, ir::Effort::FoldConstants);
  const Divergence divergence(function, std::array{false});
  const ir::Value store(function.size() - 1);
  const ir::Value result = function[store].data();
  return divergence.isDivergent(result) || divergence.scopeLeft(result, store);
}

std::string counter(std::string_view limit) {
  return "Loop @l {\n%result:b32 = LoopPhi 0, %next\n%done = ULt " + std::string(limit) +
         ", %result\nExit @l if %done\n%next = Add %result, 1\n}";
}

TEST(Divergence, FollowsOperandsUnlessTheLanesAreCombined) {
  EXPECT_FALSE(storesDivergent("%result = Mul %u, 3"));
  EXPECT_TRUE(storesDivergent("%result = Mul %u, %lane"));
  EXPECT_FALSE(storesDivergent("%result = ReadFirstLane %lane"));
  EXPECT_TRUE(storesDivergent("%result = AtomicAdd Shared[4], %u"));
}

TEST(Divergence, APhiDivergesWithItsBranch) {
  EXPECT_FALSE(storesDivergent("If %uniform {\n%x = Not %u\n}\n%result = Phi %x, %u"));
  EXPECT_TRUE(storesDivergent("If %divergent {\n%x = Not %u\n}\n%result = Phi %x, %u"));
}

TEST(Divergence, ACounterDivergesAfterALoopThatLanesLeaveApart) {
  EXPECT_FALSE(storesDivergent(counter("%u")));
  EXPECT_TRUE(storesDivergent(counter("%lane")));
}

TEST(Divergence, AUniformExitDivergesOnceOtherLanesWaitInBetween) {
  const auto withBreak = [](std::string_view condition) {
    return "Block @b {\nLoop @l {\nExit @b if %uniform\nExit @l if " + std::string(condition) +
           "\n}\n}\n%result:b32 = Phi 1, 2";
  };
  EXPECT_FALSE(storesDivergent(withBreak("%uniform")));
  EXPECT_TRUE(storesDivergent(withBreak("%divergent")));
}

}  // namespace
}  // namespace wavecc::opt

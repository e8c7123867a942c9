#include <gtest/gtest.h>

#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

uint32_t exitsOnHost(uint32_t x) {
  uint32_t a = x;
  if (x & 1) a = x < 6 ? 9 : 3 * x;
  uint32_t b = 1;
  for (uint32_t i = 1; i < x; ++i) std::swap(a, b);
  for (uint32_t j = 0;; ++j) {
    if (j == 2) continue;
    a += j;
    if (j >= x) break;
  }
  switch (x) {
    case 7: a = 8; break;
    case 1:
    case 4:
      a -= 1;
      if (x & 1) break;
      [[fallthrough]];
    default: a *= 2; [[fallthrough]];
    case 2: a += 5;
  }
  return x < 6 ? a + b : a;
}

TEST(ControlFlow, OptimisersShapesGiveTheHostsResults) {
  const Words words = assemble({readShaderFile("exits.spvasm"), "%ulong = OpTypeInt 64 0"});
  for (const ir::Effort effort : {ir::Effort::FoldConstants, ir::Effort::Simplify}) {
    const Reading reading(words, {.effort = effort});
    for (uint32_t x = 0; x < 12; ++x) EXPECT_EQ(reading.run({x, 0})[1], exitsOnHost(x)) << x;
  }
}

TEST(ControlFlow, ASwitchOfThousandsOfCasesStaysFlat) {
  constexpr uint32_t kCases = 4000;
  std::string targets, blocks, phi;
  for (uint32_t i = 0; i < kCases; ++i) {
    targets += fmt::format(" {0} %case{0}", i);
    blocks += fmt::format("%case{0} = OpLabel %value{0} = OpIMul %uint %x %{1}u OpBranch %after\n", i, i % 10);
    phi += fmt::format(" %value{0} %case{0}", kCases - 1 - i);
  }
  const Reading reading(assemble({"OpSelectionMerge %after None OpSwitch %x %after" + targets + "\n" + blocks +
                                  "%after = OpLabel %y = OpPhi %uint %1u %entry" + phi + " OpStore %out %y OpReturn"}));
  for (const uint32_t x : {0, 17, 3999, 4000}) EXPECT_EQ(reading.run({x, 0})[1], x < kCases ? x * (x % 10) : 1);
  for (const ir::Scope& scope : reading.function.scopes) EXPECT_TRUE(!scope.parent || scope.parent.index() == 0);
}

TEST(ControlFlow, TheDeadSideOfASpecialisedBranchIsNotRead) {
  const Words words = compile(R"(
    layout(constant_id = 4) const bool kDraw = false;
    layout(binding = 1) uniform usampler2DRect picture;
    void main() { if (kDraw) d[0] = texelFetch(picture, ivec2(0)).x; })");
  EXPECT_FALSE(errorOf(words));
  const Specialization draw{4, 1};
  EXPECT_TRUE(errorOf(words, {.specializations = {&draw, 1}}));
}

TEST(ControlFlow, HintsReachTheirScopes) {
  const Reading reading(compile(R"(
    #extension GL_EXT_control_flow_attributes : require
    void main() { [[unroll]] for (uint i = 0; i < d[0]; ++i) [[dont_flatten]] if (d[i] > 1) d[i] = 0; })"));
  ASSERT_EQ(reading.function.scopes.size(), 2);
  EXPECT_EQ(reading.function.scopes[ir::ScopeId(0)].hint, ir::Hint::Always);
  EXPECT_EQ(reading.function.scopes[ir::ScopeId(1)].hint, ir::Hint::Never);
}

}  // namespace
}  // namespace wavecc::spirv

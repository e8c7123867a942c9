// Helper lanes and discards, against lavapipe.
#include <gtest/gtest.h>

#include "graphics/support/frame.h"
#include "graphics/support/shade.h"

namespace wavecc::vulkan {
namespace {

TEST(Helpers, HaveNoSideEffects) {
  expectSame({.fragment = shade("atomicAdd(data[0], 1); data[1 + at.x + 32 * at.y] = gl_HelperInvocation ? 7 : 1;"
                                "o = vec4(dFdx(gl_FragCoord.x / 2));"),
              .buffers = {Words(1 + kSide * kSide)}});
}

TEST(Discards, EndOrDemoteTheirLanes) {
  for (const char* body : {
           "if (at.x % 3 == 0) discard; o = colour;",
           "if (at.y < 16) discard; atomicAdd(data[0], 1); o = colour;",
           "atomicAdd(data[0], 1); discard;",
           "o = colour; if (at.y > 4) { if (at.x % 2 == 0) discard; o = o.bgra; } atomicAdd(data[0], 1);",
           "for (int i = 0;; ++i) { if (i == at.x) discard; if (i == at.y) break; atomicAdd(data[0], 1); } o = colour;",
           "o = colour; if (at.x < 9) return; if (at.y % 2 == 0) discard; o = vec4(1);",
           ("if (at.x % 2 == 0) demote; atomicAdd(data[0], 1); o = vec4(dFdxFine(at.x / 2.0), helperInvocationEXT(), "
            "0, 1);"),
           "for (int i = 0; i < at.y % 4; ++i) if (at.x % 4 == i) demote; o = vec4(dFdyFine(at.y / 2.0));",
           "if (at.x / 2 % 2 == 0) discard; o = vec4(dFdx(at.x / 2.0));",
       }) {
    SCOPED_TRACE(body);
    expectSame({.fragment = shade(body), .depthFormat = VK_FORMAT_D32_SFLOAT, .buffers = {Words(1)}, .tolerance = {}});
  }
  expectSame({.fragment = "void main() { if (int(gl_FragCoord.x) % 3 == 0) discard; }",
              .targets = {},
              .depthFormat = VK_FORMAT_D32_SFLOAT});
}

TEST(Discards, KeepTheStoresBeforeThem) {
  for (const std::string second : {"data[i] = 2;", "data[i + 1] = 2;"})
    expectSame({.fragment = shade("int i = 2 * (at.x + 32 * at.y); data[i] = 1; if (at.x % 3 == 0) demote;" + second +
                                  "o = colour;"),
                .buffers = {Words(2 * kSide * kSide)}});
}

// The index is far outside its array.
TEST(Discards, GuardTheIndicesAfterThem) {
  const std::string declarations = "layout(push_constant) uniform Push { int wild, count; float table[4]; };";
  for (const std::string use :
       {"o.x = table[wild];", "float own[200]; for (int i = 0; i < count; ++i) own[i] = i; o.x = own[wild];"}) {
    const size_t last = use.rfind("o.x");
    expectSame({.fragment = shade(use.substr(0, last) + "o = colour; if (at.x > 12) { if (wild > 3) discard;" +
                                      use.substr(last) + "}",
                                  declarations),
                .pushConstants = {1 << 26, 200, 0, 0, 0, 0}});
  }
}

TEST(Discards, GuardAnIndexThatDiffersWithinAQuad) {
  expectSame({.fragment = shade("int i = at.x % 2 == 0 && at.y >= 4 ? wild : at.y % 4;"
                                "if (at.y >= 4) { data[0] = 1; if (i > 3) discard; }"
                                "o = vec4(table[i], dFdyFine(gl_FragCoord.y / 2), 0, 1);",
                                "layout(push_constant) uniform Push { int wild; float table[4]; };"),
              .buffers = {Words(1)},
              .pushConstants = floats({0x1p-119, 0.25, 0.5, 0.75, 1})});  // The first is 2^26 as an integer.
}

// Only gfx6 and gfx7 could fault.
TEST(Discards, AndBranchesGuardAScalarLoadFromABuffer) {
  for (const char* body : {"if (at.x > 12) { if (wild > 3) discard; o.x = table[wild]; }",
                           "if (at.x > 12) { if (wild > 3) discard; o.x = float[](0.1, 0.7, 0.2, 0.4)[wild]; }",
                           "if (at.x > 12 && wild < 4) o = texture(picture, colour.xy * table[wild]);"}) {
    SCOPED_TRACE(body);
    expectSame({.fragment = shade(std::string("o = colour;") + body,
                                  "layout(push_constant) uniform Push { int wild; };"
                                  "layout(binding = 1) readonly buffer Table { float table[]; };"),
                .buffers = {Words(1), Words(4)},
                .pushConstants = {1 << 26}});
  }
}

TEST(Helpers, StayActiveUnderMaximalReconvergence) {
  const std::string extensions =
      "#extension GL_EXT_spirv_intrinsics : enable\n"
      "#extension GL_KHR_shader_subgroup_clustered : enable\n";
  const std::string mode = R"(spirv_execution_mode(extensions = ["SPV_KHR_maximal_reconvergence"], 6023);)";
  const std::string count =
      "o = vec4(x, subgroupClusteredAdd(at.x & 1, 4) / 4.0, subgroupClusteredAdd(1, 4) / 4.0, 1);";
  for (const std::string start : {"float x = dFdx(gl_FragCoord.x);", "float x = 1; if (at.x % 2 == 0) demote;"}) {
    const std::string counting = shade(start + count, mode);
    expectSameFrames([&](Frame& frame) {
      frame.draw({.fragment = frame.onLavapipe ? shade(start + "o = vec4(x, 0.5, 1, 1);") : extensions + counting});
      // The validation layer may be older than the mode.
      std::erase_if(frame.session.objections, [](const std::string& each) {
        return each.find("InconsistentSpirv") != std::string::npos || each.find("pCode-04146") != std::string::npos;
      });
    });
  }
}

// The triangle covers every pixel, so each lane's neighbour is active until the demotion.
TEST(Discards, SeparateTheBallotsOnEitherSide) {
  const auto sceneWith = [](const std::string& colour) {
    return Scene{.vertex =
                     "layout(location = 0) out vec4 colour; void main() { colour = vec4(0);"
                     "gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }",
                 .fragment = shade("uvec4 lanes = subgroupBallot(true); if (at.x % 2 == 0) demote; o = " + colour)};
  };
  expectSame(sceneWith("vec4(subgroupBallotBitExtract(lanes, gl_SubgroupInvocationID ^ 1),"
                       "subgroupBallot(true) == subgroupBallot(at.y >= 0), 1, 1);"),
             sceneWith("vec4(1);"));
}

}  // namespace
}  // namespace wavecc::vulkan

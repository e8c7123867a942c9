// What the reader makes of graphics stages, where no picture can show it.
#include <gtest/gtest.h>

#include <algorithm>

#include "frontend/translate.h"
#include "ir/graphics.h"
#include "ir/text.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using ir::Op;

Words stageOf(const std::string& stage, const std::string& glsl) {
  return frontend::compileGlsl("#version 450\n" + glsl, {.stage = stage});
}

TEST(Stage, MakesExactOnlyWhatFeedsAnInvariantOutput) {
  const Reading reading(stageOf("vert", R"(
    layout(location = 0) in vec4 a;
    layout(location = 0) invariant out float kept;
    layout(location = 1) out float loose;
    float root(float x) { return sqrt(x); }
    void main() {
      float sum = 0, next = 0;
      for (int i = 0; i < gl_VertexIndex; ++i) { sum = next; next = root(a.x * a.y); }
      kept = sum;
      loose = floor(a.z);
    })"));
  EXPECT_TRUE(reading.all(Op::FMul).at(0).flags.has(ir::Flag::Exact));
  EXPECT_TRUE(reading.all(Op::FSqrt).at(0).flags.has(ir::Flag::Exact));
  EXPECT_FALSE(reading.all(Op::FFloor).at(0).flags.has(ir::Flag::Exact));
}

TEST(Stage, LetsADiscardThatDemotesGoOnToLaterCode) {
  const Words words = stageOf("frag", R"(
    layout(location = 0) in vec2 at;
    layout(location = 0) out float o;
    layout(binding = 0) buffer Data { uint d[]; };
    void main() {
      float scale;
      if (at.x < 0) { if (at.y < 0) d[0] = 1; discard; } else { scale = sqrt(at.y); }
      o = dFdx(at.x * scale);
    })");
  const Reading ends(words);
  EXPECT_EQ(ends.all(Op::Discard).at(0).immediate, uint32_t(ir::Discard::Terminate));
  EXPECT_FALSE(ends.all(Op::Exit).empty());
  const Reading demotes(words, {.discardDemotes = true});
  EXPECT_EQ(demotes.all(Op::Discard).at(0).immediate, uint32_t(ir::Discard::Demote));
  EXPECT_TRUE(demotes.all(Op::Exit).empty());
  EXPECT_TRUE(demotes.all(Op::Phi).empty()) << "the demoted lanes must compute the scale too";
}

// By the rules of Vulkan's "Transform Feedback" and "Location Assignment" sections.
TEST(Stage, LaysOutFeedbackAndLocations) {
  const Reading reading(stageOf("geom", R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    struct Mixed { float a; double b; };
    layout(location = 2, stream = 1, xfb_buffer = 2, xfb_offset = 8, xfb_stride = 48) out Mixed mixed;
    layout(location = 6, xfb_buffer = 0) out Block { float skipped; layout(xfb_offset = 4) vec2 pair; } block;
    void main() { EmitStreamVertex(1); })"));
  const ir::Graphics& graphics = *reading.shader.graphics;
  std::vector<std::array<unsigned, 4>> found;
  for (const ir::Varying& each : graphics.outputs)
    if (each.feedbackBuffer != ir::Varying::kNotCaptured)
      found.push_back({each.place, each.stream, each.feedbackBuffer, each.feedbackOffset});
  EXPECT_EQ(found, (decltype(found){{8, 1, 2, 8}, {12, 1, 2, 16}, {13, 1, 2, 20}, {28, 0, 0, 4}, {29, 0, 0, 8}}));
  EXPECT_EQ(graphics.feedbackStrides[2], 48);
}

// A hard case: some producers declare every image so.
TEST(Stage, TakesAStorageImageOfUnknownDepth) {
  constexpr uint32_t kTypeImage = 9 << 16 | 25, kDepthWord = 4, kUnknown = 2;
  const Words plain = stageOf("frag", R"(
    layout(binding = 0, rgba8) uniform image2D picture;
    void main() { imageStore(picture, ivec2(gl_FragCoord), imageLoad(picture, ivec2(1))); })");
  Words unusual = plain;
  unusual.at(std::ranges::find(unusual, kTypeImage) - unusual.begin() + kDepthWord) = kUnknown;
  EXPECT_EQ(ir::print(Reading(unusual).function), ir::print(Reading(plain).function));
}

TEST(Stage, NamesWhatItCannotTake) {
  const std::array<std::string, 3> rows[] = {
      {"vert", "layout(location = 31) out mat2 m; void main() {}", "output at location 32 goes past the last"},
      {"geom", "layout(points, invocations = 1) in; layout(points, max_vertices = 1) out; void main() {}",
       "a vertex shader was asked for"},
      {"frag",
       "#extension GL_ARB_sparse_texture2 : require\nlayout(binding = 0) uniform sampler2D s;"
       "layout(location = 0) out vec4 o; void main() { sparseTextureGatherARB(s, vec2(0), o); }",
       "OpImageSparseGather is not supported"},
  };
  for (const auto& [stage, glsl, cause] : rows) {
    const std::optional<Error> error =
        errorOf(stageOf(stage, glsl), {.stage = stage == "frag" ? ir::Stage::Fragment : ir::Stage::Vertex});
    ASSERT_TRUE(error) << glsl;
    EXPECT_NE(std::string(error->what()).find(cause), std::string::npos) << error->what();
  }
}

TEST(Stage, TakesABlockOfBuiltInsThatBelongToNoVertex) {
  const Reading reading(frontend::assembleSpirv(R"(
               OpCapability Tessellation
               OpMemoryModel Logical GLSL450
               OpEntryPoint TessellationEvaluation %main "main" %in %out
               OpExecutionMode %main Triangles
               OpDecorate %Block Block
               OpMemberDecorate %Block 0 BuiltIn PatchVertices
               OpMemberDecorate %Block 1 BuiltIn PrimitiveId
               OpDecorate %out Location 0
       %void = OpTypeVoid
        %int = OpTypeInt 32 1
      %Block = OpTypeStruct %int %int
         %In = OpTypePointer Input %Block
        %Out = OpTypePointer Output %int
       %Main = OpTypeFunction %void
         %in = OpVariable %In Input
        %out = OpVariable %Out Output
       %main = OpFunction %void None %Main
      %entry = OpLabel
       %both = OpLoad %Block %in
     %second = OpCompositeExtract %int %both 1
               OpStore %out %second
               OpReturn
               OpFunctionEnd)"));
  const ir::Value written = reading.all(Op::Output).at(0).operands[2];
  EXPECT_EQ(reading.function[written].systemValue(), ir::SystemValue::PrimitiveId);
}

}  // namespace
}  // namespace wavecc::spirv

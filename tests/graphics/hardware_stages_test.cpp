// Which hardware shaders the compiler makes of stages, alone or together, and what it says of those that pass the
// hardware's limits. No driver takes part.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "harness/glsl.h"
#include "runner/compiler.h"

namespace wavecc {
namespace {

using harness::GlslStage;
using Sources = std::vector<std::pair<GlslStage, std::string>>;

runner::Compilation compile(const Sources& sources, const char* chip = "gfx1030", uint32_t flags = 0,
                            uint32_t waveSize = 64) {
  std::vector<std::vector<uint32_t>> modules;
  for (const auto& [stage, text] : sources) modules.push_back(harness::compileGlsl("#version 460\n" + text, 5, stage));
  runner::Request request{
      .module = std::as_bytes(std::span(modules[0])), .chip = chip, .waveSize = waveSize, .validate = true};
  request.outputs = WAVECC_OUTPUT_DISASSEMBLY;
  request.graphics = {.flags = WAVECC_GRAPHICS_INFER | flags};
  for (size_t i = 1; i < modules.size(); ++i) request.otherStages.push_back({std::as_bytes(std::span(modules[i]))});
  return runner::Compiler().compile(request);
}

std::optional<uint32_t> registerOf(const runner::Executable& executable, uint32_t address) {
  const std::vector<uint32_t>& pairs = executable.graphics->registerValues;
  for (size_t i = 0; i < pairs.size(); i += 2)
    if (pairs[i] == address) return pairs[i + 1];
  return std::nullopt;
}

constexpr const char* kVertex = "void main() { gl_Position = vec4(gl_VertexIndex); }";
constexpr const char* kControl = R"(
  layout(vertices = 3) out;
  void main() { gl_out[gl_InvocationID].gl_Position = gl_in[1].gl_Position; gl_TessLevelOuter[0] = 2; })";
constexpr const char* kEvaluation = R"(
  layout(quads, fractional_odd_spacing, cw) in;
  void main() { gl_Position = gl_in[2].gl_Position * gl_TessCoord.x; })";
constexpr const char* kGeometry = R"(
  layout(triangles) in;
  layout(points, max_vertices = 1) out;
  void main() { gl_Position = gl_in[1].gl_Position; EmitVertex(); })";
constexpr const char* kLargeGeometry = R"(
  layout(triangles, invocations = 4) in;
  layout(points, max_vertices = 100) out;
  void main() { gl_Position = gl_in[gl_InvocationID % 3].gl_Position; EmitVertex(); })";

// The values are put together from the fields in AMD's register reference.
TEST(HardwareStages, AStageAloneGetsItsNeighbours) {
  const struct {
    GlslStage stage;
    const char* text;
    wavecc_hardware_stage hardware;
    uint32_t address, mask, value;
    bool fetches;
  } rows[] = {
      {GlslStage::Control, kControl, WAVECC_HARDWARE_HULL, 0x28b58, ~0xffU, 4 << 8 | 3 << 14, true},
      {GlslStage::Evaluation, kEvaluation, WAVECC_HARDWARE_GEOMETRY, 0x28b6c, 0xff, 2 | 2 << 2 | 2 << 5, false},
      {GlslStage::Geometry, kLargeGeometry, WAVECC_HARDWARE_GEOMETRY, 0x28b90, ~0U, 1 | 4 << 2 | 1U << 31, true},
  };
  for (const char* chip : {"gfx1030", "gfx1100"}) {
    for (const auto& row : rows) {
      const runner::Compilation compiled = compile({{row.stage, row.text}}, chip);
      ASSERT_EQ(compiled.executables.size(), 1U) << compiled.log();
      const runner::Executable& executable = compiled.executables[0];
      EXPECT_EQ(executable.graphics->stage, row.hardware);
      EXPECT_EQ(registerOf(executable, row.address).value_or(0) & row.mask, row.value) << row.text;
      EXPECT_EQ(std::ranges::count(executable.arguments, WAVECC_ARGUMENT_VERTEX_BUFFERS, &wavecc_argument::kind),
                row.fetches);
    }
  }
}

// A fragment shader does not know how many clip distances there are, and the rasteriser wants them in one vector.
TEST(HardwareStages, StagesThatAreCompiledApartAgreeOnTheDistances) {
  const auto alone = [](GlslStage stage, const std::string& text) {
    const runner::Compilation compiled = compile({{stage, text}});
    EXPECT_EQ(compiled.status, WAVECC_OK) << compiled.log();
    return compiled.executables.at(0);
  };
  const auto parametersFor = [&](const char* input) {
    return alone(GlslStage::Fragment, fmt::format("layout(location = 0) out float o; void main() {{ o = {}; }}", input))
        .graphics->parameters;
  };
  const std::vector<uint32_t> clip = parametersFor("gl_ClipDistance[0]"), cull = parametersFor("gl_CullDistance[0]");
  EXPECT_NE(clip, cull);
  const runner::Executable vertex =
      alone(GlslStage::Vertex, "void main() { gl_ClipDistance[0] = 2; gl_CullDistance[0] = 4; }");
  for (const uint32_t wanted : {clip.at(0), cull.at(0)})
    EXPECT_EQ(std::ranges::count(vertex.graphics->parameters, wanted), 1);
  // PA_CL_VS_OUT_CNTL: the first distance clips, and both cull.
  EXPECT_EQ(registerOf(vertex, 0x2881c).value_or(0) & 0xffff, 0x0301U);

  // glslang declares a cull distance too, which would be a ninth.
  alone(GlslStage::Geometry, R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    void main() { gl_Position = vec4(gl_in[0].gl_ClipDistance[7]); EmitVertex(); })");
}

void expectUnsupported(const runner::Compilation& compiled, const char* words) {
  EXPECT_EQ(compiled.status, WAVECC_UNSUPPORTED);
  EXPECT_NE(compiled.log().find(words), std::string::npos) << compiled.log();
}

// As in "LS HS VS PS".
std::string stagesOf(const runner::Compilation& compiled) {
  constexpr const char* kNames[] = {"HS", "GS", "PS", "LS", "ES", "VS"};
  std::vector<const char*> names;
  names.reserve(compiled.executables.size());
  for (const runner::Executable& executable : compiled.executables) names.push_back(kNames[executable.graphics->stage]);
  return fmt::format("{}{}", fmt::join(names, " "), compiled.log());
}

const Sources kAllStages = {{GlslStage::Vertex, kVertex},
                            {GlslStage::Control, kControl},
                            {GlslStage::Evaluation, kEvaluation},
                            {GlslStage::Geometry, kGeometry}};

// The last two numbers are the address of VGT_SHADER_STAGES_EN and its value, from the fields in AMD's headers.
TEST(HardwareStages, FollowTheChipsModel) {
  const Sources vertex = {kAllStages[0]}, geometry = {kAllStages[0], kAllStages[3]};
  const Sources tessellation(kAllStages.begin(), kAllStages.end() - 1);
  constexpr uint32_t kLegacy = WAVECC_GRAPHICS_LEGACY_STAGES;
  const struct {
    const Sources& sources;
    const char* chip;
    uint32_t flags;
    const char* stages;
    uint32_t address, enabled;
  } rows[] = {
      {vertex, "gfx600", 0, "VS", 0x28b54, 0},
      {geometry, "gfx700", 0, "ES GS VS", 0x28b54, 0xb0},
      {tessellation, "gfx803", 0, "LS HS VS", 0x28b54, 0x145},
      {kAllStages, "gfx600", 0, "LS HS ES GS VS", 0x28b54, 0x1ad},
      {kAllStages, "gfx900", 0, "HS GS VS", 0x28b54, 0x101ad},
      {geometry, "gfx1010", 0, "GS", 0x28b54, 0x12030},
      {geometry, "gfx1030", kLegacy, "GS VS", 0x28b54, 0x100b0},
      {geometry, "gfx1151", kLegacy, "GS", 0x28b54, 0x12030},
      {kAllStages, "gfx1201", 0, "HS GS", 0x28a98, 0x24},
  };
  for (const auto& row : rows) {
    const runner::Compilation compiled = compile(row.sources, row.chip, row.flags);
    ASSERT_EQ(stagesOf(compiled), row.stages) << row.chip;
    EXPECT_EQ(registerOf(compiled.executables.back(), row.address), row.enabled) << row.chip << ' ' << row.stages;
  }
}

TEST(HardwareStages, AGeometryShaderTooLargeForNggTakesTheLegacyStages) {
  Sources amplifying = kAllStages;
  amplifying.back().second = kLargeGeometry;
  EXPECT_EQ(stagesOf(compile(amplifying)), "HS GS VS");
  EXPECT_EQ(stagesOf(compile(amplifying, "gfx1100")), "HS GS");
  expectUnsupported(compile(amplifying, "gfx1030", 0, 32), "only in wave64");
}

// ACO has this barrier for Navi 1x, whose waves must all have started by then.
TEST(HardwareStages, WavesMeetBeforeTheyAskForExportSpaceOnlyOnGfx101) {
  const auto meetsFirst = [](const Sources& sources, const char* chip) {
    const std::string code = compile(sources, chip).executables.back().disassembly;
    const size_t message = code.find("MSG_GS_ALLOC_REQ");
    EXPECT_NE(message, std::string::npos) << code;
    return code.find("s_barrier") < message;
  };
  const Sources vertex = {kAllStages[0]}, tessellation(kAllStages.begin(), kAllStages.end() - 1);
  for (const Sources& sources : {vertex, tessellation, kAllStages}) EXPECT_TRUE(meetsFirst(sources, "gfx1010"));
  for (const Sources& sources : {vertex, tessellation}) EXPECT_FALSE(meetsFirst(sources, "gfx1030"));
}

TEST(HardwareStages, LimitsAreNamed) {
  const char* const outputs = "layout(location = 0) out vec4 all[32];\n";
  const char* const fill = "for (int i = 0; i < 32; ++i) all[i] = gl_Position = vec4(i);";
  expectUnsupported(
      compile({{GlslStage::Vertex, fmt::format("{} void main() {{ {} gl_ClipDistance[0] = 1; }}", outputs, fill)}}),
      "has room for 32");
  const Sources huge = {
      {GlslStage::Geometry, fmt::format("layout(points) in; layout(points, max_vertices = 256) out; {}"
                                        "void main() {{ {} EmitVertex(); }}",
                                        outputs, fill)}};
  expectUnsupported(compile(huge, "gfx1100"), "bytes of LDS");
  expectUnsupported(compile(huge, "gfx900"), "256 vertices of 132 dwords");
  expectUnsupported(compile({{GlslStage::Fragment, R"(
    #extension GL_EXT_fragment_shader_barycentric : require
    layout(location = 0) pervertexEXT in vec4 corners[];
    layout(location = 0) out vec4 colour;
    void main() { colour = corners[1]; })"}},
                            "gfx1010"),
                    "in the API's order");
}

}  // namespace
}  // namespace wavecc

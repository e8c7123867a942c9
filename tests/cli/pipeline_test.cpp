// Graphics pipelines on the command line.
#include <fmt/core.h>

#include "cli/command.h"

namespace wavecc::cli {
namespace {

class Pipeline : public Command {
 protected:
  Pipeline() {
    folder.write("lit.vert", R"(#version 450
      layout(location = 0) in vec3 position;
      layout(location = 2) in ivec2 cell;
      layout(set = 1, binding = 3) uniform Camera { mat4 view; };
      layout(location = 1) out vec2 place;
      void main() {
        gl_Position = view * vec4(position, 1);
        place = vec2(cell);
      })");
    folder.write("lit.frag", R"(#version 450
      layout(location = 1) in vec2 place;
      layout(set = 1, binding = 0) uniform sampler2D picture;
      layout(location = 0) out vec4 colour;
      void main() {
        if (place.x < 0) discard;
        colour = texture(picture, place);
      })");
  }
};

TEST_F(Pipeline, GivesAssemblyStatisticsAndAContainerForEachHardwareShader) {
  folder.write("lit.geom", R"(#version 450
    layout(points) in;
    layout(points, max_vertices = 1) out;
    layout(location = 1) in vec2 given[];
    layout(location = 1) out vec2 place;
    void main() { gl_Position = gl_in[0].gl_Position; place = sqrt(given[0]); EmitVertex(); })");
  const std::string line = "compile lit.frag lit.geom lit.vert --gpu gfx1100";
  const std::string text = succeed(line + " -S --stats=csv");
  for (const char* part :
       {"; lit.vert:7", "; lit.geom:6", "; lit.frag:7", ",Vertex + Geometry Shaders,", ",Fragment Shader,"})
    EXPECT_PRED2(contains, text, part);
  EXPECT_EQ(succeed(line + " -S --stats=csv"), text) << "from the cache";
  succeed(line + " --validate -o lit.bin");
  EXPECT_EQ(assemble(succeed("disasm lit.bin"), "gfx1100", 64), assemble(text, "gfx1100", 64));
  EXPECT_EQ(succeed("check lit.bin --strict"), "");
  expectRefusal("run lit.bin", 1, "graphics draws through the Vulkan driver");
  EXPECT_PRED2(contains, succeed("compile lit.geom"), "Geometry Shader");
}

TEST_F(Pipeline, PrintsTheStateThatItInferredAndTakesItBack) {
  tool("glslangValidator -V lit.vert lit.frag");
  const std::string line = "compile vert.spv frag.spv";
  std::string state = succeed(line + " --print-state");
  for (const char* part : {"R32G32B32_SFLOAT", "R32G32_SINT", "\"offset\": 32", "R8G8B8A8_UNORM", "uniform_buffer",
                           "\"offset\": 48", "triangle_list", "\"whole_pipeline\": true"})
    EXPECT_PRED2(contains, state, part);
  folder.write("same.json", state);
  const std::string inferred = succeed(line + " -S");
  EXPECT_EQ(succeed(line + " -S --state same.json"), inferred);

  folder.write("wide.json", state.replace(state.find("R8G8B8A8_UNORM"), 14, "R32G32B32A32_SFLOAT"));
  EXPECT_PRED2(contains, inferred, "v_cvt_pkrtz_f16_f32");
  EXPECT_FALSE(contains(succeed(line + " -S --state wide.json"), "v_cvt_pkrtz_f16_f32"));
  EXPECT_PRED2(contains, succeed(line + " --zero-nan-colours --print-state"), "\"zero_nan_colours\": true");
  EXPECT_PRED2(contains, succeed(line + " --print-ir=all"), "Discard at 1");
  EXPECT_FALSE(contains(succeed(line + " --print-ir=all --discard-demotes"), "Discard at 1"));

  const std::pair<std::string, const char*> rows[] = {
      {"{", "bad.json: error: the text is not JSON"},
      {std::string(100000, '[') + std::string(100000, ']'), "the state must be an object"},
      {R"({"version": [[1]]})", "the field version is an array"},
      {"{}", "the field version is missing"},
      {R"({"version": 2})", "reads version 1"},
      {R"({"version": 1, "graphic": {}})", "the field graphic is unknown"},
      {R"({"version": 1, "graphics": {"samples": 3}})", "graphics.samples is 3"},
      {R"({"version": 1, "graphics": {"multiview": 1}})", "graphics.multiview is 1, but must be true or false"},
      {R"({"version": 1, "graphics": {"targets": [{"location": 0, "formt": "R8_UNORM"}]}})",
       "targets[0].formt is unknown"},
      {R"({"version": 1, "graphics": {"attributes": [{"location": 0, "format": "RGB"}]}})",
       "attributes[0].format is \"RGB\""},
      {R"({"version": 1, "graphics": {"attributes": [{"location": 4, "format": "D32_SFLOAT"}]}})",
       "location 4 cannot have"},
      {R"({"version": 1, "graphics": {"topology": "patch_list"}})", "needs tessellation stages"},
      {R"({"version": 1, "layout": [{"binding": -1}]})", "layout[0].binding is -1"},
      {R"({"version": 1, "layout": []})", "vert.spv: error: the shader uses binding 1:3"},
  };
  for (const auto& [json, cause] : rows) {
    folder.write("bad.json", json);
    expectRefusal(line + " --state bad.json", 1, cause);
  }
}

TEST_F(Pipeline, GivesEachHardwareShaderOfADumpItsOwnFile) {
  folder.write("all.tesc", "#version 450\nlayout(vertices = 3) out;\nvoid main() {}");
  folder.write("all.tese", "#version 450\nlayout(triangles) in;\nvoid main() { gl_Position = gl_TessCoord.xyzz; }");
  folder.write("all.geom",
               "#version 450\nlayout(triangles) in;\nlayout(points, max_vertices = 1) out;\n"
               "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }");
  folder.write("all.txt", "all lit.vert all.tesc all.tese all.geom\n");
  EXPECT_EQ(wavecc("batch all.txt --gpu gfx803 --dump out").status, 0);
  for (const std::string stage : {"local", "hull", "export", "geometry", "vertex", "pixel"})
    EXPECT_PRED2(contains, folder.read("out/all." + stage + ".s"), "s_endpgm") << stage;
}

TEST_F(Pipeline, BlamesTheStageThatDoesNotMatch) {
  const auto reading = [&](const char* input) {
    folder.write(
        "odd.frag",
        fmt::format("#version 450\nlayout({} x;\nlayout(location = 0) out vec4 o;\nvoid main() {{ o = vec4(x); }}",
                    input));
  };
  reading("location = 1) flat in int");
  expectRefusal("compile lit.vert odd.frag", 1,
                "odd.frag: error: location 1, component 0 is a 32-bit float in the vertex");
  reading("location = 6) in float");
  for (const char* source : {"compiled", "cached"}) {
    const frontend::Outcome outcome = wavecc("compile lit.vert odd.frag");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_PRED2(contains, outcome.errors, "odd.frag: warning: the fragment shader reads location 6") << source;
  }
  expectRefusal("compile lit.frag odd.frag", 1, "two fragment stages");
  expectRefusal("compile lit.vert missing.frag", 1, "missing.frag: error: cannot read");
}

// GLSL cannot say this, but DXC's modules do. The third coordinate of a quad is zero.
TEST_F(Pipeline, TakesTheDomainFromTheControlStage) {
  folder.write("quad.tesc", "#version 450\nlayout(vertices = 4) out;\nvoid main() {}");
  folder.write("quad.tese", "#version 450\nlayout(quads) in;\nvoid main() { gl_Position = gl_TessCoord.zzzz; }");
  tool("glslangValidator -V quad.tesc quad.tese");
  const std::string mode = "OpExecutionMode %main Quads\n";
  std::string control = tool("spirv-dis tesc.spv").output;
  std::string evaluation = tool("spirv-dis tese.spv").output;
  folder.write("control.spvasm", control.insert(control.find("OpExecutionMode"), mode));
  folder.write("evaluation.spvasm", evaluation.erase(evaluation.find(mode), mode.size()));
  EXPECT_PRED2(contains, succeed("compile control.spvasm evaluation.spvasm --print-ir=all"), "Output 0, 0, 0 at 256");
}

TEST_F(Pipeline, TakesHlsl) {
  const char* source = R"(
    struct Varyings { float4 position : SV_Position; float2 place : TEXCOORD0; };
    Texture2D picture : register(t0);
    SamplerState filter : register(s1);
    Varyings project(float4 position : POSITION) { Varyings v = {position, position.xy * SCALE}; return v; }
    float4 shade(Varyings v) : SV_Target { return picture.Sample(filter, v.place); })";
  folder.write("lit.hlsl", source);
  folder.write("lit.frag.hlsl", source);
  const std::string text = succeed("compile lit.hlsl lit.hlsl --stage vert,frag --entry project,shade -D SCALE=4 -S");
  for (const char* part : {"; Vertex Shader", "v_mul_f32", "image_sample "}) EXPECT_PRED2(contains, text, part);
  EXPECT_PRED2(contains, succeed("compile lit.frag.hlsl --entry shade -D SCALE=4"), "Fragment Shader");
  expectRefusal("compile lit.hlsl", 1, "HLSL needs its stage");
  expectRefusal("compile lit.hlsl --stage pixel", 2, "--stage takes");
  expectRefusal("compile lit.hlsl --stage vert,frag", 2, "2 values for 1 inputs");
}

}  // namespace
}  // namespace wavecc::cli

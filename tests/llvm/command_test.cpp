// The command's choice of back end.
#include <gmock/gmock.h>

#include "frontend/process.h"
#include "harness/scratch_folder.h"

namespace wavecc {
namespace {

using testing::HasSubstr;
using testing::Not;

class BackEnds : public testing::Test {
 protected:
  frontend::Outcome wavecc(std::vector<std::string> arguments) const {
    arguments.emplace_back("--no-cache");
    return frontend::runProgram({WAVECC_COMMAND, std::move(arguments)});
  }

  std::string file(const std::string& name, const std::string& text) { return folder_.write(name, text); }

  frontend::Outcome runBoth(const std::string& statement) {
    const std::string shader = file("a.comp", R"(#version 450
      #extension GL_ARB_shader_clock : require
      layout(binding = 0) buffer Data { uint data[]; };
      void main() { data[0] *= 3; )" + statement + "}");
    return wavecc({"run", shader, "--backend", "both", "--buffer", "0:0=u32:5,6,7", "--print", "0:0=u32"});
  }

  // Runs the statements with LLVM on four words that start as 0, 6, 7 and 8.
  std::string wordsAfter(const std::string& statements) {
    const std::string shader = file("a.comp", R"(#version 450
      #extension GL_KHR_memory_scope_semantics : require
      layout(local_size_x = 128) in;
      layout(binding = 0) buffer Data { uint data[]; };
      void main() { )" + statements + "}");
    return wavecc({"run", shader, "--backend", "llvm", "--buffer", "0:0=u32:0,6,7,8", "--print", "0:0=u32"}).output;
  }

 private:
  harness::ScratchFolder folder_;
};

TEST_F(BackEnds, AreChosenForEachInput) {
  const std::string vertex = file("a.vert", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }");
  const std::string fragment =
      file("a.frag", "#version 450\nlayout(location = 0) out vec4 o; void main() { o = vec4(1); }");
  const auto irOf = [&](const char* choice) {
    return wavecc({"compile", vertex, fragment, "--print-ir=llvm", "--backend", choice}).output;
  };
  EXPECT_THAT(irOf("llvm,native"), testing::AllOf(HasSubstr("define amdgpu_gs"), Not(HasSubstr("define amdgpu_ps"))));
  EXPECT_THAT(irOf("native,llvm"), testing::AllOf(HasSubstr("define amdgpu_ps"), Not(HasSubstr("define amdgpu_gs"))));
  EXPECT_THAT(wavecc({"compile", vertex, "--backend", "both"}).errors, HasSubstr("is for run"));
}

TEST_F(BackEnds, AgreeOnAShaderAndOnAKernel) {
  const frontend::Outcome shader = runBoth("data[2] += data[1];");
  EXPECT_EQ(shader.status, 0);
  EXPECT_EQ(shader.output, "15\n6\n13\n");
  EXPECT_THAT(shader.errors, HasSubstr("the back ends agree"));

  const std::string source = file("a.cl", R"(
    constant int kTable[] = {3, 1, 4, 1, 5};
    kernel void look(global int* data) { data[get_global_id(0)] = kTable[data[get_global_id(0)]]; })");
  const frontend::Outcome kernel =
      wavecc({"run", source, "--backend", "both", "--global", "2", "--arg", "i32:4,2", "--print", "0=i32"});
  EXPECT_EQ(kernel.output, "5\n4\n");
  EXPECT_THAT(kernel.errors, HasSubstr("the back ends agree"));
}

// On the emulator, the clock counts instructions.
TEST_F(BackEnds, TheFirstDifferenceIsNamed) {
  const frontend::Outcome outcome =
      runBoth("for (uint i = 0; i < data[1]; ++i) data[2] = data[2] / 3 + clock2x32ARB().x;");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("differ at value 2 of 0:0: native gives [0-9]+, and llvm [0-9]+"));
}

// Each of the two waves waits for the other, so it does not matter which starts.
TEST_F(BackEnds, LlvmRepeatsAnAtomicLoad) {
  EXPECT_EQ(wordsAfter(R"(
    #define AWAIT(value) while (atomicLoad(data[0], gl_ScopeDevice, 0, 0) != value && ++rounds < 9999) {}
    int rounds = 0;
    if (gl_LocalInvocationIndex == 0) { atomicAdd(data[0], 1); AWAIT(2) data[1] = uint(rounds < 9999); }
    if (gl_LocalInvocationIndex == 64) { AWAIT(1) atomicAdd(data[0], 1); data[2] = uint(rounds < 9999); })"),
            "2\n1\n1\n8\n");
}

TEST_F(BackEnds, LlvmGoesOnAfterABranchOnAnUnwrittenArray) {
  EXPECT_EQ(wordsAfter("uint junk[100]; if (junk[data[1]] == data[2]) atomicAdd(data[0], 0); data[3] = 1;"),
            "0\n6\n7\n1\n");
}

TEST_F(BackEnds, LlvmTakesTheLowHalfOfAnAddress) {
  const std::string source = file("a.cl", R"(
    constant int kTable[4] __attribute__((aligned(16))) = {3, 1, 4, 1};
    kernel void look(global uint* data) { data[0] = (uint)(size_t)&kTable[data[0]] % 16; })");
  EXPECT_EQ(wavecc({"run", source, "--backend", "llvm", "--global", "1", "--arg", "u32:3", "--print", "0=u32"}).output,
            "12\n");
}

// LLVM crashes if it has no VGPR for a value that inactive lanes compute.
TEST_F(BackEnds, LlvmHasRoomForScansAndFlatInputsUnderALimit) {
  const std::string scans = file("a.comp", R"(#version 450
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { dvec4 data[]; };
    #define SCAN(k) subgroupExclusiveAdd(data[gl_LocalInvocationIndex + 64 * k])
    void main() { data[gl_LocalInvocationIndex] = SCAN(0) * SCAN(1) * SCAN(2) * SCAN(3) * SCAN(4) * SCAN(5); })");
  const std::string inputs = file("a.frag", R"(#version 450
    layout(location = 0) flat in vec4 v[12];
    layout(location = 0) out vec4 o;
    #define STEPS(k) o = (((o * v[k] + 1) * v[k + 1] + 1) * v[k + 2] + 1) * v[k + 3] + 1;
    void main() { o = vec4(1); for (int i = 0; i < gl_FragCoord.x; ++i) { STEPS(0) STEPS(4) STEPS(8) } })");
  for (const auto& [shader, chip] : {std::pair{scans, "gfx900"}, {inputs, "gfx1100"}}) {
    EXPECT_THAT(wavecc({"compile", shader, "--backend", "llvm", "--gpu", chip, "--max-vgprs", "32", "-S"}).output,
                HasSubstr("s_endpgm"));
  }
}

TEST_F(BackEnds, LlvmWarnsOfASampleThatNeedsInactiveLanes) {
  const auto errorsOf = [&](const std::string& sampler) {
    const std::string shader = file("a.frag", "#version 450\nlayout(binding = 0) uniform " + sampler + R"( picture;
      layout(location = 0) in vec3 v;
      layout(location = 0) out vec4 o;
      void main() { o = vec4(0); if (v.x > 1) o = texture(picture, v); })");
    return wavecc({"compile", shader, "--backend", "llvm", "-S"}).errors;
  };
  EXPECT_THAT(errorsOf("samplerCube"), HasSubstr("the level of detail may be wrong"));
  EXPECT_EQ(errorsOf("sampler3D"), "");
}

}  // namespace
}  // namespace wavecc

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

}  // namespace
}  // namespace wavecc

#include "command.h"

namespace wavecc::cli {
namespace {

class RunShader : public Command {};

class RunKernel : public Command {
 protected:
  RunKernel() {
    folder.write("kernels.cl", R"(
      kernel void saxpy(global float* y, global const float* x, float a) {
        uint i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
        y[i] += a * x[i];
      }
      kernel void reverse(global short* values, local short* shared) {
        uint i = __builtin_amdgcn_workitem_id_x();
        shared[i] = values[i];
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
        __builtin_amdgcn_s_barrier();
        values[i] = shared[3 - i];
      })");
    tool("clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 kernels.cl -o kernels.hsaco");
  }
};

const std::string kScaleData = " --groups 2 --push f32:2.5 --buffer 0:0=f32:1,2,3,-4 --buffer 0:1=zeros:16";

TEST_F(RunShader, GivesTheSameResultFromASourceAndFromAContainer) {
  const std::string print = " --print 0:1=f32" + kScaleData;
  const std::string runSource = "run scale.comp" + print;
  for (const std::string target : {" --gpu gfx1030 --wave 64", " --gpu gfx1100 --wave 32 -O0"}) {
    succeed("compile scale.comp -o scale.bin" + target);
    EXPECT_EQ(succeed(runSource + target), "2.5\n5\n7.5\n-10\n");
    EXPECT_EQ(succeed("run scale.bin" + print), "2.5\n5\n7.5\n-10\n");
  }
}

TEST_F(RunShader, TakesAConstantByIdOrNameInItsOwnType) {
  for (const char* setting : {" --spec 7=1", " --spec bias=1.0", " --spec 7=9 --spec 7=0x3f800000"}) {
    EXPECT_EQ(succeed("run scale.comp --print 0:1=f32" + kScaleData + setting), "3.5\n6\n8.5\n-9\n") << setting;
  }
}

TEST_F(RunShader, ReadsAndSavesFiles) {
  const auto bytes = [](std::initializer_list<float> values) {
    return std::string(reinterpret_cast<const char*>(values.begin()), 4 * values.size());
  };
  folder.write("in.bin", bytes({3, 0.5}));
  folder.write("push.bin", bytes({4}));
  succeed("run scale.comp --groups 1,1 --buffer 0:0=in.bin --buffer 0:1=zeros:8 --push push.bin --save 0:1=out.bin");
  EXPECT_EQ(folder.read("out.bin"), bytes({12, 2}));
}

TEST_F(RunShader, SpellsValuesOfEveryType) {
  const char* rows[][3] = {{"i8:-128,127", "x8", "0x80\n0x7f\n"},       {"x16:fffe", "i16", "-2\n"},
                           {"f16:1.5,-inf", "x16", "0x3e00\n0xfc00\n"}, {"u16:0x3555", "f16", "0.33325195\n"},
                           {"f64:0.1", "x64", "0x3fb999999999999a\n"},  {"i64:-1", "u64", "18446744073709551615\n"}};
  succeed("compile scale.comp -o scale.bin");
  for (const auto& [data, type, expected] : rows) {
    EXPECT_EQ(succeed("run scale.bin" + kScaleData + " --buffer spare=" + data + " --print spare=" + type), expected);
  }
}

TEST_F(RunShader, PushesAddressesAndPointsAtTheLineOfAFault) {
  folder.write("pointer.comp", R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Words { uint at[]; };
    layout(push_constant) uniform Push { Words words; uint index; };
    void main() { words.at[index] = VALUE; })");
  const std::string line = "run pointer.comp -DVALUE=42 --buffer words=zeros:8 --push address:words --push u32:";
  EXPECT_EQ(succeed(line + "1 --print words=u32"), "0\n42\n");
  expectRefusal(line + "2 --save words=out.bin", 1, "pointer.comp:5");
  EXPECT_EQ(folder.names(), (std::vector<std::string>{"pointer.comp", "scale.comp"}));
}

TEST_F(RunShader, EndsAnEndlessLoop) {
  folder.write("spin.comp", R"(#version 450
    layout(binding = 0) volatile buffer Flag { uint flag; };
    void main() { while (flag == 0) {} })");
  expectRefusal("run spin.comp --buffer 0:0=zeros:4 --budget 1000", 1, "--budget");
}

TEST_F(RunShader, RefusesALaunchThatCannotBeMeant) {
  succeed("compile scale.comp -o scale.bin");
  const struct {
    const char* more;
    int status;
    const char* cause;
  } rows[] = {
      {" --buffer 0:1=zeros:4", 2, "given twice"},
      {" --buffer 3=zeros:4", 2, "SET:BINDING"},
      {" --buffer a=zeros:4k", 2, "number of bytes"},
      {" --buffer a=u8:256", 2, "'256' is not a value of type u8"},
      {" --buffer a=i8:128", 2, "'128'"},
      {" --buffer a=u32:-1", 2, "'-1'"},
      {" --buffer a=f16:1e6", 2, "'1e6'"},
      {" --buffer a=zeros:3 --print a=u16", 2, "whole number"},
      {" --print 0:2=f32", 2, "no --buffer makes"},
      {" --print 0:1=float", 2, "'float' is not a type"},
      {" --groups 1,1,1", 2, "at most three"},
      {" --global 4", 2, "are for kernels"},
      {" --buffer a=missing.bin", 1, "missing.bin: error: cannot read"},
      {" --buffer 0:5=zeros:4", 1, "0:5"},
  };
  for (const auto& row : rows) expectRefusal("run scale.bin" + kScaleData + row.more, row.status, row.cause);
  expectRefusal("run scale.bin --push f32:1 --buffer 0:0=zeros:8", 1, "0:1");
}

TEST_F(RunKernel, TakesBuffersValuesAndLocalMemory) {
  EXPECT_EQ(succeed("run kernels.hsaco --entry saxpy --global 4 --local 2 --arg f32:10,20,30,40 --arg f32:1,2,3,4 "
                    "--arg f32:2.5 --print 0=f32"),
            "12.5\n25\n37.5\n50\n");
  succeed(
      "run kernels.hsaco --entry reverse --global 4 --arg u8:97,98,99,100,101,102,103,104 --arg local:8 "
      "--save 0=out.bin");
  EXPECT_EQ(folder.read("out.bin"), "ghefcdab");
}

TEST_F(RunKernel, RefusesALaunchThatDoesNotSuitIt) {
  const std::string saxpy = "run kernels.hsaco --entry saxpy --arg zeros:16 --arg zeros:16";
  expectRefusal("run kernels.hsaco --global 4", 1, "saxpy, reverse");
  expectRefusal(saxpy + " --arg f32:1", 2, "needs --global");
  expectRefusal(saxpy + " --global 4", 2, "takes 3 arguments");
  expectRefusal(saxpy + " --global 4 --arg f32:1 --print 2=f32", 2, "an argument that is a buffer");
  expectRefusal(saxpy + " --global 4 --arg f64:1", 1, "bytes");
  expectRefusal(saxpy + " --global 8 --arg f32:1", 1, "lane 4");
  expectRefusal(saxpy + " --groups 4", 2, "are for shaders");
  folder.write("cut.hsaco", folder.read("kernels.hsaco").substr(0, 1000));
  expectRefusal("run cut.hsaco --global 4", 1, "cut.hsaco: error:");
}

TEST_F(RunKernel, ComesFromAnObjectThatDisassemblesAndPassesTheCheck) {
  EXPECT_EQ(succeed("check kernels.hsaco"), "");
  EXPECT_FALSE(assemble(succeed("disasm kernels.hsaco"), "gfx1100", 32).empty());
  const std::string text = succeed("disasm kernels.hsaco --entry reverse");
  EXPECT_PRED2(contains, text, "s_barrier");
  EXPECT_FALSE(contains(text, "saxpy"));
}

}  // namespace
}  // namespace wavecc::cli

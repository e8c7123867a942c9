// The commands, given OpenCL C or Kernel SPIR-V.
#include "command.h"

namespace wavecc::cli {
namespace {

class Kernels : public Command {
 protected:
  Kernels() {
    folder.write("include/scale.h", "float scale(float x);");
    folder.write("main.cl", R"(#include "scale.h"
kernel void saxpy(global float* y, global const float* x, float a) {
  size_t i = get_global_id(0);
  y[i] += a * scale(x[i]);
}
kernel void _hidden(local int* room, long n) { room[0] = n; })");
    folder.write("scale.cl", "float scale(float x) { return FACTOR * x; }");
  }

  const std::string program = " main.cl scale.cl -I include -D FACTOR=2 ";
};

TEST_F(Kernels, AreLinkedAndRun) {
  const std::string launch = "--entry saxpy --global 2 --arg f32:1,2 --arg f32:10,20 --arg f32:2.5 --print 0=f32";
  EXPECT_EQ(succeed("run" + program + launch), "51\n102\n");
  tool("clang-22 --target=spirv64 -c -DFACTOR=4 scale.cl -o scale.spv");
  EXPECT_EQ(succeed("run main.cl scale.spv -I include -O0 --gpu gfx1100 --wave 64 " + launch), "101\n202\n");
  EXPECT_EQ(succeed("check --strict" + program), "");
  EXPECT_PRED2(contains, succeed("disasm" + program), "_hidden:");

  expectRefusal("compile main.cl -I include", 1, "scale");
  expectRefusal("compile" + program + "--entry other", 1, "the program has saxpy, _hidden");
  expectRefusal("compile scale.cl scale.comp -DFACTOR=1", 1, "scale.comp: error: only OpenCL C");
  expectRefusal("compile main.cl --cl-options=-o", 2, "not one of OpenCL's build options");
  expectRefusal("compile" + program + "-o scale.cl", 2, "scale.cl");
}

TEST_F(Kernels, KeepTheSignOfAComparisonThatBecomesAFloat) {
  folder.write("scalar.cl", "kernel void k(global float* x) { x[0] = -(x[0] < x[1]); }");
  folder.write("vector.cl", "kernel void k(global float2* x) { *x = __builtin_convertvector(*x < 2, float2); }");
  EXPECT_EQ(succeed("run scalar.cl --global 1 --arg f32:1,2 --print 0=f32"), "-1\n2\n");
  EXPECT_EQ(succeed("run vector.cl --global 1 --arg f32:1,2 --print 0=f32"), "-1\n0\n");
}

TEST_F(Kernels, KeepOnlyTheBitsOfAnIntegerThatClangNarrowsToTwo) {
  folder.write("k.cl", R"(kernel void k(global long* x) {
  long limit = x[1];
  uint sum = x[0];
  for (uint i = (uint)limit % 4; i < 3; ++i) {
    x[2] += 1;
    if (sum >= limit) break;
    sum += i;
  }
  x[0] = sum;
})");
  EXPECT_EQ(succeed("run k.cl --global 1 --arg i64:1,1005,0 --print 0=i64"), "4\n1005\n2\n");
}

TEST_F(Kernels, HaveTheBuiltInFunctionsOfVersion2) {
  folder.write("k.cl", R"(void move(float* p) { vstore2(fract(vload2(1, p), (float2*)p + 1), 0, p); }
kernel void k(global float* x) { move(x); })");
  EXPECT_EQ(succeed("run k.cl --cl-options=-cl-std=CL2.0 --global 1 --arg f32:1,2,3.5,4.25 --print 0=f32"),
            "0.5\n0.25\n3\n4\n");
  folder.write("add.cl", "kernel void k(global atomic_int* x) { atomic_fetch_add(x, atomic_load(x + 1)); }");
  EXPECT_EQ(succeed("run add.cl --cl-options=-cl-std=CL2.0 --global 1 --arg i32:1,2 --print 0=i32"), "3\n2\n");
}

TEST_F(Kernels, RefuseOptionsThatWouldHaveNoEffect) {
  succeed("compile" + program + "-o k.hsaco");
  expectRefusal("disasm k.hsaco --spec 1=2", 1, "compiled already");
  expectRefusal("report k.hsaco --spec 1=2", 1, "compiled already");
  expectRefusal("disasm" + program + "--state state.json", 2, "--state is for shaders");
}

TEST_F(Kernels, AreKnownInSpirvTextHoweverItIsSpaced) {
  folder.write("k.spvasm", R"(OpCapability Addresses
    OpCapability   Kernel  ; A comment
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k"
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %k = OpFunction %void None %type
    %start = OpLabel
    OpReturn
    OpFunctionEnd)");
  EXPECT_PRED2(contains, succeed("compile k.spvasm -S"), "\nk:\n");
}

TEST_F(Kernels, PrintAndGetTheWorkgroupThatTheLaunchHas) {
  folder.write("k.cl",
               R"(kernel void k() { if (get_local_id(0) == 511) printf("%d of %d\n", 511, (int)get_local_size(0)); })");
  EXPECT_EQ(succeed("run k.cl --global 512 --local 512"), "511 of 512\n");
  expectRefusal("run k.cl --global 512 --local 512 --max-workgroup 64", 1, "from 1 to 64 lanes");
}

TEST_F(Kernels, OfALibraryGoIntoAHeaderThatCompilesAsC) {
  succeed("compile" + program + "--library --header my-lib.h -o library.hsaco");
  succeed("compile" + program + "--header all.h");
  folder.write("use.c", R"(#include <stdio.h>
#include "all.h"
#include "my-lib.h"
int main(void) {
  const struct wavecc_embedded_argument* a = my_lib_kernels[0].arguments;
  printf("%d %d %s %s %s %u %u %d\n", my_lib_kernel_count, all_kernel_count, my_lib_kernels[0].name, a[2].name,
         a[1].type_name, a[2].offset, a[2].bytes, all_kernels[1].arguments[0].kind == WAVECC_EMBEDDED_LOCAL);
  return fwrite(my_lib_code_object, sizeof my_lib_code_object, 1, stdout) != 1;
})");
  tool("gcc -std=c99 -Wall -Wextra -Wpedantic -Werror use.c -o use");
  EXPECT_EQ(tool("env ./use").output, "1 2 saxpy a float* 16 4 1\n" + folder.read("library.hsaco"));
}

TEST_F(Kernels, HaveARowEachInABatch) {
  folder.write("list.txt", "both main.cl scale.cl\n");
  const frontend::Outcome outcome = wavecc("batch list.txt -I include -DFACTOR=2 --check --dump out --csv -");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  const std::vector<std::string> lines = split(outcome.output, '\n');
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_TRUE(lines[1].starts_with("both,saxpy,"));
  EXPECT_TRUE(lines[2].starts_with("both,_hidden,"));
  EXPECT_EQ(succeed("check out/both.hsaco"), "");
}

}  // namespace
}  // namespace wavecc::cli

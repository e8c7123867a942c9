// Our code objects, as LLVM's tools see them.
#include <algorithm>

#include "command.h"
#include "harness/chips.h"

namespace wavecc::cli {
namespace {

// clang has no library for the GPU here, so its built-ins stand in, as they do in ROCm's.
constexpr const char* kKernels = R"(
#ifdef __AMDGCN__
#define AXIS(name, d) (d == 0 ? __builtin_amdgcn_##name##_x() : d == 1 ? __builtin_amdgcn_##name##_y() : __builtin_amdgcn_##name##_z())
#define get_local_id(d) AXIS(workitem_id, d)
#define get_group_id(d) AXIS(workgroup_id, d)
#define get_global_offset(d) ((constant ulong*)__builtin_amdgcn_implicitarg_ptr())[5 + d]
#define barrier(flags) __builtin_amdgcn_s_barrier()
#endif
typedef struct { int a; char b; } Pair;

kernel __attribute__((reqd_work_group_size(8, 4, 2), work_group_size_hint(8, 1, 1), vec_type_hint(float4)))
void every_kind(global float* restrict y, const global volatile float* x, constant uint* c, local float4* l, Pair pair,
                char small, float3 v, read_only image2d_t in, write_only image3d_t out, sampler_t sampler,
                const global int* restrict r, global int* restrict both) {
  y[get_global_offset(0) + get_local_id(1)] = x[0] + c[1] + l[2].x + pair.a + small + v.z + r[3] + both[0]++;
}
kernel void no_hidden(global int* p, char last) { p[get_local_id(0) + get_group_id(2)] = last; }
kernel void nothing() {}
kernel void shares(global int* p) {
  local int words[100];
  words[get_local_id(2)] = p[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  p[get_group_id(1)] = words[p[1]];
}
)";

class CodeObject : public Command {
 protected:
  // Without the lines that depend on the code that a compiler makes.
  std::string describe(const std::string& file, const target::Chip& chip) const {
    constexpr std::string_view kLeftOut[] = {"gpr_count", "next_free_", "inst_pref_size", "file format",
                                             "kd>:",      "NT_AMDGPU",  "header"};
    // LLVM disassembles nothing before gfx8, whose descriptors have the same layout.
    const std::string reading = chip.generation < target::Generation::Gfx8 ? "--mcpu=gfx803 " : "";
    std::string text;
    for (const std::string& command :
         {std::string("llvm-readelf-22 --file-header --notes "),
          "llvm-objdump-22 -j .rodata --disassemble-symbols=every_kind.kd,no_hidden.kd,nothing.kd,shares.kd " +
              reading}) {
      const frontend::Outcome outcome = tool(command + file);
      EXPECT_EQ(outcome.errors, "");
      for (const std::string& line : split(outcome.output, '\n'))
        if (std::ranges::none_of(kLeftOut, [&](std::string_view word) { return contains(line, word); }))
          text += line + '\n';
    }
    return text;
  }
};

TEST_F(CodeObject, HasTheDescriptorsAndMetadataOfClang) {
  folder.write("k.cl", kKernels);
  for (size_t turn = 0; turn < harness::chipNames().size(); ++turn) {
    const auto [gpu, wave] = harness::modeInTurn(turn, turn % 2 ? 64 : 32);
    const target::Chip& chip = *target::findChip(gpu);
    tool(
        "clang-22 --target=amdgcn-amd-amdhsa -mcode-object-version=5 -nogpulib -O2 -cl-kernel-arg-info k.cl "
        "-Xclang -fdenormal-fp-math-f32=ieee -o theirs.hsaco -mcpu=" +
        gpu + (chip.has(target::Feature::SramEcc) ? ":sramecc-" : "") +
        (chip.has(target::Feature::Xnack) ? ":xnack-" : "") + (wave == 64 ? " -mwavefrontsize64" : ""));
    succeed("compile k.cl -o ours.hsaco --gpu " + gpu + " --wave " + std::to_string(wave));
    const std::string theirs = describe("theirs.hsaco", chip);
    EXPECT_PRED2(contains, theirs, ".amdhsa_float_denorm_mode_32");
    EXPECT_PRED2(contains, theirs, "Flags: ");
    EXPECT_PRED2(contains, theirs, "hidden_dynamic_lds_size");
    EXPECT_EQ(describe("ours.hsaco", chip), theirs) << gpu;
  }
}

constexpr const char* kVariables = R"(
constant int first[] = {10, 20, 30}, second[] = {40, 50};
constant int* constant tables[] = {first + 1, second};
global int counter = 5, zeros[1000];
kernel void k(global int* out, int i) {
  const int own[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20};
  out[0] = tables[i][1];
  out[1] = counter++ + zeros[i]++;
  out[2] = own[i + 17];
}
)";

TEST_F(CodeObject, WithVariablesIsReadWithoutComplaintAndRuns) {
  folder.write("k.cl", kVariables);
  const std::string compile = "compile k.cl --cl-options=-cl-std=CL2.0 --no-cache ";
  succeed(compile + "-o k.hsaco");
  for (const std::string command : {"llvm-readelf-22 --all --hash-symbols", "llvm-objdump-22 -d"}) {
    const frontend::Outcome outcome = tool(command + " k.hsaco");
    EXPECT_EQ(outcome.errors, "");
    EXPECT_FALSE(contains(outcome.output, ".long")) << outcome.output;
  }
  EXPECT_PRED2(contains, tool("llvm-readelf-22 -r k.hsaco").output, "R_AMDGPU_RELATIVE64");
  // This listing follows the hash table's chains.
  EXPECT_PRED2(contains, tool("llvm-readelf-22 --hash-symbols k.hsaco").output, "k.kd");
  EXPECT_EQ(succeed("run k.hsaco --global 1 --arg zeros:12 --arg i32:0 --print 0=i32"), "30\n5\n18\n");
  EXPECT_EQ(succeed("run k.hsaco --global 1 --arg zeros:12 --arg i32:1 --print 0=i32"), "50\n5\n19\n");
  EXPECT_EQ(succeed("run k.cl --cl-options=-cl-std=CL2.0 --pointer-bits 32 --address-window 0x700000000 --global 1 "
                    "--arg zeros:12 --arg i32:1 --print 0=i32"),
            "50\n5\n19\n");
  EXPECT_EQ(succeed(compile + "-o -"), folder.read("k.hsaco"));

  const std::string code = assemble(succeed(compile + "-S --stats"), "gfx1030", 32);
  EXPECT_GT(code.size(), 40U);
  EXPECT_TRUE(tool("llvm-objcopy-22 -O binary --only-section=.text k.hsaco -").output.starts_with(code));
}

}  // namespace
}  // namespace wavecc::cli

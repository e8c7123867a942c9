// What only kernels need of the back end, and what makes their code short.
#include <regex>

#include "command.h"

namespace wavecc::cli {
namespace {

struct Case {
  const char* name;
  const char* body;
  const char* present;  // Both are regular expressions.
  const char* absent;
};

constexpr Case kCases[] = {
    {"a_global_id_leaves_lanes_an_offset", "size_t i = get_global_id(0); p[i] = q[i] * n + p[i];",
     R"(global_load_b32 v\d+, v\d+, s\[[^;]*global_load_b32[^;]*s_waitcnt vmcnt)", "v_add_co|vmcnt[^;]*global_load"},
    {"an_int_index_is_one_instruction", "int i = get_global_id(0); p[i] = 1;", "v_mad_i64_i32", "v_add_co|s_addc"},
    {"a_load_before_any_store_is_scalar", "int x = q[n]; p[0] = 1; if (n) p[1] = x;",
     R"(s_load_b32 s\d+, s\[\d+:\d+\], 0x0[^;]*lgkmcnt\(0\)[^;]*global_store)", "global_load"},
    {"a_load_after_a_store_is_not", "p[0] = 1; p[1] = q[n];", "global_load", "flat_"},
    {"nor_one_before_a_store_in_its_loop", "for (int i = 0; i < n; ++i) p[i] = q[i];", "global_load",
     R"(_0:[^;]*v_mov)"},
    {"nor_one_after_a_barrier", "barrier(CLK_GLOBAL_MEM_FENCE); p[1] = q[n];",
     "s_barrier[^;]*buffer_gl0_inv[^;]*global_load", "gl1_inv"},
    {"one_branch_ends_a_loop",
     "float sum = 0; for (int i = 0; i < n; ++i) sum += q[i + get_local_id(0)]; p[get_local_id(0)] = sum;",
     "s_cbranch_scc", "s_branch"},
};

TEST_F(Command, KernelsTakeTheShortWay) {
  std::string source;
  for (const Case& each : kCases)
    source += std::string("kernel void ") + each.name + "(global int* p, global int* q, int n) {" + each.body + "}\n";
  folder.write("k.cl", source);
  const std::string all = succeed("compile k.cl --gpu gfx1100 -S");
  for (const Case& each : kCases) {
    const size_t start = all.find(each.name);
    const std::string assembly = all.substr(start, all.find("s_endpgm", start) - start);
    EXPECT_TRUE(std::regex_search(assembly, std::regex(each.present))) << assembly;
    EXPECT_FALSE(std::regex_search(assembly, std::regex(each.absent))) << assembly;
  }
  EXPECT_EQ(succeed("check k.cl --gpu gfx1100 --strict"), "");
}

TEST_F(Command, KernelsPreferANumberToASignallingNan) {
  folder.write("k.cl", "kernel void k(global float* p) { p[0] = fmin(p[0], p[2]); p[1] = fmax(p[2], p[1]); }");
  EXPECT_EQ(succeed("run k.cl --global 1 --arg f32:0x7f800001,0xff800001,3 --print 0=f32"), "3\n3\n3\n");
}

TEST_F(Command, KernelsReachBothSidesOfAPointer) {
  folder.write("k.cl", R"(typedef struct { int a, b, c; } Triple;
kernel void k(global int* p, int back) {
  const int i = get_global_id(0);
  (p + 4)[i - back] = 10 + i;
  ((global Triple*)(p + 2))[get_global_id(0) + 1].b = 20 + i;
})");
  for (const std::string gpu : {"gfx1030", "gfx1100"})
    EXPECT_EQ(succeed("run k.cl --global 2 --local 1 --arg zeros:40 --arg i32:3 --print 0=i32 --gpu " + gpu),
              "0\n10\n11\n0\n0\n0\n20\n0\n0\n21\n");
}

}  // namespace
}  // namespace wavecc::cli

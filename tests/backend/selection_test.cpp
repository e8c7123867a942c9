// What makes the code short. Whether it is right is for the tests that run it.
#include <gtest/gtest.h>

#include <sstream>

#include "harness/ir/program.h"

namespace wavecc::backend {
namespace {

constexpr std::string_view kPrelude = R"(workgroup 64 1 1
  push_constant_bytes 8
  binding 0 0 StorageBuffer
  %buffer = BufferDescriptor 0 binding 0
  %u:b32 = Load PushConstant[0]
  %w:b32 = Load PushConstant[4]
  %lane = SystemValue LocalIdX
  %at = Shl %lane, 4
  %a:b32 = Load Buffer %buffer[%at]
  %b:b32 = Load Buffer %buffer[%at + 1024]
  %c:b32 = Load Buffer %buffer[%at + 2048]
)";

std::string assemblyOf(std::string_view body) {
  const std::string text = std::string(kPrelude) + std::string(body) + "\nStore Buffer %buffer[%at], %result";
  runner::Request request = harness::requestFor(text);
  request.outputs = WAVECC_OUTPUT_DISASSEMBLY;
  return harness::executableOf(request).disassembly;
}

struct Case {
  const char* why;
  const char* body;
  const char* present;  // In this order, separated by '|'.
  const char* absent;
};

constexpr Case kCases[] = {
    {"uniform arithmetic is scalar", "%p = Mul %u, %w\n%result = Xor %p, %a", "s_mul_i32", "v_mul"},
    {"a shift joins its add", "%s = Shl %a, 3\n%result = Add %s, %b", "v_lshl_add_u32", "v_add_nc"},
    {"a short product joins its add", "%p = Mul %lane, 77\n%result = Add %p, %b", "v_mad_u32_u24", "v_mul"},
    {"a product joins its sum", "%p = FMul %a, %b\n%result = FAdd %p, %c", "v_fma", "v_mul"},
    {"an exact product does not", "%p = FMul %a, %b Exact\n%result = FAdd %p, %c", "v_mul_f32|v_add_f32", "v_fma"},
    {"a negation is a modifier", "%n = FNeg %b\n%result = FAdd %a, %n", "v_sub", "v_xor"},
    {"a half is read in place", "%h:b16 = Extract %a at 2\n%f:b32 = FConvert %h\n%result = FMul %f, %b",
     "v_fma_mix_f32", "v_cvt"},
    {"a mixed product takes no literal", "%h:b16 = Extract %a at 2\n%f:b32 = FConvert %h\n%result = FMul %f, 0.3",
     "s_mov_b32|v_fma_mix_f32", ".long"},
    {"two halves are one instruction, which picks and negates them",
     "%l:b16 = Extract %a\n%h:b16 = Extract %a at 2\n%s:b16 = Extract %b at 2\n%p = FMul %h, %s\n%q = FMul %l, %s\n"
     "%n = FNeg %p\n%x = FAdd %n, 2\n%y = FAdd %q, 2\n%result = Collect %x, %y",
     "v_pk_fma_f16|2.0|neg_lo", "v_perm"},
    {"each wait is exact", "%s = FRcp %a\n%t = FMul %s, %b\n%result = FMax %t, %c",
     "vmcnt(2)|v_rcp|vmcnt(1)|v_mul|vmcnt(0)", "s_nop"},
    {"a coherent load passes both caches", "%result:b32 = Load Buffer %buffer[%at + 8] Coherent", "offset:8 glc dlc",
     "slc"},
    {"the device's scope waits for stores, and then empties the caches",
     "Store Buffer %buffer[%at + 4], %b\nBarrier memory Device Acquire Release DeviceMemory\n%result = Not %a",
     "buffer_store|s_waitcnt_vscnt|buffer_gl1_inv|buffer_gl0_inv|buffer_store", "s_barrier"},
    {"a uniform branch leaves EXEC alone",
     "%test = ULt %u, %w\nIf %test {\nStore Buffer %buffer[%at + 4], %b\n}\n%result = Not %a",
     "s_cmp_lt_u32|s_cbranch_scc0", "exec"},
    {"a short divergent arm has no branch",
     "%test = ULt %a, %w\nIf %test {\nStore Buffer %buffer[%at + 4], %b\n}\n%result = Not %a",
     "v_cmpx|s_mov_b64 exec, -1", "s_cbranch"},
    {"a loop's counter needs no copy",
     "Loop @l {\n%result:b32 = LoopPhi %a, %next\n%done = ULt %b, %result\nExit @l if %done\n%next = Add %result, "
     "%c\n}",
     "v_cmpx|v_add_nc_u32|s_branch", "v_mov"},
};

TEST(Selection, TakesTheShortWay) {
  for (const Case& each : kCases) {
    const std::string assembly = assemblyOf(each.body);
    SCOPED_TRACE(each.why + ("\n" + assembly));
    std::istringstream wanted(each.present);
    size_t position = 0;
    for (std::string word; position != std::string::npos && std::getline(wanted, word, '|');) {
      position = assembly.find(word, position);
      EXPECT_NE(position, std::string::npos) << word;
    }
    EXPECT_EQ(assembly.find(each.absent), std::string::npos);
  }
}

TEST(Selection, AMatrixProductWaitsOnlyForAFactorThatTheLastOneMade) {
  const std::string text = std::string(kPrelude) + R"(%low:b128 = Load Buffer %buffer[%at + 4096]
    %m = Collect %low, %low
    %first = MatrixProduct %m, %m, %m at 1
    %sum = MatrixProduct %m, %m, %first at 1
    %square = MatrixProduct %sum, %m, %m at 1
    Store Buffer %buffer[%at], %square)";
  runner::Request request = harness::requestFor(text);
  request.chip = "gfx1100";
  request.waveSize = 32;
  request.outputs = WAVECC_OUTPUT_DISASSEMBLY;
  std::istringstream words(harness::executableOf(request).disassembly);
  std::string order;
  for (std::string word; words >> word;) order += word.starts_with("v_wmma") ? "P" : word == "v_nop" ? "-" : "";
  EXPECT_EQ(order, "PP-P");
}

}  // namespace
}  // namespace wavecc::backend

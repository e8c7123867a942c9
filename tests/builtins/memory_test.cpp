// The built-in functions that reach memory: printf, copies by a workgroup, and those of whole vectors.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "program.h"

namespace wavecc::test {
namespace {

using testing::ElementsAre;

TEST(Printf, FormatsEveryKindOfArgument) {
  constexpr const char* kSource = R"(
    kernel void print(global int* in) {
      int i = in[0];
      printf("a:b\\ 100%% %s|%5s|%s|%c %d %#lx %.2f\n", "text", "ab", "", 'a' + i, -i, (long)i << 40, i / 8.0f);
      printf("%v2hhd %v3hu %.1v4hlf %v2ld\n", (char2)(-i, 3), (ushort3)(1, i, 65535), (float4)(0.5f, i, 2, 3), (long2)(-1, i));
      printf("end");
    })";
  for (const Build& build :
       {Build(), Build{.options = "-cl-opt-disable"}, Build{.toolchain = harness::Toolchain{15, 0, 32}}}) {
    Program program(kSource, build);
    EXPECT_EQ(program.run("print", {program.upload(std::vector{2})}),
              "a:b\\ 100% text|   ab||c -2 0x20000000000 0.25\n-2,3 1,2,65535 0.5,2.0,2.0,3.0 -1,2\nend");
  }
}

TEST(Printf, FailsInTheLanesWhoseRecordsDoNotFit) {
  Program program(R"(kernel void print(global int* out) { out[get_global_id(0)] = printf("%c", 'x'); })",
                  {harness::modeInTurn(10, 64)});
  program.printfBytes = 8 + 70 * 8 + 4;
  const uint64_t out = program.allocate(4 * 100);
  EXPECT_EQ(program.run("print", {out}, 100, 100), std::string(70, 'x'));
  EXPECT_EQ(std::ranges::count(program.download<int>(out, 100), 0), 70);
  EXPECT_EQ(std::ranges::count(program.download<int>(out, 100), -1), 30);
}

TEST(Printf, RefusesAStringThatIsChosenAtRunTime) {
  const auto compile = [] { Program(R"(kernel void k(constant char* s) { printf("%s!", s); })"); };
  EXPECT_THAT(compile, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("string literal")));
}

TEST(AsyncCopies, GatherAndScatterWithAnyWorkgroup) {
  const std::string source = R"(
    kernel void reverse(global const short3* in, global short3* out) {
      local short3 a[150], b[150];
      event_t event = async_work_group_strided_copy(a, in, 100, 2, 0);
      event = async_work_group_copy(a + 100, in + 200, 50, event);
      wait_group_events(1, &event);
      for (int i = get_local_id(0); i < 150; i += get_local_size(0)) b[i] = a[149 - i];
      barrier(CLK_LOCAL_MEM_FENCE);
      event = async_work_group_strided_copy(out, b, 150, 3, 0);
      wait_group_events(1, &event);
    })";
  const std::string withoutMacros = "#undef async_work_group_strided_copy\n#undef wait_group_events\n" + source;
  std::vector<int16_t> in(4 * 250);
  std::iota(in.begin(), in.end(), 1);
  std::vector<int16_t> expected(4 * 450);
  for (int i = 0; i < 150; ++i) std::copy_n(&in[4 * (i < 100 ? 2 * i : 100 + i)], 4, &expected[4 * 3 * (149 - i)]);
  for (const auto& [text, lanes] :
       {std::pair(source, 70U), std::pair(withoutMacros, 1U), std::pair(withoutMacros, 100U)}) {
    Program program(text);
    const uint64_t out = program.allocate(2 * expected.size());
    program.run("reverse", {program.upload(in), out}, lanes, lanes);
    std::vector<int16_t> actual = program.download<int16_t>(out, expected.size());
    for (size_t padding = 3; padding < actual.size(); padding += 4) actual[padding] = expected[padding];
    EXPECT_EQ(actual, expected) << lanes;
  }
}

TEST(Vectors, MoveAtAnyElementAndGiveEachComponentItsOwnResults) {
  Program program(R"(
    kernel void k(global const char* in, global int* out, global float* reals) {
      vstore3(convert_int3(vload3(1, in + 1)), 1, out);
      char16 all16 = vload16(0, in + 1);
      out[0] = any(all16), out[1] = all(all16), out[2] = all(all16.s33);
      out[6] = shuffle(all16, as_uchar2(all16.s56)).y;
      float3 whole;
      vstore3(modf(vload3(0, reals), &whole), 1, reals);
      vstore3(whole, 2, reals);
      frexp(vload3(0, reals), (global int3*)(out + 8));
    })",
                  {harness::modeInTurn(11, 32)});
  const uint64_t in = program.upload(std::vector<int8_t>{0, 1, 2, 3, -4, 5, 6, 31, 8, 9, 10, 11, 12, 13, 14, 15, 16});
  const uint64_t out = program.allocate(48);
  const uint64_t reals = program.upload(std::vector<float>{1.5, -2.25, 8, 0, 0, 0, 0, 0, 0});
  program.run("k", {in, out, reals});
  EXPECT_THAT(program.download<int>(out, 11), ElementsAre(1, 0, 1, -4, 5, 6, 16, 0, 1, 2, 4));
  EXPECT_THAT(program.download<float>(reals + 12, 6), ElementsAre(0.5, -0.25, 0, 1, -2, 8));
}

}  // namespace
}  // namespace wavecc::test

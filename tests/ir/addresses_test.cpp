// What the builder makes of addresses, which the evaluator cannot judge.
#include <gtest/gtest.h>

#include "ir/text.h"

namespace wavecc::ir {
namespace {

// The last line of the simplified code. The arguments print as %1 and on, in order, if they are used.
std::string lastLine(std::string_view code) {
  Arena arena;
  Shader shader(arena);
  std::string text = print(parse(code, shader, Effort::Simplify));
  text.pop_back();
  return text.substr(text.rfind('\n') + 1);
}

TEST(Addresses, ConstantsReachTheImmediateThroughScaling) {
  EXPECT_EQ(lastLine(R"(
    %i = Argument 0
    %row = Argument 1
    %next = Add %i, 3
    %index = Add %next, %row
    %offset = Mul %index, 16
    Store Shared[%offset], 7 align 1)"),
            "Store Shared[%4 + 48], 7 align 16");
}

TEST(Addresses, NoWrapStaysOnlyIfBoundsProveIt) {
  EXPECT_EQ(lastLine("%i = Argument 0\n%j = Add %i, 4\nStore Scratch[%j], 7 NoWrap"),
            "Store Scratch[%1 + 4], 7 align 4");
  EXPECT_EQ(lastLine("%i = Argument 0 largest 99\n%j = Add %i, 4\nStore Scratch[%j], 7"),
            "Store Scratch[%1 + 4], 7 align 4 NoWrap");
}

TEST(Addresses, AGlobalAddressSplitsIntoBaseOffsetAndImmediate) {
  EXPECT_EQ(lastLine(R"(
    %base:b64 = Argument 0
    %offset = Argument 1
    %wide:b64 = ZeroExtend %offset
    %before = Add %base, -8
    %address = Add %before, %wide
    Store Global %address[0], 7)"),
            "Store Global %1[%2 - 8], 7 align 4");
}

TEST(Addresses, AGlobalOffsetThatMayWrapKeepsItsConstant) {
  EXPECT_EQ(lastLine("%base:b64 = Argument 0\n%i = Argument 1\n%j = Add %i, 4\nStore Global %base[%j], 7"),
            "Store Global %1[%3], 7 align 4");
}

TEST(Addresses, ALoopCounterIsAsAlignedAsItsStartAndStep) {
  Arena arena;
  Shader shader(arena);
  const Function function = parse(R"(
    Loop @rows {
      %i = LoopPhi 64, %next
      Store Shared[%i], 7
      %next = Add %i, 24
      %done = ULt 1000, %next
      Exit @rows if %done
    })",
                                  shader, Effort::Simplify);
  EXPECT_EQ(function.bounds[function.scopes[ScopeId(0)].begin + 1].trailingZeros(), 3U);
}

}  // namespace
}  // namespace wavecc::ir

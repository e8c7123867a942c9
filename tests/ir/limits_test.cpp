// The limits of docs/ir.md, under caps on stack, memory and time.
#include <gmock/gmock.h>

#include "harness/caps.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace wavecc::ir {
namespace {

using testing::HasSubstr;

// Empty if `work` is within every limit.
std::string refusalOf(const std::function<Function(Shader&)>& work) {
  const std::optional<Error> error = harness::underCaps([&] {
    Arena arena;
    Shader shader(arena);
    verify(work(shader));
    return std::nullopt;
  });
  EXPECT_TRUE(!error || error->kind() == Error::Kind::Unsupported) << error->what();
  return error ? error->what() : "";
}

std::string refusalOf(const std::string& text) {
  return refusalOf([&](Shader& shader) { return parse(text, shader, Effort::Simplify); });
}

std::string repeated(int count, std::string_view piece) {
  std::string text;
  for (int i = 0; i < count; ++i) text += piece;
  return text;
}

TEST(Limits, ScopesNestAtMost4096Deep) {
  const auto nested = [](int depth) { return repeated(depth, "Block @b {\n") + repeated(depth, "}\n"); };
  EXPECT_EQ(refusalOf(nested(4096)), "");
  EXPECT_THAT(refusalOf(nested(4097)), HasSubstr("nest more than 4096 deep"));
}

TEST(Limits, TextHasAtMostHalfAMillionInstructions) {
  EXPECT_THAT(refusalOf(repeated((1 << 19) + 1, "Undef\n")), HasSubstr("over 524288 instructions"));
  EXPECT_THAT(refusalOf("%x = Collect 1" + repeated(1 << 19, ",1")), HasSubstr("over 524288 instructions"));
}

TEST(Limits, ALongCommentTakesNoMemory) { EXPECT_EQ(refusalOf("//" + std::string(32 << 20, 'x')), ""); }

TEST(Limits, EachSpaceHasAtMost16MiB) {
  EXPECT_EQ(refusalOf(repeated(2, "local 8388608\n")), "");
  EXPECT_THAT(refusalOf(repeated(512, "local 8388608\n")), HasSubstr("more than 16777216 bytes"));
  EXPECT_THAT(refusalOf("data 00\ndata " + std::string(32 << 20, '0')), HasSubstr("more than 16777216 bytes"));
}

TEST(Limits, NoPassMakesOverAMillionInstructions) {
  const auto endless = [](Shader& shader) {
    Builder builder(shader, Effort::Simplify);
    while (builder.reachable()) builder.barrier({});
    return builder.finish();
  };
  EXPECT_THAT(refusalOf(endless), HasSubstr("over 1048576 instructions"));
}

// Each phi is seen to be always true only in a copy of the function that lacks the one before.
TEST(Limits, ExitsDecideEachOtherOnlySoManyTimes) {
  const auto chain = [](int length) {
    std::string phis = "%p0 = LoopPhi true, %p0\n", body;
    for (int i = 0; i < length; ++i) {
      phis += fmt::format("%p{0} = LoopPhi true, %next{0}\n", i + 1);
      body += fmt::format(R"(%mask{0}:b64 = Load Shared[0] Volatile
                             %c{0} = InverseBallot %mask{0}
                             %next{1} = Or %p{0}, %c{0}
                             If %c{0} {{
                               Store Shared[8], {0}
                               Exit @loop if %p{0}
                             }}
                            )",
                          i, i + 1);
    }
    return "Loop @loop {\n" + phis + body + "}";
  };
  EXPECT_EQ(refusalOf(chain(16)), "");
  EXPECT_THAT(refusalOf(chain(2000)), HasSubstr("over 16 exits"));
}

}  // namespace
}  // namespace wavecc::ir

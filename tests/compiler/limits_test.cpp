// Shapes whose cost grows faster than their size, through to code, under caps on stack, memory and time.
#include <gmock/gmock.h>

#include "harness/caps.h"
#include "harness/ir/program.h"

namespace wavecc {
namespace {

using testing::HasSubstr;

// In `opening` and `closing`, {0} is the depth.
std::string nest(unsigned depth, std::string_view opening, std::string_view closing) {
  std::string text = "workgroup 64\nshared_bytes 8192\n%lane = SystemValue LocalIdX\n";
  for (unsigned level = 0; level < depth; ++level) text += fmt::format(fmt::runtime(opening), level);
  text += "Store Shared[%lane], 1:b8\n";
  for (unsigned level = depth; level-- > 0;) text += fmt::format(fmt::runtime(closing), level);
  return text;
}

std::string loopsThatAllLeaveTheFirst(unsigned depth) {
  return nest(depth, R"(Loop @loop{0} {{
    %trip{0}:b32 = LoopPhi 0, %next{0}
    %done{0} = ULe %lane, %trip{0}
    Exit @loop{0} if %done{0}
    %byte{0}:b8 = Load Shared[%trip{0}]
    %found{0} = ULe %byte{0}, 7
    Exit @loop0 if %found{0}
  )",
              "%next{0} = Add %trip{0}, 1\n}}\n");
}

// Empty if it compiles.
std::string refusalOf(const std::string& text) {
  const std::optional<Error> error = harness::underCaps([&]() -> std::optional<Error> {
    runner::Request request = harness::requestFor(text);
    request.chip = "gfx1100";
    request.validate = false;
    const runner::Compilation compilation = runner::Compiler().compile(request);
    if (compilation.status == WAVECC_OK) return std::nullopt;
    return Error(Error::Kind::Unsupported, Origin::Unknown,
                 fmt::format("{}: {}", wavecc_status_name(compilation.status), compilation.log()));
  });
  return error ? error->what() : "";
}

TEST(Limits, BranchesCompileAtTheDeepestNesting) {
  constexpr std::string_view kOpening = "%b{0}:b8 = Load Shared[%lane + {0}]\n%c{0} = ULe %b{0}, 7\nIf %c{0} {{\n";
  EXPECT_EQ(refusalOf(nest(4096, kOpening, "Store Shared[%lane + {0}], 2:b8\n}}\n")), "");
}

TEST(Limits, HundredsOfNestedLoopsCompile) { EXPECT_EQ(refusalOf(loopsThatAllLeaveTheFirst(300)), ""); }

TEST(Limits, ThousandsOfNestedLoopsAreRefused) {
  const std::string text = nest(4096, R"(Loop @loop{0} {{
    %trip{0}:b32 = LoopPhi 0, %next{0}
    %done{0} = ULe %lane, %trip{0}
    Exit @loop{0} if %done{0}
  )",
                                "%next{0} = Add %trip{0}, 1\n}}\n");
  EXPECT_THAT(refusalOf(text), HasSubstr("too many values are live"));
}

}  // namespace
}  // namespace wavecc

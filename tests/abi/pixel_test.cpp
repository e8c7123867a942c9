// What lowering a fragment shader decides that no picture from the emulator shows.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <string>

#include "abi/graphics/hardware_shader.h"
#include "ir/hardware.h"
#include "ir/text.h"

namespace wavecc::abi {
namespace {

class Pixel : public testing::Test {
 protected:
  ir::Function lower(const char* chip, const std::string& text, const GraphicsState& state = {}) {
    ir::Shader& shader = *new (arena_.allocate<ir::Shader>(1)) ir::Shader(arena_);
    const ir::Function function = ir::parse("stage Fragment\n" + text, shader, ir::Effort::Simplify);
    const Layout layout = Layout::infer(shader);
    return lowerFragmentStage(function, {*target::findChip(chip), state, layout, 0, ir::Effort::Simplify}).function;
  }

 private:
  Arena arena_;
};

// RADV offers it from the same chip on.
TEST_F(Pixel, RefusesCoverageAfterDepthBeforeGfx10) {
  const std::string text = "fragment Any early_tests post_depth_coverage\n";
  EXPECT_NO_THROW(lower("gfx1010", text));
  try {
    lower("gfx900", text);
    ADD_FAILURE() << "it was compiled";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::Unsupported);
  }
}

// ACO names the depth target only if no colour is exported, and takes an epilog to export one.
TEST_F(Pixel, EndsAnEmptyWaveOnATargetThatItsEpilogUses) {
  const auto targetWith = [&](const std::string& colour) {
    const ir::Function function = lower("gfx1100", R"(fragment Any
      output 0 Float 32
      output 296 Float 32
      %z = SystemValue FragCoordZ
      %front = SystemValue FrontFacing
      If %front {
        Discard
      }
      )" + colour + "Output 0, 0, %z at 296",
                                        {.fragmentEpilog = true});
    const auto* keep = std::ranges::find(function.instructions, ir::Op::KeepLanes, &ir::Instruction::op);
    return keep == function.instructions.end() ? -1 : int{std::bit_cast<ir::Export>(keep->immediate).target};
  };
  EXPECT_EQ(targetWith("Output 0, 0, %z at 0\n"), ir::Export::Colour0);
  EXPECT_EQ(targetWith(""), ir::Export::Depth);
}

}  // namespace
}  // namespace wavecc::abi

// Spilling beside what only fragment shaders have.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "harness/ir/program.h"

namespace wavecc::backend {
namespace {

constexpr uint32_t kRgba32Float = 109;  // As Vulkan numbers it.

// It also gives two weights, `%i` and `%j`.
std::string fragmentHeader(unsigned inputs, unsigned outputs) {
  std::string text = "stage Fragment\nbinding 0 0 CombinedImageSampler\n";
  for (unsigned i = 0; i < inputs; ++i) text += fmt::format("input {} Float 32\n", i);
  for (unsigned i = 0; i < outputs; ++i) text += fmt::format("output {} Float 32\n", i);
  return text + "%i:b32 = SystemValue FragCoordX\n%j:b32 = SystemValue FragCoordY\n";
}

// Makes `%v0` and on from `%x`, and then `%sum`, so that all are live at once.
std::string manyValues(unsigned count) {
  std::string text = "%v0 = FSinTurns %x\n";
  for (unsigned i = 1; i <= count; ++i) text += fmt::format("%v{} = FSinTurns %v{}\n", i, i - 1);
  text += fmt::format("%s0 = FCosTurns %v{}\n", count);
  for (unsigned i = 0; i < count; ++i) text += fmt::format("%s{0} = Fma %s{1}, %s0, %v{1}\n", i + 1, i);
  return text + fmt::format("%sum = FCosTurns %s{}\n", count);
}

runner::Request withFewestVgprs(const std::string& text) {
  runner::Request request = harness::requestFor(text);
  request.chip = "gfx1100";
  request.vgprLimit = WAVECC_FEWEST_VGPRS;
  request.outputs = WAVECC_OUTPUT_DISASSEMBLY;
  return request;
}

TEST(Spilling, ADualSourceExportGetsEveryLaneBack) {
  // The scan sets four VGPRs aside, and the sample's coordinates take more.
  std::string text = fragmentHeader(0, 8) + R"(
    %wide:b64 = FConvert %i
    %scan = InclusiveScan FAdd %wide
    %x:b32 = FConvert %scan
    %image:b256 = ImageDescriptor 0 binding 0
    %sampler = SamplerDescriptor 0 binding 0
    %address = Collect %i, %j
    %near = FLt %i, %j
    If %near {
    )" + manyValues(20) +
                     R"(
      %texel:b32 = ImageSample %image, %sampler, %address 2D Implicit components 0x1
      %lit = FMul %texel, %sum
    } Else {
    }
    %c0 = Phi %lit, %j
  )";
  for (unsigned i = 0; i < 8; ++i)
    text += fmt::format("%c{0} = FSinTurns %c{1}\nOutput 0, 0, %c{0} at {1}\n", i + 1, i);
  runner::Request request = withFewestVgprs(text);
  request.graphics = {.flags = WAVECC_GRAPHICS_DUAL_SOURCE_BLEND,
                      .targets = {{.size = sizeof(wavecc_colour_target), .format = kRgba32Float}}};
  const std::string code = harness::executableOf(request).disassembly;

  std::istringstream lines(code.substr(code.rfind("v_cndmask")));
  unsigned reloads = 0;
  bool isWholeWave = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" exec, ") != std::string::npos) isWholeWave = line.ends_with("-1");
    if (line.find("scratch_load") == std::string::npos) continue;
    ++reloads;
    EXPECT_TRUE(isWholeWave) << code;
  }
  EXPECT_GT(reloads, 0U) << code;
}

TEST(Spilling, HoistedParametersKeepTheirRegisters) {
  constexpr unsigned kInputs = 16;
  std::string text = fragmentHeader(kInputs, 1) + "%p0 = FSinTurns %i\n";
  for (unsigned i = 0; i < kInputs; ++i)
    text += fmt::format("%in{1}:b32 = Interpolate %i, %j at {1}\n%p{0} = Fma %p{1}, %p{1}, %in{1}\n", i + 1, i);
  text += fmt::format("%x = FSinTurns %p{}\n", kInputs) + R"(
    %y = FCosTurns %x
    %z = FCosTurns %y
    %w = FCosTurns %z
    %image:b256 = ImageDescriptor 0 binding 0
    %sampler = SamplerDescriptor 0 binding 0
    %address = Collect %x, %y, %z, %w
    %near = FLt %x, %y
    If %near {
    )" + manyValues(20) +
          R"(
      %texel:b32 = ImageSample %image, %sampler, %address 3D Implicit MinLod components 0x1
      %lit = FMul %texel, %sum
    } Else {
    }
    %colour = Phi %lit, %x
    Output 0, 0, %colour at 0)";
  const std::string code = harness::executableOf(withFewestVgprs(text)).disassembly;
  EXPECT_NE(code.find("scratch_store"), std::string::npos) << code;
}

}  // namespace
}  // namespace wavecc::backend

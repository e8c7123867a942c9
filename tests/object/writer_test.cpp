#include "object/writer/writer.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace wavecc::object {
namespace {

TEST(Writer, TheGapAfterAKernelWithoutPaddingHoldsZeros) {
  constexpr uint32_t kWords = 32;  // Half of the alignment of kernels.
  const std::vector<uint32_t> words(kWords + 1, 0xbf810000);
  const std::span<const uint32_t> code = std::span(words).first(kWords), none = std::span(words).subspan(kWords, 0);
  KernelEntry kernels[] = {{.name = "first", .code = code, .padding = none},
                           {.name = "second", .code = code, .padding = none}};
  Arena arena;
  const std::span<const std::byte> file = writeCodeObject({*target::findChip("gfx900"), kernels}, arena);
  ASSERT_EQ(kernels[1].fileOffset - kernels[0].fileOffset, 8 * kWords);
  EXPECT_EQ(std::ranges::count(file.subspan(kernels[0].fileOffset + 4 * kWords, 4 * kWords), std::byte{0}), 4 * kWords);
}

}  // namespace
}  // namespace wavecc::object

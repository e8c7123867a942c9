#include "target/formats/formats.h"

#include <algorithm>

namespace wavecc::target {
namespace {

constexpr FormatInfo kFormats[] = {
#define FORMAT(name, gfx10, gfx11, type, ...) {#name, gfx10, gfx11, NumericType::type, {__VA_ARGS__}},
#include "target/formats/formats.def"
};

struct DataFormat {
  std::array<uint8_t, 4> bits;
  uint8_t number;
};

// clang-format off
constexpr DataFormat kDataFormats[] = {
    {{8}, 1},           {{16}, 2},           {{8, 8}, 3},         {{32}, 4},        {{16, 16}, 5},
    {{11, 11, 10}, 6},  {{10, 10, 10, 2}, 9}, {{8, 8, 8, 8}, 10}, {{32, 32}, 11},   {{16, 16, 16, 16}, 12},
    {{32, 32, 32}, 13}, {{32, 32, 32, 32}, 14}, {{5, 6, 5}, 16},  {{5, 5, 5, 1}, 17}, {{1, 5, 5, 5}, 18},
    {{4, 4, 4, 4}, 19}, {{9, 9, 9}, 34},     {{4, 4}, 57},
};
// By NumericType.
constexpr uint8_t kNumberFormats[] = {0, 1, 9, 4, 5, 7, 2, 3, 7};
// clang-format on

constexpr auto kGcnImageNumbers = [] {
  std::array<uint16_t, std::size(kFormats)> numbers{};
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = uint16_t(std::ranges::find(kDataFormats, kFormats[i].bits, &DataFormat::bits)->number |
                          kNumberFormats[unsigned(kFormats[i].type)] << 6);
  return numbers;
}();

template <uint32_t (*NumberOf)(const Chip&, Format)>
std::optional<Format> findBy(const Chip& chip, uint32_t number) {
  for (unsigned i = 0; i < unsigned(Format::Count); ++i)
    if (NumberOf(chip, Format(i)) == number) return Format(i);
  return std::nullopt;
}

}  // namespace

const FormatInfo& info(Format format) { return kFormats[unsigned(format)]; }

uint32_t imageFormatNumber(const Chip& chip, Format format) {
  if (!chip.has(Feature::UnifiedFormats)) return kGcnImageNumbers[unsigned(format)];
  return chip.generation >= Generation::Gfx11 ? info(format).gfx11Number : info(format).gfx10Number;
}

// A format that no buffer can have gets a number that no field can hold.
uint32_t formatNumber(const Chip& chip, Format format) {
  const uint32_t number = imageFormatNumber(chip, format);
  if (chip.has(Feature::UnifiedFormats)) return number;
  return info(format).suitsBuffers() ? (number & 0xf) | number >> 6 << 4 : number << 7;
}

std::optional<Format> findFormat(const Chip& chip, uint32_t number) { return findBy<formatNumber>(chip, number); }

std::optional<Format> findImageFormat(const Chip& chip, uint32_t number) {
  return findBy<imageFormatNumber>(chip, number);
}

}  // namespace wavecc::target

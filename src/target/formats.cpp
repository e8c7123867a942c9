#include "target/formats.h"

namespace wavecc::target {
namespace {

constexpr FormatInfo kFormats[] = {
#define FORMAT(name, gfx10, gfx11, type, ...) {#name, gfx10, gfx11, NumericType::type, {__VA_ARGS__}},
#include "target/formats.def"
};

}  // namespace

const FormatInfo& info(Format format) { return kFormats[unsigned(format)]; }

uint32_t formatNumber(const Chip& chip, Format format) {
  return chip.generation >= Generation::Gfx11 ? info(format).gfx11Number : info(format).gfx10Number;
}

std::optional<Format> findFormat(const Chip& chip, uint32_t number) {
  for (unsigned i = 0; i < unsigned(Format::Count); ++i)
    if (formatNumber(chip, Format(i)) == number) return Format(i);
  return std::nullopt;
}

}  // namespace wavecc::target

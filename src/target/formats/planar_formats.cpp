#include "target/formats/planar_formats.h"

namespace wavecc::target {
namespace {

// Each depth has the same five layouts in a row.
#define DEPTH(first, bits)                                                                                 \
  {(first), 3, bits, true, true}, {(first) + 1, 2, bits, true, true}, {(first) + 2, 3, bits, true, false}, \
      {(first) + 3, 2, bits, true, false}, {                                                               \
    (first) + 4, 3, bits, false, false                                                                     \
  }

constexpr PlanarFormat kFormats[] = {DEPTH(1000156002, 8), DEPTH(1000156012, 10), DEPTH(1000156022, 12),
                                     DEPTH(1000156029, 16)};

#undef DEPTH

}  // namespace

const PlanarFormat* findPlanarFormat(uint32_t number) {
  for (const PlanarFormat& format : kFormats)
    if (format.number == number) return &format;
  return nullptr;
}

}  // namespace wavecc::target

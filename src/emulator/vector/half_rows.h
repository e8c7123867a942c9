// Converts 32 lanes between halves and floats with the host's F16C instructions, where it has them.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "emulator/vector/lane_function.h"

namespace wavecc::emulator {

#if defined(__x86_64__)

// Gives up if a lane holds a NaN, because the host would make it quiet.
[[WAVECC_WIDE_HOST]] inline bool widenWithHost(Row& to, const Row& from) {
  const auto* words = reinterpret_cast<const __m256i*>(from.data());
  const __m256i halves[] = {_mm256_permute4x64_epi64(_mm256_packus_epi32(words[0], words[1]), 0xd8),
                            _mm256_permute4x64_epi64(_mm256_packus_epi32(words[2], words[3]), 0xd8)};
  const __m256i magnitude = _mm256_set1_epi16(0x7fff);
  const __m256i largest = _mm256_max_epi16(halves[0] & magnitude, halves[1] & magnitude);
  if (_mm256_movemask_epi8(_mm256_cmpgt_epi16(largest, _mm256_set1_epi16(0x7c00)))) return false;
  auto* floats = reinterpret_cast<__m256*>(to.data());
  for (unsigned i = 0; i < 2; ++i) {
    floats[2 * i] = _mm256_cvtph_ps(_mm256_castsi256_si128(halves[i]));
    floats[2 * i + 1] = _mm256_cvtph_ps(_mm256_extracti128_si256(halves[i], 1));
  }
  return true;
}

[[WAVECC_WIDE_HOST]] inline bool narrowWithHost(Row& row) {
  for (unsigned i = 0; i < kRowLanes / 8; ++i) {
    const __m128i halves = _mm256_cvtps_ph(reinterpret_cast<const __m256*>(row.data())[i], _MM_FROUND_CUR_DIRECTION);
    reinterpret_cast<__m256i*>(row.data())[i] = _mm256_cvtepu16_epi32(halves);
  }
  return true;
}

#else

inline bool widenWithHost(Row&, const Row&) { return false; }
inline bool narrowWithHost(Row&) { return false; }

#endif

}  // namespace wavecc::emulator

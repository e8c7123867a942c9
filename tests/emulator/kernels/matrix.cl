// D = A * B + C for 16 by 16 matrices. Each wave has its own three, and the host multiplies them by the definition.
// The elements are small whole numbers, so that no sum is rounded.
#if FROM_GFX(11)
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))

// `which` is 0 for A, 1 for B and 2 for C.
INLINE uint wordOf(const global uint* allIn, uint which, uint row, uint column) {
  return allIn[(globalIndex() / waveSize() * 3 + which) * 256 % 7000 + 16 * row + column];
}
#define SMALL(which, row, column) ((int)(wordOf(allIn, which, row, column) % 7) - 3)
#define RESULT(row, column) allOut[globalIndex() / waveSize() * 512 + 16 * (row) + (column)]

#ifdef __AMDGCN__
#define GROUP (laneId() / 16)
#define LINE (laneId() % 16)
#define SUMS (256 / WAVE)
#if GENERATION == 11
// Each lane has a whole line of a factor. A 16-bit sum takes a whole register.
#define FACTORS 16
#define DEPTH(i) (i)
#define ROW(i) (i * (WAVE / 16) + GROUP)
#define SPREAD 2
#define HIGH_HALF , 1
#define WMMA_FOR(name, wave) __builtin_amdgcn_wmma_##name##_w##wave
#else
#define FACTORS SUMS
#define DEPTH(i) (i / 4 * 8 + GROUP * 4 + i % 4)
#define ROW(i) (GROUP % 2 * 8 + GROUP / 2 * 4 + i)
#define SPREAD 1
#define HIGH_HALF
#define WMMA_FOR(name, wave) __builtin_amdgcn_wmma_##name##_w##wave##_gfx12
#endif
#define WMMA_OF(name, wave) WMMA_FOR(name, wave)
#define WMMA(name) WMMA_OF(name, WAVE)

#define FLOAT_PRODUCT(name, Factor, toFactor, Sum, toSum, fromSum, spread, ...)                 \
  KERNEL(matrix_##name) {                                                                       \
    VECTOR(Factor, FACTORS) a, b;                                                               \
    VECTOR(Sum, SUMS * spread) c = 0;                                                           \
    for (uint i = 0; i < FACTORS; ++i) {                                                        \
      a[i] = toFactor(SMALL(0, LINE, DEPTH(i)));                                                \
      b[i] = toFactor(SMALL(1, DEPTH(i), LINE));                                                \
    }                                                                                           \
    for (uint i = 0; i < SUMS; ++i) c[i * spread + spread - 1] = toSum(SMALL(2, ROW(i), LINE)); \
    c = WMMA(name)(a, b, c __VA_ARGS__);                                                        \
    for (uint i = 0; i < SUMS; ++i) RESULT(ROW(i), LINE) = (int)fromSum(c[i * spread + spread - 1]); \
  }

// A is signed and B is not. On gfx12, only 32 lanes hold 4-bit factors.
#define INTEGER_PRODUCT(name, bits, Factors, count, depth)                             \
  KERNEL(matrix_##name) {                                                              \
    union { Factors whole; uint words[4]; } a = {0}, b = {0};                          \
    VECTOR(int, SUMS) c;                                                               \
    for (uint i = 0; i < count; ++i) {                                                 \
      a.words[i * bits / 32] |= wordOf(allIn, 0, LINE, depth) % (1 << bits) << i * bits % 32; \
      b.words[i * bits / 32] |= wordOf(allIn, 1, depth, LINE) % (1 << bits) << i * bits % 32; \
    }                                                                                  \
    for (uint i = 0; i < SUMS; ++i) c[i] = wordOf(allIn, 2, ROW(i), LINE);             \
    c = WMMA(name)(1, a.whole, 0, b.whole, c, bits == 8);                              \
    for (uint i = 0; i < SUMS; ++i) RESULT(ROW(i), LINE) = c[i];                       \
  }
#else
#define EACH_RESULT for (uint i = laneId(), row = i / 16, column = i % 16; i < 256; i += waveSize(), row = i / 16)

#define FLOAT_PRODUCT(name, ...)                                                  \
  KERNEL(matrix_##name) {                                                         \
    EACH_RESULT {                                                                 \
      int sum = SMALL(2, row, column);                                            \
      for (uint k = 0; k < 16; ++k) sum += SMALL(0, row, k) * SMALL(1, k, column); \
      RESULT(row, column) = sum;                                                  \
    }                                                                             \
  }

#define INTEGER_PRODUCT(name, bits, ...)                                                                        \
  KERNEL(matrix_##name) {                                                                                       \
    EACH_RESULT {                                                                                               \
      int sum = 0;                                                                                              \
      for (uint k = 0; k < 16; ++k)                                                                             \
        sum += ((int)(wordOf(allIn, 0, row, k) << (32 - bits)) >> (32 - bits)) * (int)(wordOf(allIn, 1, k, column) % (1 << bits)); \
      const uint c = wordOf(allIn, 2, row, column);                                                             \
      RESULT(row, column) = bits == 8 ? __builtin_elementwise_add_sat(sum, (int)c) : sum + c;                   \
    }                                                                                                           \
  }
#endif

INLINE short toBrain(float x) { return AS(uint, x) >> 16; }
INLINE float fromBrain(short x) { return AS(float, (uint)x << 16); }

FLOAT_PRODUCT(f32_16x16x16_f16, half, , float, , , 1)
FLOAT_PRODUCT(f32_16x16x16_bf16, short, toBrain, float, , , 1)
FLOAT_PRODUCT(f16_16x16x16_f16, half, , half, , , SPREAD, HIGH_HALF)
FLOAT_PRODUCT(bf16_16x16x16_bf16, short, toBrain, short, toBrain, fromBrain, SPREAD, HIGH_HALF)
#if defined(__GFX11__)
INTEGER_PRODUCT(i32_16x16x16_iu8, 8, VECTOR(int, 4), 16, i)
INTEGER_PRODUCT(i32_16x16x16_iu4, 4, VECTOR(int, 2), 16, i)
#else
#if WAVE == 32
INTEGER_PRODUCT(i32_16x16x16_iu8, 8, VECTOR(int, 2), 8, GROUP * 8 + i)
#else
INTEGER_PRODUCT(i32_16x16x16_iu8, 8, int, 4, GROUP * 4 + i)
#endif
INTEGER_PRODUCT(i32_16x16x16_iu4, 4, int, 8, GROUP % 2 * 8 + i)
#endif
#endif

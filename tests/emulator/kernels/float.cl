#define FLOAT_OPERATIONS(out, bits, a, b, c)                                                    \
  out[0] = bits(a + b) ^ bits(c - a);                                                           \
  out[1] = bits(-a * __builtin_elementwise_abs(b));                                             \
  out[2] = bits(__builtin_elementwise_floor(a)) ^ bits(__builtin_elementwise_ceil(b));          \
  out[3] = bits(__builtin_elementwise_trunc(a)) ^ bits(__builtin_elementwise_roundeven(b));     \
  out[4] = (a < b) | (a <= c) << 1 | (a == b) << 2 | (a != c) << 3 | !(b >= c) << 4 | !(b > a) << 5 | \
           __builtin_isunordered(a, b) << 6 | __builtin_islessgreater(b, c) << 7 |              \
           __builtin_isfpclass(a, 0x198) << 8 | __builtin_isfpclass(b, 0x267) << 9;             \
  out[5] = bits(__builtin_elementwise_maximumnum(__builtin_elementwise_minimumnum(a, b), c));   \
  out[6] = bits(__builtin_elementwise_copysign(a, b) * 4 + 1);

KERNEL(floats) {
  const float a = IN_AS(float)[0], b = IN_AS(float)[1], c = modestFloat(IN[2]), d = modestFloat(IN[3]);
  FLOAT_OPERATIONS(OUT, floatBits, a, b, c)
  FLOAT_OPERATIONS((OUT + 8), floatBits, c, d, a)
  OUT[7] = floatBits(__builtin_fmaf(a, b, c));
  OUT[15] = floatBits(__builtin_fmaf(c, d, 1.2345f) + __builtin_fmaf(c, 5.4321f, d));
}

// clang's floor and ceiling for gfx6 are wrong between -1 and -0.
INLINE double someDouble(ulong bits, bool isAny) {
  const bool isAwkward = GENERATION == 6 && (long)bits < 0 && AS(double, bits) > -1;
  return isAny && !isAwkward ? AS(double, bits) : modestDouble(bits);
}

KERNEL(doubles) {
  const double a = someDouble(IN_AS(ulong)[0], IN[7] & 1), b = someDouble(IN_AS(ulong)[1], IN[7] & 2);
  const double c = modestDouble(IN_AS(ulong)[2]);
  FLOAT_OPERATIONS(OUT_AS(ulong), doubleBits, a, b, c)
  OUT_AS(ulong)[7] = doubleBits(__builtin_fma(a, b, c * 100.5));
}

INLINE half halfFma(half a, half b, half c) { return ON_GPU(__builtin_fmaf16(a, b, c), (half)((double)a * b + c)); }

KERNEL(halves) {
  for (uint i = 0; i < 4; ++i) {
    const half a = IN_AS(half)[3 * i], b = IN_AS(half)[3 * i + 1], c = IN_AS(half)[3 * i + 2];
    FLOAT_OPERATIONS((OUT_AS(ushort) + 8 * i), halfBits, a, b, c)
    OUT_AS(ushort)[8 * i + 7] = halfBits(halfFma(a, b, c));
  }
}

KERNEL(packedHalves) {
  const half2 a = AS(half2, IN[0]), b = AS(half2, IN[1]), c = AS(half2, IN[2]);
  OUT[0] = pairBits(a + b.yx);
  OUT[1] = pairBits(-a * b.xx);
  OUT[2] = pairBits(ON_GPU(__builtin_elementwise_fma(a, b, -c), ((half2)(halfFma(a.x, b.x, -c.x), halfFma(a.y, b.y, -c.y)))));
  OUT[3] = pairBits(__builtin_elementwise_minimumnum(a, b) - __builtin_elementwise_maximumnum(b, c));
  OUT[4] = pairBits(a * (half)2 + (half2)(1, 0.3));
  OUT[5] = pairBits((half2)(a.y * b.x, a.x + c.y));
}

KERNEL(mixedPrecision) {
  const half2 a = AS(half2, IN[0]), b = AS(half2, IN[1]);
  const float c = modestFloat(IN[2]);
  OUT[0] = floatBits(__builtin_fmaf(a.x, b.y, c));
  OUT[1] = floatBits(__builtin_fmaf(-(float)a.y, c, __builtin_fabsf(b.x)));
  OUT[2] = pairBits((half2)(__builtin_fmaf(a.x, c, b.x), __builtin_fmaf(a.y, c, b.y)));
}

#if HAS(fdot2)
KERNEL(halfDotProducts) {
  // Small whole numbers, because the order of a dot product's roundings is not documented.
  const half2 x = (half2)((char)IN[3], (char)IN[4]), y = (half2)((char)IN[5], (char)IN[6]);
  OUT[3] = floatBits(ON_GPU(__builtin_amdgcn_fdot2(x, y, 0.5f, 0), (float)x.x * y.x + (float)x.y * y.y + 0.5f));
}
#endif

// From gfx11.5, uniform floats go to the scalar unit.
KERNEL(uniformFloats) {
  uint hash = 0;
  for (uint i = 0; i < 24; ++i) {
    const global uint* words = allIn + 4 * (i + 24 * groupId(0));
    const float a = AS(float, words[0]), b = modestFloat(words[1]), c = modestFloat(words[2]);
    const half2 pair = AS(half2, words[3]);
    const half d = pair.x, e = pair.y, f = b;
    uint results[19];
    FLOAT_OPERATIONS(results, floatBits, a, b, c)
    FLOAT_OPERATIONS((results + 7), halfBits, d, e, f)
    results[14] = floatBits(__builtin_fmaf(a, b, c)) ^ floatBits(__builtin_fmaf(b, c, 1.2345f));
    results[15] = floatBits(words[0]) ^ floatBits((int)words[1]) * 3 ^ floatBits(e) * 5;
    results[16] = (int)(b * 100) + (uint)__builtin_fabsf(c * 999);
    results[17] = floatBits(__builtin_sqrtf(a));
    results[18] = halfBits(halfFma(d, e, f));
    for (uint j = 0; j < 19; ++j) hash = hash * 31 + results[j];
  }
  OUT[0] = hash;
}

KERNEL(floatDivision) {
  for (uint i = 0; i < 8; ++i) {
    const float a = IN_AS(float)[2 * i], b = IN_AS(float)[2 * i + 1];
    OUT[2 * i] = floatBits(a / b);
    OUT[2 * i + 1] = floatBits(__builtin_sqrtf(a));
  }
}

KERNEL(doubleDivision) {
  for (uint i = 0; i < 4; ++i) {
    const double a = IN_AS(double)[2 * i], b = IN_AS(double)[2 * i + 1];
    OUT_AS(ulong)[2 * i] = doubleBits(a / b);
    OUT_AS(ulong)[2 * i + 1] = doubleBits(__builtin_sqrt(a));
  }
}

KERNEL(halfDivision) {
  for (uint i = 0; i < 16; ++i) {
    const half2 a = AS(half2, IN[i]);
    OUT[i] = pairBits((half2)(a.x / a.y, __builtin_elementwise_sqrt(a.x)));
  }
}

KERNEL(conversions) {
  const uint a = IN[0];
  const ulong wide = IN_AS(ulong)[1];
  const float modest = modestFloat(IN[4]) * 100;
  OUT[0] = floatBits(a) ^ floatBits((int)IN[1]) * 3;
  OUT[1] = floatBits(wide) ^ floatBits((long)wide) * 3;
  OUT[2] = (int)modest + (uint)__builtin_fabsf(modest * 999);
  OUT[3] = floatBits((uchar)(a >> 8)) + floatBits((uchar)(a >> 24)) * 3;
  OUT[4] = halfBits(IN_AS(float)[5]) | halfBits(modest * 1e-8f) << 16;
  OUT[5] = floatBits(IN_AS(half)[9]);
  OUT[6] = floatBits(IN_AS(double)[3]) ^ halfBits(modestDouble(wide));
  OUT[7] = halfBits((short)a) | halfBits((ushort)(a >> 16)) << 16;
  OUT_AS(ulong)[4] = doubleBits(wide) ^ doubleBits((int)a) * 3 ^ doubleBits(IN_AS(float)[6]) * 5;
  OUT_AS(long)[5] = (long)(modestDouble(wide) * 1e15);
  OUT_AS(long)[6] = (long)(modest * 1e9f);
  OUT[14] = (short)(half)modestFloat(a) + (int)modestDouble(wide);
}

KERNEL(exponents) {
  const float a = IN_AS(float)[0];
  const double b = IN_AS(double)[1];
  int exponent;
  OUT[0] = floatBits(__builtin_ldexpf(a, (char)IN[1]));
  OUT[1] = floatBits(__builtin_frexpf(a, &exponent));
  OUT[2] = __builtin_isfinite(a) ? exponent : 0;
  OUT_AS(ulong)[2] = doubleBits(__builtin_ldexp(b, (short)IN[1] >> 5));
  OUT_AS(ulong)[3] = doubleBits(__builtin_frexp(b, &exponent));
  OUT[8] = __builtin_isfinite(b) ? exponent : 0;
}

// Unlike the usual minimum and maximum, these pass a NaN on.
#define EXTREMES(type, bits) \
  (bits(__builtin_elementwise_minimum(IN_AS(type)[0], IN_AS(type)[1])) ^ bits(__builtin_elementwise_maximum(IN_AS(type)[2], IN_AS(type)[3])))
KERNEL(extremes) {
  OUT[0] = EXTREMES(half, halfBits);
  OUT[1] = EXTREMES(float, floatBits);
  OUT_AS(ulong)[1] = EXTREMES(double, doubleBits);
}

// The hardware's approximations may differ from the host's in their last bits, so only their first bits are kept.
KERNEL(transcendentals) {
  const float x = modestFloat(IN[0]) / 64, positive = __builtin_fabsf(x);
  const double turn = 6.283185307179586;
  const float results[] = {__builtin_exp2f(x), __builtin_log2f(positive), ON_GPU(__builtin_amdgcn_rsqf(positive), 1 / __builtin_sqrt(positive)),
                           ON_GPU(__builtin_amdgcn_sinf(x), __builtin_sin(x * turn)), ON_GPU(__builtin_amdgcn_cosf(x), __builtin_cos(x * turn))};
  for (uint i = 0; i < 5; ++i) OUT[i] = (int)(results[i] * 16 + 0.3f);
}

// LLVM folds these builtins when their arguments are constants: a second opinion on instructions that C cannot reach.
#ifdef __AMDGCN__
INLINE float hideFloat(float x) { __asm__("" : "+v"(x)); return x; }
INLINE double hideDouble(double x) { __asm__("" : "+v"(x)); return x; }
INLINE uint hideWord(uint x) { __asm__("" : "+v"(x)); return x; }
#define AGREES(type, hide, builtin, first, ...)                                                      \
  ({                                                                                                 \
    const type folded = AS(type, __builtin_amdgcn_##builtin(first, ##__VA_ARGS__));                  \
    __builtin_constant_p(folded) && folded == AS(type, __builtin_amdgcn_##builtin(hide(first), ##__VA_ARGS__)); \
  })
#else
#define AGREES(...) 1
#endif
#define CUBE(x, y, z)                                                                                \
  (AGREES(uint, hideFloat, cubeid, x, y, z) & AGREES(uint, hideFloat, cubesc, x, y, z) &             \
   AGREES(uint, hideFloat, cubetc, x, y, z) & AGREES(uint, hideFloat, cubema, x, y, z))

KERNEL(foldedBuiltins) {
  OUT[0] = CUBE(3, 2, -1) & CUBE(-3, 2, 1) & CUBE(1, 3, 2) & CUBE(1, -3, 2) & CUBE(1, 2, 3) & CUBE(2, 2, -2);
#if FROM_GFX(8)
  OUT[1] = AGREES(uint, hideWord, perm, 0x8899aa7b, 0x7cddeeff, 0x07040300) & AGREES(uint, hideWord, perm, 0x8899007b, 0x7cddeeff, 0x0b0a0908) &
           AGREES(uint, hideWord, perm, 1, 2, 0x0c0dff04);
#else
  OUT[1] = 1;
#endif
  OUT[2] = AGREES(uint, hideFloat, fmed3f, 5, -1, 2) & AGREES(uint, hideFloat, fmed3f, -7, 3, 2);
  OUT[3] = AGREES(uint, hideFloat, cvt_pkrtz, 1e9f, -1.0009f) & AGREES(uint, hideFloat, cvt_pkrtz, 3e-6f, 0.33333f);
  OUT[4] = AGREES(uint, hideFloat, fractf, -1e-20f) & AGREES(uint, hideFloat, fractf, -2.75f);
  OUT[5] = AGREES(uint, hideWord, sbfe, 0x89abcdef, 12, 8) & AGREES(uint, hideWord, sbfe, 0x89abcdef, 28, 9) & AGREES(uint, hideWord, ubfe, 0x89abcdef, 36, 40);
  OUT[6] = AGREES(uint, hideFloat, sinf, 0.5f) & AGREES(uint, hideFloat, sinf, -0.25f) & AGREES(uint, hideFloat, cosf, 1.75f);
  OUT[7] = AGREES(ulong, hideDouble, trig_preop, 1.0, 0) & AGREES(ulong, hideDouble, trig_preop, 1e100, 2) & AGREES(ulong, hideDouble, trig_preop, 1e300, 1);
  OUT[8] = AGREES(uint, hideWord, cvt_off_f32_i4, 9) & AGREES(uint, hideWord, cvt_off_f32_i4, 7);
}

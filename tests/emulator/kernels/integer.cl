KERNEL(ids) {
  for (uint axis = 0; axis < 3; ++axis) {
    OUT[axis] = localId(axis);
    OUT[3 + axis] = groupId(axis);
    OUT[6 + axis] = localSize(axis);
    OUT[9 + axis] = globalSize(axis);
  }
  OUT[12] = seed;
  OUT[13] = laneId();
}

#define INTEGER_OPERATIONS(out, Signed, Unsigned, bits, a, b, c)                     \
  out[0] = (Unsigned)(a * (ulong)b + c) ^ (Unsigned)(a - b);                         \
  out[1] = (a << (b & (bits - 1))) + (a >> (c & (bits - 1)));                        \
  out[2] = (Signed)a >> (b & (bits - 1));                                            \
  out[3] = ((Signed)a < (Signed)b ? a : b) - (a > c ? a : c);                        \
  out[4] = __builtin_elementwise_add_sat(a, b) ^ __builtin_elementwise_sub_sat(a, c); \
  out[5] = __builtin_elementwise_add_sat((Signed)a, (Signed)b) ^ __builtin_elementwise_sub_sat((Signed)a, (Signed)c); \
  out[6] = ((a & b) | (~a & c)) + ~(b ^ c);                                          \
  out[7] = (Signed)a < 0 ? -a : a;

#define DIVISIONS(out, Signed, Unsigned, a, b)                \
  const Unsigned divisor = b == 0 || (Signed)b == -1 ? 3 : b; \
  out[0] = a / divisor;                                       \
  out[1] = a % divisor;                                       \
  out[2] = (Signed)a / (Signed)divisor;                       \
  out[3] = (Signed)a % (Signed)divisor;                       \
  out[4] = a / 7 + (Signed)a / 1000;

KERNEL(integers8) { const uchar a = IN[0], b = IN[1] >> 8, c = IN[2] >> 24; INTEGER_OPERATIONS(OUT_AS(uchar), char, uchar, 8, a, b, c) }
KERNEL(integers16) { const ushort a = IN[0], b = IN[1] >> 16, c = IN[2]; INTEGER_OPERATIONS(OUT_AS(ushort), short, ushort, 16, a, b, c) }
KERNEL(integers32) { const uint a = IN[0], b = IN[1], c = IN[2]; INTEGER_OPERATIONS(OUT, int, uint, 32, a, b, c) }
KERNEL(integers64) { const ulong a = IN_AS(ulong)[0], b = IN_AS(ulong)[1], c = IN_AS(ulong)[2]; INTEGER_OPERATIONS(OUT_AS(ulong), long, ulong, 64, a, b, c) }
KERNEL(division16) { const ushort a = IN[0], b = IN[1] >> (IN[2] & 31); DIVISIONS(OUT_AS(ushort), short, ushort, a, b) }
KERNEL(division32) { const uint a = IN[0], b = IN[1] >> (IN[2] & 31); DIVISIONS(OUT, int, uint, a, b) }
KERNEL(division64) { const ulong a = IN_AS(ulong)[0], b = IN_AS(ulong)[1] >> (IN[4] & 63); DIVISIONS(OUT_AS(ulong), long, ulong, a, b) }

// Uniform values go to the scalar unit.
KERNEL(scalarUnit) {
  ulong hash = seed;
  for (uint i = 0; i < 60; ++i) {
    const ulong a = ((const global ulong*)allIn)[i + groupId(0)], b = ((const global ulong*)allIn)[i + 99], c = hash;
    const uint x = a, y = b, z = c >> 7;
    ulong wide[8];
    uint narrow[8];
    INTEGER_OPERATIONS(wide, long, ulong, 64, a, b, c)
    INTEGER_OPERATIONS(narrow, int, uint, 32, x, y, z)
    for (uint j = 0; j < 8; ++j) hash = hash * 31 + wide[j] + narrow[j];
    hash += __builtin_popcountl(a) + __builtin_clzl(b | 1) + __builtin_ctz(x | 1 << 31) + __builtin_bitreverse64(a);
    hash ^= (char)x + (short)y + (x >> 5 & 0x7ff) + ((int)(y << 3) >> 20) + (x >> (y & 31) & 1 ? 5 : z);
  }
  OUT_AS(ulong)[0] = hash;
}

// gfx12 has scalar loads of bytes, of halves and of three dwords.
KERNEL(uniformLoads) {
  const uint i = seed % 61 + groupId(0);
  OUT[0] = ((const constant uchar*)(ulong)allIn)[i] + 3 * ((const constant char*)(ulong)allIn)[i + 70];
  OUT[1] = ((const constant ushort*)(ulong)allIn)[2 * i + 1] + 3 * ((const constant short*)(ulong)allIn)[2 * i + 70];
  OUT[2] = allIn[4 * i] * allIn[4 * i + 1] + allIn[4 * i + 2];
}

KERNEL(bitCounts) {
  const uint a = IN[0], b = IN[1];
  const ulong wide = IN_AS(ulong)[1] >> (b & 63);
  OUT[0] = __builtin_popcount(a) + b;
  OUT[1] = a ? __builtin_clz(a) : -1;
  OUT[2] = a ? __builtin_ctz(a) : -1;
  OUT[3] = __builtin_bitreverse32(a);
  OUT[4] = __builtin_bswap32(a);
  OUT[5] = __builtin_rotateright32(a, b);
  OUT[6] = __builtin_popcountl(wide) | (wide ? __builtin_clzl(wide) << 8 | __builtin_ctzl(wide) << 16 : 0);
  OUT[7] = a >> (b & 15) & ((1u << (b >> 8 & 15)) - 1);
  OUT[8] = (int)(a << 5) >> 19;
  OUT[9] = __builtin_clrsb(a);
}

KERNEL(products) {
  const uint a = IN[0], b = IN[1], c = IN[2];
  const int a24 = (int)(a << 8) >> 8, b24 = (int)(b << 8) >> 8;
  OUT[0] = (ulong)a * b >> 32;
  OUT[1] = (long)(int)a * (int)b >> 32;
  OUT[2] = (a & 0xffffff) * (b & 0xffffff) + c;
  OUT[3] = (uint)a24 * b24 + c;
  OUT_AS(long)[2] = (long)a24 * b24;
  OUT_AS(ulong)[3] = (ulong)(a >> 8) * (b >> 8);
  OUT_AS(ulong)[4] = (long)(int)a * (int)b + IN_AS(ulong)[2];
  OUT[10] = (a > b ? a - b : b - a) + c;
  OUT[11] = (int)a < -5 ? -5 : (int)a > 1000 ? 1000 : a;
}

KERNEL(packedIntegers) {
  const ushort2 a = AS(ushort2, IN[0]), b = AS(ushort2, IN[1]), c = AS(ushort2, IN[2]);
  global ushort2* out = OUT_AS(ushort2);
  out[0] = a * b + c;
  out[1] = a.yx - b.xx;
  out[2] = (a << (b & (ushort)15)) + (a >> (c & (ushort)15));
  out[3] = AS(ushort2, AS(short2, a) >> AS(short2, b & (ushort)15));
  out[4] = __builtin_elementwise_min(a, b) ^ __builtin_elementwise_max(a, c.yy);
  out[5] = AS(ushort2, __builtin_elementwise_min(AS(short2, a), AS(short2, b)));
  out[6] = __builtin_elementwise_add_sat(a, b) + __builtin_elementwise_sub_sat(a, c);
  out[7] = AS(ushort2, __builtin_elementwise_sub_sat(AS(short2, a), AS(short2, b)));
  out[8] = a + (ushort2)(3, 3) + (b ^ (ushort2)(0, 7)) * (ushort2)(0xffff, 2);
}

#if HAS(udot4)
KERNEL(byteDotProducts) {
  const uint a = IN[0], b = IN[1], c = IN[2];
  uint unsignedSum = 0, nibbles = 0, differences = 0;
  int signedSum = 0;
  for (uint i = 0; i < 32; i += 8) {
    unsignedSum += (uchar)(a >> i) * (uchar)(b >> i);
    signedSum += (char)(a >> i) * (char)(b >> i);
    differences += __builtin_abs((uchar)(a >> i) - (uchar)(b >> i));
  }
  for (uint i = 0; i < 32; i += 4) nibbles += (a >> i & 15) * (b >> i & 15);
  OUT[0] = unsignedSum + c;
  OUT[1] = signedSum + c;
  OUT[2] = ON_GPU(__builtin_amdgcn_udot4(a, b, c, 1), __builtin_elementwise_add_sat(unsignedSum, c));
  OUT[3] = ON_GPU(__builtin_amdgcn_udot8(a, b, c, 0), nibbles + c);
  OUT[4] = ON_GPU(__builtin_amdgcn_sad_u8(a, b, c), differences + c);
#if defined(__GFX11__) || defined(__GFX12__)
  OUT[5] = __builtin_amdgcn_sudot4(1, a, 1, b, c, 1);
#else
  OUT[5] = ON_GPU(__builtin_amdgcn_sdot4(a, b, c, 1), __builtin_elementwise_add_sat(signedSum, (int)c));
#endif
}
#endif

KERNEL(bytesAndHalves) {
  const uint a = IN[0], b = IN[1], c = IN[2];
  OUT[6] = (a >> 8 & 0xff) | (b & 0xff0000) | (a << 24) | (b >> 16 & 0xff00);
  OUT[7] = (char)(a >> 16) + (b >> 24) * (short)(c >> 16);
}

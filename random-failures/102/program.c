#include <stdint.h>
#define SCALAR(host, name) \
  typedef host name;       \
  typedef struct {         \
    name c[4];             \
  } name##v;
SCALAR(_Bool, b32)
SCALAR(float, f16) SCALAR(float, f32) SCALAR(double, f64) SCALAR(uint8_t, u8) SCALAR(uint16_t, u16)
    SCALAR(uint32_t, u32) SCALAR(uint64_t, u64) SCALAR(int8_t, i8) SCALAR(int16_t, i16) SCALAR(int32_t, i32)
        SCALAR(int64_t, i64) typedef __int128 wide;
double fmin(double, double), fmax(double, double), fabs(double);
double floor(double), ceil(double), trunc(double), rint(double);
static struct {
  f32v floatQuads[8];
  u32v quads[16];
  u64 longs[32];
  i16v shortQuads[16];
  u8v byteQuads[16];
  u32 words[256];
  i32 integers[60];
  u16 shorts[64];
  i16 signedShorts[24];
  u8 bytes[64];
  i8 signedBytes[48];
} inputs;
static struct {
  u32 totals[4];
  struct {
    i32v quads[2];
    i64 longs[2];
    u32 words[8];
    u16 shorts[4];
    i8 bytes[8];
    u32 results[96];
  } lanes[512];
} outputs;
static struct {
  i64 longs[4];
  u32 words[12];
  i32 integers[8];
  i16 shorts[4];
  u8 bytes[8];
} push;
static struct {
  u64 longs[1];
  u32 words[8];
  i16 shorts[2];
  f16v halves[2];
  u8 bytes[3];
} cells[512];
static struct {
  i32 integers[2];
  b32 flags[1];
  f32 floats[1];
} own;
static u32 group, local, id;
static u32v position;
static wide least(wide a, wide b) { return a < b ? a : b; }
static wide most(wide a, wide b) { return a > b ? a : b; }
static wide magnitude(wide a) { return a < 0 ? -a : a; }
static int signOf(double a) { return (a > 0) - (a < 0); }
static double wrap(double a, double limit) { return a - 2 * limit * floor(a / (2 * limit)) - limit; }
static u32 bitsOf(float a) {
  u32 bits;
  __builtin_memcpy(&bits, &a, 4);
  return bits;
}
static int highestBit(i64 a) { return a == 0 || a == -1 ? -1 : 63 - __builtin_clzll(a < 0 ? ~a : a); }
static u32 reverse(u32 a) {
  u32 r = 0;
  for (int i = 0; i < 32; ++i) r |= (a >> i & 1) << (31 - i);
  return r;
}
static i64 extract(i64 a, int isSigned, int offset, int count) {
  i64 field = a >> offset & ((1ll << count) - 1);
  return isSigned && count && field >> (count - 1) ? field - (1ll << count) : field;
}
static u32 insert(u32 a, u32 b, int offset, int count) {
  u32 mask = ((1u << count) - 1) << offset;
  return (a & ~mask) | (b << offset & mask);
}
static void dispatch(void (*entry)(void), u32 groups, u32 x, u32 y, u32 z, const void* in, const void* constants,
                     void* out) {
  u64 size = sizeof outputs.totals + sizeof outputs.lanes[0] * groups * x * y * z;
  __builtin_memcpy(&inputs, in, sizeof inputs);
  __builtin_memcpy(&push, constants, sizeof push);
  __builtin_memcpy(&outputs, out, size);
  for (id = 0; id < groups * x * y * z; ++id) {
    group = id / (x * y * z), local = id % (x * y * z);
    position = (u32v){{local % x, local / x % y, local / (x * y)}};
    entry();
  }
  __builtin_memcpy(out, &outputs, size);
}
static u32 f102_0(i8(*p0), b32(*p1)) {
  (*p0) = (i8){0};
  (*p1) = (b32){0};
  u32 v2 = ((u32)0x800u);
  u32 c3 = 0;
  u32 c4 = 0;
  u32 c5 = 0;
  if (((b32)((((i32)(((i32)(push.shorts[3])) ^ push.integers[5])) & 1) == 0))) {
    outputs.lanes[id].shorts[((u32)(group + ((u32)(push.bytes[3])))) % 4u] = ((u16)(((i8)(group))));
    c3 = 0u;
    do {
      outputs.lanes[id].longs[1] = ((i64)(((i64)(id)) - ((i64)(inputs.longs[v2 % 32u]))));
    } while (++c3 < 7u && ((b32)(((b32)(((i64)(push.longs[2])) & 1)) && ((b32)(((i64)(push.longs[2])) & 1)))));
  }
  for (c4 = 1u; c4 <= 2u * 7u; c4 += 2u) {
    for (c5 = 1u; c5 <= 2u * 1u; c5 += 2u) {
      outputs.lanes[id].words[(((u32)(inputs.integers[(((u32)((u64)(u8)((u8)(((i32)(push.integers[4])))) << 8 * 0 |
                                                              (u64)(u8)((u8)(((i32)(push.integers[4])))) << 8 * 1 |
                                                              (u64)(u8)((u8)(((i32)(push.integers[4])))) << 8 * 2 |
                                                              (u64)(u8)((u8)(((i32)(push.integers[4])))) << 8 * 3)) &
                                                       30u) +
                                                      0u])) &
                               4u) +
                              3u] +=
          ((u32)(((u32)(((u32)(position.c[0] + local)) * ((u32)(((i8)(inputs.integers[c4 % 60u]))))))));
      (*p1) = ((b32)((push.integers[2] & 3) == (((i32)64) & 3)));
      outputs.lanes[id].shorts[v2 % 4u] = ((u16)(inputs.shorts[30] >> (((u32)0x1fffffu) % 16u)));
      if (((b32)(((u32)(most(push.words[7], group))) < ((u32)0xbe7a4d43u)))) break;
    }
    if (((b32)((*p1)))) break;
  }
  return ((u32)(c5 + group));
}
static void entry102(void) {
  b32 v6 = ((b32)(((b32)(push.integers[0] & 1))));
  i8 v7 = ((i8)-128);
  b32 v8 = ((b32)(v6 ? ((b32)(inputs.floatQuads[push.words[5] % 8u].c[3])) : v6));
  i8 v9 = ((i8)51);
  i8 v10 = ((i8)-113);
  u32 v11 = push.words[4];
  u32 v12 = ((u32)(v8 ? outputs.lanes[id].words[(((u32)(v11 ^ group)) & 4u) + 2u] : v11));
  u32 v13 = ((u32)(v11 ^ ((u32)(inputs.shorts[(((u32)(v11 ^ push.words[3])) & 32u) + 0u]))));
  i32 v14 = ((i32)0x1000000u);
  i8 v15 = ((i8)(most(((i8)(inputs.longs[7])), v9)));
  b32 v16 = ((b32)(((u32)(inputs.shorts[(((u32)(push.shorts[2])) & 32u) + 1u])) > ((u32)5)));
  i8 v17 = ((i8)(v15 ^ v10));
  i8 v18 = ((i8)(v7 & v17));
  i32 v19 = ((i32)(-((i32)(v9))));
  b32 v20 = ((b32)(((i8)(v11)) >= ((i8)(inputs.shorts[5]))));
  i8 v21 = ((i8)(v16));
  u32 v22 = ((u32)(outputs.lanes[id].words[3]));
  i32 v23 = ((i32)(v19));
  u32 v24 = ((u32)(((u32v){{
                        ((u32)(v11)),
                        ((u32)(v11)),
                        ((u32)(v11)),
                        ((u32)(v11)),
                    }}).c[v13 % 4u]));
  u32 v25 = id;
  u32 v26[4];
  for (u32 k = 0u; k < 4u; ++k)
    v26[k] =
        ((u32)(((u32)(group ^ ((u32)(inputs.bytes[((u32)((u64)push.words[1] << (((u32)255) & (32 - 1)))) % 64u])))) *
                   ((u32)((group >> (((u32)0xff000000u) & (32 - 8))) & (u32)255)) +
               ((u32)0x6c12c97u)));
  b32 v27 = ((b32)(((b32)(position.c[1] >> 31)) || v8));
  i32 v28 = ((i32)(((i32)(v20)) ^ inputs.integers[((u32)(inputs.bytes[20])) % 60u]));
  i8 v29 = ((i8)(v6 ? ((i8)(v14)) : ((i8)(inputs.longs[(((u32)(inputs.integers[44])) & 16u) + 2u]))));
  i8 v30 = ((i8)(((i8)(v20)) + ((i8)(inputs.integers[group % 60u]))));
  u32 v31 = v11;
  b32 v32 = v8;
  u32 v33 = ((u32)(v16 ? ((u32)(v30)) : ((u32)(inputs.shorts[47]))));
  i8 v34[8];
  for (u32 k = 0u; k < 8u; ++k)
    v34[k] = ((i8)((
        (u32)(bitsOf(fabs(((f32)(wrap(((f32)(v16)) * ((f32)(push.longs[2] & 127)) + ((f32)(v11 >> 25)), 2048)))))))));
  u32 c35 = 0;
  u32 c36 = 0;
  u32 c37 = 0;
  u32 c38 = 0;
  v24 = ((u32)(v26[((u32)(group ^ ((u32)(v14)))) % 4u] - ((u32)(v29))));
  for (c35 = ((u32)(((u32v){{
                         ((u32)(local)),
                         ((u32)(local)),
                         ((u32)(local)),
                     }}).c[c36 % 3u])) %
             (1u + 1u);
       c35 != 0u; --c35) {
    outputs.lanes[id].quads[v13 % 2u].c[((u32)255) % 4u] +=
        ((i32)((u64)((i32)(v19 + ((i32)(c35)))) << (((i32)10) & (32 - 1))));
    for (c36 = 1u; c36 <= 2u * 7u; c36 += 2u) {
      outputs.lanes[id].quads[v33 % 2u].c[((u32)42) % 4u] -= v14;
      v31 = id;
      if (((b32)(((i8)(group)) >> 7))) break;
    }
    v13 = ((u32)(((u32)(v6)) >> (((u32)((u64)v11 << (((u32)0x80000000u) & (32 - 1)))) & (32 - 1))));
  }
  v13 = ((u32)(((u32)(v26[3] + local))));
  for (c37 = ((u32)(c36 + v11)) % (2u + 1u); c37 != 0u; --c37) {
    outputs.lanes[id].quads[c37 % 2u] = (i32v){{
        ((i32)(((u32)(v13)))),
        ((i32)(((u32)(v13)))),
        ((i32)(((u32)(v13)))),
        ((i32)(((u32)(v13)))),
    }};
    outputs.lanes[id].bytes[(push.words[0] & 4u) + 2u] = outputs.lanes[id].bytes[(v33 & 4u) + 2u] ^ v34[group % 8u];
    outputs.lanes[id].bytes[(push.words[0] & 4u) + 1u] =
        outputs.lanes[id].bytes[(push.words[0] & 4u) + 1u] ^ v34[group % 8u];
    outputs.lanes[id].bytes[(push.words[0] & 4u) + 2u] = outputs.lanes[id].bytes[(v33 & 4u) + 3u] ^ v34[group % 8u];
    outputs.lanes[id].bytes[(push.words[0] & 4u) + 3u] =
        outputs.lanes[id].bytes[(push.words[0] & 4u) + 1u] ^ v34[group % 8u];
    outputs.lanes[id].bytes[(push.words[0] & 4u) + 0u] =
        outputs.lanes[id].bytes[(push.words[0] & 4u) + 2u] ^ v34[group % 8u];
    if (((b32)(v20 != v20))) {
      for (c38 = 0u; c38 < ((u32)(v25)) % (7u + 1u); ++c38) {
        v19 += ((i32)(((i32)(group)) - inputs.integers[19]));
        outputs.totals[((u32)(push.integers[0])) % 4u] += c38;
        if (((b32)(((b32)(push.bytes[3] >> 7))
                       ? ((b32)(v30 >> 7))
                       : ((b32)(inputs.bytes[((u32)(push.words[9] * ((u32)32) + push.words[4])) % 64u] >> 7))))) {
          continue;
        }
      }
      v26[c36 % 4u] -=
          ((u32)(((b32)(inputs.longs[((u32)(v20 ? c37 : group)) % 32u] >> 63)) ? push.words[10] : ((u32)0x80000000u)));
    } else {
      v21 = ((i8)(((i8)(v13)) * v21 + v29));
      v17 += ((i8)(((u32)(bitsOf(fabs(((f32)(v28 & 127))))))));
    }
    if (((b32)(v34[(c36 & 4u) + 0u] != ((i8)-16)))) {
      break;
    }
  }
  v33 ^= ((u32)(((u32)(push.words[2] * push.words[1])) & ((u32)(v33 + c37))));
  outputs.totals[((u32)(push.integers[1])) % 4u] += ((u32)(least(most(((u32)(v25 + id)), 3), 100)));
  v34[7] -= ((i8)(least(most(((i8)(signOf(((i8)(v6))))), ((i8)-2)), ((i8)(v30)))));
  v25 = ((u32)((u64)(u16)((u16)(((i8)(v10)))) << 16 * 0 | (u64)(u16)((u16)(((i8)(v10)))) << 16 * 1));
  outputs.lanes[id].results[0] = (u32)(v6);
  outputs.lanes[id].results[1] = (u32)(v7);
  outputs.lanes[id].results[2] = (u32)(v8);
  outputs.lanes[id].results[3] = (u32)(v9);
  outputs.lanes[id].results[4] = (u32)(v10);
  outputs.lanes[id].results[5] = (u32)(v11);
  outputs.lanes[id].results[6] = (u32)(v12);
  outputs.lanes[id].results[7] = (u32)(v13);
  outputs.lanes[id].results[8] = (u32)(v14);
  outputs.lanes[id].results[9] = (u32)(v15);
  outputs.lanes[id].results[10] = (u32)(v16);
  outputs.lanes[id].results[11] = (u32)(v17);
  outputs.lanes[id].results[12] = (u32)(v18);
  outputs.lanes[id].results[13] = (u32)(v19);
  outputs.lanes[id].results[14] = (u32)(v20);
  outputs.lanes[id].results[15] = (u32)(v21);
  outputs.lanes[id].results[16] = (u32)(v22);
  outputs.lanes[id].results[17] = (u32)(v23);
  outputs.lanes[id].results[18] = (u32)(v24);
  outputs.lanes[id].results[19] = (u32)(v25);
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[20] += (u32)(2 * k + 1) * ((u32)(v26[k]));
  outputs.lanes[id].results[21] = (u32)(v27);
  outputs.lanes[id].results[22] = (u32)(v28);
  outputs.lanes[id].results[23] = (u32)(v29);
  outputs.lanes[id].results[24] = (u32)(v30);
  outputs.lanes[id].results[25] = (u32)(v31);
  outputs.lanes[id].results[26] = (u32)(v32);
  outputs.lanes[id].results[27] = (u32)(v33);
  for (int k = 0; k < 8; ++k) outputs.lanes[id].results[28] += (u32)(2 * k + 1) * ((u32)(v34[k]));
  outputs.lanes[id].results[29] = (u32)(c35);
  outputs.lanes[id].results[30] = (u32)(c36);
  outputs.lanes[id].results[31] = (u32)(c37);
  outputs.lanes[id].results[32] = (u32)(c38);
}
void run102(const void* in, const void* constants, void* out) { dispatch(entry102, 2, 5, 3, 3, in, constants, out); }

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
static f64 f40_0(u32(*p0), b32(*p1)) {
  (*p0) = (u32){0};
  u32 v2 = ((u32)((*p0) - (*p0)));
  u32v v3 = (u32v){{
      ((u32)(((u32)(group)) & inputs.quads[group % 16u].c[0])),
      ((u32)(((u32)(group)) & inputs.quads[group % 16u].c[3])),
  }};
  u32 v4 = ((u32)0x80000000u);
  outputs.lanes[id].words[(v2 & 4u) + 2u] = outputs.lanes[id].words[(v2 & 4u) + 3u] ^ v4;
  outputs.lanes[id].words[(v2 & 4u) + 2u] = outputs.lanes[id].words[(v2 & 4u) + 1u] ^ v4;
  outputs.lanes[id].words[(v2 & 4u) + 0u] = outputs.lanes[id].words[(local & 4u) + 1u] ^ v4;
  if (((b32)(((f64)(fmax(((f64)(group >> 25)), ((f64)(push.shorts[0] >> 9))))) >
             ((f64)(-(
                 (f64)(cells[local]
                           .halves[outputs.lanes[id].words[((u32)(extract(v2, (u32)-1 < 0, ((u32)(push.bytes[6])) % 17,
                                                                          group % 17))) %
                                                           8u] %
                                   2u]
                           .c[0]))))))) {
    cells[local].halves[group % 2u].c[position.c[0] % 2u] =
        ((f16)(((f16)(wrap(((f16)(push.bytes[0] & 31)) * ((f16)(push.shorts[0] >> 11)) + ((f16)(local >> 27)), 32)))));
  }
  if (((b32)((*p1) || (*p1)))) {
    if (((b32)(((i32)(((i32)(push.shorts[0])) + push.integers[3])) >= ((i32)(v2))))) {
      return ((f64)(v3.c[1] & 127));
    }
  }
  (*p1) = ((b32)((*p0) < inputs.quads[0].c[1]));
  return ((f64)(floor(
      (((f64)(inputs.floatQuads[5].c[1])) + ((f64)(outputs.lanes[id].bytes[(inputs.quads[12].c[2] & 4u) + 2u] >> 1))) *
      0.5)));
}
static b32 f40_1(f64 p5, u32v p6, f64(*p7)) {
  f16 v8 = ((f16)(floor((((f16)(fmin(fmax(p5, -32), 32))) + ((f16)(fmin(fmax(p5, -32), 32)))) * 0.5)));
  f64v v9 = (f64v){{
      ((f64)(((i32)(((u64)(inputs.longs[4])))) & 127)),
      ((f64)(((i32)(((u64)(inputs.longs[4])))) & 127)),
  }};
  outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 1u] =
      outputs.lanes[id]
          .bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 2u] ^
      ((i8)(fmin(fmax(p5, -127), 127)));
  outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 0u] =
      outputs.lanes[id]
          .bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 2u] ^
      ((i8)(fmin(fmax(p5, -127), 127)));
  outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 3u] =
      outputs.lanes[id]
          .bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 0u] ^
      ((i8)(fmin(fmax(p5, -127), 127)));
  outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 2u] =
      outputs.lanes[id].bytes[(local & 4u) + 0u] ^ ((i8)(fmin(fmax(p5, -127), 127)));
  outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 1u] =
      outputs.lanes[id]
          .bytes[(outputs.lanes[id].words[inputs.quads[((u32)(fabs(v9.c[1]))) % 16u].c[2] % 8u] & 4u) + 2u] ^
      ((i8)(fmin(fmax(p5, -127), 127)));
  outputs.totals[inputs.quads[13].c[1] % 4u] += ((u32)(push.words[0] - p6.c[0]));
  return (
      (b32)((((i32)(cells[local].halves[((u32)(id | inputs.quads[14].c[1])) % 2u].c[0])) & ((i32)0x80000000u)) != 0));
}
static u32v f40_2(f16v(*p10), f64(*p11), b32 p12, u32(*p13)) {
  f16v v14 = (f16v){{
      ((f16)(wrap(((f16)(fmin(fmax(inputs.floatQuads[6].c[0], -32), 32))) -
                      ((f16)(fmin(fmax(inputs.floatQuads[3].c[0], -32), 32))) *
                          ((f16)(((u16)(inputs.shorts[push.words[11] % 64u])) & 31)),
                  32))),
      ((f16)(wrap(((f16)(fmin(fmax(inputs.floatQuads[6].c[1], -32), 32))) -
                      ((f16)(fmin(fmax(inputs.floatQuads[3].c[0], -32), 32))) *
                          ((f16)(((u16)(inputs.shorts[push.words[11] % 64u])) & 31)),
                  32))),
      ((f16)(wrap(((f16)(fmin(fmax(inputs.floatQuads[6].c[2], -32), 32))) -
                      ((f16)(fmin(fmax(inputs.floatQuads[3].c[3], -32), 32))) *
                          ((f16)(((u16)(inputs.shorts[push.words[11] % 64u])) & 31)),
                  32))),
      ((f16)(wrap(((f16)(fmin(fmax(inputs.floatQuads[6].c[3], -32), 32))) -
                      ((f16)(fmin(fmax(inputs.floatQuads[3].c[2], -32), 32))) *
                          ((f16)(((u16)(inputs.shorts[push.words[11] % 64u])) & 31)),
                  32))),
  }};
  f64 v15 = ((f64)(((b32)((*p13) & 1))));
  (*p10) = (f16v){{
      ((f16)(fmin((*p10).c[1], ((f16)-20)))),
      ((f16)(fmin((*p10).c[3], ((f16)-20)))),
      ((f16)(fmin((*p10).c[0], ((f16)-20)))),
      ((f16)(fmin((*p10).c[2], ((f16)-20)))),
  }};
  return (u32v){{
      ((u32)(fabs(((f16)(inputs.quads[4].c[2] >> 27))))),
      ((u32)(fabs(((f16)(inputs.quads[4].c[0] >> 27))))),
  }};
}
static void entry40(void) {
  cells[local].halves[0].c[0] = ((f16)-2);
  cells[local].halves[0].c[1] = ((f16)-2);
  cells[local].halves[1].c[0] = ((f16)6);
  cells[local].halves[1].c[1] = ((f16)6);
  b32 v16 = ((b32)(group < inputs.quads[(((u32)(group + ((u32)0x80000000u))) & 8u) + 0u].c[2]));
  f16v v17 = (f16v){{
      ((f16)(outputs.lanes[id].bytes[group % 8u] & 31)),
      cells[local].halves[push.words[1] % 2u].c[1],
      ((f16)(push.bytes[3] >> 3)),
      cells[local].halves[1].c[0],
  }};
  f64 v18 = ((f64)(floor((((f64)(((u32)(group)) >> 25)) * signOf(((f64)(((u8)(push.bytes[5])) & 127))) +
                          ((f64)(((u32)(group)) >> 25)) * signOf(((f64)(((u8)(push.bytes[5])) & 127)))) *
                         0.25)));
  u32 v19[4];
  for (u32 k = 0u; k < 4u; ++k)
    v19[k] = ((u32)(((u32)(((u32)(((u32v){{
                                       ((u32)(((i8)(inputs.signedBytes[(group & 24u) + 0u])))),
                                       ((u32)(((i8)(inputs.signedBytes[(group & 24u) + 0u])))),
                                       ((u32)(((i8)(inputs.signedBytes[(group & 24u) + 0u])))),
                                       ((u32)(((i8)(inputs.signedBytes[(group & 24u) + 0u])))),
                                   }}).c[group % 4u])) %
                           (u32)most(((u32)((u64)group << (group & (32 - 1)))), 1))) *
                    ((u32)(((u32)(inputs.quads[6].c[0] / (u32)most(((u32)0x80000000u), 1))) +
                           ((u32)(((u32v){{
                                       ((u32)(group)),
                                       ((u32)(group)),
                                   }}).c[((u32)(push.bytes[5])) % 2u]))))));
  u32 v20 = outputs.lanes[id].words[(((u32)(group - inputs.quads[2].c[2])) & 4u) + 3u];
  f16 v21 = ((f16)(outputs.lanes[id].quads[push.words[5] % 2u].c[0] & 31));
  u32 v22 = ((u32)(position.c[1] + ((u32)0x7fffu)));
  u32 v23 = ((u32)(push.words[6] + inputs.quads[0].c[3]));
  u32 v24 = ((u32)0xe96d7056u);
  f16v v25 = (f16v){{
      ((f16)(((b32)(v16)) ? ((f16)(((u32)(v19[((u32)(((u32v){{
                                                          ((u32)(group)),
                                                          ((u32)(group)),
                                                      }}).c[inputs.quads[(group & 8u) + 0u].c[1] % 2u])) %
                                              4u])) &
                                   31))
                          : ((f16)(fmin(fmax(((f64)(v18)), -32), 32))))),
      ((f16)(((b32)(v16)) ? ((f16)(((u32)(v19[((u32)(((u32v){{
                                                          ((u32)(group)),
                                                          ((u32)(group)),
                                                      }}).c[inputs.quads[(group & 8u) + 0u].c[1] % 2u])) %
                                              4u])) &
                                   31))
                          : ((f16)(fmin(fmax(((f64)(v18)), -32), 32))))),
      ((f16)(((b32)(v16)) ? ((f16)(((u32)(v19[((u32)(((u32v){{
                                                          ((u32)(group)),
                                                          ((u32)(group)),
                                                      }}).c[inputs.quads[(group & 8u) + 0u].c[1] % 2u])) %
                                              4u])) &
                                   31))
                          : ((f16)(fmin(fmax(((f64)(v18)), -32), 32))))),
      ((f16)(((b32)(v16)) ? ((f16)(((u32)(v19[((u32)(((u32v){{
                                                          ((u32)(group)),
                                                          ((u32)(group)),
                                                      }}).c[inputs.quads[(group & 8u) + 0u].c[1] % 2u])) %
                                              4u])) &
                                   31))
                          : ((f16)(fmin(fmax(((f64)(v18)), -32), 32))))),
  }};
  f64 v26 = ((f64)(trunc(
      ((f64)(inputs.quads[(((u32)(fabs(v18))) & 8u) + 0u].c[3] & 127)) *
      ((f64)(outputs.lanes[id]
                 .quads[((u32)(fabs(((f64)(outputs.lanes[id].words[(((u32)(v23 + group)) & 4u) + 0u] >> 25))))) % 2u]
                 .c[0] >>
             25)) /
      16777216)));
  f16 v27[13];
  for (u32 k = 0u; k < 13u; ++k) v27[k] = ((f16)(((f16)(signOf(((f16)(push.shorts[3] >> 11)))))));
  u32 v28 = ((u32)(group + ((u32)1)));
  i32 v29 = ((i32)(((i32)(v25.c[1])) * ((i32)255)));
  f16v v30 = (f16v){{
      v25.c[0],
      v25.c[1],
      v25.c[2],
      v25.c[3],
  }};
  u32v v31 = (u32v){{
      ((u32)0),
      ((u32)0),
  }};
  i32 v32[3];
  for (u32 k = 0u; k < 3u; ++k) v32[k] = ((i32)(v29 - ((i32)0x3fffffu)));
  u32v v33[4];
  for (u32 k = 0u; k < 4u; ++k)
    v33[k] = (u32v){{
        ((u32)((u64)group << (((u32)0x80000000u) & (32 - 1)))),
        ((u32)((u64)outputs.lanes[id].words[6] << (((u32)0x80000000u) & (32 - 1)))),
    }};
  u32v v34 = (u32v){{
      id,
      id,
  }};
  f16 v35 = ((f16)(wrap(v27[(v19[3] & 6u) + 3u] * v30.c[2] + ((f16)-26), 32)));
  u32 v36 = ((u32)(position.c[2] ^ v24));
  u32 v37 = v23;
  u32 v38 = ((u32)(extract(v36, (u32)-1 < 0, v31.c[1] % 17, push.words[4] % 17)));
  f16v v39 = (f16v){{
      ((f16)-3),
      ((f16)-3),
      ((f16)-3),
      ((f16)-3),
  }};
  f64v v40 = (f64v){{
      ((f64)(((f64)(((i32)(v29)) >> 25)) >= ((f64)(inputs.floatQuads[v28 % 8u].c[2])))),
      ((f64)(((f64)(((i32)(v29)) >> 25)) >= ((f64)(inputs.floatQuads[v28 % 8u].c[0])))),
  }};
  u32 c41 = 0;
  b32 v42 = ((b32)0);
  u32 c43 = 0;
  f64 v44 = ((f64)-7433576);
  b32 v45 = ((b32)0);
  v26 = ((f64)(fmin(fmax(v18 + v26, -16777216), 16777216)));
  v22 ^=
      ((u32)(((u32)(((u32)(push.words[6] >> (inputs.quads[(v19[2] & 8u) + 2u].c[2] % 32u))) - group)) -
             ((u32)(((u32)((u64)(u16)((u16)(fabs(v30.c[3]))) << 16 * 0 | (u64)(u16)((u16)(fabs(v30.c[0]))) << 16 * 1)) |
                    ((u32)2)))));
  c41 = ((u32)(__builtin_ffs(v20) - 1)) & 1u;
  for (;;) {
    if (c41++ >= 6u) break;
    v42 =
        f40_1(((f64)(rint(((f64)(((u32)(group + v23)) & 127)) * 0.75))),
              (u32v){{
                  ((u32)(((u32)(((u32)(((u32)(v37)) + inputs.quads[((u32)(v16 ? v23 : v37)) % 16u].c[2])) + v28)) ^
                         ((u32)(((u32)(group)) - inputs.quads[(((u32)(v28 ^ inputs.quads[9].c[2])) & 8u) + 3u].c[2])))),
                  ((u32)(((u32)(((u32)(((u32)(v37)) + inputs.quads[((u32)(v16 ? v23 : v37)) % 16u].c[1])) +
                                inputs.quads[(group & 8u) + 2u].c[1])) ^
                         ((u32)(((u32)(group)) - inputs.quads[(((u32)(v28 ^ inputs.quads[9].c[2])) & 8u) + 3u].c[1])))),
              }},
              &v26);
  }
  if (((b32)(((f64)(v21)) < v26))) {
    if (((u32)(inputs.quads[5].c[2] ^ ((u32)0x80000000u))) % 5u == 1u) {
      outputs.lanes[id].results[0] = ((u32)(v22 >> (32 / 2)));
      return;
    }
  }
  for (c43 = ((u32)((u64)(u8)((u8)(((i16)(push.shorts[0])))) << 8 * 0 |
                    (u64)(u8)((u8)(((i16)(push.shorts[0])))) << 8 * 1 |
                    (u64)(u8)((u8)(((i16)(push.shorts[0])))) << 8 * 2 |
                    (u64)(u8)((u8)(((i16)(push.shorts[0])))) << 8 * 3)) %
             (4u + 1u);
       c43 != 0u; --c43) {
    if (((b32)(((b32)(((f16)(fmin(fmax(((f16)(v27[v19[((u32)(fabs(v25.c[1]))) % 4u] % 13u])) +
                                           ((f16)(fmin(fmax(((f64)(v18)), -32), 32))),
                                       -32),
                                  32))) <
                      ((f16)(fmin(fmax(((f16)(((i64)(push.longs[1])) & 31)) - ((f16)(v27[push.words[8] % 13u])), 0),
                                  16))))) ||
               ((b32)(((f16)(fmin(fmax(((f16)(v27[v19[((u32)(fabs(v25.c[1]))) % 4u] % 13u])) +
                                           ((f16)(fmin(fmax(((f64)(v18)), -32), 32))),
                                       -32),
                                  32))) <
                      ((f16)(fmin(fmax(((f16)(((i64)(push.longs[1])) & 31)) - ((f16)(v27[push.words[8] % 13u])), 0),
                                  16)))))))) {
      v31 = (u32v){{
          ((u32)(((u32)(least(v28, ((u32)(((u32)(v37)) & ((u32)(push.words[2]))))))) - ((u32)0x1ffffffu))),
          ((u32)(((u32)(least(group, ((u32)(((u32)(v37)) & ((u32)(push.words[2]))))))) - ((u32)0x1ffffffu))),
      }};
    } else {
      v45 = f40_1(
          ((f64)(wrap(
              v18 * ((f64)(v33[((u32)((u64)(u16)((
                                          u16)(inputs
                                                   .shorts[(((u32)((u64)(u16)((
                                                                       u16)(inputs
                                                                                .quads[((u32)(inputs.quads[13].c[2] +
                                                                                              ((u32)(push.longs[0])))) %
                                                                                       16u]
                                                                                .c[1]))
                                                                       << 16 * 0 |
                                                                   (u64)(u16)((
                                                                       u16)(inputs
                                                                                .quads[((u32)(inputs.quads[13].c[2] +
                                                                                              ((u32)(push.longs[0])))) %
                                                                                       16u]
                                                                                .c[0]))
                                                                       << 16 * 1)) &
                                                            32u) +
                                                           3u]))
                                          << 16 * 0 |
                                      (u64)(u16)((
                                          u16)(inputs
                                                   .shorts[(((u32)((u64)(u16)((
                                                                       u16)(inputs
                                                                                .quads[((u32)(inputs.quads[13].c[2] +
                                                                                              ((u32)(push.longs[0])))) %
                                                                                       16u]
                                                                                .c[1]))
                                                                       << 16 * 0 |
                                                                   (u64)(u16)((
                                                                       u16)(inputs
                                                                                .quads[((u32)(inputs.quads[13].c[2] +
                                                                                              ((u32)(push.longs[0])))) %
                                                                                       16u]
                                                                                .c[0]))
                                                                       << 16 * 1)) &
                                                            32u) +
                                                           3u]))
                                          << 16 * 1)) %
                               4u]
                               .c[0] &
                           127)) +
                  v18,
              16777216))),
          (u32v){{
              ((u32)(((u32)(v24)) * ((u32)(fabs(((f64)(((u32)(v20)) >> 25))))))),
              ((u32)(((u32)(v24)) * ((u32)(fabs(((f64)(((u32)(v20)) >> 25))))))),
          }},
          &v44);
      outputs.lanes[id].quads[1] = (i32v){{
          ((i32)(((i32)(v32[inputs.quads[5].c[3] % 3u])) ^ ((i32)(((u32)(v28)))))),
          ((i32)(((i32)(v32[inputs.quads[5].c[3] % 3u])) ^ ((i32)(((u32)(v28)))))),
          ((i32)(((i32)(v32[inputs.quads[5].c[3] % 3u])) ^ ((i32)(((u32)(v28)))))),
          ((i32)(((i32)(v32[inputs.quads[5].c[3] % 3u])) ^ ((i32)(((u32)(v28)))))),
      }};
    }
  }
  v39.c[((u32)0xf24072c3u) % 4u] =
      ((f16)(((f16v){{
                  ((f16)(((b32)(v37 >> 31)) ? ((f16)(wrap(((f16)(v21)) - ((f16)(v35)) * ((f16)3), 32)))
                                            : ((f16)(push.shorts[2] >> 11)))),
                  ((f16)(((b32)(v37 >> 31)) ? ((f16)(wrap(((f16)(v21)) - ((f16)(v35)) * ((f16)3), 32))) : v30.c[0])),
                  ((f16)(((b32)(v37 >> 31)) ? ((f16)(wrap(((f16)(v21)) - ((f16)(v35)) * ((f16)3), 32)))
                                            : ((f16)(v20 & 31)))),
                  ((f16)(((b32)(v37 >> 31)) ? ((f16)(wrap(((f16)(v21)) - ((f16)(v35)) * ((f16)3), 32))) : v30.c[2])),
              }}).c[v31.c[1] % 4u]));
  v20 = ((u32)(extract(
      ((u32)(((u32v){{
                  group,
                  id,
                  v22,
                  id,
              }}).c[c41 % 4u])),
      (u32)-1 < 0,
      ((u32)(((u32)(v37 | v19[2])) ^ ((u32)(inputs.quads[(v23 & 8u) + 1u].c[3] >> (((u32)0xff00u) & (32 - 1)))))) % 17,
      ((u32)(((u32)(fabs(v44))) * v37)) % 17)));
  switch (((u32)(((u32)(((u32)(c43 - ((u32)0xfffu))) >> (((u32)0x80000000u) & (32 - 1)))) *
                     ((u32)(((u32)(((b32)(v28 >> 31)))) | ((u32)((u64)(u16)((u16)(((u32)(v23)))) << 16 * 0 |
                                                                 (u64)(u16)((u16)(((u32)(v23)))) << 16 * 1)))) +
                 ((u32)0x7fffu))) %
          6u) {
    case 3u: {
      v31 = f40_2(&v17, &v44, ((b32)(v35 != v30.c[1])), &v38);
      if (((b32)(((b32)((((u32)(fabs(v40.c[1]))) & 1) == 0)) &&
                 ((b32)(((f64)(wrap(v40.c[1] * v26 + v26, 16777216))) < ((f64)(-((f64)(v16))))))))) {
        if (((b32)(((b32)((((u32)(v23)) & 1) == 0))
                       ? ((b32)(((f16)(((f16v){{
                                            ((f16)(((u16)(inputs.shorts[6])) & 31)),
                                            ((f16)(((u16)(inputs.shorts[6])) & 31)),
                                            ((f16)(((u16)(inputs.shorts[6])) & 31)),
                                            ((f16)(((u16)(inputs.shorts[6])) & 31)),
                                        }}).c[((u32)(fabs(v18))) % 4u])) >= ((f16)5)))
                       : ((b32)(((b32)(((b32)(push.shorts[3] & 1)) ? v16 : v16)) !=
                                ((b32)(((f16)(c43 & 31)) == ((f16)(push.longs[3] >> 59))))))))) {
          v34 = (u32v){{
              ((u32)(((u32)(reverse(((u32)(v37))))) >>
                     (((u32)(inputs.quads[v19[2] % 16u].c[2] >> (((u32)-12) & (32 - 1)))) % 32u))),
              ((u32)(((u32)(reverse(((u32)(v37))))) >>
                     (((u32)(inputs.quads[v19[2] % 16u].c[2] >> (((u32)-12) & (32 - 1)))) % 32u))),
          }};
          v26 = ((f64)(v35));
          break;
        }
        v33[2] = (u32v){{
            ((u32)(reverse(((u32)(v36))))),
            ((u32)(reverse(((u32)(v36))))),
        }};
      } else {
        v42 = ((b32)(((f64)(outputs.lanes[id].words[((u32)(v31.c[0] - v34.c[1])) % 8u] >> 25)) < ((f64)-1)));
      }
      v22 = ((u32)(c43));
    }
    default:
    case 4u: {
      v20 -= v34.c[0];
    }
    case 5u: {
      v37 ^= ((u32)(((u32v){{
                         ((u32)(v23)),
                         ((u32)(v23)),
                         ((u32)(v23)),
                     }}).c[v23 % 3u]));
    }
  }
  outputs.lanes[id].results[0] = (u32)(v16);
  outputs.lanes[id].results[1] = (i32)(v17.c[0]);
  outputs.lanes[id].results[2] = (i32)(v17.c[1]);
  outputs.lanes[id].results[3] = (i32)(v17.c[2]);
  outputs.lanes[id].results[4] = (i32)(v17.c[3]);
  outputs.lanes[id].results[5] = (i32)(v18);
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[6] += (u32)(2 * k + 1) * ((u32)(v19[k]));
  outputs.lanes[id].results[7] = (u32)(v20);
  outputs.lanes[id].results[8] = (i32)(v21);
  outputs.lanes[id].results[9] = (u32)(v22);
  outputs.lanes[id].results[10] = (u32)(v23);
  outputs.lanes[id].results[11] = (u32)(v24);
  outputs.lanes[id].results[12] = (i32)(v25.c[0]);
  outputs.lanes[id].results[13] = (i32)(v25.c[1]);
  outputs.lanes[id].results[14] = (i32)(v25.c[2]);
  outputs.lanes[id].results[15] = (i32)(v25.c[3]);
  outputs.lanes[id].results[16] = (i32)(v26);
  for (int k = 0; k < 13; ++k) outputs.lanes[id].results[17] += (i32)(2 * k + 1) * ((i32)(v27[k]));
  outputs.lanes[id].results[18] = (u32)(v28);
  outputs.lanes[id].results[19] = (u32)(v29);
  outputs.lanes[id].results[20] = (i32)(v30.c[0]);
  outputs.lanes[id].results[21] = (i32)(v30.c[1]);
  outputs.lanes[id].results[22] = (i32)(v30.c[2]);
  outputs.lanes[id].results[23] = (i32)(v30.c[3]);
  outputs.lanes[id].results[24] = (u32)(v31.c[0]);
  outputs.lanes[id].results[25] = (u32)(v31.c[1]);
  for (int k = 0; k < 3; ++k) outputs.lanes[id].results[26] += (u32)(2 * k + 1) * ((u32)(v32[k]));
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[27] += (u32)(2 * k + 1) * ((u32)(v33[k].c[0]));
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[28] += (u32)(2 * k + 1) * ((u32)(v33[k].c[1]));
  outputs.lanes[id].results[29] = (u32)(v34.c[0]);
  outputs.lanes[id].results[30] = (u32)(v34.c[1]);
  outputs.lanes[id].results[31] = (i32)(v35);
  outputs.lanes[id].results[32] = (u32)(v36);
  outputs.lanes[id].results[33] = (u32)(v37);
  outputs.lanes[id].results[34] = (u32)(v38);
  outputs.lanes[id].results[35] = (i32)(v39.c[0]);
  outputs.lanes[id].results[36] = (i32)(v39.c[1]);
  outputs.lanes[id].results[37] = (i32)(v39.c[2]);
  outputs.lanes[id].results[38] = (i32)(v39.c[3]);
  outputs.lanes[id].results[39] = (i32)(v40.c[0]);
  outputs.lanes[id].results[40] = (i32)(v40.c[1]);
  outputs.lanes[id].results[41] = (u32)(c41);
  outputs.lanes[id].results[42] = (u32)(v42);
  outputs.lanes[id].results[43] = (u32)(c43);
  outputs.lanes[id].results[44] = (i32)(v44);
  outputs.lanes[id].results[45] = (u32)(v45);
}
void run40(const void* in, const void* constants, void* out) { dispatch(entry40, 1, 8, 8, 1, in, constants, out); }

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
static u64v f70_0(i32 p0) {
  outputs.lanes[id].words[((u32)(least(most(group, 3), 100))) % 8u] = ((u32)(extract(
      local, (u32)-1 < 0,
      outputs.lanes[id].words[((u32)(insert(position.c[2], ((u32)-128), position.c[0] % 17, group % 17))) % 8u] % 17,
      position.c[2] % 17)));
  return (u64v){{
      ((u64)(least(most(cells[local].longs[((u32)(extract(group, (u32)-1 < 0, group % 17, push.words[7] % 17))) % 1u],
                        ((u64)0xffffe00000000000ul)),
                   ((u64)(((u64)(((i64)(outputs.lanes[id].longs[id % 2u])))) * ((u64)0xe6e192b2d4847cb0ul)))))),
      ((u64)(least(most(inputs.longs[((u32)(group >> (((u32)0xff00u) & (32 - 1)))) % 32u], ((u64)0xffffe00000000000ul)),
                   ((u64)(((u64)(((i64)(outputs.lanes[id].longs[id % 2u])))) * ((u64)0xe6e192b2d4847cb0ul)))))),
      ((u64)(least(most(cells[local].longs[0], ((u64)0xffffe00000000000ul)),
                   ((u64)(((u64)(((i64)(outputs.lanes[id].longs[id % 2u])))) * ((u64)0xe6e192b2d4847cb0ul)))))),
  }};
}
static u32 f70_1(b32(*p1), f32 p2) {
  (*p1) = (b32){0};
  u32 c3 = 0;
  for (c3 = ((u32)(fabs(p2))) % (7u + 1u); c3 != 0u; --c3) {
    if (((b32)(((u32)(c3 & inputs.quads[c3 % 16u].c[0])) < ((u32)-12)))) {
      break;
    }
  }
  return ((u32)((u64)(u8)((u8)(push.bytes[6])) << 8 * 0 | (u64)(u8)((u8)(push.bytes[6])) << 8 * 1 |
                (u64)(u8)((u8)(push.bytes[6])) << 8 * 2 | (u64)(u8)((u8)(push.bytes[6])) << 8 * 3));
}
static i32 f70_2(f32(*p4), i8 p5, u64 p6) {
  i8 v7 = ((i8)((u64)outputs.lanes[id].bytes[(((u32)(id * group)) & 4u) + 3u] << (p5 & (8 - 1))));
  u32 v8 = ((u32)0x1eb43b8cu);
  u64 v9 = ((u64)(((i32)(group))));
  u32 c10 = 0;
  for (c10 = 0u; c10 < ((u32)(outputs.lanes[id].words[2])) % (1u + 1u); ++c10) {
    own.integers[((u32)(group + v8)) % 2u] -= ((i32)(((i32v){{
                                                          ((i32)(((i32)(push.integers[1])) ^ ((i32)(((u64)(p6)))))),
                                                          ((i32)(((i32)(push.integers[1])) ^ ((i32)(((u64)(p6)))))),
                                                          ((i32)(((i32)(push.integers[1])) ^ ((i32)(((u64)(p6)))))),
                                                      }}).c[push.words[9] % 3u]));
    v7 = ((i8)((u64)((i8)(((i8)((v7 >> (((i8)-1) & (8 - 8))) & (i8)255)) *
                          ((i8)(((i8)(inputs.longs[24])) >> (p5 & (8 - 1))))))
               << (((i8)(p5 >> (((i8)-76) & (8 - 1)))) & (8 - 1))));
    own.integers[group % 2u] =
        ((i32)(outputs.lanes[id].quads[((u32)(push.words[8] * ((u32)(push.longs[3])) + group)) % 2u].c[3]));
  }
  return ((i32)(((i32)(cells[local].longs[((u32)((u64)local << (((u32)0x3ffffffu) & (32 - 1)))) % 1u])) +
                ((i32)(((i32)(inputs.shorts[((u32)(push.words[6] >> (((u32)-2) & (32 - 1)))) % 64u])) ^
                       ((i32)(own.floats[((u32)(c10 ^ local)) % 1u]))))));
}
static void entry70(void) {
  cells[local].longs[0] = ((u64)0x16f1ad4b41f8c77aul);
  own.integers[0] = ((i32)26);
  own.integers[1] = ((i32)0x40000000u);
  own.floats[0] = ((f32)-3);
  b32 v11 = ((b32)0);
  f32v v12 = (f32v){{
      ((f32)(fmin(((f32)(((u32)(group)) >> 25)), ((f32)(((u32)(push.words[6])) >> 25))))),
      ((f32)(fmin(((f32)(((u32)(group)) >> 25)), ((f32)(((u32)(push.words[6])) >> 25))))),
      ((f32)(fmin(((f32)(((u32)(group)) >> 25)), ((f32)(((u32)(push.words[6])) >> 25))))),
      ((f32)(fmin(((f32)(((u32)(group)) >> 25)), ((f32)(((u32)(push.words[6])) >> 25))))),
  }};
  u64 v13 = ((u64)(inputs.longs[(group & 16u) + 1u] ^ ((u64)63)));
  u64v v14 = (u64v){{
      ((u64)(((u64)(v13)) -
             ((u64)(((u8)(inputs.bytes[(((u32)(group ^ outputs.lanes[id].words[(local & 4u) + 1u])) & 32u) + 1u])))))),
      ((u64)(((u64)(v13)) -
             ((u64)(((u8)(inputs.bytes[(((u32)(group ^ outputs.lanes[id].words[(local & 4u) + 1u])) & 32u) + 1u])))))),
      ((u64)(((u64)(v13)) -
             ((u64)(((u8)(inputs.bytes[(((u32)(group ^ outputs.lanes[id].words[(local & 4u) + 1u])) & 32u) + 1u])))))),
  }};
  i32 v15 = ((i32)(((i32)(push.bytes[6])) / (i32)least(((i32)2), -2)));
  i32 v16 = ((i32)(((b32)(v14.c[1] >> 63)) ? ((i32)0x4000u) : ((i32)0x80000000u)));
  u32 v17 = ((u32)(inputs.bytes[37]));
  b32 v18 = ((b32)0);
  i32 v19 = ((i32)4);
  f32 v20 = ((f32)(((i8)(fmin(fmax(v12.c[1], -127), 127))) >> 1));
  f32v v21 = (f32v){{
      ((f32)(fmin(((f32)(v20)), ((f32)2)))),
      ((f32)(fmin(((f32)(v20)), ((f32)2)))),
      ((f32)(fmin(((f32)(v20)), ((f32)2)))),
      ((f32)(fmin(((f32)(v20)), ((f32)2)))),
  }};
  f32v v22 = (f32v){{
      ((f32)(((b32)(group & 1)) ? inputs.floatQuads[(push.words[2] & 4u) + 1u].c[1] : v12.c[0])),
      ((f32)(((b32)(group & 1)) ? inputs.floatQuads[(push.words[2] & 4u) + 1u].c[2] : v12.c[1])),
      ((f32)(((b32)(group & 1)) ? inputs.floatQuads[(push.words[2] & 4u) + 1u].c[0] : v12.c[2])),
      ((f32)(((b32)(group & 1)) ? inputs.floatQuads[(push.words[2] & 4u) + 1u].c[0] : v12.c[3])),
  }};
  f32v v23[13];
  for (u32 k = 0u; k < 13u; ++k)
    v23[k] = (f32v){{
        ((f32)(-((f32)(((u32)(k)) >> 25)))),
        ((f32)(-((f32)(((u32)(k)) >> 25)))),
        ((f32)(-((f32)(((u32)(k)) >> 25)))),
        ((f32)(-((f32)(((u32)(k)) >> 25)))),
    }};
  i32 v24 = ((i32)((u64)(u16)((i16)(((u8)(inputs.bytes[((u32)(group >> (((u32)15) & (32 - 1)))) % 64u])))) << 16 * 0 |
                   (u64)(u16)((i16)(((u8)(inputs.bytes[((u32)(group >> (((u32)15) & (32 - 1)))) % 64u])))) << 16 * 1));
  u32 v25 = ((u32)(((u32)(inputs.bytes[(v17 & 32u) + 3u])) * ((u32)(push.longs[2]))));
  u64 v26 = ((u64)(((u64)(v15)) + inputs.longs[2]));
  i32 v27 = ((i32)8);
  u32 v28 = ((u32)(((u32)(push.integers[2])) - ((u32)0x80000000u)));
  u64 v29 = ((u64)(push.bytes[7]));
  i32 v30 = ((i32)(own.integers[1] - v27));
  u64 v31 = ((u64)(inputs.longs[(((u32)(v25 >> (inputs.quads[(group & 8u) + 1u].c[1] & (32 - 1)))) & 16u) + 3u] >>
                   (((u64)0xff0000000000ul) & (64 - 1))));
  b32 v32 = ((b32)(v15 < v24));
  u32 v33 = ((u32)(((i8)(own.integers[v25 % 2u]))));
  u64v v34 = (u64v){{
      inputs.longs[((u32)(v17 ^ ((u32)0xfffff800u))) % 32u],
      v26,
      v29,
  }};
  u32 v35 = ((u32)(v28 + local));
  i32 v36 = ((i32)(((i32)(v20)) + v19));
  u64 v37 = ((u64)(((u64)(push.integers[3])) - ((u64)0xff00000000000000ul)));
  f32 v38 = ((f32)(wrap(v22.c[0] * ((f32)312) + v20, 2048)));
  u32 v39 = ((u32)(v28 | local));
  i8 v40 = ((i8)(push.integers[5]));
  i32 v41 = own.integers[v17 % 2u];
  f32 v42[4];
  for (u32 k = 0u; k < 4u; ++k)
    v42[k] = ((f32)(fabs(((f32)(fabs(((f32)(wrap(v12.c[2] - ((f32)(v18)) * v21.c[1], 2048)))) -
                                fabs(((f32)(fmin(fmax(((f32)(v31 >> 57)) + v21.c[0], -2048), 2048))))))) -
                    fabs(v21.c[3])));
  u32 v43 = ((u32)(v28 + v39));
  b32 v44 = ((b32)((group & 3) == (v33 & 3)));
  u64v v45[2];
  for (u32 k = 0u; k < 2u; ++k)
    v45[k] = (u64v){{
        v29,
        v26,
        ((u64)(v44)),
    }};
  i8 v46 = ((i8)(v36));
  u64 v47 = ((u64)(((u64v){{
                        ((u64)(v29)),
                        ((u64)(v29)),
                        ((u64)(v29)),
                        ((u64)(v29)),
                    }}).c[((u32)(fabs(v22.c[1]))) % 4u]));
  i32 v48 = ((i32)(signOf(((i32)(v25)))));
  b32 v49 = ((b32)(v36 >> 31));
  i8 v50 = ((i8)(((i8)(v13))));
  f32 v51 = ((f32)(fabs(v21.c[2]) - fabs(((f32)541))));
  u32 v52 = ((u32)(v18 ? ((u32)0xff00u) : ((u32)(v40))));
  f32 v53[3];
  for (u32 k = 0u; k < 3u; ++k) v53[k] = ((f32)(wrap(v38 * v38 + ((f32)(own.integers[v52 % 2u] >> 25)), 2048)));
  u64 v54 = ((u64)(((i8)(v15))));
  i32 v55 = ((i32)(v19 >> (((u32)0x1000000u) % 32u)));
  u32 c56 = 0;
  u32 c57 = 0;
  u32 c58 = 0;
  v54 -= ((u64)(((u64)(v49 ? v47 : ((u64)1))) + ((u64)2)));
  if (((b32)(v49 && ((b32)(((u64)((((u64)(fabs(v38))) >> (((u64)0x8000000000000000ul) & (64 - 8))) & (u64)255)) >
                           ((u64)(v26 ^ ((u64)0x8000000000000000ul)))))))) {
    c56 = ((u32)(inputs.quads[13].c[2] ^ ((u32)(fabs(v22.c[2]))))) & 1u;
    for (;;) {
      if (c56++ >= 1u) break;
      v55 = ((i32)(((b32)(v13 & 1)) ? own.integers[push.words[5] % 2u] : ((i32)0xc9d40874u)));
      v50 ^= ((i8)(v40 * ((i8)-1)));
      cells[local].longs[((u32)(v29)) % 1u] -=
          ((u64)(((u64)(((u64)(most(v29, v26))) - ((u64)(v45[v25 % 2u].c[2] * v13)))) >>
                 (((u64)0x40000000ul) & (64 - 1))));
    }
    v33 = f70_1(&v44, ((f32)(fabs(((f32)(wrap(v20 - v22.c[3] * ((f32)(push.integers[4] >> 25)), 2048)))) -
                             fabs(((f32)-1778)))));
    outputs.totals[v52 % 4u] += ((u32)(v52 ^ ((u32)(v31))));
  }
  v46 ^= ((i8)(((i8)(((i8)(v18)) >> (v40 & (8 - 1)))) + ((i8)(v50 >> (((i8)104) & (8 - 1))))));
  v22 = (f32v){{
      ((f32)(((b32)(v12.c[1] <= v12.c[2])) ? ((f32)(wrap(((f32)(v20)) * ((f32)-3) + ((f32)-1298), 2048)))
                                           : ((f32)(wrap(v21.c[2] - ((f32)(v38)) * ((f32)(v42[2])), 2048))))),
      ((f32)(((b32)(v12.c[1] <= v12.c[2])) ? ((f32)(wrap(((f32)(v20)) * ((f32)-3) + ((f32)-1298), 2048)))
                                           : ((f32)(wrap(v21.c[2] - ((f32)(v38)) * ((f32)(v42[2])), 2048))))),
      ((f32)(((b32)(v12.c[1] <= v12.c[2])) ? ((f32)(wrap(((f32)(v20)) * ((f32)-3) + ((f32)-1298), 2048)))
                                           : ((f32)(wrap(v21.c[3] - ((f32)(v38)) * ((f32)(v42[2])), 2048))))),
      ((f32)(((b32)(v12.c[1] <= v12.c[2])) ? ((f32)(wrap(((f32)(v20)) * ((f32)-3) + ((f32)-1298), 2048)))
                                           : ((f32)(wrap(v21.c[1] - ((f32)(v38)) * ((f32)(v42[2])), 2048))))),
  }};
  for (c57 = 0u; c57 < 2u; ++c57) {
    switch (((u32)(((u32)(v19)) & ((u32)0xffffe000u))) % 6u) {
      case 5u: {
        c58 = ((u32)(c57 >> (((u32)0x9bb07752u) & (32 - 1)))) & 1u;
        for (;;) {
          if (c58++ >= 5u) break;
          v23[(v28 & 6u) + 3u] = (f32v){{
              ((f32)(fmin(
                  fmax(((f32)(wrap(((f32)1734) - v12.c[0] * v12.c[2], 2048))) + ((f32)(((u64)(v31)) >> 57)), -2048),
                  2048))),
              ((f32)(fmin(
                  fmax(((f32)(wrap(((f32)1734) - v12.c[1] * v12.c[2], 2048))) + ((f32)(((u64)(v31)) >> 57)), -2048),
                  2048))),
              ((f32)(fmin(
                  fmax(((f32)(wrap(((f32)1734) - v12.c[2] * v12.c[2], 2048))) + ((f32)(((u64)(v31)) >> 57)), -2048),
                  2048))),
              ((f32)(fmin(
                  fmax(((f32)(wrap(((f32)1734) - v12.c[3] * v12.c[1], 2048))) + ((f32)(((u64)(v31)) >> 57)), -2048),
                  2048))),
          }};
          v16 = ((
              i32)(((b32)(c57 == ((u32)255)))
                       ? ((i32)0xf0000000u)
                       : ((i32)(((i32)(extract(v30, (i32)-1 < 0, ((u32)0xe4f17521u) % 17, local % 17))) & ((i32)6)))));
        }
        outputs.lanes[id].bytes[7] = ((i8)(((i8)(~v50)) + ((i8)(v34.c[1]))));
        outputs.lanes[id].words[((u32)(most(v25, ((u32)0x80000000u)))) % 8u] +=
            ((u32)(position.c[0] ^ ((u32)0xff0000u)));
      } break;
      case 0u:
      case 1u: {
        v45[((u32)(push.shorts[2])) % 2u].c[((u32)0xffff8000u) % 3u] -= ((u64)(fabs(((f32)(v21.c[2])))));
        break;
      }
      case 2u: {
        outputs.lanes[id].quads[v28 % 2u].c[((u32)4) % 4u] =
            ((i32)((u64)((i32)(least(most(((i32)(v36 + v19)), ((i32)1)), ((i32)(__builtin_popcount(((i32)(v51))))))))
                   << (((i32)0x800u) & (32 - 1))));
        break;
      } break;
    }
    outputs.lanes[id].longs[inputs.quads[(((u32)(((u32)(fabs(v20))) & ((u32)-4))) & 8u) + 2u].c[1] % 2u] +=
        ((i64)(((i64)(((i64)(((i64)(v43)) | ((i64)(v32)))) / ((((i64)(v40)) | 1) & -3))) *
                   ((i64)(((i64)(((i64)(v49)) ^ ((i64)(inputs.shorts[45])))) /
                          (i64)most(((i64)0x8000000000000000ul) & 0x7fffffffffffffffl, 1))) +
               ((i64)(v28))));
    v50 = ((i8)(((i8)(fmin(fmax(v42[1], -127), 127))) >> (((i8)(v25)) & (8 - 1))));
    v55 ^= v48;
  }
  outputs.lanes[id].results[0] = (u32)(v11);
  outputs.lanes[id].results[1] = (i32)(v12.c[0]);
  outputs.lanes[id].results[2] = (i32)(v12.c[1]);
  outputs.lanes[id].results[3] = (i32)(v12.c[2]);
  outputs.lanes[id].results[4] = (i32)(v12.c[3]);
  outputs.lanes[id].results[5] = (u32)(v13) + 3u * (u32)(v13 >> 32);
  outputs.lanes[id].results[6] = (u32)(v14.c[0]) + 3u * (u32)(v14.c[0] >> 32);
  outputs.lanes[id].results[7] = (u32)(v14.c[1]) + 3u * (u32)(v14.c[1] >> 32);
  outputs.lanes[id].results[8] = (u32)(v14.c[2]) + 3u * (u32)(v14.c[2] >> 32);
  outputs.lanes[id].results[9] = (u32)(v15);
  outputs.lanes[id].results[10] = (u32)(v16);
  outputs.lanes[id].results[11] = (u32)(v17);
  outputs.lanes[id].results[12] = (u32)(v18);
  outputs.lanes[id].results[13] = (u32)(v19);
  outputs.lanes[id].results[14] = (i32)(v20);
  outputs.lanes[id].results[15] = (i32)(v21.c[0]);
  outputs.lanes[id].results[16] = (i32)(v21.c[1]);
  outputs.lanes[id].results[17] = (i32)(v21.c[2]);
  outputs.lanes[id].results[18] = (i32)(v21.c[3]);
  outputs.lanes[id].results[19] = (i32)(v22.c[0]);
  outputs.lanes[id].results[20] = (i32)(v22.c[1]);
  outputs.lanes[id].results[21] = (i32)(v22.c[2]);
  outputs.lanes[id].results[22] = (i32)(v22.c[3]);
  for (int k = 0; k < 13; ++k) outputs.lanes[id].results[23] += (i32)(2 * k + 1) * ((i32)(v23[k].c[0]));
  for (int k = 0; k < 13; ++k) outputs.lanes[id].results[24] += (i32)(2 * k + 1) * ((i32)(v23[k].c[1]));
  for (int k = 0; k < 13; ++k) outputs.lanes[id].results[25] += (i32)(2 * k + 1) * ((i32)(v23[k].c[2]));
  for (int k = 0; k < 13; ++k) outputs.lanes[id].results[26] += (i32)(2 * k + 1) * ((i32)(v23[k].c[3]));
  outputs.lanes[id].results[27] = (u32)(v24);
  outputs.lanes[id].results[28] = (u32)(v25);
  outputs.lanes[id].results[29] = (u32)(v26) + 3u * (u32)(v26 >> 32);
  outputs.lanes[id].results[30] = (u32)(v27);
  outputs.lanes[id].results[31] = (u32)(v28);
  outputs.lanes[id].results[32] = (u32)(v29) + 3u * (u32)(v29 >> 32);
  outputs.lanes[id].results[33] = (u32)(v30);
  outputs.lanes[id].results[34] = (u32)(v31) + 3u * (u32)(v31 >> 32);
  outputs.lanes[id].results[35] = (u32)(v32);
  outputs.lanes[id].results[36] = (u32)(v33);
  outputs.lanes[id].results[37] = (u32)(v34.c[0]) + 3u * (u32)(v34.c[0] >> 32);
  outputs.lanes[id].results[38] = (u32)(v34.c[1]) + 3u * (u32)(v34.c[1] >> 32);
  outputs.lanes[id].results[39] = (u32)(v34.c[2]) + 3u * (u32)(v34.c[2] >> 32);
  outputs.lanes[id].results[40] = (u32)(v35);
  outputs.lanes[id].results[41] = (u32)(v36);
  outputs.lanes[id].results[42] = (u32)(v37) + 3u * (u32)(v37 >> 32);
  outputs.lanes[id].results[43] = (i32)(v38);
  outputs.lanes[id].results[44] = (u32)(v39);
  outputs.lanes[id].results[45] = (u32)(v40);
  outputs.lanes[id].results[46] = (u32)(v41);
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[47] += (i32)(2 * k + 1) * ((i32)(v42[k]));
  outputs.lanes[id].results[48] = (u32)(v43);
  outputs.lanes[id].results[49] = (u32)(v44);
  for (int k = 0; k < 2; ++k)
    outputs.lanes[id].results[50] += (u32)(2 * k + 1) * ((u32)(v45[k].c[0]) + 3u * (u32)(v45[k].c[0] >> 32));
  for (int k = 0; k < 2; ++k)
    outputs.lanes[id].results[51] += (u32)(2 * k + 1) * ((u32)(v45[k].c[1]) + 3u * (u32)(v45[k].c[1] >> 32));
  for (int k = 0; k < 2; ++k)
    outputs.lanes[id].results[52] += (u32)(2 * k + 1) * ((u32)(v45[k].c[2]) + 3u * (u32)(v45[k].c[2] >> 32));
  outputs.lanes[id].results[53] = (u32)(v46);
  outputs.lanes[id].results[54] = (u32)(v47) + 3u * (u32)(v47 >> 32);
  outputs.lanes[id].results[55] = (u32)(v48);
  outputs.lanes[id].results[56] = (u32)(v49);
  outputs.lanes[id].results[57] = (u32)(v50);
  outputs.lanes[id].results[58] = (i32)(v51);
  outputs.lanes[id].results[59] = (u32)(v52);
  for (int k = 0; k < 3; ++k) outputs.lanes[id].results[60] += (i32)(2 * k + 1) * ((i32)(v53[k]));
  outputs.lanes[id].results[61] = (u32)(v54) + 3u * (u32)(v54 >> 32);
  outputs.lanes[id].results[62] = (u32)(v55);
  outputs.lanes[id].results[63] = (u32)(c56);
  outputs.lanes[id].results[64] = (u32)(c57);
  outputs.lanes[id].results[65] = (u32)(c58);
}
void run70(const void* in, const void* constants, void* out) { dispatch(entry70, 2, 5, 3, 3, in, constants, out); }

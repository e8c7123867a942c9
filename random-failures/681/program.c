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
static void entry681(void) {
  own.integers[0] = ((i32)0x5679d2edu);
  own.integers[1] = ((i32)7);
  u8 v0 = ((u8)((u64)push.bytes[7] << (push.bytes[2] & (8 - 1))));
  i8v v1 = (i8v){{
      ((i8)(((i8)(inputs.signedBytes[37])) +
            ((i8)(inputs.signedBytes
                      [(inputs
                            .quads[(((u32)(~inputs.quads[(((u32)(__builtin_ffs(group) - 1)) & 8u) + 1u].c[1])) & 8u) +
                                   1u]
                            .c[2] &
                        24u) +
                       0u])))),
      ((i8)(((i8)(inputs.signedBytes[37])) +
            ((i8)(inputs.signedBytes
                      [(inputs
                            .quads[(((u32)(~inputs.quads[(((u32)(__builtin_ffs(group) - 1)) & 8u) + 1u].c[1])) & 8u) +
                                   1u]
                            .c[2] &
                        24u) +
                       0u])))),
  }};
  u32 v2 = ((u32)255);
  b32 v3 = ((
      b32)(((b32)(own.integers
                      [((u32)(insert(
                           ((u32)(inputs.bytes
                                      [((u32)(((u32)(inputs.byteQuads[(((u32)(((u64)(push.shorts[0])))) & 8u) + 0u]
                                                         .c[2])) +
                                              inputs
                                                  .quads[inputs
                                                             .quads[(((u32)((group >> (((u32)0xb609c6f0u) & (32 - 8))) &
                                                                            (u32)255)) &
                                                                     8u) +
                                                                    3u]
                                                             .c[1] %
                                                         16u]
                                                  .c[1])) %
                                       64u])),
                           ((u32)0xe0000000u), ((u32)(inputs.signedBytes[(group & 24u) + 0u])) % 17,
                           inputs.quads[15].c[0] % 17))) %
                       2u] &
                  1))
               ? ((b32)(push.integers[7] & 1))
               : ((b32)(v1.c[1] & 1))));
  i8 v4 = ((i8)(((i8)(inputs.longs[id % 32u])) - v1.c[1]));
  i8v v5 = (i8v){{
      ((i8)(least(
          most(
              ((i8)(((
                  u16)(inputs.shorts[(((u32)(inputs.signedBytes[inputs.quads[push.words[1] % 16u].c[1] % 48u])) & 32u) +
                                     1u])))),
              ((i8)-23)),
          ((i8)(inputs.signedBytes[46]))))),
      ((i8)(least(
          most(
              ((i8)(((
                  u16)(inputs.shorts[(((u32)(inputs.signedBytes[inputs.quads[push.words[1] % 16u].c[1] % 48u])) & 32u) +
                                     1u])))),
              ((i8)-23)),
          ((i8)(inputs.signedBytes[46]))))),
  }};
  u64 v6 = ((u64)(push.integers[5]));
  u64 v7 = ((u64)(least(most(inputs.longs[(((u32)(id >> (32 / 2))) & 16u) + 3u], 3), 100)));
  i8v v8 = (i8v){{
      ((i8)(v5.c[0] * v5.c[0])),
      ((i8)(v5.c[1] * v5.c[1])),
  }};
  i8 v9[8];
  for (u32 k = 0u; k < 8u; ++k)
    v9[k] = ((i8)(((i8)(((i32)(push.shorts[2])))) >>
                  (((u32)(((b32)(group >> 31)) ? ((u32)(inputs.shorts[36])) : group)) % 8u)));
  u64 v10 = ((u64)(push.words[10]));
  b32 v11 = ((b32)((outputs.lanes[id].words[id % 8u] & ((u32)-32)) != 0));
  u32 v12 = inputs.quads[(((u32)(push.longs[3])) & 8u) + 0u].c[3];
  u32 v13[3];
  for (u32 k = 0u; k < 3u; ++k)
    v13[k] = ((u32)(extract(
        group, (u32)-1 < 0,
        outputs.lanes[id]
                .words[(((u32)(v2 - outputs.lanes[id].words[(((u32)(k | ((u32)0xff000000u))) & 4u) + 2u])) & 4u) + 1u] %
            17,
        id % 17)));
  u32v v14 = (u32v){{
      ((u32)(((u32)(group)) | ((u32)(group)))),
      ((u32)(((u32)(group)) | ((u32)(group)))),
  }};
  i32 v15[3];
  for (u32 k = 0u; k < 3u; ++k)
    v15[k] = ((i32)(((i32)(((i32)(inputs.bytes[(group & 32u) + 3u])) * ((i32)(push.longs[1])))) - ((i32)0xff00u)));
  u32 v16 = ((u32)(least(id, position.c[2])));
  u32 v17[13];
  for (u32 k = 0u; k < 13u; ++k)
    v17[k] = ((u32)(((u32)(k & ((u32)(~group)))) + ((u32)((u64)((u32)(fabs(inputs.floatQuads[7].c[1])))
                                                          << (((u32)(v14.c[1] - inputs.quads[6].c[0])) & (32 - 1))))));
  u32 v18[8];
  for (u32 k = 0u; k < 8u; ++k) v18[k] = ((u32)(v6));
  i8 v19 = ((i8)(inputs.signedBytes[((u32)(__builtin_popcount(v14.c[1]))) % 48u] - v9[0]));
  u8 v20[4];
  for (u32 k = 0u; k < 4u; ++k) v20[k] = ((u8)(push.bytes[3] >> (((u8)109) & (8 - 1))));
  u64 v21 = ((u64)(((u64)(push.integers[6])) >> (((u64)0x8e32dc65d3635aul) & (64 - 1))));
  i32 v22[4];
  for (u32 k = 0u; k < 4u; ++k)
    v22[k] = ((i32)(((i32)(least(((i32)(push.shorts[1])), ((i32)59)))) / (i32)least(((i32)0x8000u), -2)));
  b32 v23 = ((b32)((outputs.lanes[id].words[((u32)(v14.c[1] & group)) % 8u] & 1) == 0));
  u32 v24 = ((u32)(group >> (((u32)0x7ffu) & (32 - 1))));
  i32 v25 = ((i32)(extract(((i32)(inputs.signedBytes[(v12 & 24u) + 1u])), (i32)-1 < 0, v2 % 17, id % 17)));
  i8 v26 = ((i8)-15);
  u32 v27 = ((u32)(v13[v13[1] % 3u] + v16));
  i8 v28 = ((i8)(v9[(group & 4u) + 1u] - outputs.lanes[id].bytes[((u32)(~v12)) % 8u]));
  i8v v29 = (i8v){{
      ((i8)(v28)),
      ((i8)(v28)),
  }};
  u64 v30 = ((u64)(v7));
  b32 v31 = ((b32)(own.integers[((u32)(v13[((u32)(local + push.words[11])) % 3u] - group)) % 2u] > push.integers[4]));
  i8 v32 = v9[((u32)((v12 >> (((u32)0x80000000u) & (32 - 8))) & (u32)255)) % 8u];
  u32 v33 = ((u32)(v14.c[0]));
  u32 v34 = ((u32)(v14.c[1] % (u32)most(push.words[11], 1)));
  u32 v35 = ((u32)(((u32)(inputs.bytes[((u32)(inputs.quads[0].c[1] * push.words[1])) % 64u]))));
  u8 v36 = ((u8)(least(most(v20[group % 4u], ((u8)-1)), ((u8)-1))));
  b32 v37 = ((b32)1);
  u64 v38 = ((u64)(v6 ^ v6));
  i32 v39 = v22[local % 4u];
  b32 v40 = ((b32)0);
  u32 v41 = ((u32)0xf396d024u);
  u64 v42 = ((u64)(v7 ^ v38));
  u32 v43 = ((u32)(v12 >> (v12 % 32u)));
  i8 v44 = ((i8)(outputs.lanes[id].bytes[(v34 & 4u) + 0u] + ((i8)-128)));
  i32 v45 = ((i32)(((i32)(v38)) + ((i32)(v5.c[0]))));
  u8 v46 = ((u8)(inputs.bytes[0] - ((u8)54)));
  u32 c47 = 0;
  u32 c48 = 0;
  u32 c49 = 0;
  u32 c50 = 0;
  u32 c51 = 0;
  switch (((u32)(v35 * ((u32)0x96deabc3u))) % 5u) {
    case 0u: {
      v22[3] += ((i32)(extract(((i32)(v26)), (i32)-1 < 0, ((u32)255) % 17,
                               ((u32)(v9[((u32)(((b32)(push.bytes[7] & 1)) ? v41 : v12)) % 8u])) % 17)));
      break;
    } break;
    default: {
      if (((b32)((push.integers[7] & 3) == (((i32)(v5.c[1])) & 3)))) {
        outputs.lanes[id].quads[((u32)(v18[(((u32)(id + position.c[1])) & 4u) + 3u] + push.words[5])) % 2u] = (i32v){{
            ((i32)(((u32)(group)))),
            ((i32)(((u32)(group)))),
            ((i32)(((u32)(group)))),
            ((i32)(((u32)(group)))),
        }};
        v21 = ((u64)(((u64)(((u64)(v3)) - ((u64)(local))))));
        v2 = ((u32)(group ^ ((u32)0xff00u)));
        v46 = ((u8)(inputs.bytes[group % 64u] >> (((u8)0) & (8 - 1))));
        break;
      } else {
        if (((b32)(((i32)((v22[inputs.quads[4].c[3] % 4u] >> (((i32)0x211a977u) & (32 - 8))) & (i32)255)) ==
                   ((i32)(least(((i32)(inputs.longs[24])), ((i32)0xad8997f6u))))))) {
          break;
        }
        for (c47 = 1u; c47 <= 2u * 4u; c47 += 2u) {
          v18[1] -= ((u32)((v12 >> (((u32)0xff0000u) & (32 - 8))) & (u32)255));
          v7 = ((u64)(v6 >> (((u64)0x259c6683be50ecddul) & (64 - 1))));
          if (((b32)((((u32)(v14.c[0] - v24)) & 1) == 0))) {
            for (c48 = 0u; c48 < ((u32)(v43 ^ v16)) % (3u + 1u); ++c48) {
              v10 -= ((u64)(((u64)(outputs.lanes[id].bytes[6])) + ((u64)(v34))));
            }
            if (((u32)(v18[((u32)(v43 - v27)) % 8u])) % 5u == 1u) {
              outputs.lanes[id].results[0] = ((u32)(push.words[6] - inputs
                                                                        .quads[((u32)(((u32v){{
                                                                                           ((u32)(v41)),
                                                                                           ((u32)(v41)),
                                                                                           ((u32)(v41)),
                                                                                           ((u32)(v41)),
                                                                                       }}).c[push.words[6] % 4u])) %
                                                                               16u]
                                                                        .c[3]));
              return;
            }
          }
          outputs.lanes[id].words[(v27 & 4u) + 3u] = outputs.lanes[id].words[(v27 & 4u) + 0u] ^ c48;
          outputs.lanes[id].words[(v27 & 4u) + 2u] = outputs.lanes[id].words[(v27 & 4u) + 1u] ^ c48;
          outputs.lanes[id].words[(v27 & 4u) + 0u] = outputs.lanes[id].words[(v27 & 4u) + 3u] ^ c48;
          outputs.lanes[id].words[(v27 & 4u) + 2u] = outputs.lanes[id].words[(v27 & 4u) + 1u] ^ c48;
          if (((b32)(((i8)(v16)) <= ((i8)(v28 >> (id % 8u)))))) break;
        }
        v42 = ((u64)((u64)v10 << (v10 & (64 - 1))));
        c49 = ((u32)(position.c[0] >> (32 / 2))) & 1u;
        for (;;) {
          if (c49++ >= 4u) break;
          if (v37) {
            own.integers[v16 % 2u] = ((i32)(v39));
          } else {
            v39 += ((i32)(inputs.floatQuads[v12 % 8u].c[0]));
          }
          switch (((u32)(~((u32)(v19)))) % 4u) {
            default: {
              v18[(c48 & 4u) + 1u] = ((u32)(c47 & ((u32)(v1.c[1]))));
            }
          }
          v10 += v6;
        }
      }
      if (((b32)(((i8)((u64)((i8)(~outputs.lanes[id].bytes[7])) << (((i8)20) & (8 - 1)))) >> 7))) {
        break;
      }
      v32 = ((i8)(((b32)(v34 & 1)) ? ((i8)-1) : v8.c[0]));
    } break;
  }
  for (c50 = v33 % (5u + 1u); c50 != 0u; --c50) {
    v41 = ((u32)(-((u32)(((u32)(v6)) ^ v14.c[1]))));
    v44 = ((i8)(((i8)(((i8)(v9[push.words[2] % 8u] * ((i8)7))) >> (8 / 2))) +
                ((i8)(((b32)(((b32)(inputs.signedBytes[(((u32)(group - inputs.quads[7].c[1])) & 24u) + 2u] & 1))
                                 ? ((b32)(v26 & 1))
                                 : ((b32)(push.words[10] & 1))))
                          ? ((i8)-64)
                          : ((i8)10)))));
    if (((b32)((((i32)(extract(
                    ((i32)(least(v39, ((i32)3)))), (i32)-1 < 0,
                    ((u32)((u64)(u16)((u16)(((u64)(v6)))) << 16 * 0 | (u64)(u16)((u16)(((u64)(v6)))) << 16 * 1)) % 17,
                    ((u32)0x80000000u) % 17))) &
                1) == 0))) {
      switch (((u32)(most(((u32)(v9[(group & 4u) + 0u])), v14.c[0]))) % 6u) {
        case 5u: {
          c51 = 0u;
          do {
            v44 += ((i8)(push.longs[2]));
            v39 = ((i32)(((i32)(v44)) >> (((u32)0x788bfc44u) % 32u)));
            if (((b32)((local & 3) == (c51 & 3)))) {
              break;
            }
          } while (++c51 < 5u && ((b32)((push.bytes[7] & ((u8)1)) != 0)));
          v37 = ((b32)(((b32)(!((b32)(((b32)(inputs.byteQuads[((u32)(push.integers[0])) % 16u].c[2] >> 7)) &&
                                      ((b32)(inputs.byteQuads[2].c[2] >> 7))))))));
          v28 = ((i8)(((i8)((u64)v44 << (((i8)-104) & (8 - 1)))) >> (((i8)-34) & (8 - 1))));
          v33 -= ((u32)(v42));
        } break;
        case 0u:
        case 1u: {
          v42 -= ((u64)(((u64)(push.shorts[0])) >> (((u64)(inputs.bytes[62])) & (64 - 1))));
        } break;
        case 2u: {
          v3 = ((b32)((((i32)(((i32v){{
                                   ((i32)(((b32)(v11)))),
                                   ((i32)(((b32)(v11)))),
                               }}).c[c50 % 2u])) &
                       1) == 0));
        } break;
      }
    } else {
      v17[(v27 & 6u) + 1u] = ((u32)((u64)v24 << (((u32)0x1ba8640fu) & (32 - 1))));
    }
  }
  outputs.lanes[id].results[0] = (u32)(v0);
  outputs.lanes[id].results[1] = (u32)(v1.c[0]);
  outputs.lanes[id].results[2] = (u32)(v1.c[1]);
  outputs.lanes[id].results[3] = (u32)(v2);
  outputs.lanes[id].results[4] = (u32)(v3);
  outputs.lanes[id].results[5] = (u32)(v4);
  outputs.lanes[id].results[6] = (u32)(v5.c[0]);
  outputs.lanes[id].results[7] = (u32)(v5.c[1]);
  outputs.lanes[id].results[8] = (u32)(v6) + 3u * (u32)(v6 >> 32);
  outputs.lanes[id].results[9] = (u32)(v7) + 3u * (u32)(v7 >> 32);
  outputs.lanes[id].results[10] = (u32)(v8.c[0]);
  outputs.lanes[id].results[11] = (u32)(v8.c[1]);
  for (int k = 0; k < 8; ++k) outputs.lanes[id].results[12] += (u32)(2 * k + 1) * ((u32)(v9[k]));
  outputs.lanes[id].results[13] = (u32)(v10) + 3u * (u32)(v10 >> 32);
  outputs.lanes[id].results[14] = (u32)(v11);
  outputs.lanes[id].results[15] = (u32)(v12);
  for (int k = 0; k < 3; ++k) outputs.lanes[id].results[16] += (u32)(2 * k + 1) * ((u32)(v13[k]));
  outputs.lanes[id].results[17] = (u32)(v14.c[0]);
  outputs.lanes[id].results[18] = (u32)(v14.c[1]);
  for (int k = 0; k < 3; ++k) outputs.lanes[id].results[19] += (u32)(2 * k + 1) * ((u32)(v15[k]));
  outputs.lanes[id].results[20] = (u32)(v16);
  for (int k = 0; k < 13; ++k) outputs.lanes[id].results[21] += (u32)(2 * k + 1) * ((u32)(v17[k]));
  for (int k = 0; k < 8; ++k) outputs.lanes[id].results[22] += (u32)(2 * k + 1) * ((u32)(v18[k]));
  outputs.lanes[id].results[23] = (u32)(v19);
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[24] += (u32)(2 * k + 1) * ((u32)(v20[k]));
  outputs.lanes[id].results[25] = (u32)(v21) + 3u * (u32)(v21 >> 32);
  for (int k = 0; k < 4; ++k) outputs.lanes[id].results[26] += (u32)(2 * k + 1) * ((u32)(v22[k]));
  outputs.lanes[id].results[27] = (u32)(v23);
  outputs.lanes[id].results[28] = (u32)(v24);
  outputs.lanes[id].results[29] = (u32)(v25);
  outputs.lanes[id].results[30] = (u32)(v26);
  outputs.lanes[id].results[31] = (u32)(v27);
  outputs.lanes[id].results[32] = (u32)(v28);
  outputs.lanes[id].results[33] = (u32)(v29.c[0]);
  outputs.lanes[id].results[34] = (u32)(v29.c[1]);
  outputs.lanes[id].results[35] = (u32)(v30) + 3u * (u32)(v30 >> 32);
  outputs.lanes[id].results[36] = (u32)(v31);
  outputs.lanes[id].results[37] = (u32)(v32);
  outputs.lanes[id].results[38] = (u32)(v33);
  outputs.lanes[id].results[39] = (u32)(v34);
  outputs.lanes[id].results[40] = (u32)(v35);
  outputs.lanes[id].results[41] = (u32)(v36);
  outputs.lanes[id].results[42] = (u32)(v37);
  outputs.lanes[id].results[43] = (u32)(v38) + 3u * (u32)(v38 >> 32);
  outputs.lanes[id].results[44] = (u32)(v39);
  outputs.lanes[id].results[45] = (u32)(v40);
  outputs.lanes[id].results[46] = (u32)(v41);
  outputs.lanes[id].results[47] = (u32)(v42) + 3u * (u32)(v42 >> 32);
  outputs.lanes[id].results[48] = (u32)(v43);
  outputs.lanes[id].results[49] = (u32)(v44);
  outputs.lanes[id].results[50] = (u32)(v45);
  outputs.lanes[id].results[51] = (u32)(v46);
  outputs.lanes[id].results[52] = (u32)(c47);
  outputs.lanes[id].results[53] = (u32)(c48);
  outputs.lanes[id].results[54] = (u32)(c49);
  outputs.lanes[id].results[55] = (u32)(c50);
  outputs.lanes[id].results[56] = (u32)(c51);
}
void run681(const void* in, const void* constants, void* out) { dispatch(entry681, 1, 100, 1, 1, in, constants, out); }

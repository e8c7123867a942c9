typedef struct __attribute__((packed)) {
  uchar tag;
  uint word;
  ushort half16;
  ulong wide;
} Unaligned;

KERNEL(unalignedAccess) {
  const global Unaligned* from = (const global Unaligned*)(IN_AS(uchar) + IN[15] % 16);
  global Unaligned* to = (global Unaligned*)(OUT_AS(uchar) + IN[14] % 16);
  to->word = from->half16 + (char)from->tag;
  to->wide = from->wide + from->word;
  to->half16 = IN_AS(short)[IN[13] % 32] >> 3;
  OUT_AS(uint4)[3] = IN_AS(uint4)[1].wzyx;
  OUT_AS(ushort2)[11] = (ushort2)(IN_AS(ushort)[IN[0] % 32], IN_AS(char)[IN[1] % 64]);
  OUT_AS(ushort2)[10] = (ushort2)(IN_AS(uchar)[IN[2] % 64], IN_AS(ushort)[IN[3] % 32]);
}

// With true16, loads into both halves of a register are in flight together.
KERNEL(halfRegisters) {
  ushort values[8];
  for (uint i = 0; i < 8; ++i) values[i] = IN_AS(ushort)[3 * i];
  for (uint i = 0; i < 8; ++i) OUT_AS(ushort)[4 * i] = values[i];
}

constant uint kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constant char kFirst[] = "wavefront", kSecond[] = "workgroup";
constant char* constant kWords[] = {kFirst, kSecond, kFirst + 4};

// The table of pointers needs relocations.
KERNEL(constantTables) {
  OUT[0] = kPrimes[IN[0] % 8] * kPrimes[seed % 8];
  OUT[1] = kWords[IN[1] % 3][IN[2] % 5];
}

KERNEL(ldsReduction) {
  SHARED ulong sums[GROUP_LANES];
  const uint i = localIndex();
  sums[i] = IN_AS(ulong)[0];
  for (uint step = GROUP_LANES / 2; step > 0; step /= 2) {
    barrier();
    if (i < step) sums[i] += sums[i + step];
  }
  barrier();
  OUT_AS(ulong)[0] = sums[0] + sums[i];
}

KERNEL(ldsWidths) {
  SHARED uint4 quads[GROUP_LANES];
  SHARED char bytes[GROUP_LANES];
  SHARED short shorts[2 * GROUP_LANES];
  const uint i = localIndex(), other = IN[4] % GROUP_LANES;
  quads[i] = IN_AS(uint4)[0];
  bytes[i] = IN[5] >> 16;
  shorts[i] = IN[6];
  shorts[i + GROUP_LANES] = IN[7] >> 16;
  barrier();
  OUT_AS(uint4)[0] = quads[other];
  OUT[4] = bytes[other] + (uchar)bytes[i ^ 1] * shorts[other];
  OUT_AS(short2)[5] = (short2)(shorts[other ^ 3], shorts[other + GROUP_LANES]);
  OUT[6] = quads[other % 64].x + quads[other % 64 + 64].x;
}

KERNEL(dynamicLds) {
  SHARED uint fixed[GROUP_LANES];
  const uint i = localIndex();
  fixed[i] = IN[0];
  dynamic[i] = IN[1];
  barrier();
  OUT[0] = fixed[GROUP_LANES - 1 - i] - dynamic[(i + 37) % GROUP_LANES];
}

KERNEL(tiledMatrixProduct) {
  SHARED float left[8][16], right[16][8];
  const uint i = localIndex(), row = i / 8 % 8, column = i % 8;
  float sum = 0;
  for (uint tile = 0; tile < 8; ++tile) {
    left[i / 16][i % 16] = modestFloat(IN[tile]);
    right[i / 8][i % 8] = modestFloat(IN[8 + tile]);
    barrier();
    for (uint k = 0; k < 16; ++k) sum = __builtin_fmaf(left[row][k], right[k][column], sum);
    barrier();
  }
  OUT[0] = floatBits(sum);
}

#define RELAXED __ATOMIC_RELAXED
#define ATOMICS(space, words)                                                                     \
  __atomic_fetch_add(words + 0, IN[0], RELAXED);                                                  \
  __atomic_fetch_sub(words + 1, IN[1], RELAXED);                                                  \
  __atomic_fetch_xor(words + 2, IN[2], RELAXED);                                                  \
  __atomic_fetch_or(words + 3, IN[3] & IN[4] & 0x0ff0, RELAXED);                                  \
  __atomic_fetch_max(words + 4, IN[5] >> 1, RELAXED);                                             \
  __atomic_fetch_min((space int*)words + 5, IN[6] | 1, RELAXED);                                  \
  __atomic_fetch_add((space ulong*)words + 3, IN_AS(ulong)[4], RELAXED);                          \
  __atomic_fetch_add(words + 12 + IN[7] % 4, 1, RELAXED);                                         \
  for (uint old = 0; !__atomic_compare_exchange_n(words + 8, &old, (old + 1) * (IN[8] | 1) - 1, 0, RELAXED, RELAXED);) {}

KERNEL(globalAtomics) { ATOMICS(global, allOut) }

KERNEL(ldsAtomics) {
  SHARED uint words[16] __attribute__((aligned(8)));
  if (localIndex() < 16) words[localIndex()] = 0;
  barrier();
  ATOMICS(LOCAL, words)
  barrier();
  OUT[0] = words[localIndex() % 16];
}

KERNEL(returningAtomics) {
  OUT[0] = IN[0];
  OUT[1] = __atomic_exchange_n(OUT, IN[1], RELAXED);
  OUT[2] = __atomic_fetch_and(OUT, IN[2], RELAXED);
  OUT_AS(long)[2] = IN_AS(long)[2];
  OUT_AS(long)[3] = __atomic_fetch_max(OUT_AS(long) + 2, IN_AS(long)[3], RELAXED);
  LOCAL float* own = (LOCAL float*)dynamic + localIndex();
  *own = modestFloat(IN[8]);
  OUT[8] = floatBits(__atomic_fetch_add(own, modestFloat(IN[9]), RELAXED));
  OUT[9] = floatBits(*own);
}

// The first wave waits for the last, with no barrier to force a switch.
KERNEL(spinning) {
  SHARED uint flag;
  if (localIndex() == 0) flag = 0;
  barrier();
  if (localIndex() == GROUP_LANES - 1) __atomic_store_n(&flag, IN[0] | 1, __ATOMIC_RELEASE);
  if (localIndex() == 0)
    while (!(OUT[0] = __atomic_load_n(&flag, __ATOMIC_ACQUIRE))) ON_GPU((void)0, barrier());
}

KERNEL(privateArrays) {
  uint words[100];
  char bytes[90];
  for (uint i = 0; i < 100; ++i) words[i] = IN[i % 16] + i;
  for (uint i = 0; i < 90; ++i) bytes[i] = words[i * 7 % 100];
  for (uint i = 0; i < 16; ++i) words[IN[i] % 100] ^= bytes[IN[15 - i] % 90];
  for (uint i = 0; i < 15; ++i) OUT[i] = words[words[IN[i] % 100] % 100];
  OUT[15] = ((private Unaligned*)(bytes + IN[0] % 64))->word;
}

// A short array with a uniform index stays in registers, which M0 picks from.
KERNEL(indexedRegisters) {
  typedef uint uint16 __attribute__((ext_vector_type(16)));
  uint16 values = *IN_AS(uint16);
  for (uint i = 0; i < 20; ++i) values[allIn[i] % 16] += values[allIn[i + 20] % 16] >> 1;
  *OUT_AS(uint16) = values;
}

#if FROM_GFX(7)
NOINLINE uint exchangeThrough(uint* pointer, uint value) {
  const uint old = *pointer;
  *pointer = value;
  return old;
}

KERNEL(genericPointers) {
  uint own = IN[0];
  dynamic[localIndex()] = IN[1];
  OUT[0] = IN[2];
  uint* pointers[] = {&own, dynamic + localIndex(), OUT};
  OUT[1] = exchangeThrough(pointers[IN[3] % 3], 77);
  OUT[2] = own + 3 * dynamic[localIndex()];
}
#endif

// C's layout, copies, vectors, and the variables of a program.

typedef struct {
  char c;
  uint3 v;
  short s;
  double d;
  bool b;
} Padded;

typedef struct __attribute__((packed)) {
  uchar c;
  uint i;
  ushort s;
  ulong l;
} Packed;

NOINLINE Padded makePadded(uint x) {
  Padded p = {x, (uint3)(x, x + 1, x + 2), x >> 3, x, x & 1};
  return p;
}
NOINLINE uint spoil(Padded p) {
  p.v.y += p.c;
  p.s ^= 5;
  return p.v.x + p.v.y + p.v.z + p.s + (uint)p.d + p.b;
}

KERNEL(registers_structures_by_value) {
  Padded p = makePadded(IN[0]);
  OUT[0] = spoil(p);
  OUT[1] = p.v.y + p.s;
}

KERNEL(padded_in_memory) {
  global Padded* p = (global Padded*)OUT;
  p->c = IN[0];
  ((global uint*)&p->v)[2] = IN[1];
  p->s = IN[2];
  p->d = IN[3];
  p->b = IN[4] & 1;
}

KERNEL(packed_everywhere) {
  SHARED Packed shared[LANES];
  Packed own[2];
  const global Packed* source = (const global Packed*)IN;
  own[0] = source[0];
  own[1] = source[1];
  own[IN[15] & 1].i += 3;
  shared[LANE] = own[IN[14] & 1];
  shared[LANE].l += shared[LANE].i + shared[LANE].s;
  ((global Packed*)OUT)[1] = shared[LANE];
}

KERNEL(registers_unions) {
  union {
    ulong l;
    uint i[2];
    uchar c[8];
    float f;
    ushort4 v;
  } u;
  u.i[0] = IN[0];
  u.i[1] = IN[1];
  u.c[3] = 0x3f;
  OUT[0] = u.f * 1024;
  OUT[1] = u.l >> 20;
  OUT[2] = u.v.z;
  float f = 1 + (IN[2] & 0xff);
  OUT[3] = *(uint*)&f;
}

KERNEL(long_vectors) {
  uint16 v = *(const global uint16*)IN;
  uchar16 bytes = as_uchar16(v.s0123) + (uchar16)(3);
  v.hi = v.even + v.odd;
  v.s89ab ^= as_uint4(bytes.sfedcba9876543210);
  v[IN[0] & 15] = v[IN[1] & 15];
  v = v > (uint16)(1u << 31) ? v : ~v;
  *(global uint16*)OUT = v;
}

KERNEL(vectors_of_three) {
  uint3 own[3];
  for (uint i = 0; i < 3; ++i) own[i] = ((const global uint3*)IN)[i];
  own[IN[15] % 3].y = 4;
  const uint3 total = own[0] + 2 * own[1] + own[IN[14] % 3].zxy;
  OUT[0] = total.x;
  OUT[1] = total.y;
  OUT[2] = total.z;
}

typedef struct {
  uint words[700];
  uchar tail[3];
} Large;

KERNEL(large_copies) {
  Large a = {0}, b;
  a.words[IN[0] % 4] = IN[1];
  a.words[699 - IN[0] % 4] = IN[2];
  a.tail[2] = IN[3];
  b = a;
  a.words[IN[4] % 4] += 1;
  OUT[0] = b.words[IN[4] % 4] + b.words[699 - IN[5] % 4] + b.tail[IN[6] % 3] + a.words[IN[7] % 4];
}

KERNEL(copy_of_any_length) {
  __builtin_memcpy((global uchar*)OUT + IN[0] % 8, (const global uchar*)IN + IN[1] % 8, IN[2] % 50);
}

constant uint kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constant Padded kPadded[2] = {{1, (uint3)(2, 3, 4), 5, 6.0, true}, {7, (uint3)(8, 9, 10), 11, 12.0, false}};
constant Packed kPacked[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
constant char* constant kWords[] = {"zero", "one", "two"};
constant uint* constant kMiddle = &kPrimes[3];
constant short* constant kMember = &kPadded[1].s;
global uint counts[LANES] = {5, 6};
global uint* global countsPointer = &counts[0];

KERNEL(program_variables) {
  OUT[0] = kPrimes[IN[0] % 8] + kPrimes[2];
  OUT[1] = kPadded[IN[1] & 1].v.z + kPadded[IN[2] & 1].d + kPadded[IN[3] & 1].b;
  OUT[2] = kPacked[IN[4] & 1].l + kPacked[IN[5] & 1].i;
  OUT[3] = kWords[IN[6] % 3][IN[7] % 4];
  OUT[4] = (*(constant uint* constant volatile*)&kMiddle)[(int)(IN[8] % 5) - 2];
  OUT[5] = **(constant short* constant volatile*)&kMember;
  countsPointer[LANE] += IN[9];
  OUT[6] = counts[LANE];
}

// The offset of `first` is the index of `second`.
global struct {
  short lead;
  uchar first, second;
  uint words[3];
} record = {1, 2, 3, {4, 5, 6}};
global uchar* global firstPointer = &record.first;

KERNEL(members_of_a_variable) {
  OUT[0] = record.first;
  OUT[1] = *firstPointer;
  OUT[2] = record.words[1];
}

KERNEL(registers_private_table) {
  const uint table[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
  OUT[0] = table[IN[0] % 12];
}

// Denormals, infinities, NaNs and the sign of zero all count.
KERNEL(special_floats) {
  const uint edges[8] = {0, 0x80000000, 1, 0x807fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0x3f800001};
  const float x = as_float(edges[IN[0] & 7]), y = as_float(edges[IN[1] & 7]);
  const float product = y * y;
  const float results[] = {x + 0.0f, x * 0.0f, x - x, 0.0f - x, x + y, x * y, -(x - y), product - 1, x < y ? x : y};
  for (uint i = 0; i < 9; ++i) OUT[i] = results[i] != results[i] ? 1 : as_uint(results[i]);
  OUT[9] = !(x < y) + 2 * (x == x);
}

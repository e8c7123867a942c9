// Pointers in every space, as values, in memory and as integers.

NOINLINE uint sum(const uint* p, uint count) {
  uint total = 0;
  for (const uint* end = p + count; p != end; ++p) total = 3 * total + *p;
  return total;
}
NOINLINE void swap(uint* a, uint* b) {
  uint t = *a;
  *a = *b;
  *b = t;
}
NOINLINE void advance(uint** cursor) { ++*cursor; }

KERNEL(registers_out_parameters) {
  uint a = IN[0], b = IN[1];
  for (uint i = 0; i < (IN[2] & 3); ++i) {
    swap(&a, &b);
    a += i;
  }
  OUT[0] = a;
  OUT[1] = b;
}

KERNEL(registers_pointer_to_pointer) {
  uint values[4] = {IN[0], IN[1], IN[2], IN[3]};
  uint* cursor = values;
  advance(&cursor);
  advance(&cursor);
  OUT[0] = *cursor;
}

typedef struct {
  char tag;
  uint* first;
  LOCAL uint* second;
  global uint* third;
} Pointers;
NOINLINE uint follow(const Pointers* p) { return *p->first + 2 * *p->second + 3 * *p->third + p->tag; }

KERNEL(registers_pointers_in_a_structure) {
  SHARED uint shared[LANES];
  uint own = IN[0];
  shared[LANE] = IN[1];
  OUT[1] = IN[2];
  Pointers pointers = {7, &own, &shared[LANE], &OUT[1]};
  OUT[0] = follow(&pointers);
}

KERNEL(generic_known) {
  SHARED uint shared[4 * LANES];
  uint own[4];
  for (uint i = 0; i < 4; ++i) shared[4 * LANE + i] = own[i] = IN[i];
  OUT[0] = sum(own, IN[4] % 5);
  OUT[1] = sum(&shared[4 * LANE], IN[5] % 5);
  OUT[2] = sum(IN, IN[6] % 5);
}

KERNEL(generic_chosen) {
  SHARED uint shared[4 * LANES];
  uint own[4];
  for (uint i = 0; i < 4; ++i) {
    own[i] = IN[i];
    shared[4 * LANE + i] = IN[4 + i];
    OUT[4 + i] = IN[8 + i];
  }
  uint* p = IN[12] & 1 ? (uint*)own : IN[14] & 1 ? (uint*)&shared[4 * LANE] : (uint*)&OUT[4];
  p[IN[13] & 3] += 5;
  OUT[0] = sum(p, 4);
  OUT[1] = own[1] + shared[4 * LANE + 2];
}

KERNEL(generic_from_memory) {
  SHARED uint shared[LANES];
  uint a = IN[0], b = IN[1];
  shared[LANE] = IN[2];
  uint* table[5] = {&a, &b, &shared[LANE], &OUT[8], 0};
  for (uint i = 0; i < 4; ++i) {
    uint* p = table[IN[4 + i] % 5];
    if (p) *p = 7 * *p + i;
  }
  OUT[0] = a;
  OUT[1] = b;
  OUT[2] = shared[LANE];
}

typedef struct Node {
  struct Node* next;
  uint value;
} Node;

KERNEL(private_list) {
  Node nodes[6];
  Node* head = 0;
  for (uint i = 0; i < 6; ++i) {
    nodes[i].value = IN[i];
    if (IN[i] & 1) {
      nodes[i].next = head;
      head = &nodes[i];
    }
  }
  uint total = 1;
  for (; head; head = head->next) total = 5 * total + head->value;
  OUT[0] = total;
}

KERNEL(one_of_two_arrays) {
  uint a[3] = {1, 2, 3}, b[3] = {4, 5, 6};
  private uint* p = IN[0] & 1 ? a : b;
  p[IN[1] % 3] = IN[2];
  OUT[0] = sum(a, 3);
  OUT[1] = sum(b, 3);
  OUT[2] = p == a;
}

KERNEL(null_and_integers) {
  SHARED uint shared[LANES];
  shared[LANE] = IN[0];
  LOCAL uint* volatile maybe = IN[1] & 1 ? &shared[LANE] : 0;
  OUT[0] = maybe ? *maybe : 9;
  volatile size_t bits = (size_t)&shared[0];
  OUT[1] = (bits != 0) + 2 * (bits % 4);
  OUT[2] = *(LOCAL uint*)(bits + 4 * LANE);
  OUT[3] = *(const global uint*)((size_t)IN + 4 * (IN[2] & 7));
  OUT[4] = &shared[LANE] - &shared[0];
  uint own[4] __attribute__((aligned(16))) = {IN[3], IN[4], IN[5], IN[6]};
  OUT[5] = *(uint*)((size_t)(uint*)own | 4 * (IN[7] & 3));
}

KERNEL(backwards) {
  SHARED uint shared[4 * LANES];
  for (uint i = 0; i < 4; ++i) shared[4 * LANE + i] = IN[i];
  const int step = -(int)(IN[4] & 3);
  OUT[0] = (IN + 3)[step];
  OUT[1] = (&shared[4 * LANE] + 3)[step];
  const uint* p = IN[5] & 1 ? (const uint*)IN : (const uint*)&shared[4 * LANE];
  OUT[2] = sum(p + 3 + step, 1);
}

// Two pointers may be the same.
NOINLINE uint storeTwice(global uint* a, global uint* b) {
  *a = 1;
  *b = 2;
  return *a;
}

KERNEL(aliasing) {
  OUT[0] = storeTwice(&OUT[4], &OUT[4 + (IN[0] & 1)]);
  global uchar* bytes = (global uchar*)&OUT[8];
  OUT[8] = IN[1];
  bytes[IN[2] & 3] = 0;
  OUT[1] = OUT[8];
}

// The distance between two pointers says nothing of the space of a third that it is added to.
KERNEL(distance_in_another_space) {
  SHARED uchar shared[8 * LANES];
  LOCAL uchar* own = &shared[8 * LANE];
  const uchar* global* kept = (const uchar* global*)&OUT[4];
  kept[IN[0] & 1] = own;
  kept[~IN[0] & 1] = (const global uchar*)IN;
  const uchar *start = kept[IN[0] % 6 % 2], *other = kept[1 - IN[0] % 6 % 2];
  const uchar* moved = own + 1 + (IN[1] & 3);
  OUT[0] = other[moved - start];
  OUT[1] = other[moved - start - 1];
  OUT[2] = *(const uchar*)((uintptr_t)other + (moved - start));
  for (uint i = 4; i < 8; ++i) OUT[i] = 0;
}

// The offset of the first byte fits in 32 signed bits, and that of the last does not.
KERNEL(largest_offset) {
  typedef ulong __attribute__((aligned(1))) Loose;
  const uintptr_t before = (uintptr_t)IN - (0x7ffffffe ^ OUT[0]);
  const ulong value = *(const global Loose*)(before + 0x7fffffff);
  OUT[0] = value;
  OUT[1] = value >> 32;
}

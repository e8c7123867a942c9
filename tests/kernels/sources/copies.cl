// Copies of memory, whether the source asks for them or a call implies them.

// clang 22 states only the alignment of the destination.
KERNEL(source_less_aligned_than_destination) {
  SHARED uint4 shared[2 * LANES];
  uint4 uniform, fromShared, fromOwn, own[20];
  __builtin_memcpy(&uniform, (const global uchar*)allIn + 3, 16);
  __builtin_memcpy(&shared[2 * LANE], (const global uchar*)IN + 1, 32);
  __builtin_memcpy(&fromShared, (LOCAL uchar*)&shared[2 * LANE] + (IN[0] & 15), 16);
  for (uint i = 0; i < 20; ++i) own[i] = (uint4)(IN[1], IN[2], IN[3], IN[4]) * i;
  __builtin_memcpy(&fromOwn, (uchar*)own + (IN[5] & 255), 16);
  global uint4* out = (global uint4*)OUT;
  out[0] = uniform;
  out[1] = fromShared;
  out[2] = fromOwn;
}

typedef struct {
  uint words[5];
} Words;

// It never writes to `copy`, so the optimiser says NoWrite. That is no promise about the original.
NOINLINE uint changeOriginal(Words copy, Words* original, uint index) {
  original->words[index] = 9;
  return copy.words[1];
}

KERNEL(registers_original_changes_during_the_call) {
  Words words = {{IN[0], IN[1], IN[2], IN[3], IN[4]}};
  OUT[0] = changeOriginal(words, &words, IN[5] & 1);
  OUT[1] = words.words[1];
}

// llvm-spirv 15 makes a loop of this, in which OpBitcast gives the generic pointer the space of the other.
KERNEL(move_to_any_space) {
  SHARED uchar shared[16 * LANES];
  uint own[2] = {1, 2};
  __builtin_memcpy(&shared[16 * LANE], IN, 16);
  uchar* places[] = {(uchar*)own, (global uchar*)&OUT[4], &shared[16 * LANE + 2]};
  uchar between[8];
  const uint count = IN[5] % 9;
  __builtin_memcpy(between, &shared[16 * LANE], count);
  __builtin_memcpy(places[IN[4] % 3], between, count);
  OUT[0] = own[0];
  OUT[1] = own[1];
  OUT[2] = shared[16 * LANE + 3];
}

// Between a generic pointer and another, clang 22 writes memmove just as it does memcpy.
KERNEL(overlapping_moves) {
  SHARED uchar shared[LANES][208];
  for (uint i = 0; i < 208; ++i) shared[LANE][i] = IN[0] + i;
  __builtin_memmove(&shared[LANE][8], (uchar*)shared[LANE], 200);
  __builtin_memcpy(OUT, &shared[LANE][120], 64);
  global uchar* bytes = (global uchar*)OUT;
  __builtin_memmove(bytes + (IN[1] & 15), (uchar*)bytes + (IN[2] & 15), IN[3] % 49);
}

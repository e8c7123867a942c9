// Something of everything that is peculiar to kernels, for the mutation test.
typedef struct {
  char tag;
  int3 vector;
  int* pointer;
} Record;

constant int table[4] = {1, 2, 3, 4};
global int counter = 5;
global int* global counterPointer = &counter;

static __attribute__((noinline)) int follow(Record record) { return *record.pointer + record.vector.y; }

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void features(global int* out, local int* dynamic, short2 pair,
                                                                     int n) {
  local int shared[64];
  int own[4] = {0};
  int i = get_global_id(0);
  shared[i & 63] = table[n & 3] + pair.y;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (n & 1) goto second;
first:
  own[i & 3] += atomic_inc(dynamic);
second:
  switch (out[i++]) {
    case 1: goto first;
    case 2: goto second;
    case 7: own[1] = atomic_add(out, *counterPointer);
  }
  Record record = {1, (int3)(i), n > 3 ? (int*)own : (int*)shared};
  out[i] = follow(record) + (size_t)dynamic;
}

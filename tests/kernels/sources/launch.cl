// Kernels whose results depend on the launch, or on other lanes. launch_test.cpp has what OpenCL says they give.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

void describe(global uint* out, uint axis) {
  out += 10 * get_global_linear_id();
  out[0] = get_global_id(axis);
  out[1] = get_local_id(axis);
  out[2] = get_group_id(axis);
  out[3] = get_global_size(axis);
  out[4] = get_local_size(axis);
  out[5] = get_num_groups(axis);
  out[6] = get_global_offset(axis);
  out[7] = get_work_dim();
  out[8] = get_local_linear_id();
  out[9] = get_global_id(1);
}
kernel void any_size(global uint* out, uint axis) { describe(out, axis); }
__attribute__((reqd_work_group_size(5, 3, 4))) kernel void fixed_size(global uint* out, uint axis) {
  describe(out, axis);
}

typedef struct {
  char c;
  long l;
  short s[3];
} Record;

kernel void parameters(char c, global long* out, short3 s, local int* dynamic, uchar u, Record r, float f, double2 d,
                       constant int* table) {
  *dynamic = c;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = *dynamic;
  out[1] = s.z;
  out[2] = u;
  out[3] = r.c + r.l + r.s[u % 3];
  out[4] = f;
  out[5] = d.y;
  out[6] = table[1];
}

// The loop has two entries, and lanes part and meet again between its barriers.
kernel void rotate_lanes(global uint* data, uint rounds) {
  local uint shared[128];
  const uint lane = get_local_id(0);
  uint value = data[lane];
  if (rounds & 1) goto exchange;
step:
  for (uint i = 0; i < 4; ++i) {
    if (i == lane % 8) goto exchange;
    ++value;
  }
  value += 100;
exchange:
  shared[lane] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = shared[(lane + 33) % 128];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (--rounds) goto step;
  data[lane] = value;
}

kernel void atomics(global int* out, global long* wide) {
  local int shared[2];
  const int lane = get_local_id(0);
  int own = 5;
  if (lane < 2) shared[lane] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&shared[0]);
  atomic_add(&out[0], lane);
  atomic_sub(&out[1], lane);
  atomic_dec(&out[2]);
  atomic_min(&out[3], lane - 7);
  atomic_max((global uint*)&out[4], lane - 7);
  atomic_xor(&out[5], 1 << lane % 3);
  atomic_add(&out[7], atomic_cmpxchg(&out[6], 0, 9) == 0);
  atom_min(&wide[0], -((long)lane << 33));
  atom_add(&wide[1], 1L << 31);
  atomic_int* chosen = lane & 1 ? (atomic_int*)&shared[1] : lane & 2 ? (atomic_int*)&out[8] : (atomic_int*)&own;
  atomic_fetch_add(chosen, 2);
  atomic_fetch_min((atomic_int*)&out[12], -lane);
  atomic_add(&out[9], own);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 2) out[10 + lane] = shared[lane];
}

kernel void spaces(global uint* out) {
  local uint shared;
  uint own;
  const uint lane = get_local_id(0);
  uint* p = lane == 0 ? (uint*)out : lane == 1 ? (uint*)&shared : (uint*)&own;
  out[lane] = (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);
}

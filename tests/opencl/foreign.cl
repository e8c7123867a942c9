// For clang's own AMD back end, whose code objects the driver takes as binaries.
__attribute__((reqd_work_group_size(8, 1, 1))) kernel void reverse(global int* data, local int* room, int bias) {
  const int lane = __builtin_amdgcn_workitem_id_x();
  room[lane] = data[lane];
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  data[lane] = room[7 - lane] + bias;
}

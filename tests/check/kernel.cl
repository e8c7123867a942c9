// Loads of each kind, in loops and under divergent branches, with transcendentals and selects between them.
kernel void mixed(global float* out, global const float4* in, global const int* indices, constant float* weights,
                  int count) {
  local float shared[256];
  const int lane = __builtin_amdgcn_workitem_id_x();
  float sum = 0;
  for (int i = 0; i < indices[lane]; ++i) {
    const float4 a = in[indices[lane + i]];
    const float4 b = in[lane + 64 * i];
    sum += a.x > b.y ? __builtin_amdgcn_rcpf(a.z) * b.w : a.w * weights[i];
    if (sum > a.y) sum = __builtin_amdgcn_sqrtf(sum) + in[i].x;
  }
  shared[lane] = sum;
  __builtin_amdgcn_s_barrier();
  for (int i = 0; i < count; ++i) sum = sum * shared[(lane + i) & 255] + __builtin_amdgcn_exp2f(shared[i & 255]);
  out[lane] = sum;
}

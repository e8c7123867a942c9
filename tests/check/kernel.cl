// Loads of each kind, in loops and under divergent branches, with transcendentals and selects between them. The end
// passes values between lanes and between the units, which is where most hazards lie.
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
  int bits = __builtin_amdgcn_readlane((int)sum, __builtin_amdgcn_readfirstlane(lane)) + lane;
#if __has_builtin(__builtin_amdgcn_mov_dpp)
  bits = __builtin_amdgcn_mov_dpp(bits, 0x111, 0xf, 0xf, true);
#endif
  out[lane] = __builtin_amdgcn_div_fmasf(sum, sum, sum, bits > lane);
}

// Kernels for another project's emulator. Each has 128 work-items in groups of 64, and bench/other-emulator has what
// each must give.
#define KERNEL(name) kernel void name(global uint* out, global const uint* in, uint n)
#define I get_global_id(0)

KERNEL(saxpy) { out[I] = as_uint((float)n * (float)(in[I] & 1023) + 0.5f); }

KERNEL(collatz) {
  uint steps = 0;
  for (uint x = (in[I] & 31) + 1; x != 1; ++steps) x = x & 1 ? 3 * x + 1 : x / 2;
  out[I] = steps;
}

KERNEL(group_sum) {
  local uint sums[64];
  const uint lane = get_local_id(0);
  sums[lane] = in[I];
  for (uint half_size = get_local_size(0) / 2; half_size; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    // That emulator reads LDS for inactive lanes too, so every lane needs a valid address.
    const uint sum = ((volatile local uint*)sums)[lane ^ half_size] + ((volatile local uint*)sums)[lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < half_size) sums[lane] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = sums[0];
}

KERNEL(histogram) { atomic_add(&out[in[I] % 8], n); }

KERNEL(wide_product) { out[I] = ((ulong)in[I] * in[127 - I] + ((ulong)n << 40)) >> (in[I] & 31); }

KERNEL(division) { out[I] = in[I] / (in[127 - I] % 1000 + 1) + in[I] % n; }

KERNEL(private_array) {
  uint table[100];
  for (uint k = 0; k < 100; ++k) table[k] = in[k] ^ I;
  out[I] = table[in[I] % 100];
}

KERNEL(launch_shape) { out[I] = 1000 * get_global_size(0) + 100 * get_group_id(0) + get_work_dim(); }

KERNEL(bytes) { ((global uchar4*)out)[I] = ((global const uchar4*)in)[I].wzyx + (uchar)n; }

KERNEL(doubles) { out[I] = (uint)((double)in[I] * 0.25 + (double)n); }

KERNEL(matrix_product) {
  uint sum = 0;
  for (uint k = 0; k < n; ++k) sum += in[I / 16 * n + k] * in[k * 16 + I % 16];
  out[I] = sum;
}

KERNEL(cases) {
  switch (in[I] % 5) {
    case 0: out[I] = popcount(in[I]); break;
    case 1: out[I] = clz(in[I] >> 7); break;
    case 3: out[I] = rotate(in[I], n); break;
    default: return;
  }
}

// Each kernel has 64 lanes in a workgroup, and one word of `data` for each lane.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef half half2 __attribute__((ext_vector_type(2)));

#define WORKLOAD(name) kernel void name(global unsigned* data, unsigned rounds)
#define LANE __builtin_amdgcn_workitem_id_x()
#define OWN data[64 * __builtin_amdgcn_workgroup_id_x() + LANE]

WORKLOAD(integers) {
  unsigned a = OWN, b = LANE, c = 1;
  for (unsigned i = 0; i < rounds; ++i) {
    a = (a ^ b >> 7) * 0x9e3779b1 + i;
    b = (b << 5 | b >> 27) + (a < c ? a : c);
    c += a & 1 ? b : a >> 3;
  }
  OWN = a + b + c;
}

WORKLOAD(floats) {
  float x = 0, y = 0, sum = 0;
  for (unsigned i = 0; i < rounds; ++i) {
    const float next = __builtin_fmaf(x, x, LANE * -0.01f) - y * y;
    y = __builtin_fmaf(2 * x, y, 0.1f);
    x = next;
    sum += __builtin_fminf(__builtin_fabsf(x), 0.3f);
  }
  OWN = sum;
}

WORKLOAD(packedHalves) {
  half2 x = LANE, y = 1;
  for (unsigned i = 0; i < rounds; ++i) {
    x = __builtin_elementwise_fma(x, (half2)0.5, y.yx);
    y = y * (half2)0.25 + (half2)(1, 2);
  }
  OWN = x.x + x.y;
}

WORKLOAD(loads) {
  local unsigned tile[64];
  unsigned sum = 0;
  for (unsigned i = 0; i < rounds; ++i) {
    tile[LANE] = data[(LANE + i) % 64] + sum;
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
    sum += tile[LANE ^ 1] * tile[LANE ^ i % 32];
  }
  OWN = sum;
}

// Lets one source compile for the GPU and for the host. Each of 96 lanes has 16 words of input and 16 of output.
// The host runs lanes one after another, so they must not depend on each other.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#if defined(__SPIR__) || defined(__SPIRV__)
#define KERNEL(name) kernel void name(global uint* allOut, const global uint* allIn)
#define LANE ((uint)get_local_id(0))
#define LOCAL local
#define SHARED local
#else
#define KERNEL(name) \
  __attribute__((visibility("default"))) void name(global uint* allOut, const global uint* allIn, uint hostLane)
#define LANE hostLane
#define LOCAL global
#define SHARED static global
#endif

#define LANES 96
#define IN (allIn + 16 * LANE)
#define OUT (allOut + 16 * LANE)
#define NOINLINE static __attribute__((noinline))

// Lets one OpenCL C source compile for the GPU and for the host, with no library on either side.
//
// A kernel gives each lane 16 words of input and 16 of output. On the host, lanes are coroutines that take turns at
// each barrier, so subgroup operations must be reached by the whole workgroup.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef short short2 __attribute__((ext_vector_type(2)));
typedef ushort ushort2 __attribute__((ext_vector_type(2)));
typedef half half2 __attribute__((ext_vector_type(2)));
typedef uint uint4 __attribute__((ext_vector_type(4)));

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#define AS(type, value) __builtin_astype(value, type)

#ifdef __AMDGCN__
#define ENTRY kernel
#define LOCAL local
#define SHARED local
#define AXIS(builtin, axis) (axis == 0 ? builtin##_x() : axis == 1 ? builtin##_y() : builtin##_z())
INLINE uint localId(uint axis) { return AXIS(__builtin_amdgcn_workitem_id, axis); }
INLINE uint localSize(uint axis) { return AXIS(__builtin_amdgcn_workgroup_size, axis); }
INLINE uint groupId(uint axis) { return AXIS(__builtin_amdgcn_workgroup_id, axis); }
INLINE uint globalSize(uint axis) { return AXIS(__builtin_amdgcn_grid_size, axis); }
INLINE uint waveSize(void) { return __builtin_amdgcn_wavefrontsize(); }
INLINE void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#define ON_GPU(gpu, host) (gpu)
#if defined(__GFX6__)
#define GENERATION 6
#elif defined(__GFX7__)
#define GENERATION 7
#elif defined(__GFX8__)
#define GENERATION 8
#elif defined(__GFX9__)
#define GENERATION 9
#elif defined(__GFX10__)
#define GENERATION 10
#elif defined(__GFX11__)
#define GENERATION 11
#else
#define GENERATION 12
#endif
#else
#define ENTRY __attribute__((visibility("default")))
#define LOCAL global
#define SHARED static global
__attribute__((visibility("default"))) global struct {
  uint localId[3], localSize[3], groupId[3], globalSize[3], waveSize, generation;
} hostLane;
void yieldHostLane(void);
INLINE uint localId(uint axis) { return hostLane.localId[axis]; }
INLINE uint localSize(uint axis) { return hostLane.localSize[axis]; }
INLINE uint groupId(uint axis) { return hostLane.groupId[axis]; }
INLINE uint globalSize(uint axis) { return hostLane.globalSize[axis]; }
INLINE uint waveSize(void) { return hostLane.waveSize; }
INLINE void barrier(void) { yieldHostLane(); }
#define ON_GPU(gpu, host) (host)
#define GENERATION hostLane.generation
#endif

// The host has every kernel, and a GPU those for which it has the instructions.
#ifdef __AMDGCN__
#define FROM_GFX(number) (GENERATION >= number)
#define BEFORE_GFX(number) (GENERATION < number)
#define HAS(builtin) __has_builtin(__builtin_amdgcn_##builtin)
#else
#define FROM_GFX(number) 1
#define BEFORE_GFX(number) 1
#define HAS(builtin) 1
#endif

#define GROUP_LANES 128
INLINE uint localIndex(void) { return (localId(2) * localSize(1) + localId(1)) * localSize(0) + localId(0); }
INLINE uint globalIndex(void) { return (groupId(1) * 2 + groupId(0)) * GROUP_LANES + localIndex(); }
INLINE uint laneId(void) { return ON_GPU(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)), localIndex() % waveSize()); }

#define KERNEL(name) \
  ENTRY void name(global uint* allOut, const global uint* allIn, LOCAL uint* dynamic, uint seed)
#define IN (allIn + 16 * globalIndex())
#define OUT (allOut + 16 * globalIndex())
#define IN_AS(type) ((const global type*)IN)
#define OUT_AS(type) ((global type*)OUT)

// The payload of a NaN is not portable.
INLINE uint floatBits(float x) { return x != x ? 1 : AS(uint, x); }
INLINE ulong doubleBits(double x) { return x != x ? 1 : AS(ulong, x); }
INLINE ushort halfBits(half x) { return x != x ? 1 : AS(ushort, x); }
INLINE uint pairBits(half2 x) { return halfBits(x.x) | (uint)halfBits(x.y) << 16; }

// Numbers of modest size, whose sums do not simply give the larger one.
INLINE float modestFloat(uint x) { return AS(float, (x & 0x83ffffff) | 0x40000000); }
INLINE double modestDouble(ulong x) { return AS(double, (x & 0x807fffffffffffff) | 0x4000000000000000); }

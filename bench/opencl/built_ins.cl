// The two built-in functions that PolyBench calls, for clang's side of the comparison. They are written as ROCm's
// device library has them, so that clang need not spend time on linking one.
#define BUILT_IN static inline __attribute__((always_inline))
#define GLOBAL_ID(axis, index)                                                      \
  (__builtin_amdgcn_workgroup_id_##axis() * __builtin_amdgcn_workgroup_size_##axis() + \
   __builtin_amdgcn_workitem_id_##axis() + ((constant unsigned long*)__builtin_amdgcn_implicitarg_ptr())[5 + (index)])

BUILT_IN unsigned long get_global_id(unsigned axis) {
  return axis == 0 ? GLOBAL_ID(x, 0) : axis == 1 ? GLOBAL_ID(y, 1) : GLOBAL_ID(z, 2);
}

BUILT_IN float sqrt(float x) { return __builtin_elementwise_sqrt(x); }

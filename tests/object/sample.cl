constant int kNumbers[] = {11, 22, 33};
constant int* constant kPointers[] = {kNumbers + 2, kNumbers};

__attribute__((reqd_work_group_size(8, 4, 1))) kernel void first(global int* out, short index, local long* room) {
  local int fixed[5];
  fixed[index] = *kPointers[index];
  out[0] = fixed[room[0]] + *(constant int*)__builtin_amdgcn_implicitarg_ptr();
}

kernel void second(void) {}

// One translation unit, so that clang starts once for each configuration.
#include "portable.cl"

#include "control.cl"
#include "float.cl"
#include "integer.cl"
#include "memory.cl"
#include "matrix.cl"

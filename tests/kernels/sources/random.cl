// Comes before random kernels, and lets them compile for the GPU and for the host, which has no built-in functions.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define LANES 70
#define NOINLINE static __attribute__((noinline))
#define ALIGNED __attribute__((aligned(16)))

typedef struct {
  uchar small;
  ulong zero;
  uchar bytes[48] ALIGNED;
} Arguments;

#if defined(__SPIR__) || defined(__SPIRV__)
#define KERNEL(name) \
  kernel void name(global uchar* memory, const global uchar* restrict input, Arguments arguments, local uint4* room)
#define LANE ((uint)get_local_id(0))
#define LOCAL local
#define SHARED local
#define CALL(name, Vector, Element, ...) name(__VA_ARGS__)
#define SATURATE(To, Element, x) convert_##To##_sat(x)
#define VLOAD(count, Vector, index, pointer) vload##count(index, pointer)
#define VSTORE(count, value, index, pointer) vstore##count(value, index, pointer)
#define ANY(x) any(x)
#define SHUFFLE(x, mask) shuffle(x, mask)
#define ATOMIC(name, op, pointer, x) atomic_##name(pointer, x)
// The same place, by way of an address that is `distance` before it. The compiler cannot know that the field is zero.
#define FAR(space, pointer, distance) \
  (space uchar*)((uintptr_t)(pointer) - (uintptr_t)((distance) ^ arguments.zero) + (uintptr_t)(distance))
#else
#define KERNEL(name)                                                                                                \
  __attribute__((visibility("default"))) void name(global uchar* memory, const global uchar* input, uint hostLane, \
                                                   global uint4* room)
#define ON_HOST
#define LANE hostLane
#define LOCAL global
#define SHARED static global
#define FAR(space, pointer, distance) (pointer)

// The specification's formulas, in integers so wide that nothing overflows.
typedef __int128 Exact;
typedef unsigned __int128 Natural;
static Exact within(Exact x, Exact low, Exact high) { return x < low ? low : x > high ? high : x; }
static Exact saturated(Exact x, int width, bool isSigned) {
  const Exact end = (Exact)1 << (width - isSigned);
  return within(x, isSigned ? -end : 0, end - 1);
}
#define FORMULA(name, formula) \
  static Exact host_##name(int width, bool isSigned, Exact a, Exact b, Exact c) { return formula; }
FORMULA(abs, a < 0 ? -a : a)
FORMULA(abs_diff, a < b ? b - a : a - b)
FORMULA(add_sat, saturated(a + b, width, isSigned))
FORMULA(sub_sat, saturated(a - b, width, isSigned))
FORMULA(hadd, (a + b) >> 1)
FORMULA(rhadd, (a + b + 1) >> 1)
FORMULA(min, a < b ? a : b)
FORMULA(max, a < b ? b : a)
FORMULA(clz, a ? __builtin_clzl(a) + width - 64 : width)
FORMULA(ctz, a ? __builtin_ctzl(a) : width)
FORMULA(popcount, __builtin_popcountl(a))
FORMULA(rotate, (Natural)a << (b & (width - 1)) | a >> (width - (b & (width - 1))))
FORMULA(mul_hi, (Natural)a * b >> width)
FORMULA(mad_hi, ((Natural)a * b >> width) + c)
FORMULA(mad_sat, !isSigned && ((Natural)a * b + c) >> width ? -1 : saturated(a * b + c, width, isSigned))
FORMULA(select, c ? b : a)
FORMULA(bitselect, (a & ~c) | (b & c))

#define EACH(Vector, formula) ({ \
  Vector result_; \
  for (int i_ = 0; i_ < vec_step(Vector); ++i_) AT(result_, i_) = formula; \
  result_; })
#define AT(x, i) ((__typeof__(SCALAR(x))*)&(x))[i]
#define SCALAR(x) scalarOf((x))
#define SCALARS(T) \
  T __attribute__((overloadable)) scalarOf(T); T __attribute__((overloadable)) scalarOf(T##2); \
  T __attribute__((overloadable)) scalarOf(T##3); T __attribute__((overloadable)) scalarOf(T##4); \
  T __attribute__((overloadable)) scalarOf(T##8); T __attribute__((overloadable)) scalarOf(T##16);
SCALARS(char) SCALARS(uchar) SCALARS(short) SCALARS(ushort) SCALARS(int) SCALARS(uint) SCALARS(long) SCALARS(ulong)

#define CALL(name, Vector, Element, ...) ({ \
  Vector all_[3] = {__VA_ARGS__}; \
  EACH(Vector, host_##name(8 * sizeof(Element), (Element)-1 < 0, AT(all_[0], i_), AT(all_[1], i_), AT(all_[2], i_))); })
#define SATURATE(To, Element, x) ({ \
  __auto_type from_ = x; \
  EACH(To, saturated(AT(from_, i_), 8 * sizeof(Element), (Element)-1 < 0)); })
#define VLOAD(count, Vector, index, pointer) ({ \
  Vector loaded_ = 0; \
  __builtin_memcpy(&loaded_, (pointer) + count * (index), count * sizeof *(pointer)); \
  loaded_; })
#define VSTORE(count, value, index, pointer) ({ \
  __auto_type stored_ = value; \
  __builtin_memcpy((pointer) + count * (index), &stored_, count * sizeof *(pointer)); })
#define ANY(x) (__builtin_reduce_or(x) < 0)
#define SHUFFLE(x, mask) ({ \
  __auto_type from_ = x; \
  __auto_type mask_ = mask; \
  EACH(__typeof__(mask_), AT(from_, AT(mask_, i_) % vec_step(from_))); })
#define ATOMIC(name, op, pointer, x) ({ \
  uint operand_ = x; \
  __auto_type place_ = pointer; \
  uint old_ = *place_; \
  *place_ = old_ op operand_; \
  old_; })
#endif

// clang 15 narrows the selector of a switch to a width that llvm-spirv refuses.
#if __clang_major__ == 15
#define SELECTOR(x) ((x) + arguments.zero)
#else
#define SELECTOR(x) (x)
#endif

// Any bytes may be reached through these: whole_ ones at up to 16 bytes' alignment, and loose_ ones anywhere.
#define VIEW(T) \
  typedef T __attribute__((may_alias, aligned(sizeof(T) < 16 ? sizeof(T) : 16))) whole_##T; \
  typedef T __attribute__((may_alias, aligned(1))) loose_##T;
#define VIEWS(T) VIEW(T) VIEW(T##2) VIEW(T##3) VIEW(T##4) VIEW(T##8) VIEW(T##16)
VIEWS(uchar) VIEWS(ushort) VIEWS(uint) VIEWS(ulong)

NOINLINE uchar* either(bool first, uchar* a, uchar* b) { return first ? a : b; }
NOINLINE void exchange(uchar** a, uchar** b) {
  uchar* kept = *a;
  *a = *b;
  *b = kept;
}
NOINLINE uint walk(uchar* p, uint count) {
  uint total = 0;
  for (uchar* end = p + count; p < end; ++p) *p = total = 3 * total + *p;
  return total;
}

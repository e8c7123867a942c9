#include "frontend/opencl/prelude.h"

#include <fmt/format.h>

#include <string_view>

namespace wavecc::frontend {
namespace {

// Between integers, clang takes the signedness of a conversion from the destination alone. So those become casts, after
// a clamp if they saturate. `part` selects a component of a vector.
//
// It guesses the element of an async copy from other uses of the pointers, so those become loops.
constexpr std::string_view kText = R"(#pragma clang system_header
#define __wavecc_least(T) ((T)-1 < 0 ? (long)(~0UL << (8 * sizeof(T) - 1)) : 0L)
#define __wavecc_greatest(T) (~0UL >> (64 - 8 * sizeof(T) + ((T)-1 < 0)))
#define __wavecc_bound(From, To, limit, beats) (From)(limit(From) beats limit(To) ? limit(From) : limit(To))
#define __wavecc_keep(x, From, To) x
#define __wavecc_clamp(x, From, To) \
  clamp(x, __wavecc_bound(From, To, __wavecc_least, >), __wavecc_bound(From, To, __wavecc_greatest, <))
#define __wavecc_cast(x, To) (To)(x)
#define __wavecc_convert(builtin, To, count, part, cast, limit, ...) ({ \
  __auto_type __value = (__VA_ARGS__); \
  __builtin_choose_expr(__builtin_classify_type(__value part) == __builtin_classify_type(0.0f), builtin(__value), \
                        cast(limit(__value, __typeof__(__value part), To), To##count)); })

#define async_work_group_strided_copy(to, from, count, stride, event) ({ \
  __auto_type __to = (to); __auto_type __from = (from); size_t __count = (count), __stride = (stride); \
  bool __gathers = __builtin_types_compatible_p(__typeof__(__to), __local __typeof_unqual__(*__to)*); \
  uint __width = get_local_size(0), __height = get_local_size(1); \
  for (uint __i = (get_local_id(2) * __height + get_local_id(1)) * __width + get_local_id(0); __i < (uint)__count; \
       __i += __width * __height * (uint)get_local_size(2)) \
    __builtin_memcpy(__to + (__gathers ? __i : __i * __stride), __from + (__gathers ? __i * __stride : __i), sizeof *__to); \
  event_t __event = (event); __event; })
#define async_work_group_copy(to, from, count, event) async_work_group_strided_copy(to, from, count, 1, event)
#define wait_group_events(count, events) ((void)(count), (void)(events), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))

// As in C, an `inline` function that is not inlined would be left undefined.
#define inline inline __attribute__((always_inline))
#define __inline inline
#define __inline__ inline

#define vloada_half3(offset, ...) vload_half3(0, (__VA_ARGS__) + 4 * (size_t)(offset))
#define read_imageh(...) __builtin_convertvector(read_imagef(__VA_ARGS__), half4)
#define write_imageh(image, place, ...) write_imagef(image, place, convert_float4(__VA_ARGS__))
#define get_image_channel_data_type(image) (get_image_channel_data_type(image) | CLK_SNORM_INT8)
#define get_image_dim(image) \
  (get_image_dim(image) & __builtin_choose_expr(sizeof(get_image_dim(image)) == 16, (int4)(-1, -1, -1, 0), -1))
)";

constexpr std::string_view kIntegers[] = {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"};
constexpr std::string_view kCounts[] = {"", "2", "3", "4", "8", "16"};
constexpr std::string_view kRoundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};

void defineConversions(std::string& text, std::string_view type, std::string_view count) {
  const std::string_view shape = count.empty() ? ",,__wavecc_cast" : ",.s0,__builtin_convertvector";
  for (const bool saturates : {false, true})
    for (const std::string_view rounding : kRoundings)
      text += fmt::format("#define {0}(...) __wavecc_convert({0},{1},{2}{3},__wavecc_{4},__VA_ARGS__)\n",
                          fmt::format("convert_{}{}{}{}", type, count, saturates ? "_sat" : "", rounding), type, count,
                          shape, saturates ? "clamp" : "keep");
}

}  // namespace

const std::string& openClPrelude() {
  static const std::string prelude = [] {
    std::string text(kText);
    for (const std::string_view type : kIntegers)
      for (const std::string_view count : kCounts) defineConversions(text, type, count);
    return text;
  }();
  return prelude;
}

}  // namespace wavecc::frontend

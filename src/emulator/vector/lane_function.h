// Turns a lambda that computes one lane into loops over 32, which the host compiler vectorises.
//
// The lambda's types say how it sees its operands, and the opcode says how wide those are. A 16-bit operand is widened
// to the lambda's float, u32 or i32, so v_add_f32, v_add_f16 and v_pk_add_f16 are one function. A bool is a lane-mask
// bit.
#pragma once

#include <utility>

#include "emulator/vector/float_bits.h"
#include "emulator/wave/action.h"

// Code that gains from the host's optional instructions is compiled twice: plainly, and with this attribute.
#if defined(__x86_64__)
#define WAVECC_WIDE_HOST gnu::target("avx2,fma,f16c,bmi,bmi2,popcnt")
#else
#define WAVECC_WIDE_HOST gnu::hot
#endif

namespace wavecc::emulator {

using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;

// A lambda may take this after its sources.
struct Context {
  u32 lane;
  u32 mode;
  u32 variant;  // The relations that a comparison accepts, or which sources of a dot product are signed.
  u32 clamps;
  const target::Chip* chip;
};

// An integer result before it is cut to its width, or saturated if the instruction clamps.
enum class Exact : i64 {};

struct LaneInputs {
  std::array<std::array<const Row*, 2>, 4> sources;  // Low and high dwords.
  Context context;
  i64 lowest;  // Where an Exact result saturates.
  i64 highest;
};

struct LaneOutputs {
  std::array<Row, 2> value;
  Row flag;
};

enum class View : uint8_t { Unsigned, Signed, Float };

enum class Denormals : uint8_t {
  ByMode,
  KeptInSources,
  Flushed,
  AsOrder,  // Kept with Erratum::UnflushedMinimum, and otherwise by the mode.
};

struct LaneFunction {
  using Loop = void (*)(const LaneInputs&, LaneOutputs&);

  Loop baseline = nullptr;
  Loop wide = nullptr;
  Loop saturating = nullptr;
  std::array<View, 4> sources{};
  View result{};
  Denormals denormals = Denormals::ByMode;
};

namespace lane_loop {

template <typename T>
constexpr View kViewOf =
    std::is_floating_point_v<T> ? View::Float : (std::is_signed_v<T> ? View::Signed : View::Unsigned);
template <typename T>
constexpr View kViewOf<Flagged<T>> = kViewOf<T>;

template <typename T, size_t Index>
T load(const LaneInputs& inputs, u32 lane) {
  if constexpr (std::is_same_v<T, Context>) {
    return {inputs.context.lane + lane, inputs.context.mode, inputs.context.variant, inputs.context.clamps,
            inputs.context.chip};
  } else if constexpr (std::is_same_v<T, bool>) {
    return (*inputs.sources[Index][0])[lane] != 0;
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>((*inputs.sources[Index][0])[lane] | u64{(*inputs.sources[Index][1])[lane]} << 32);
  } else {
    return std::bit_cast<T>((*inputs.sources[Index][0])[lane]);
  }
}

template <typename T>
void store(LaneOutputs& outputs, u32 lane, T result) {
  if constexpr (std::is_same_v<T, bool>) {
    outputs.flag[lane] = result ? ~0U : 0;
  } else if constexpr (std::is_same_v<T, Exact>) {
    outputs.value[0][lane] = u32(result);
  } else if constexpr (std::is_class_v<T>) {
    store(outputs, lane, result.value);
    store(outputs, lane, result.flag);
  } else if constexpr (sizeof(T) == 8) {
    outputs.value[0][lane] = u32(std::bit_cast<u64>(result));
    outputs.value[1][lane] = u32(std::bit_cast<u64>(result) >> 32);
  } else {
    outputs.value[0][lane] = std::bit_cast<u32>(result);
  }
}

template <typename Lambda, typename Indices, typename... Parameters>
struct Loops;

template <typename Lambda, size_t... Index, typename... Parameters>
struct Loops<Lambda, std::index_sequence<Index...>, Parameters...> {
  static auto compute(const LaneInputs& inputs, u32 lane) { return Lambda{}(load<Parameters, Index>(inputs, lane)...); }

  [[gnu::flatten]] static void baseline(const LaneInputs& __restrict inputs, LaneOutputs& __restrict outputs) {
    for (u32 lane = 0; lane < kRowLanes; ++lane) store(outputs, lane, compute(inputs, lane));
  }
  [[gnu::flatten, WAVECC_WIDE_HOST]] static void wide(const LaneInputs& __restrict inputs,
                                                      LaneOutputs& __restrict outputs) {
    for (u32 lane = 0; lane < kRowLanes; ++lane) store(outputs, lane, compute(inputs, lane));
  }
  static void saturating(const LaneInputs& inputs, LaneOutputs& outputs) {
    for (u32 lane = 0; lane < kRowLanes; ++lane)
      store(outputs, lane, u32(std::clamp(i64(compute(inputs, lane)), inputs.lowest, inputs.highest)));
  }
};

template <typename Lambda, typename Result, typename... Parameters>
constexpr LaneFunction describe(Result (Lambda::*)(Parameters...) const) {
  using Made = Loops<Lambda, std::index_sequence_for<Parameters...>, Parameters...>;
  LaneFunction function = {Made::baseline, Made::wide, nullptr, {kViewOf<Parameters>...}, kViewOf<Result>};
  if constexpr (std::is_same_v<Result, Exact>) function.saturating = Made::saturating;
  return function;
}

}  // namespace lane_loop

template <typename Lambda>
constexpr LaneFunction lanes(Lambda, Denormals denormals = Denormals::ByMode) {
  LaneFunction function = lane_loop::describe(&Lambda::operator());
  function.denormals = denormals;
  return function;
}

// The tables, by topic. Each gives null for an opcode that it lacks.
const LaneFunction* findIntegerFunction(isa::Opcode opcode);
const LaneFunction* findPackedIntegerFunction(isa::Opcode opcode);
const LaneFunction* findFloatFunction(isa::Opcode opcode);
const LaneFunction* findSpecialFloatFunction(isa::Opcode opcode);
const LaneFunction* findConversion(isa::Opcode opcode);

// v_mqsad_u32_u8, whose four dwords are more than a lane function can give.
Action prepareQuadDifferences(const Site& site);

struct Comparison {
  const LaneFunction* function;
  u32 variant;
};

Comparison findComparison(isa::Opcode opcode);

}  // namespace wavecc::emulator

// Comparisons. A mnemonic is v_cmp, v_cmpx or s_cmp, a condition and a type, and each of those is looked up apart.
#include "emulator/vector/lane_function.h"

namespace wavecc::emulator {
namespace {

// Two values stand in exactly one of these relations, and a condition is the set that it accepts.
constexpr u32 kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8;

constexpr std::pair<std::string_view, u32> kConditions[] = {
    {"f", 0},
    {"lt", kLess},
    {"eq", kEqual},
    {"le", kLess | kEqual},
    {"gt", kGreater},
    {"lg", kLess | kGreater},
    {"ne", kLess | kGreater},
    {"ge", kGreater | kEqual},
    {"o", ~kUnordered},
    {"u", kUnordered},
    {"nge", ~(kGreater | kEqual)},
    {"nlg", ~(kLess | kGreater)},
    {"ngt", ~kGreater},
    {"nle", ~(kLess | kEqual)},
    {"neq", ~kEqual},
    {"nlt", ~kLess},
    {"t", ~0U},
};

template <typename T>
constexpr LaneFunction kCompare = lanes([](T a, T b, Context context) {
  const u32 ordered = (a < b ? kLess : 0) | (a == b ? kEqual : 0) | (a > b ? kGreater : 0);
  return ((ordered ? ordered : kUnordered) & context.variant) != 0;
});

// Classes from bit 0: signalling and quiet NaN, then from negative infinity through the zeros to positive infinity.
template <typename Bits, unsigned Width, unsigned FractionBits>
constexpr LaneFunction kClassify = lanes([](Bits bits, u32 classes) {
  constexpr Bits kSmallestNormal = Bits{1} << FractionBits;
  constexpr Bits kInfinity = lowBits(Width - 1) - lowBits(FractionBits);
  const Bits magnitude = bits & lowBits(Width - 1);
  const u32 size = (magnitude != 0) + (magnitude >= kSmallestNormal) + (magnitude == kInfinity);
  const u32 number = bits == magnitude ? 6 + size : 5 - size;
  return (classes >> (magnitude > kInfinity ? u32(bits >> (FractionBits - 1) & 1) : number) & 1) != 0;
});

struct Type {
  std::string_view name;
  const LaneFunction* compare;
  const LaneFunction* classify;
};

constexpr Type kTypes[] = {
    {"f16", &kCompare<float>, &kClassify<u32, 16, 10>},
    {"f32", &kCompare<float>, &kClassify<u32, 32, 23>},
    {"f64", &kCompare<double>, &kClassify<u64, 64, 52>},
    {"i16", &kCompare<i32>},
    {"i32", &kCompare<i32>},
    {"i64", &kCompare<i64>},
    {"u16", &kCompare<u32>},
    {"u32", &kCompare<u32>},
    {"u64", &kCompare<u64>},
};

}  // namespace

Comparison findComparison(isa::Opcode opcode) {
  std::string_view words = isa::name(opcode);
  words.remove_prefix(words.find('_', 2) + 1);
  const std::string_view condition = words.substr(0, words.find('_'));
  for (const Type& type : kTypes) {
    if (!words.ends_with(type.name)) continue;
    if (condition == "class") return {type.classify, 0};
    for (const auto& [name, relations] : kConditions)
      if (name == condition) return {type.compare, relations};
  }
  return {};
}

}  // namespace wavecc::emulator

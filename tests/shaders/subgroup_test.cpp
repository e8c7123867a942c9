// Every subgroup operation at every width, on divergent and uniform operands, in full, partial and divergent waves.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

// One full wave of 64 and a partial one. Group 0 runs outside any branch, and the others each under their own mask.
constexpr uint32_t kLanes = 64 + 43;
constexpr uint32_t kGroups = 5;

bool isActive(uint32_t group, uint32_t local) {
  const uint32_t random = inputs[group * kLanes + local];
  const bool patterns[kGroups] = {true, random % 2 == 0, random % 8 == 0, local % 64 >= 37, local % 64 < 20};
  return local < kLanes && patterns[group];
}

// What one lane sees. A value is a number of the type under test, and a factor is one whose products stay exact.
struct View {
  Scalar type;
  uint32_t size;
  uint32_t lane;
  uint64_t active;
  const Real* values;
  const Real* factors;

  using Result = std::optional<Real>;  // Nothing where it is undefined.

  bool has(uint32_t other) const { return other < size && (active >> other & 1) != 0; }
  Result at(uint32_t other) const { return has(other) ? Result(values[other]) : std::nullopt; }
  Result inQuad(uint32_t other) const { return at((lane & ~3U) + other); }
};

struct Row {
  std::string glsl;
  std::function<View::Result(const View&)> host;
};

struct Reduction {
  const char* name;
  Real (*identity)(Scalar);
  Real (*combine)(Scalar, Real, Real);
};

Real wrapped(Scalar type, __uint128_t value) { return Real(type.wrap(uint64_t(value))); }
__uint128_t raw(Real value) { return Wide(value); }

constexpr Reduction kReductions[] = {
    {"Add", [](Scalar) -> Real { return 0; },
     [](Scalar type, Real a, Real b) { return type.isFloat() ? a + b : wrapped(type, raw(a) + raw(b)); }},
    {"Mul", [](Scalar) -> Real { return 1; },
     [](Scalar type, Real a, Real b) { return type.isFloat() ? a * b : wrapped(type, raw(a) * raw(b)); }},
    {"Min", [](Scalar type) { return type.isFloat() ? HUGE_VALL : Real(type.greatest()); },
     [](Scalar, Real a, Real b) { return std::min(a, b); }},
    {"Max", [](Scalar type) { return type.isFloat() ? -HUGE_VALL : Real(type.least()); },
     [](Scalar, Real a, Real b) { return std::max(a, b); }},
    {"And", [](Scalar type) { return Real(type.wrap(-1)); },
     [](Scalar type, Real a, Real b) { return wrapped(type, raw(a) & raw(b)); }},
    {"Or", [](Scalar) -> Real { return 0; },
     [](Scalar type, Real a, Real b) { return wrapped(type, raw(a) | raw(b)); }},
    {"Xor", [](Scalar) -> Real { return 0; },
     [](Scalar type, Real a, Real b) { return wrapped(type, raw(a) ^ raw(b)); }},
};

// With `isBool`, it works on each value's lowest bit.
void addReduction(const Reduction& reduction, bool isBool, std::vector<Row>& rows) {
  const bool multiplies = reduction.name == std::string_view("Mul");
  const std::string operand = isBool ? "odd" : multiplies ? "factor" : "x";
  const auto fold = [=](const View& view, uint32_t first, uint32_t end) {
    Real total = reduction.identity(view.type);
    for (uint32_t other = first; other < end; ++other) {
      if (view.has(other))
        total = reduction.combine(view.type, total, (multiplies ? view.factors : view.values)[other]);
    }
    return isBool ? Real(Wide(total) & 1) : total;
  };
  const auto call = [&](const char* kind) { return fmt::format("subgroup{}{}({})", kind, reduction.name, operand); };
  rows.push_back({call(""), [=](const View& view) { return fold(view, 0, view.size); }});
  rows.push_back({call("Inclusive"), [=](const View& view) { return fold(view, 0, view.lane + 1); }});
  rows.push_back({call("Exclusive"), [=](const View& view) { return fold(view, 0, view.lane); }});
  // Addition takes every cluster size, and the others share them out.
  for (uint32_t cluster = 1; cluster <= 64; cluster *= 2) {
    if (&reduction != kReductions && !isBool && cluster != 2U << rows.size() % 5) continue;
    rows.push_back({fmt::format("gl_SubgroupSize < {2} ? T(0) : T(subgroupClustered{0}({1}, {2}))", reduction.name,
                                operand, cluster),
                    [=](const View& view) {
                      const uint32_t first = view.lane / cluster * cluster;
                      return view.size < cluster ? 0 : fold(view, first, first + cluster);
                    }});
  }
}

std::vector<Row> movements() {
  return {
      {"subgroupBroadcastFirst(x)", [](const View& view) { return view.at(std::countr_zero(view.active)); }},
      {"subgroupBroadcast(x, 5u)", [](const View& view) { return view.at(5); }},
      {"subgroupBroadcast(x, subgroupBallotFindMSB(subgroupBallot(true)))",
       [](const View& view) { return view.at(std::bit_width(view.active) - 1); }},
      {"subgroupShuffle(x, (lane * 13u + 7u) % gl_SubgroupSize)",
       [](const View& view) { return view.at((view.lane * 13 + 7) % view.size); }},
      {"subgroupShuffle(x, gl_SubgroupSize - 2u)", [](const View& view) { return view.at(view.size - 2); }},
      {"subgroupShuffleXor(x, 1u)", [](const View& view) { return view.at(view.lane ^ 1); }},
      {"subgroupShuffleXor(x, 6u)", [](const View& view) { return view.at(view.lane ^ 6); }},
      {"subgroupShuffleXor(x, gl_SubgroupSize / 4u)",
       [](const View& view) { return view.at(view.lane ^ view.size / 4); }},
      {"subgroupShuffleXor(x, gl_SubgroupSize / 2u)",
       [](const View& view) { return view.at(view.lane ^ view.size / 2); }},
      {"subgroupShuffleUp(x, 1u)", [](const View& view) { return view.at(view.lane - 1); }},
      {"subgroupShuffleDown(x, 3u)", [](const View& view) { return view.at(view.lane + 3); }},
      {"subgroupQuadBroadcast(x, 2u)", [](const View& view) { return view.inQuad(2); }},
      {"subgroupQuadBroadcast(x, inputs[0] % 4u)", [](const View& view) { return view.inQuad(inputs[0] % 4); }},
      {"subgroupQuadSwapHorizontal(x)", [](const View& view) { return view.at(view.lane ^ 1); }},
      {"subgroupQuadSwapVertical(x)", [](const View& view) { return view.at(view.lane ^ 2); }},
      {"subgroupQuadSwapDiagonal(x)", [](const View& view) { return view.at(view.lane ^ 3); }},
      {"subgroupShuffleXor(T2(factor, x), 2u).y", [](const View& view) { return view.at(view.lane ^ 2); }},
      {"subgroupAllEqual(x)",
       [](const View& view) {
         bool equal = true;
         for (uint32_t other = 0; other < view.size; ++other)
           equal &= !view.has(other) || view.at(other) == view.at(view.lane);
         return Real(equal);
       }},
  };
}

template <typename Predicate>
uint64_t ballot(const View& view, Predicate predicate) {
  uint64_t mask = 0;
  for (uint32_t other = 0; other < view.size; ++other) mask |= uint64_t{view.has(other) && predicate(other)} << other;
  return mask;
}

uint64_t odd(const View& view) {
  return ballot(view, [&](uint32_t other) { return (Wide(view.values[other]) & 1) != 0; });
}

uint64_t below(uint32_t lane) { return uint64_t((Wide{1} << lane) - 1); }

// For uint64_t, which holds a mask.
std::vector<Row> votes() {
  using Result = View::Result;
  const auto oddAt = [](const View& view, uint32_t lane) {
    return view.has(lane) ? Result(odd(view) >> lane & 1) : std::nullopt;
  };
  return {
      {"subgroupElect()", [](const View& view) { return view.lane == uint32_t(std::countr_zero(view.active)); }},
      {"subgroupAll(odd)", [](const View& view) { return odd(view) == view.active; }},
      {"subgroupAll(x != 0)", [](const View&) { return true; }},
      {"subgroupAny(odd)", [](const View& view) { return odd(view) != 0; }},
      {"subgroupAny(!odd)", [](const View& view) { return odd(view) != view.active; }},
      {"subgroupAllEqual(odd)", [](const View& view) { return odd(view) == 0 || odd(view) == view.active; }},
      {"pack64(subgroupBallot(true).xy)", [](const View& view) { return view.active; }},
      {"pack64(subgroupBallot(odd).xy)", odd},
      {"pack64(subgroupBallot(!odd).xy)", [](const View& view) { return view.active & ~odd(view); }},
      {"pack64(subgroupBallot(odd).zw)", [](const View&) { return 0; }},
      {"subgroupBallotBitCount(subgroupBallot(odd))", [](const View& view) { return std::popcount(odd(view)); }},
      {"subgroupBallotBitCount(MASK)",
       [](const View& view) { return std::popcount(uint64_t(view.values[view.lane]) & below(view.size)); }},
      {"subgroupBallotInclusiveBitCount(MASK)",
       [](const View& view) { return std::popcount(uint64_t(view.values[view.lane]) & below(view.lane + 1)); }},
      {"subgroupBallotExclusiveBitCount(subgroupBallot(odd))",
       [](const View& view) { return std::popcount(odd(view) & below(view.lane)); }},
      {"subgroupBallotBitExtract(MASK, lane ^ 5u)",
       [](const View& view) { return uint64_t(view.values[view.lane]) >> (view.lane ^ 5) & 1; }},
      {"subgroupBallotFindLSB(subgroupBallot(true))", [](const View& view) { return std::countr_zero(view.active); }},
      {"subgroupBallotFindMSB(MASK | uvec4(1))",
       [](const View& view) {
         return std::bit_width((uint64_t(view.values[view.lane]) | 0x100000001) & below(view.size)) - 1;
       }},
      {"subgroupInverseBallot(uvec4(0x12345678, 0xfedcba98, 0, 0))",
       [](const View& view) { return 0xfedcba9812345678 >> view.lane & 1; }},
      {"pack64(gl_SubgroupEqMask.xy)", [](const View& view) { return uint64_t{1} << view.lane; }},
      {"pack64(gl_SubgroupLtMask.xy)", [](const View& view) { return below(view.lane); }},
      {"pack64(gl_SubgroupLeMask.xy)", [](const View& view) { return below(view.lane + 1); }},
      {"pack64(gl_SubgroupGtMask.xy)", [](const View& view) { return below(view.size) & ~below(view.lane + 1); }},
      {"pack64(gl_SubgroupGeMask.xy)", [](const View& view) { return below(view.size) & ~below(view.lane); }},
      {"subgroupBroadcastFirst(odd)", [=](const View& view) { return oddAt(view, std::countr_zero(view.active)); }},
      {"subgroupBroadcast(odd, 6u)", [=](const View& view) { return oddAt(view, 6); }},
      {"subgroupShuffle(odd, gl_SubgroupSize - 1u - lane)",
       [=](const View& view) { return oddAt(view, view.size - 1 - view.lane); }},
      {"subgroupQuadSwapVertical(odd)", [=](const View& view) { return oddAt(view, view.lane ^ 2); }},
  };
}

constexpr const char* kMain = R"(
  layout(binding = 2) readonly buffer Operands { u64vec4 operands[]; };
  void both() {
    evaluate(fromBits(operands[id].x), fromBits(operands[id].y));
    evaluate(fromBits(operands[group].x), fromBits(operands[group].y));
  }
  void main() {
    if (group == 0) {
      both();
    } else if (operands[id].z != 0) {
      both();
    }
  })";

void expectRows(Scalar type, const std::vector<Row>& rows) {
  std::string glsl = defineType(type) + R"(
    #define lane gl_SubgroupInvocationID
    #define odd bool(x & T(1))
    #define MASK uvec4(unpack32(x), ~0u, ~0u)
    void evaluate(T x, T factor) {)";
  for (const Row& row : rows) glsl += fmt::format("put(T({}));\n", row.glsl);

  std::vector<Real> values;
  std::vector<Real> factors;
  std::vector<std::array<uint64_t, 4>> operands;
  for (uint32_t id = 0; id < kLanes * kGroups; ++id) {
    const uint64_t random = scramble(id + 99);
    const Real sign = random % 2 == 0 ? 1 : -1;
    values.push_back(type.isFloat() ? Real(random % 61) - 30 : type.decode(random));
    factors.push_back(type.isFloat() ? sign * (id % 8 == 7 ? 2 : 1) : type.decode(random | 1));
    operands.push_back({type.encode(values[id]), type.encode(factors[id]), isActive(id / kLanes, id % kLanes)});
  }
  Shader(glsl + "}" + kMain)
      .workgroup(kLanes)
      .groups(kGroups)
      .buffer({0, 2}, bytesOf(operands))
      .nameResults([&](uint32_t, uint32_t result) {
        return fmt::format("{} of {} {}", rows[result % rows.size()].glsl,
                           result < rows.size() ? "divergent" : "uniform", type.name());
      })
      .expect([&](Lane& lane) {
        if (!isActive(lane.group, lane.local)) return;
        const uint32_t index = lane.local % lane.waveSize;
        View view{type, lane.waveSize, index, 0, &values[lane.id - index], &factors[lane.id - index]};
        for (uint32_t other = 0; other < view.size; ++other) {
          view.active |= uint64_t{isActive(lane.group, lane.local - index + other)} << other;
        }
        const std::vector<Real> sameValues(view.size, values[lane.group]);
        const std::vector<Real> sameFactors(view.size, factors[lane.group]);
        for (const View& each : {view, {type, view.size, index, view.active, sameValues.data(), sameFactors.data()}}) {
          for (const Row& row : rows) {
            const View::Result result = row.host(each);
            result ? lane.put(type, *result) : lane.put(Expected::anything());
          }
        }
      });
}

void expectEveryOperation(Scalar type) {
  std::vector<Row> rows = type.isSigned() ? std::vector<Row>() : movements();
  for (const Reduction& reduction : std::span(kReductions).first(type.isFloat() || type.isSigned() ? 4 : 7)) {
    addReduction(reduction, false, rows);
  }
  expectRows(type, rows);
}

TEST(Subgroups, OperateOnUnsignedIntegers) {
  for (const Scalar type : std::span(kIntegerTypes).first(4)) expectEveryOperation(type);
}

TEST(Subgroups, OperateOnSignedIntegers) {
  for (const Scalar type : std::span(kIntegerTypes).last(4)) expectEveryOperation(type);
}

TEST(Subgroups, OperateOnFloats) {
  for (const Scalar type : kFloatTypes) expectEveryOperation(type);
}

TEST(Subgroups, VoteAndOperateOnBools) {
  std::vector<Row> rows = votes();
  for (const Reduction& reduction : std::span(kReductions).last(3)) addReduction(reduction, true, rows);
  expectRows({Scalar::Kind::Unsigned, 64}, rows);
}

TEST(Subgroups, KnowTheirPlaceInTheWorkgroup) {
  for (const uint32_t rows : {1, 3, 30}) {
    Shader("void main() { put(uvec4(gl_SubgroupSize, gl_NumSubgroups, gl_SubgroupID, gl_SubgroupInvocationID)); }")
        .workgroup(17, rows, 2)
        .expect([=](Lane& lane) {
          const uint32_t size = lane.waveSize;
          for (const uint32_t value : {size, (34 * rows + size - 1) / size, lane.local / size, lane.local % size})
            lane.put(value);
        });
  }
}

TEST(Subgroups, SeeOnlyTheLanesThatAreStillInALoop) {
  Shader(R"(void main() {
    uint last = 0;
    for (uint k = 0; k <= inputs[id] % 5; ++k) put(last = subgroupAdd(k + 1));
    put(last), put(subgroupAdd(1u));
  })")
      .groups(1)
      .expect([](Lane& lane) {
        const uint32_t first = lane.id - lane.id % lane.waveSize;
        const auto staying = [&](uint32_t trip) {
          return std::count_if(&inputs[first], &inputs[std::min(first + lane.waveSize, 75U)],
                               [=](uint32_t word) { return word % 5 >= trip; });
        };
        const uint32_t last = inputs[lane.id] % 5;
        for (uint32_t k = 0; k <= last; ++k) lane.put(staying(k) * (k + 1));
        lane.put(staying(last) * (last + 1));
        lane.put(staying(0));
      });
}

}  // namespace
}  // namespace wavecc::shaders

// Vectors of 16-bit numbers, whose halves the compiler pairs, against the host's scalars.
#include <gtest/gtest.h>

#include <algorithm>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

// Quarters up to 4, so that no result here is rounded. The sign of a zero is left open.
constexpr const char* kHalves = R"(
  f16vec2 halvesAt(uint index) {
    return unpackFloat2x16(packHalf2x16(vec2(ivec2(unpack16(inputs[index])) % 32 - 16) / 4));
  }
  void putPair(f16vec2 pair) { put(packFloat2x16(pair) & 0x7fff7fff); put(lessThan(pair, f16vec2(0))); }
)";

Real halfAt(uint32_t index, uint32_t half) { return Real(int(inputs[index] >> 16 * half & 31) - 16) / 4; }

void putPair(Lane& lane, const std::function<Real(uint32_t half)>& value) {
  lane.put((kHalf.encode(value(0)) | kHalf.encode(value(1)) << 16) & 0x7fff7fff);
  lane.put(value(0) < 0);
  lane.put(value(1) < 0);
}

TEST(PackedMaths, FloatsTakeEitherHalfWithEitherSign) {
  Shader(std::string(kHalves) + R"(
    void main() {
      f16vec2 a = halvesAt(id), b = halvesAt(id + 200), c = halvesAt(id + 400);
      putPair(a * b + c);
      putPair(c.yx - a.xx * b.yx);
      putPair(fma(a.yy, f16vec2(-b.x, b.y), f16vec2(c.y, -c.x)));
      putPair(min(a, 2.hf) * max(b.yx, f16vec2(0.75, -1.5)));
      putPair((f16vec2(a.x, b.y) + c) * c.yy + 0.5hf);
      putPair((id % 3 == 0 ? a : b) * c);
      putPair(a * halvesAt(group).y);
    })")
      .expect([](Lane& lane) {
        const auto a = [&](uint32_t half) { return halfAt(lane.id, half); };
        const auto b = [&](uint32_t half) { return halfAt(lane.id + 200, half); };
        const auto c = [&](uint32_t half) { return halfAt(lane.id + 400, half); };
        putPair(lane, [&](uint32_t i) { return a(i) * b(i) + c(i); });
        putPair(lane, [&](uint32_t i) { return c(1 - i) - a(0) * b(1 - i); });
        putPair(lane, [&](uint32_t i) { return i ? a(1) * b(1) - c(0) : a(1) * -b(0) + c(1); });
        putPair(lane, [&](uint32_t i) { return std::min(a(i), 2.L) * std::max(b(1 - i), i ? -1.5L : 0.75L); });
        putPair(lane, [&](uint32_t i) { return ((i ? b(1) : a(0)) + c(i)) * c(1) + 0.5; });
        putPair(lane, [&](uint32_t i) { return (lane.id % 3 == 0 ? a(i) : b(i)) * c(i); });
        putPair(lane, [&](uint32_t i) { return a(i) * halfAt(lane.group, 1); });
      });
}

TEST(PackedMaths, SinglesNarrowIntoEitherHalf) {
  Shader(std::string(kHalves) + R"(
    vec2 singlesAt(uint index) { return vec2(ivec2(unpack16(inputs[index])) % 32 - 16) / 4; }
    void main() {
      vec2 a = singlesAt(id), b = singlesAt(id + 200), c = vec2(halvesAt(id + 400));
      putPair(f16vec2(a * b + c));
      putPair(f16vec2(a.yx * 2.75));
      putPair(f16vec2(a.x - abs(c.y), -b.y));
      putPair(f16vec2(b.x, c.x * singlesAt(group).y));
      put(uint(float16BitsToUint16(abs(float16_t(b.x + b.y)))));
    })")
      .expect([](Lane& lane) {
        const auto a = [&](uint32_t half) { return halfAt(lane.id, half); };
        const auto b = [&](uint32_t half) { return halfAt(lane.id + 200, half); };
        const auto c = [&](uint32_t half) { return halfAt(lane.id + 400, half); };
        putPair(lane, [&](uint32_t i) { return a(i) * b(i) + c(i); });
        putPair(lane, [&](uint32_t i) { return a(1 - i) * 2.75; });
        putPair(lane, [&](uint32_t i) { return i ? -b(1) : a(0) - std::abs(c(1)); });
        putPair(lane, [&](uint32_t i) { return i ? c(0) * halfAt(lane.group, 1) : b(0); });
        lane.put(uint32_t(kHalf.encode(std::abs(b(0) + b(1)))));
      });
}

TEST(PackedMaths, PairsPassThroughDivergentLoopsAndBranches) {
  Shader(std::string(kHalves) + R"(
    void main() {
      f16vec2 sum = f16vec2(1, -2);
      for (uint i = 0; i < id % 5; ++i) {
        f16vec2 term = halvesAt(id + i);
        if (inputs[id + i] % 3 == 0) { sum = sum.yx; continue; }
        sum += term * halvesAt(i);
        if (sum.y > 9.hf) break;
      }
      putPair(sum);
    })")
      .expect([](Lane& lane) {
        std::array<Real, 2> sum = {1, -2};
        for (uint32_t i = 0; i < lane.id % 5; ++i) {
          if (inputs[lane.id + i] % 3 == 0) {
            std::swap(sum[0], sum[1]);
            continue;
          }
          for (const uint32_t half : {0, 1}) sum[half] += halfAt(lane.id + i, half) * halfAt(i, half);
          if (sum[1] > 9) break;
        }
        putPair(lane, [&](uint32_t i) { return sum[i]; });
      });
}

TEST(PackedMaths, DotProductsOfHalvesAddToEitherWidth) {
  Shader(std::string(kHalves) + R"(
    spirv_instruction(capabilities = [6912], id = 6916) float wideDot(f16vec2 a, f16vec2 b, float sum);
    spirv_instruction(capabilities = [6913], id = 6917) float16_t narrowDot(f16vec2 a, f16vec2 b, float16_t sum);
    void main() {
      f16vec2 a = halvesAt(id), b = halvesAt(id + 200), c = halvesAt(group);
      put(wideDot(a, b.yx, wideDot(a, c, 4096.0)));
      put(narrowDot(a, f16vec2(2, -1), narrowDot(b, c, a.y)));
    })")
      .expect([](Lane& lane) {
        const auto a = [&](uint32_t half) { return halfAt(lane.id, half); };
        const auto b = [&](uint32_t half) { return halfAt(lane.id + 200, half); };
        const auto c = [&](uint32_t half) { return halfAt(lane.group, half); };
        lane.put(kFloat, a(0) * (b(1) + c(0)) + a(1) * (b(0) + c(1)) + 4096);
        lane.put(kHalf, 2 * a(0) + b(0) * c(0) + b(1) * c(1));
      });
}

TEST(PackedMaths, IntegersWrapWithinTheirHalves) {
  Shader(R"(
    void main() {
      u16vec2 a = unpack16(inputs[id]), b = unpack16(inputs[id + 200]), c = unpack16(inputs[group]);
      i16vec2 p = i16vec2(a), q = i16vec2(b);
      put(pack32(a + b.yx)); put(pack32(a.yy - c)); put(pack32(a * b + c)); put(pack32(a * 1001us - 3us));
      put(pack32(a << (b & 15us))); put(pack32(a >> u16vec2(3, 9))); put(pack32(u16vec2(p >> (q.yx & 15s))));
      put(pack32(min(a, b) ^ max(a, c))); put(pack32(u16vec2(min(p, q) | max(p, -7s))));
    })")
      .expect([](Lane& lane) {
        const auto halfOf = [](uint32_t index) { return [=](uint32_t i) { return inputs[index] >> 16 * i & 0xffff; }; };
        const auto a = halfOf(lane.id);
        const auto b = halfOf(lane.id + 200);
        const auto c = halfOf(lane.group);
        const auto put = [&](auto value) { lane.put(uint32_t(uint16_t(value(0))) | uint32_t(value(1)) << 16); };
        put([&](uint32_t i) { return a(i) + b(1 - i); });
        put([&](uint32_t i) { return a(1) - c(i); });
        put([&](uint32_t i) { return a(i) * b(i) + c(i); });
        put([&](uint32_t i) { return a(i) * 1001 - 3; });
        put([&](uint32_t i) { return a(i) << (b(i) & 15); });
        put([&](uint32_t i) { return a(i) >> (i ? 9 : 3); });
        put([&](uint32_t i) { return int16_t(a(i)) >> (b(1 - i) & 15); });
        put([&](uint32_t i) { return std::min(a(i), b(i)) ^ std::max(a(i), c(i)); });
        put([&](uint32_t i) { return std::min(int16_t(a(i)), int16_t(b(i))) | std::max<int>(int16_t(a(i)), -7); });
      });
}

TEST(PackedMaths, AShiftOfPairsMayCountByTheBitsOfANegatedSingle) {
  Shader(R"(void main() {
              uint count = floatBitsToUint(-uintBitsToFloat(0x80000000 | id % 16));
              u16vec2 pair = unpack16(inputs[id]);
              put(pack32((pair << count) * pair));
            })")
      .expect([](Lane& lane) {
        const auto half = [&](uint32_t bits) { return (bits << lane.id % 16) * bits & 0xffff; };
        lane.put(half(inputs[lane.id]) | half(inputs[lane.id] >> 16) << 16);
      });
}

}  // namespace
}  // namespace wavecc::shaders

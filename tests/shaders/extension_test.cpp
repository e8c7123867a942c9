// Small extensions: AMD's instruction sets, clocks and device groups.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

template <typename Number>
void putInOrder(Lane& lane, std::array<Number, 3> numbers) {
  std::ranges::sort(numbers);
  for (const Number number : numbers) lane.put(number);
}

TEST(AmdExtensions, TrinaryMinMaxSortsThreeNumbers) {
  Shader(R"(#extension GL_AMD_shader_trinary_minmax : require
    #define SORT(T) { T a = T(x), b = T(y), c = T(z); put(min3(a, b, c)); put(mid3(a, b, c)); put(max3(a, b, c)); }
    void main() {
      int x = int(inputs[id]), y = int(inputs[id + 200]), z = int(inputs[id + 400]);
      SORT(uint) SORT(int) SORT(float) SORT(int16_t)
    })")
      .expect([](Lane& lane) {
        const auto x = int32_t(inputs[lane.id]);
        const auto y = int32_t(inputs[lane.id + 200]);
        const auto z = int32_t(inputs[lane.id + 400]);
        putInOrder(lane, std::array{uint32_t(x), uint32_t(y), uint32_t(z)});
        putInOrder(lane, std::array{x, y, z});
        putInOrder(lane, std::array{float(x), float(y), float(z)});
        putInOrder(lane, std::array{int16_t(x), int16_t(y), int16_t(z)});
      });
}

TEST(AmdExtensions, BallotReadsOnlyActiveLanes) {
  Shader(R"(#extension GL_AMD_shader_ballot : require
    void main() {
      uint x = inputs[id];
      put(addInvocationsAMD(x));
      if (x % 4 == 0) return;
      put(swizzleInvocationsAMD(x, uvec4(2, 0, 3, 3)));
      put(swizzleInvocationsMaskedAMD(x, uvec3(0x1b, 2, 17)));
      put(writeInvocationAMD(x, 77u, 5u));
      put(mbcntAMD(0x123456789abcdef0ul));
      put(minInvocationsNonUniformAMD(int(x)));
      put(maxInvocationsInclusiveScanNonUniformAMD(x));
      put(addInvocationsExclusiveScanNonUniformAMD(float(x % 16)));
    })")
      .expect([](Lane& lane) {
        const uint32_t self = lane.local % lane.waveSize;
        const uint32_t count = std::min(lane.waveSize, 75 - (lane.local - self));
        const std::span wave = std::span(inputs).subspan(lane.id - self, count);
        const auto valueOf = [&](uint32_t other) { return other < count && wave[other] % 4 ? wave[other] : 0; };
        uint32_t total = 0;
        for (const uint32_t x : wave) total += x;
        lane.put(total);
        if (!valueOf(self)) return;
        lane.put(valueOf(self - self % 4 + std::array{2, 0, 3, 3}[self % 4]));
        lane.put(valueOf((self & 32) | (((self & 0x1b) | 2) ^ 17)));
        lane.put(self == 5 ? 77 : wave[self]);
        lane.put(std::popcount(0x123456789abcdef0UL & ((1UL << self) - 1)));
        int32_t least = INT32_MAX;
        uint32_t greatest = 0;
        uint32_t sum = 0;
        for (uint32_t other = 0; other < count; ++other) {
          if (valueOf(other)) least = std::min(least, int32_t(wave[other]));
          if (other <= self) greatest = std::max(greatest, valueOf(other));
          if (other < self) sum += valueOf(other) % 16;
        }
        lane.put(least);
        lane.put(greatest);
        lane.put(float(sum));
      });
}

// The expected values are from Vulkan's table of cube map faces.
TEST(AmdExtensions, CubeFacesFollowTheLargestComponent) {
  Shader(R"(#extension GL_AMD_gcn_shader : require
    void main() {
      vec3 direction = vec3(1, 2, 3);
      direction[id / 2] = id % 2 == 0 ? 8 : -8;
      put(cubeFaceIndexAMD(direction));
      put(cubeFaceCoordAMD(direction));
    })")
      .workgroup(6)
      .groups(1)
      .expect([](Lane& lane) {
        constexpr float kFaces[6][2] = {{-3, -2}, {3, -2}, {1, 3}, {1, -3}, {1, -2}, {-1, -2}};
        lane.put(float(lane.id));
        for (const float component : kFaces[lane.id]) lane.put(component / 16 + 0.5F);
      });
}

TEST(Clocks, AdvanceAcrossWork) {
  Shader(R"(#extension GL_AMD_gcn_shader : require
    #extension GL_ARB_shader_clock : require
    #extension GL_EXT_shader_realtime_clock : require
    u64vec3 now() { return u64vec3(clockARB(), pack64(clockRealtime2x32EXT()), timeAMD()); }
    void main() {
      u64vec3 before = now();
      uint sum = 0;
      for (uint i = 0; i < 20 + id % 2; ++i) sum += inputs[i];
      put(sum);
      put(lessThan(before + 20, now()));
    })")
      .needs([](const target::Chip& chip) { return chip.generation >= target::Generation::Gfx8; }, "no device clock")
      .expect([](Lane& lane) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < 20 + lane.id % 2; ++i) sum += inputs[i];
        for (const uint32_t result : {sum, 1U, 1U, 1U}) lane.put(result);
      });
}

TEST(DeviceGroups, HaveOneDevice) {
  Shader("#extension GL_EXT_device_group : require\nvoid main() { put(inputs[id + gl_DeviceIndex]); }")
      .expect([](Lane& lane) { lane.put(inputs[lane.id]); });
}

}  // namespace
}  // namespace wavecc::shaders

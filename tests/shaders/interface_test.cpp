// What reaches a shader from outside: ids, push constants, specialisation constants, descriptors and addresses.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

Bytes inputWords(size_t first, size_t count) { return bytesOf(std::span(inputs).subspan(first, count)); }

TEST(BuiltIns, GiveEachInvocationItsPlace) {
  using Extent = std::array<uint32_t, 3>;
  for (const Extent size : {Extent{5, 4, 3}, {1, 7, 1}, {1, 1, 64}, {1024, 1, 1}}) {
    const Extent groups = size[0] == 1024 ? Extent{1, 1, 1} : Extent{2, 3, 2};
    Shader(
        "void main() { put(gl_LocalInvocationID), put(gl_WorkGroupID), put(gl_GlobalInvocationID), "
        "put(gl_NumWorkGroups); }")
        .workgroup(size[0], size[1], size[2])
        .groups(groups[0], groups[1], groups[2])
        .expect([&](Lane& lane) {
          const auto split = [](uint32_t index, Extent by) {
            return Extent{index % by[0], index / by[0] % by[1], index / by[0] / by[1]};
          };
          const Extent local = split(lane.local, size);
          const Extent group = split(lane.group, groups);
          Extent global{};
          for (size_t axis = 0; axis < 3; ++axis) global[axis] = group[axis] * size[axis] + local[axis];
          for (const Extent& each : {local, group, global, groups}) {
            for (const uint32_t value : each) lane.put(value);
          }
        });
  }
}

TEST(PushConstants, HoldEveryWidth) {
  Shader(R"(layout(push_constant) uniform Push {
              layout(offset = 5) int8_t a; uint16_t b; uint64_t c; u8vec2 d; int16_t e; layout(offset = 252) uint last;
            };
            void main() { put(a), put(b), put(c), put(d), put(e), put(last + id); })")
      .push(inputWords(0, 64))
      .expect([](Lane& lane) {
        lane.put(int8_t(inputs[1] >> 8)), lane.put(inputs[1] >> 16), lane.put(uint64_t{inputs[3]} << 32 | inputs[2]);
        lane.put(inputs[4] & 255), lane.put(inputs[4] >> 8 & 255), lane.put(int16_t(inputs[4] >> 16));
        lane.put(inputs[63] + lane.id);
      });
}

TEST(PushConstants, OutnumberTheUserRegistersAndTakeVariableIndices) {
  Shader(R"(layout(push_constant) uniform Push { uint words[56]; uint8_t bytes[32]; };
            void main() {
              [[unroll]] for (int k = 0; k < 56; ++k) put(words[k] ^ id);
              put(words[inputs[group] % 56]), put(bytes[inputs[group] % 32]);
              uint copy[56] = words;
              put(copy[id % 56]);
            })")
      .push(inputWords(0, 64))
      .expect([](Lane& lane) {
        for (int k = 0; k < 56; ++k) lane.put(inputs[k] ^ lane.id);
        lane.put(inputs[inputs[lane.group] % 56]);
        lane.put(inputWords(56, 8)[inputs[lane.group] % 32]);
        lane.put(inputs[lane.id % 56]);
      });
}

constexpr const char* kSpecialised = R"(
  layout(constant_id = 0) const int a = -20;
  layout(constant_id = 1) const uint b = 3;
  layout(constant_id = 2) const bool p = true;
  layout(constant_id = 3) const float f = 1.5;
  layout(constant_id = 4) const double d = 2.5;
  layout(constant_id = 5) const int64_t l = -4;
  layout(constant_id = 6) const int16_t s = int16_t(-6);
  layout(constant_id = 700) const uint8_t y = uint8_t(200);
  const ivec3 v = ivec3(a, 2, b);
  const ivec2 swapped = v.zx + ivec2(1);
  shared uint cells[b * 25];
  void main() {
    put(f), put(d), put(l), put(s), put(y);
    put(a + int(b)), put(a - 7), put(a * a), put(a / int(b)), put(uint(a) / b), put(uint(a) % b), put(-a), put(~b);
    put(a >> b), put(uint(a) >> b), put(b << 4), put(a & 0xff), put(a | 1), put(a ^ 5), put(int64_t(a) + l), put(int(s));
    put(a < 0), put(uint(a) > b), put(a >= 9), put(b <= 3u), put(a == 9), put(b != 3u);
    put(!p), put(p && a < 0), put(p || a < 0), put(p == (b > 3u)), put(p ? a : 4), put(swapped);
    uint numbers[b + 1];
    for (uint k = 0; k <= b; ++k) numbers[k] = k * id;
    cells[local] = numbers[id % (b + 1)];
    barrier();
    put(cells[74 - local]), put(cells.length());
  })";

void putSpecialised(Lane& lane, int a, uint32_t b, bool p, int64_t l, int16_t s) {
  const auto put = [&](auto... values) { (lane.put(values), ...); };
  put(a + int(b), a - 7, a * a, a / int(b), uint32_t(a) / b, uint32_t(a) % b, -a, ~b);
  put(a >> b, uint32_t(a) >> b, b << 4, a & 0xff, a | 1, a ^ 5, a + l, s);
  put((a < 0), (uint32_t(a) > b), a >= 9, b <= 3, a == 9, b != 3);
  put(!p, p && a < 0, p || a < 0, p == (b > 3), p ? a : 4, b + 1, a + 1);
  const uint32_t other = lane.group * 75 + 74 - lane.local;
  put(other % (b + 1) * other, b * 25);
}

TEST(SpecialisationConstants, KeepTheirDefaults) {
  Shader(kSpecialised).expect([](Lane& lane) {
    lane.put(1.5F), lane.put(2.5), lane.put(-4), lane.put(-6), lane.put(200);
    putSpecialised(lane, -20, 3, true, -4, -6);
  });
}

TEST(SpecialisationConstants, TakeNewValuesThroughTheirOperations) {
  Shader(kSpecialised)
      .constant(0, 9)
      .constant(1, 5)
      .constant(2, 0)
      .constant(3, std::bit_cast<uint32_t>(-0.25F))
      .constant(4, std::bit_cast<uint64_t>(1e100))
      .constant(5, 1UL << 40)
      .constant(6, 0x8001)
      .constant(700, 7)
      .expect([](Lane& lane) {
        lane.put(-0.25F), lane.put(1e100), lane.put(1UL << 40), lane.put(-0x7fff), lane.put(7);
        putSpecialised(lane, 9, 5, false, 1L << 40, -0x7fff);
      });
}

TEST(SpecialisationConstants, SetTheWorkgroupSize) {
  // SPIR-V 1.6 says so with LocalSizeId, and the older versions with the WorkgroupSize built-in.
  for (const uint32_t version : {3, 6}) {
    Shader("void main() { put(gl_WorkGroupSize.y), put(gl_LocalInvocationID.y); }")
        .version(version)
        .workgroup(10, 7)
        .workgroupQualifiers("local_size_x = 10, local_size_y_id = 8")
        .constant(8, 7)
        .expect([](Lane& lane) { lane.put(7), lane.put(lane.local / 10); });
  }
}

TEST(Descriptors, ArraysTakeConstantUniformAndDivergentIndices) {
  Shader shader(R"(layout(binding = 2) buffer Storage { uint words[]; } storage[];
                   layout(set = 1, binding = 5) uniform Uniforms { uvec4 quad; } uniforms[3];
                   void main() {
                     put(storage[2].words[id]), put(storage[group + 1].words[3]), put(uniforms[group].quad.z);
                     uint which = inputs[id] % 5;
                     if (id % 4 != 0) put(storage[nonuniformEXT(which)].words[id]), put(uniforms[nonuniformEXT(id % 3)].quad.y);
                     put(storage[group + 2].words.length());
                     storage[nonuniformEXT(which)].words[150 + id] = id;
                     put(atomicAdd(storage[nonuniformEXT(which)].words[150 + id], 1u));
                   })");
  for (uint32_t i = 0; i < 5; ++i) shader.buffer({0, 2, i}, inputWords(500 * i, 300 + i));
  for (uint32_t i = 0; i < 3; ++i) shader.buffer({1, 5, i}, inputWords(4 * i, 4));
  shader.expect([](Lane& lane) {
    const uint32_t which = inputs[lane.id] % 5;
    lane.put(inputs[1000 + lane.id]), lane.put(inputs[500 * lane.group + 503]), lane.put(inputs[4 * lane.group + 2]);
    if (lane.id % 4 != 0) lane.put(inputs[500 * which + lane.id]), lane.put(inputs[lane.id % 3 * 4 + 1]);
    lane.put(302 + lane.group), lane.put(lane.id);
  });
}

TEST(Descriptors, SetsMayOutnumberTheUserRegisters) {
  constexpr uint32_t kSets = 8;
  std::string glsl = "layout(push_constant) uniform Push { uvec4 quads[3]; };\n";
  std::string body = "put(quads[0] ^ quads[1] ^ quads[2]);";
  for (uint32_t set = 1; set < kSets; ++set) {
    glsl += fmt::format("layout(set = {0}, binding = {0}) buffer Set{0} {{ uint words{0}[]; }};\n", set);
    body += fmt::format("put(words{}[id]);", set);
  }
  Shader shader(glsl + "void main() {" + body + "}");
  for (uint32_t set = 1; set < kSets; ++set) shader.buffer({set, set}, inputWords(set, 150));
  shader.push(inputWords(0, 12)).expect([](Lane& lane) {
    for (uint32_t i = 0; i < 4; ++i) lane.put(inputs[i] ^ inputs[i + 4] ^ inputs[i + 8]);
    for (uint32_t set = 1; set < kSets; ++set) lane.put(inputs[set + lane.id]);
  });
}

TEST(Descriptors, TwoViewsOfOneBindingAgree) {
  Shader(R"(layout(binding = 2) readonly buffer A { uint8_t bytes[]; };
            layout(binding = 2) readonly buffer B { u16vec2 pairs[]; };
            void main() { put(bytes[id * 4 + 3]), put(pairs[id].y), put(bytes[group + 5]), put(pairs[group].y); })")
      .buffer({0, 2}, inputWords(0, 150))
      .expect([](Lane& lane) {
        lane.put(inputs[lane.id] >> 24), lane.put(inputs[lane.id] >> 16);
        lane.put(inputs[1] >> (8 + 8 * lane.group) & 255), lane.put(inputs[lane.group] >> 16);
      });
}

TEST(DeviceAddresses, TakeArithmeticCastsAndSelection) {
  Shader(R"(layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
            layout(buffer_reference, buffer_reference_align = 16) readonly buffer Quads { uvec4 quads[]; };
            layout(buffer_reference, buffer_reference_align = 1) readonly buffer Byte { int8_t value; };
            layout(push_constant) uniform Push { Word first; Quads second; };
            void main() {
              put((first + id).value), put(second.quads[group]), put(second.quads[id + 600].w);
              put(Byte(uint64_t(first) + id * 5).value);
              Word end = first + 4000;
              put((end - int(id)).value), put((end + id)[-3000].value), put(int(end - first));
              Word chosen = id % 3 == 0 ? first : Word(uvec2(second));
              put(chosen[7].value), put(uint64_t(chosen) == uint64_t(first));
              for (uint k = 0; k < id % 4; ++k) chosen += 2;
              put(chosen.value);
            })")
      .buffer({0, 2}, inputWords(0, 4096))
      .buffer({0, 3}, inputWords(1000, 3096))
      .address(0, {0, 2})
      .address(8, {0, 3})
      .expect([](Lane& lane) {
        const uint32_t id = lane.id;
        lane.put(inputs[id]);
        for (uint32_t i = 0; i < 4; ++i) lane.put(inputs[1000 + 4 * lane.group + i]);
        lane.put(inputs[1000 + (id + 600) * 4 + 3]), lane.put(int8_t(inputs[id * 5 / 4] >> id * 5 % 4 * 8));
        lane.put(inputs[4000 - id]), lane.put(inputs[1000 + id]), lane.put(4000);
        const uint32_t chosen = id % 3 == 0 ? 0 : 1000;
        lane.put(inputs[chosen + 7]), lane.put(chosen == 0), lane.put(inputs[chosen + id % 4 * 2]);
      });
}

TEST(DeviceAddresses, LinkAList) {
  Shader(R"(layout(buffer_reference) buffer Node;
            layout(buffer_reference, buffer_reference_align = 16) coherent buffer Node { Node next; uint value; };
            layout(push_constant) uniform Push { Node nodes; };
            void main() {
              Node own = nodes + id;
              own.next = id < 2 ? Node(0ul) : nodes + id / 2;
              own.value = inputs[id];
              memoryBarrierBuffer(), barrier();
              for (Node node = own; uint64_t(node) != 0; node = node.next) put(node.value);
            })")
      .groups(1)
      .buffer({0, 2}, Bytes(75 * 16))
      .address(0, {0, 2})
      .expect([](Lane& lane) {
        for (uint32_t node = lane.id; lane.put(inputs[node]), node >= 2;) node /= 2;
      });
}

TEST(Versions, EachOneRuns) {
  for (uint32_t version = 0; version <= 6; ++version) {
    Shader(R"(struct Pair { uint a; uint b[2]; };
              layout(binding = 2) uniform Uniforms { Pair pairs[2]; };
              const uint table[4] = {3, 1, 4, 15};
              shared uint total;
              void main() {
                if (local == 0) total = 0;
                barrier();
                atomicAdd(total, table[id % 4]);
                barrier();
                Pair first = pairs[0], second = pairs[1];
                Pair pair = id % 2 == 0 ? first : second;
                put(pair.a + pair.b[group]), put(total), put(id < 9 ? uvec2(1, 2) : uvec2(3, 4));
              })")
        .version(version)
        .workgroup(80)
        .buffer({0, 2}, inputWords(0, 24))
        .expect([](Lane& lane) {
          const uint32_t pair = lane.id % 2 * 12;
          lane.put(inputs[pair] + inputs[pair + 4 + 4 * lane.group]), lane.put(20 * 23);
          lane.put(lane.id < 9 ? 1 : 3), lane.put(lane.id < 9 ? 2 : 4);
        });
  }
}

TEST(BuiltIns, MayBeMembersOfABlock) {
  Shader(Assembly{.interface = "%place",
                  .decorations = R"(OpDecorate %Place Block
                                    OpMemberDecorate %Place 0 BuiltIn LocalInvocationIndex
                                    OpMemberDecorate %Place 1 BuiltIn WorkgroupId
                                    OpMemberDecorate %Place 2 BuiltIn NumWorkgroups)",
                  .declarations = R"(%Place = OpTypeStruct %uint %uvec3 %uvec3
                              %PlacePointer = OpTypePointer Input %Place
                               %AxisPointer = OpTypePointer Input %uint
                                     %place = OpVariable %PlacePointer Input)",
                  .body = R"(%whole = OpLoad %Place %place
                             %local = OpCompositeExtract %uint %whole 0
                             %group = OpCompositeExtract %uint %whole 1 0
                              %axis = OpUMod %uint %input %u3
                      %countPointer = OpAccessChain %AxisPointer %place %u2 %axis
                             %count = OpLoad %uint %countPointer
                                      PUT %local
                                      PUT %group
                                      PUT %count
                                      OpReturn)"})
      .expect([](Lane& lane) { lane.put(lane.local), lane.put(lane.group), lane.put(inputs[lane.id] % 3 ? 1 : 2); });
}

}  // namespace
}  // namespace wavecc::shaders

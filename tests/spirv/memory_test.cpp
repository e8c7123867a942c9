#include <gtest/gtest.h>

#include <numeric>

#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

TEST(Memory, AConstantTableIsStoredOnce) {
  const Reading reading(compile(R"(
    const u16vec2 kTable[3] = {u16vec2(1, 2), u16vec2(3, 4), u16vec2(5, 6)};
    uint look(uint i) { return kTable[i].y; }
    void main() { d[0] = look(d[0]); d[1] = look(d[1]) + kTable[d[2]].x; })"));
  EXPECT_EQ(reading.shader.constantData.size(), 12);
  EXPECT_TRUE(reading.shader.locals.empty());
  EXPECT_EQ(reading.run({2, 0, 1}), (Words{6, 5, 1}));
}

TEST(Memory, OnlyAnArrayWithADynamicIndexBecomesALocal) {
  const Reading reading(compile(R"(
    void raise(inout uint values[3], uint i) { values[i] += 10; }
    void main() {
      uint indexed[3] = {1, 2, 3};
      uvec4 plain[2] = {uvec4(4), uvec4(5, 6, 7, 8)};
      raise(indexed, d[0]);
      plain[1][d[0]] = indexed[2];
      d[0] = plain[1].z;
      d[1] = plain[1][d[1]];
    })"));
  for (const ir::Local& local : reading.shader.locals) EXPECT_EQ(local.bytes, 12);
  EXPECT_EQ(reading.run({2, 3}), (Words{13, 8}));
}

TEST(Memory, MatricesFollowTheirLayout) {
  const Reading reading(compile(R"(
    layout(binding = 0, std140) buffer Matrices { layout(row_major) mat2x3 rows; mat2 columns[2]; };
    void main() {
      uvec3 column = floatBitsToUint(rows[d[1]]);
      mat2x3 whole = rows;
      uvec2 rest = floatBitsToUint(vec2(whole[0][2], columns[d[1]][1][0]));
      d[0] = column.x; d[1] = column.y; d[2] = column.z; d[3] = rest.x; d[4] = rest.y;
    })"));
  Words buffer(28);
  std::iota(buffer.begin(), buffer.end(), 0);
  buffer = reading.run(buffer);
  buffer.resize(5);
  EXPECT_EQ(buffer, (Words{1, 5, 9, 8, 24}));
}

TEST(Memory, DeviceAddressesTakeNegativeIndices) {
  const Reading reading(compile(R"(
    #extension GL_EXT_buffer_reference2 : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint values[2]; };
    void main() { Node node = Node(uint64_t(d[0])).next; node[int(d[1])].values[d[0] & 1 ^ 1] = 99; })"));
  EXPECT_EQ(reading.run({8, uint32_t(-1), 32, 0, 0, 0, 0, 0}), (Words{8, uint32_t(-1), 32, 0, 0, 0, 0, 99}));
}

TEST(Memory, DecorationsBecomeFlags) {
  const Reading reading(compile(R"(
    layout(binding = 1) uniform Uniform { uint a; };
    layout(binding = 2) buffer Mixed { readonly uint b; coherent uint c; volatile uint e; uint f; };
    layout(binding = 3) readonly buffer Many { uint g; } many[];
    layout(binding = 0) readonly buffer Alias { uint h; };
    void main() { d[0] = a + b + c + e + f + h + many[nonuniformEXT(gl_WorkGroupID.x)].g; })"));
  using enum ir::Flag;
  std::vector<ir::Flags> flags;
  for (const ir::Instruction& load : reading.all(ir::Op::Load)) flags.push_back(load.flags - NoWrap);
  EXPECT_EQ(flags, (std::vector<ir::Flags>{ReadOnly, ReadOnly, Coherent, {Coherent, Volatile}, {}, {}, ReadOnly}));
  EXPECT_TRUE(reading.all(ir::Op::BufferDescriptor).back().flags.has(NonUniform));
  ASSERT_EQ(reading.shader.bindings.size(), 4);
  EXPECT_EQ(reading.shader.bindings.back().count, 0);
}

TEST(Memory, SemanticsBecomeBarriersAroundAnAtomic) {
  const Reading reading(assemble({"%old = OpAtomicIAdd %uint %out %1u %8u %x OpReturn"}));
  const std::vector<ir::Instruction> barriers = reading.all(ir::Op::Barrier);
  ASSERT_EQ(barriers.size(), 2);
  using enum ir::Barrier::Ordering;
  using Orderings = decltype(ir::Barrier::ordering);
  EXPECT_EQ(barriers[0].barrier().ordering, (Orderings{Release, DeviceMemory}));
  EXPECT_EQ(barriers[1].barrier().ordering, (Orderings{Acquire, DeviceMemory}));
  EXPECT_EQ(barriers[1].barrier().memory, ir::Reach::Device);
}

TEST(Memory, SharedVariablesMayStartAsZero) {
  const Reading reading(compile(R"(
    #extension GL_EXT_null_initializer : require
    shared uint unused[100];
    shared uint zeros[5] = {};
    void main() { d[0] = zeros[d[0]]; })"));
  EXPECT_EQ(reading.shader.sharedBytes, 20);
  EXPECT_EQ(reading.run({4}), Words{0});
}

TEST(Memory, SharedBlocksAlias) {
  const Reading reading(compile(R"(
    #extension GL_EXT_shared_memory_block : require
    shared Wide { uint wide[2]; };
    shared Narrow { uint8_t narrow[12]; };
    void main() { wide[1] = d[0]; d[0] = narrow[5]; })"));
  EXPECT_EQ(reading.shader.sharedBytes, 12);
  EXPECT_EQ(reading.run({0x11223344}), Words{0x33});
}

}  // namespace
}  // namespace wavecc::spirv

// Buffer layouts. The host places every scalar by the rules of Vulkan's "Offset and Stride Assignment".
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

struct Member {
  const char* type;
  uint32_t bytes;  // Of a scalar.
  uint32_t rows = 1;
  uint32_t columns = 1;
  uint32_t length = 0;  // Of an array.
};

constexpr Member kMembers[] = {
    {"uint8_t", 1},        {"u16vec3", 2, 3},
    {"u8vec3", 1, 3},      {"float16_t", 2, 1, 1, 3},
    {"vec3", 4, 3},        {"uint", 4},
    {"mat2x3", 4, 3, 2},   {"uint8_t", 1, 1, 1, 5},
    {"u8vec4", 1, 4},      {"dvec3", 8, 3},
    {"uvec2", 4, 2, 1, 2}, {"f16mat3x2", 2, 2, 3},
    {"uint64_t", 8},       {"mat4x2", 4, 2, 4, 2},
    {"uvec3", 4, 3, 1, 2}, {"dmat2", 8, 2, 2},
    {"uint16_t", 2},
};

struct Layout {
  std::string packing;
  bool isRowMajor;

  std::string qualifiers() const { return packing + (isRowMajor ? ", row_major" : ", column_major"); }
  uint32_t aggregateAlignment(uint32_t alignment) const {
    return packing == "std140" ? std::max(alignment, 16U) : alignment;
  }
};

struct Leaf {
  std::string path;
  uint32_t offset;
  uint32_t bytes;
};

// The block is `{ uint16_t first; Item items[2]; }`.
struct Placement {
  std::vector<Leaf> leaves;  // Of an item.
  uint32_t firstItem = 1;    // Also its alignment.
  uint32_t itemStride = 0;

  uint32_t offsetOf(uint32_t item, const Leaf& leaf) const { return firstItem + item * itemStride + leaf.offset; }
  uint32_t size() const { return firstItem + 2 * itemStride; }
};

uint32_t roundUp(uint32_t value, uint32_t alignment) { return (value + alignment - 1) / alignment * alignment; }

// A member is a run of vectors: one, an array's, or a matrix's columns or rows.
Placement place(const Layout& layout) {
  Placement placement;
  uint32_t end = 0;
  for (const Member& member : kMembers) {
    const bool flips = layout.isRowMajor && member.columns > 1;
    const uint32_t components = flips ? member.columns : member.rows;
    const uint32_t vectors = flips ? member.rows : member.columns;
    uint32_t alignment = member.bytes * (layout.packing == "scalar" ? 1 : components == 3 ? 4 : components);
    uint32_t stride = member.bytes * components;
    if (member.length > 0 || vectors > 1) stride = roundUp(stride, alignment = layout.aggregateAlignment(alignment));
    const uint32_t start = roundUp(end, alignment);
    const uint32_t elements = std::max(member.length, 1U);
    for (uint32_t i = 0; i < elements * member.columns * member.rows; ++i) {
      const uint32_t row = i % member.rows;
      const uint32_t column = i / member.rows % member.columns;
      const uint32_t element = i / member.rows / member.columns;
      const auto index = [](bool present, uint32_t value) { return present ? fmt::format("[{} + zero]", value) : ""; };
      placement.leaves.push_back(
          {fmt::format("m{}{}{}{}", &member - kMembers, index(member.length > 0, element),
                       index(member.columns > 1, column), index(member.rows > 1, row)),
           start + (element * vectors + (flips ? row : column)) * stride + (flips ? column : row) * member.bytes,
           member.bytes});
    }
    end = start + elements * vectors * stride;
    placement.firstItem = std::max(placement.firstItem, layout.aggregateAlignment(alignment));
  }
  placement.itemStride = roundUp(end, placement.firstItem);
  return placement;
}

Bytes randomBytes(uint32_t count) {
  Bytes bytes = bytesOf(inputs);
  bytes.resize(count);
  // No float may be a NaN, which a copy need not keep.
  for (uint8_t& byte : bytes) byte &= 0xbf;
  return bytes;
}

// Reads each scalar by constant and by variable indices, and copies whole items and single scalars to another layout.
void expectLayout(const char* storage, const Layout& from, const Layout& to) {
  const Placement source = place(from);
  const Placement target = place(to);
  std::string glsl = "struct Item {";
  for (const Member& member : kMembers) {
    glsl += fmt::format("{} m{}{};", member.type, &member - kMembers,
                        member.length > 0 ? fmt::format("[{}]", member.length) : "");
  }
  const bool isAddress = storage == std::string_view("address");
  glsl += fmt::format("}};\nlayout({}, {}) {} Source {{ uint16_t first; Item items[2]; }} {};\n",
                      isAddress ? "buffer_reference" : "binding = 2", from.qualifiers(), isAddress ? "buffer" : storage,
                      isAddress ? "; layout(push_constant) uniform Push { Source source; }" : "source");
  glsl += fmt::format("layout(binding = 3, {}) buffer Target {{ uint16_t first; Item items[2]; }} target;\n",
                      to.qualifiers());
  std::string reads;
  std::string copies;
  for (const Leaf& leaf : source.leaves) {
    reads += fmt::format("put(source.items[item].{});", leaf.path);
    copies += fmt::format("target.items[0].{0} = source.items[1].{0};", leaf.path);
  }
  glsl += fmt::format(R"(void main() {{
    {{ const uint zero = 0; uint item = group; {0} }}
    {{ uint zero = inputs[id] / 0xffffffffu, item = id % 2; {0} if (id == 3) {{ {1} }} }}
    if (id == 4) target.items[1] = source.items[id % 2];
  }})",
                      reads, copies);

  const Bytes data = randomBytes(source.size());
  const Bytes before(target.size(), 0xee);
  Bytes after = before;
  for (uint32_t i = 0; i < 2 * source.leaves.size(); ++i) {
    const Leaf& leaf = source.leaves[i / 2];
    std::memcpy(&after[target.offsetOf(i % 2, target.leaves[i / 2])], &data[source.offsetOf(1 - i % 2, leaf)],
                leaf.bytes);
  }
  Shader shader(glsl);
  if (isAddress) shader.address(0, {0, 2});
  shader.workgroup(3)
      .buffer({0, 2}, data)
      .buffer({0, 3}, before, after)
      .nameResults([&](uint32_t, uint32_t result) {
        return from.qualifiers() + " " + source.leaves[result % source.leaves.size()].path;
      })
      .expect([&](Lane& lane) {
        for (const uint32_t item : {lane.group, lane.id % 2}) {
          for (const Leaf& leaf : source.leaves) {
            uint64_t bits = 0;
            std::memcpy(&bits, &data[source.offsetOf(item, leaf)], leaf.bytes);
            lane.put(bits);
          }
        }
      });
}

TEST(Layouts, StorageBuffersFollowEachPacking) {
  expectLayout("buffer", {"std430", false}, {"scalar", true});
  expectLayout("readonly buffer", {"scalar", false}, {"std140", true});
  expectLayout("readonly buffer", {"std430", true}, {"std140", false});
}

TEST(Layouts, UniformBuffersFollowEachPacking) {
  expectLayout("uniform", {"std140", false}, {"std430", true});
  expectLayout("uniform", {"std140", true}, {"scalar", false});
}

TEST(Layouts, DeviceAddressesFollowEachPacking) { expectLayout("address", {"scalar", true}, {"std430", false}); }

TEST(Layouts, RuntimeArraysKnowTheirLength) {
  Shader(R"(layout(binding = 2, scalar) buffer A { uint head[5]; vec3 a[]; };
            layout(binding = 3) buffer B { uint8_t b[]; };
            void main() { put(a.length()), put(b.length()); })")
      .buffer({0, 2}, Bytes(20 + 7 * 12 + 8))
      .buffer({0, 3}, Bytes(36))
      .expect([](Lane& lane) { lane.put(7), lane.put(36); });
}

TEST(Layouts, RuntimeArraysEndWithTheirBuffersLastByte) {
  for (const uint32_t size : {1, 6, 7})
    Shader(R"(layout(binding = 2) buffer A { uint8_t a[]; };
              layout(binding = 3) buffer B { uint8_t head; uint16_t b[]; };
              layout(binding = 4) buffer C { uint c[]; };
              void main() { put(a.length()), put(b.length()), put(c.length()), put(uint(a[a.length() - 1])); })")
        .buffer({0, 2}, Bytes(size, 9))
        .buffer({0, 3}, Bytes(2 + size))
        .buffer({0, 4}, Bytes(size))
        .expect([&](Lane& lane) { lane.put(size), lane.put(size / 2), lane.put(size / 4), lane.put(9); });
}

TEST(Layouts, NarrowStoresLeaveTheirNeighboursAlone) {
  Bytes after(150 * 8, 0xee);
  for (uint32_t id = 0; id < 150; ++id) {
    std::memcpy(&after[id * 8 + 1], &inputs[id], 3);
    if (id % 3 == 0) std::memcpy(&after[id * 8 + 6], &inputs[id], 2);
  }
  Shader(R"(struct Cell { uint8_t bytes[6]; int16_t last; };
            layout(binding = 2) buffer Cells { Cell cells[]; };
            void main() {
              for (int k = 0; k < 3; ++k) cells[id].bytes[k + 1] = uint8_t(inputs[id] >> 8 * k);
              if (id % 3 == 0) cells[id].last = int16_t(inputs[id]);
              put(int8_t(cells[id].bytes[2])), put(cells[id].last);
            })")
      .buffer({0, 2}, Bytes(after.size(), 0xee), after)
      .expect([](Lane& lane) {
        lane.put(int8_t(inputs[lane.id] >> 8));
        lane.put(int16_t(lane.id % 3 == 0 ? inputs[lane.id] : 0xeeee));
      });
}

TEST(Layouts, JoinedLoadsReachTheLastBytesOfABuffer) {
  Bytes contents(44);
  std::memcpy(contents.data(), &inputs[0], contents.size());
  Shader(R"(layout(binding = 2) readonly buffer A { uint word; uint8_t bytes[40]; };
            layout(binding = 3) readonly buffer B { uint words[11]; };
            void main() { put(word), put(uint(bytes[29])), put(uint(bytes[38])), put(words[8] ^ words[9] ^ words[10]); })")
      .buffer({0, 2}, contents)
      .buffer({0, 3}, contents)
      .expect([](Lane& lane) {
        lane.put(inputs[0]), lane.put(inputs[8] >> 8 & 0xff), lane.put(inputs[10] >> 16 & 0xff);
        lane.put(inputs[8] ^ inputs[9] ^ inputs[10]);
      });
}

TEST(Layouts, JoinedLoadsReachTheEndOfABufferThatStopsWithinADword) {
  Shader(R"(layout(binding = 2) buffer A { uint word; uint8_t r, g, b; };
            void main() { put(uint(r) * 100 + uint(g) * 10 + uint(b)); })")
      .buffer({0, 2}, Bytes{0, 0, 0, 0, 1, 2, 3})
      .expect([](Lane& lane) { lane.put(123); });
}

}  // namespace
}  // namespace wavecc::shaders

// Integer and float atomics at 32 and 64 bits, in buffers, in shared memory and through device addresses.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

struct Atomic {
  const char* glsl;  // Of `cell` and `x`. It gives the old value.
  Wide (*update)(Wide cell, Wide x);
  bool commutes = true;
};

constexpr Atomic kAtomics[] = {
    {"atomicAdd(cell, x)", [](Wide cell, Wide x) { return cell + x; }},
    {"atomicMin(cell, x)", [](Wide cell, Wide x) { return std::min(cell, x); }},
    {"atomicMax(cell, x)", [](Wide cell, Wide x) { return std::max(cell, x); }},
    {"atomicAnd(cell, x | T(0x5555))", [](Wide cell, Wide x) { return cell & (x | 0x5555); }},
    {"atomicOr(cell, x & T(0x5555))", [](Wide cell, Wide x) { return cell | (x & 0x5555); }},
    {"atomicXor(cell, x)", [](Wide cell, Wide x) { return cell ^ x; }},
    {"subtract(cell, gl_ScopeDevice, 0, x)", [](Wide cell, Wide x) { return cell - x; }},
    {"increment(cell, gl_ScopeDevice, 0)", [](Wide cell, Wide) { return cell + 1; }},
    {"decrement(cell, gl_ScopeDevice, 0)", [](Wide cell, Wide) { return cell - 1; }},
    {"atomicExchange(cell, x)", [](Wide, Wide x) { return x; }, false},
    {"atomicCompSwap(cell, first ^ (x & T(1)), x)", [](Wide cell, Wide x) { return (x & 1) == 0 ? x : cell; }, false},
    {"atomicLoad(cell, gl_ScopeDevice, 0, 0)", [](Wide cell, Wide) { return cell; }},
    {"(atomicStore(cell, x, gl_ScopeDevice, 0, 0), first)", [](Wide, Wide x) { return x; }, false},
};

constexpr const char* kDeclarations = R"(
  spirv_instruction(capabilities = [12], id = 232) T increment(spirv_by_reference T cell, int scope, int semantics);
  spirv_instruction(id = 233) T decrement(spirv_by_reference T cell, int scope, int semantics);
  spirv_instruction(id = 235) T subtract(spirv_by_reference T cell, int scope, int semantics, T x);
  #define value(n) T(pack64(uvec2(inputs[n], inputs[n + 200])))
  #define SYNCHRONISE memoryBarrier(), barrier();
)";

Wide value(Scalar type, uint32_t n) { return type.wrap(uint64_t{inputs[n + 200]} << 32 | inputs[n]); }

// Each lane works on a cell of its own. Then most lanes work on one cell, with their own operands and with one.
void expectAtomics(Scalar type, const char* cells) {
  std::string glsl = defineType(type) + kDeclarations + cells + "void main() { T first = value(id + 400), x;\n";
  for (const Atomic& atomic : kAtomics) {
    glsl += fmt::format("#define cell cells[local]\nx = value(id), cell = first, put({}), put(cell);\n#undef cell\n",
                        atomic.glsl);
    if (!atomic.commutes) continue;
    glsl += fmt::format(R"(#define cell cells[75]
      if (local == 0) cell = first;
      SYNCHRONISE if (id % 3 != 0) {{ {0}; x = value(0); {0}; }}
      SYNCHRONISE put(cell); SYNCHRONISE
      #undef cell
    )",
                        atomic.glsl);
  }
  Shader(glsl + "}")
      .groups(1)
      .buffer({0, 2}, Bytes(76 * 8))
      .address(0, {0, 2})
      .nameResults(
          [&](uint32_t, uint32_t result) { return fmt::format("result {} of {} in {}", result, type.name(), cells); })
      .expect([=](Lane& lane) {
        for (const Atomic& atomic : kAtomics) {
          const Wide first = value(type, lane.id + 400);
          lane.put(uint64_t(first));
          lane.put(uint64_t(type.wrap(atomic.update(first, value(type, lane.id)))));
          if (!atomic.commutes) continue;
          Wide cell = value(type, 400);
          for (uint32_t id = 0; id < 75; ++id) {
            if (id % 3 != 0) cell = type.wrap(atomic.update(atomic.update(cell, value(type, id)), value(type, 0)));
          }
          lane.put(uint64_t(cell));
        }
      });
}

// Sums of small whole numbers are exact in any order.
void expectFloatAtomics(Scalar type, const char* cells) {
  Shader(defineType(type) + "#extension GL_EXT_shader_atomic_float : require\n" +
         "#extension GL_EXT_shader_atomic_float2 : require\n" + cells + R"(
    void main() {
      T x = T(int(inputs[id]) >> 20);
      cells[local] = T(3);
      put(atomicAdd(cells[local], x)); put(atomicMin(cells[local], T(100))); put(atomicMax(cells[local], T(-100)));
      put(cells[local]);
      memoryBarrier(), barrier();
      if (local < 3) cells[local] = T(0);
      memoryBarrier(), barrier();
      if (id % 3 != 0) { atomicAdd(cells[0], x); atomicMin(cells[1], x); atomicMax(cells[2], x); }
      memoryBarrier(), barrier();
      put(cells[0]); put(cells[1]); put(cells[2]);
    })")
      .groups(1)
      .buffer({0, 2}, Bytes(76 * 8))
      .address(0, {0, 2})
      .expect([=](Lane& lane) {
        const auto operand = [](uint32_t id) { return int32_t(inputs[id]) >> 20; };
        const int32_t own = 3 + operand(lane.id);
        int32_t sum = 0;
        int32_t least = 0;
        int32_t greatest = 0;
        for (uint32_t id = 0; id < 75; ++id) {
          if (id % 3 == 0) continue;
          sum += operand(id);
          least = std::min(least, operand(id));
          greatest = std::max(greatest, operand(id));
        }
        for (const int32_t result : {3, own, std::min(own, 100), std::clamp(own, -100, 100), sum, least, greatest})
          lane.put(type, result);
      });
}

void expectAtomicsOfEachType(const char* cells) {
  for (const Scalar type : kIntegerTypes) {
    if (type.width >= 32) expectAtomics(type, cells);
  }
  for (const Scalar type : {kFloat, kDouble}) expectFloatAtomics(type, cells);
}

TEST(Atomics, WorkInBuffers) { expectAtomicsOfEachType("layout(binding = 2) coherent buffer Cells { T cells[]; };"); }

TEST(Atomics, WorkInSharedMemory) { expectAtomicsOfEachType("shared T cells[76];"); }

TEST(Atomics, WorkThroughDeviceAddresses) {
  expectAtomicsOfEachType(R"(layout(buffer_reference) coherent buffer Cells { T all[]; };
    layout(push_constant) uniform Push { Cells pointer; };
    #define cells pointer.all
  )");
}

// Whichever workgroup finishes last must see what all the others wrote.
TEST(MemoryModel, ReleaseAndAcquirePassMessagesAcrossTheDevice) {
  std::vector<uint32_t> after = {6, 0};
  for (uint32_t id = 0; id < 6 * 75; ++id) after[1] += after.emplace_back(inputs[id]);
  Shader(R"(#pragma use_vulkan_memory_model
            layout(binding = 2) buffer Board { uint finished; uint total; nonprivate uint messages[]; };
            void main() {
              messages[id] = inputs[id];
              controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer,
                             gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable);
              if (local != 0 || atomicAdd(finished, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer,
                                          gl_SemanticsAcquireRelease | gl_SemanticsMakeVisible) != 5) return;
              for (uint i = 0; i < 6 * 75; ++i) total += messages[i];
            })")
      .groups(6)
      .buffer({0, 2}, Bytes(after.size() * 4), bytesOf(after))
      .expect([](Lane&) {});
}

TEST(Atomics, HandOutEachTicketOnce) {
  std::vector<uint32_t> after(1 + 300, 1);
  after[0] = 300;
  Shader(R"(layout(binding = 2) buffer Tickets { uint next; uint taken[]; };
            void main() { if (id % 3 != 0) atomicAdd(taken[atomicAdd(next, 1u)], 1u); })")
      .groups(6)
      .buffer({0, 2}, Bytes(after.size() * 4), bytesOf(after))
      .expect([](Lane&) {});
}

TEST(Atomics, ACompareAndSwapLoopLosesNoUpdate) {
  Shader(R"(layout(binding = 2) coherent buffer Total { uint total; };
            void main() {
              uint seen = 0, old;
              do { old = seen; seen = atomicCompSwap(total, old, floatBitsToUint(uintBitsToFloat(old) + float(id))); } while (seen != old);
            })")
      .buffer({0, 2}, Bytes(4), bytesOf(std::array{149.0F * 150 / 2}))
      .expect([](Lane&) {});
}

}  // namespace
}  // namespace wavecc::shaders

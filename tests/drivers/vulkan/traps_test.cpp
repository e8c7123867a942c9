// The trap handler from end to end: built by the C API, entered on the emulator, and read by the driver.
#include <gmock/gmock.h>

#include "harness/chips.h"
#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

// Of its two accesses through pointers, only the load by lanes 1 and 3 can fault.
constexpr const char* kShader = R"(layout(local_size_x = 4) in;
    layout(buffer_reference) buffer Words { uint at[]; };
    layout(push_constant) uniform P { Words words; uint far; };
    void main() {
      const uint lane = gl_LocalInvocationIndex;
      words.at[4 + lane] = lane;
      if ((lane & 1) != 0) result[lane] = words.at[lane * far] + 1;
    })";

TEST(Traps, TheDriverNamesTheInstructionThatTheHandlerSaved) {
  const Words module = compute(kShader);
  for (const auto& [gpu, wave] : harness::modes()) {
    if (!target::findChip(gpu)->has(target::Feature::TrapHandlers)) continue;
    SCOPED_TRACE(gpu);
    Session session({.gpu = gpu.c_str(), .wave = wave == 32 ? "32" : "64", .debug = "traps", .validate = false});
    const TestBuffer output = session.buffer({6, 0, 0, 0, 0, 0, 0, 0});
    const Program program = session.program(module, output);
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, output.handle};
    const auto run = [&](uint64_t far) {
      const uint64_t constants[] = {vkGetBufferDeviceAddress(session.device, &info), far};
      return session.submit(session.record([&](VkCommandBuffer commands) {
        program.bind(commands);
        vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, constants);
        vkCmdDispatch(commands, 3, 1, 1);
      }));
    };
    EXPECT_EQ(run(0), VK_SUCCESS);
    EXPECT_EQ(output.read(), (Words{6, 7, 0, 7, 0, 1, 2, 3}));
    EXPECT_EQ(run(1 << 20), VK_ERROR_DEVICE_LOST);
    EXPECT_THAT(session.messages, ElementsAre(AllOf(HasSubstr("trap: a memory violation in the Compute Shader"),
                                                    HasSubstr("SPIR-V word"), ContainsRegex(": (global|flat)_load"),
                                                    HasSubstr("EXEC 0xa,"), HasSubstr("waves that trapped: 3"))));
  }
}

}  // namespace
}  // namespace wavecc::vulkan

#include "drivers/vulkan/pipelines/traps.h"

#include <fmt/format.h>

#include <cstring>

#include "drivers/vulkan/api/entry_point.h"
#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/device/messages.h"
#include "drivers/vulkan/graphics/parts.h"
#include "drivers/vulkan/pipelines/compile.h"
#include "isa/encoding/decode.h"
#include "isa/text/print.h"
#include "support/bits.h"
#include "wavecc/traps.h"

namespace wavecc::vulkan {
namespace {

const Shader* shaderAt(const Device& device, const Pipeline& pipeline, uint64_t address) {
  for (const Owned<Shader>& shader : pipeline.shaders)
    if (shader->holds(address)) return shader.get();
  return device.parts->holding(address);
}

std::string describePlace(const Device& device, const Pipeline& pipeline, uint64_t address) {
  const Shader* shader = shaderAt(device, pipeline, address);
  if (!shader) return fmt::format("at {:#x}, which is in no shader", address);
  const runner::Executable& executable = shader->executable;
  const uint64_t offset = address - shader->code.address;
  std::string text = fmt::format("in the {} at offset {:#x}", executable.name, offset);
  if (const std::string source = executable.locate(int64_t(offset)).text(); !source.empty())
    text += " (" + source + ")";
  if (const std::optional<isa::Decoded> found =
          isa::decode(device.chip, std::span(executable.code).subspan(offset / 4)))
    text += ": " + isa::toString(device.chip, executable.waveSize, found->slots[0]);
  return text;
}

}  // namespace

Traps::Traps(const HostMemory& memory, Device& device)
    : host(memory),
      handler(memory, device, buildTrapHandler(device)),
      record(device.gpu, "the trap record", sizeof(wavecc_trap_record)) {}

emulator::Settings emulatorSettings(const Device& device) {
  if (!device.traps) return {};
  return {.trapHandler = {device.traps->handler.code.address, device.traps->record.address}};
}

void checkForTrap(Device& device, const Pipeline& pipeline) {
  if (!device.traps) return;
  wavecc_trap_record record;
  std::memcpy(&record, device.traps->record.bytes.data(), sizeof record);
  if (record.waves == 0) return;
  const std::string text =
      fmt::format("{} {}; EXEC {:#x}, STATUS {:#x}, exceptions {:#x}; waves that trapped: {}",
                  record.is_memory_violation ? "a memory violation" : "a trap",
                  describePlace(device, pipeline, signExtend(record.program_counter, WAVECC_TRAP_ADDRESS_BITS)),
                  record.exec, record.status, record.exceptions, record.waves);
  report(device.physical.instance, {Severity::Error, "trap", text.c_str(), VK_OBJECT_TYPE_PIPELINE, &pipeline});
  throw Failure{VK_ERROR_DEVICE_LOST};
}

}  // namespace wavecc::vulkan

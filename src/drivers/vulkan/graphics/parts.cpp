#include "drivers/vulkan/graphics/parts.h"

#include "drivers/vulkan/device/device.h"
#include "drivers/vulkan/graphics/compiler_state.h"
#include "drivers/vulkan/pipelines/compile.h"

namespace wavecc::vulkan {

const Shader* Parts::find(const Shader& shader, const Pipeline& pipeline, const GraphicsState& state) {
  const runner::GraphicsProgram& program = *shader.executable.graphics;
  if (program.partKey.empty()) return nullptr;
  const auto purpose = program.stage == WAVECC_HARDWARE_PIXEL ? CompilerState::For::Epilog : CompilerState::For::Prolog;
  const CompilerState given(purpose, *pipeline.graphics, state, device_.physical.instance.settings.debug);
  Owned<Shader>& part = known_[{program.partKey, given.bytes()}];
  if (!part) part = create<Shader>(host, device_, compilePart(device_, program.partKey, *given.get()));
  return part.get();
}

const Shader* Parts::holding(uint64_t address) const {
  for (const auto& [key, part] : known_)
    if (part && part->holds(address)) return part.get();
  return nullptr;
}

}  // namespace wavecc::vulkan

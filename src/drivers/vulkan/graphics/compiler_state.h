// The share of the graphics state that code depends on, as the compiler takes it.
#pragma once

#include <string>

#include "drivers/settings.h"
#include "drivers/vulkan/graphics/state.h"
#include "wavecc/graphics.h"

namespace wavecc::vulkan {

class CompilerState {
 public:
  enum class For : uint8_t { Pipeline, Prolog, Epilog };

  CompilerState(For purpose, const PipelineState& pipeline, const GraphicsState& values, EnumSet<drivers::Debug> debug);
  CompilerState(const CompilerState&) = delete;
  CompilerState& operator=(const CompilerState&) = delete;

  const wavecc_graphics_state* get() const { return &state_; }
  // Equal only for equal states.
  std::string bytes() const;

 private:
  void addAttributes(const VertexInput& input);
  void addTargets(const TargetFormats& formats, const GraphicsState& values);

  std::array<wavecc_vertex_attribute, kVertexAttributes> attributes_;
  std::array<const wavecc_vertex_attribute*, kVertexAttributes> attributePointers_;
  PerTarget<wavecc_colour_target> targets_;
  PerTarget<const wavecc_colour_target*> targetPointers_;
  wavecc_graphics_state state_;
};

}  // namespace wavecc::vulkan

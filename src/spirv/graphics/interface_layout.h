// Where each scalar of a graphics stage's inputs and outputs lies, by Vulkan's rules for locations and components.
#pragma once

#include "ir/graphics.h"
#include "spirv/context.h"

namespace wavecc::spirv {

struct InterfaceScalar {
  ir::Type type;
  spv::BuiltIn builtIn;  // Max if another stage or a vertex buffer gives it, or takes it.
  uint32_t component;    // Of that built-in.
  ir::Varying varying;   // Of its first dword.
  ir::SystemValue weights;
  ir::Variable home;

  bool isVarying() const { return builtIn == spv::BuiltIn::Max; }
  bool isLinear() const { return weights >= ir::SystemValue::LinearSample; }
};

struct InterfaceVariable {
  uint32_t id;
  bool isOutput;
  uint32_t vertices;      // Zero unless it is an array with an element for each vertex.
  uint32_t first, count;  // Its scalars, or those of one vertex.
};

struct InterfaceLayout {
  Vector<InterfaceVariable> variables;
  Vector<InterfaceScalar> scalars;

  std::span<InterfaceScalar> scalarsOf(const InterfaceVariable& variable) {
    return scalars.slice(variable.first, variable.count);
  }
};

// Of the variables that the entry point lists. `captures` says whether their feedback decorations count.
InterfaceLayout layOutInterface(Context& context, const Instruction& entryPoint, bool captures);

void listVaryings(InterfaceLayout& layout, ir::Graphics& graphics);

}  // namespace wavecc::spirv

// The Input and Output variables of a graphics stage, as one table with a row for each scalar.
//
// A pointer into them is a row. What tessellation and geometry stages read, and what a control shader writes, is like
// memory, so a dynamic index becomes an offset. Every other output lives in the builder's variables until the vertex
// or the fragment is complete, and there a dynamic index becomes selects.
#pragma once

#include "spirv/context.h"
#include "spirv/graphics/interface_layout.h"

namespace wavecc::spirv {

// The floats i and j of ir::Op::Interpolate.
using Weights = std::array<Value, 2>;

class Interface {
 public:
  // It makes code, which must come first in the shader.
  Interface(Context& context, const Instruction& entryPoint, bool captures);

  Pointer place(const Instruction& variable) const;
  // Moves a pointer to an element of `array`. Gives false if it is an ordinary step, by a constant.
  bool stepInside(Pointer& pointer, const Type& array, Value index);

  void load(const Instruction& in, const Pointer& pointer, Value* values);
  void store(const Instruction& in, const Pointer& pointer, const Value* values);

  // Loads a fragment shader's input as if it were declared with other weights. Those are for perspective, and not.
  void interpolate(const Instruction& in, const Pointer& pointer, const std::array<Weights, 2>& weights, Value* values);
  std::array<Weights, 2> weightsAtOffset(Value x, Value y);

  uint32_t scalarCount() const { return layout_.scalars.size(); }
  void emitOutputs(uint32_t stream);
  // Ends the shader, and lists its varyings.
  void finish();

 private:
  using Gradients = std::array<Weights, 2>;  // Along x and y.

  const InterfaceVariable& variableOf(const Pointer& pointer) const { return layout_.variables[pointer.resource]; }
  bool isAddressed(const InterfaceVariable& variable) const;
  void initialise(const Instruction& variable);
  Gradients gradientsOf(bool linear);

  template <typename Read>
  Value choose(const Pointer& pointer, uint32_t row, Read read);
  Value loadScalar(const Instruction& in, const Pointer& pointer, uint32_t row, Value vertex);
  Value loadVarying(ir::Op op, const InterfaceScalar& scalar, Value vertex, Value offset);
  Value loadFragmentInput(const InterfaceScalar& scalar, Value vertex, const std::array<Weights, 2>* weights);
  void storeScalar(const Pointer& pointer, uint32_t row, Value vertex, Value value);
  void storeVarying(const InterfaceScalar& scalar, Value vertex, Value offset, Value value);

  Context& context_;
  ir::Builder& builder_;
  ir::Stage stage_;
  InterfaceLayout layout_;
  std::optional<std::array<Gradients, 2>> gradients_;
};

Weights weightsOf(ir::Builder& builder, ir::SystemValue which);

}  // namespace wavecc::spirv

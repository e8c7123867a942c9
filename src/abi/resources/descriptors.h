// Loads descriptors from the sets that a driver wrote, and gets them into SGPRs for the accesses that use them.
#pragma once

#include "abi/argument_values.h"
#include "abi/layout.h"
#include "target/chip.h"

namespace wavecc::abi {

// A descriptor that the lanes of a wave may disagree on.
struct Choice {
  ir::Value key;                           // None if they do agree.
  const ir::Instruction* named = nullptr;  // The key is an element of this one's binding, or else the descriptor.
};

class Descriptors {
 public:
  // `places` is by index into Shader::bindings.
  Descriptors(ir::Builder& builder, ArgumentValues& arguments, std::span<const BindingLayout* const> places,
              const target::Chip& chip)
      : builder_(builder), arguments_(arguments), places_(places), chip_(chip) {}

  // For an operation that ir::isDescriptor.
  ir::Value load(const ir::Instruction& named);

  // Emits an access to a buffer or an image. The choices are for its first two operands.
  ir::Value access(ir::Instruction instruction, const std::array<Choice, 2>& choices);

  // Samples the planes of the image that `named` gives, if its binding converts Y'CbCr. Otherwise it gives nothing.
  ir::Value convert(const ir::Instruction& sample, const ir::Instruction& named, ir::Value element);

 private:
  ir::Value setPointer(uint32_t set);
  ir::Value describeInlineBlock(const BindingLayout& place, ir::Value pointer);
  ir::Value loadElement(const ir::Instruction& named, ir::Value element, uint32_t within = 0);
  ir::Value firstOf(ir::Value key, ir::Value& served);
  ir::Value emit(const ir::Instruction& access);

  ir::Builder& builder_;
  ArgumentValues& arguments_;
  std::span<const BindingLayout* const> places_;
  const target::Chip& chip_;
};

}  // namespace wavecc::abi

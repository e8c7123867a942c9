// Gives arguments as IR values, and derives the system values from them.
#pragma once

#include "abi/arguments.h"
#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::abi {

class ArgumentValues {
 public:
  ArgumentValues(ir::Builder& builder, Arguments& arguments, uint32_t addressHigh)
      : builder_(builder), arguments_(arguments), addressHigh_(addressHigh) {}

  // None if the shader has no such argument.
  ir::Value find(ArgumentKind kind, uint32_t index = 0, ir::Bounds bounds = {});
  // Adds the argument if there is none. It gets its register later.
  ir::Value require(ArgumentKind kind, uint32_t index = 0, ir::Bounds bounds = {});

  ir::Value systemValue(ir::SystemValue which, const target::Chip& chip);

  // From memory that the driver wrote before the dispatch. `pointer` is the low half of its address.
  ir::Value loadThrough(ir::Value pointer, ir::Type type, ir::Value offset, uint32_t immediate, uint32_t alignment = 4);
  uint32_t addressHigh() const { return addressHigh_; }

 private:
  ir::Value workgroupId(unsigned dimension, const target::Chip& chip);
  ir::Value localId(unsigned dimension);
  ir::Value unpackLocalId(unsigned dimension);
  ir::Value localIndex();
  ir::Value subgroupId(const target::Chip& chip);
  ir::Value bitField(ir::Value whole, unsigned shift, uint32_t largest);

  ir::Builder& builder_;
  Arguments& arguments_;
  uint32_t addressHigh_;
};

}  // namespace wavecc::abi

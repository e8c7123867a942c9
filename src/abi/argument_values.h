// Gives arguments as IR values, and derives the system values from them.
#pragma once

#include "abi/arguments.h"
#include "ir/builder.h"

namespace wavecc::abi {

class ArgumentValues {
 public:
  ArgumentValues(ir::Builder& builder, const Arguments& arguments) : builder_(builder), arguments_(arguments) {}

  // None if the shader has no such argument.
  ir::Value find(ArgumentKind kind, uint32_t index = 0, ir::Bounds bounds = {});

  ir::Value systemValue(ir::SystemValue which);

 private:
  ir::Value localId(unsigned dimension);
  ir::Value unpackLocalId(unsigned dimension);
  ir::Value localIndex();
  ir::Value subgroupId();
  ir::Value bitField(ir::Value whole, unsigned shift, uint32_t largest);

  ir::Builder& builder_;
  const Arguments& arguments_;
};

}  // namespace wavecc::abi

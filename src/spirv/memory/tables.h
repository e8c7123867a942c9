// Reads constant arrays, without a load where the contents allow it.
#pragma once

#include "ir/builder.h"

namespace wavecc::spirv {

// The array lies in constant data, and ends at the byte `end`.
ir::Value lookUp(ir::Builder& builder, const ir::Address& address, ir::Type type, uint32_t end);

}  // namespace wavecc::spirv

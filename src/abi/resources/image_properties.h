// Answers a query from the fields of a descriptor. The scalar unit can do that, with no trip to the texture unit.
#pragma once

#include "ir/builder.h"
#include "ir/image.h"
#include "target/chip.h"

namespace wavecc::abi {

ir::Value readImageProperty(ir::Builder& builder, const target::Chip& chip, ir::Value descriptor,
                            ir::ImageProperty property);

}  // namespace wavecc::abi

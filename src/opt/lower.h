// Rewrites what the hardware lacks in terms of what it has. backend/backend.h lists the operations that remain.
#pragma once

#include "ir/builder.h"
#include "target/chip.h"

namespace wavecc::opt {

// At most one rebuild, the last before the back end.
ir::Function lower(const ir::Function& function, const target::Chip& chip, ir::Effort effort);

// Whether `lower` would leave every instruction as it is.
bool isLowered(const ir::Function& function, const target::Chip& chip);

}  // namespace wavecc::opt

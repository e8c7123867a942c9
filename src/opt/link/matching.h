// What two neighbouring stages must agree on.
#pragma once

#include "opt/link/traffic.h"

namespace wavecc::opt {

// Fails unless each location that the consumer reads is declared by the producer, with numbers of the same kind.
void checkInterface(const ir::Shader& producer, const ir::Shader& consumer, const PlaceSet& read);

// Gives both stages the whole set.
void mergeTessellationModes(ir::TessellationModes& control, ir::TessellationModes& evaluation);

}  // namespace wavecc::opt

// What two neighbouring stages must agree on.
#pragma once

#include "opt/link/traffic.h"

namespace wavecc::opt {

// Of the locations that the consumer reads, it warns of each that the producer lacks, and fails at one that holds
// another kind of number there.
void checkInterface(const ir::Shader& producer, const ir::Shader& consumer, const PlaceSet& read,
                    WarningSink& warnings);

// Gives both stages the whole set.
void mergeTessellationModes(ir::TessellationModes& control, ir::TessellationModes& evaluation);

}  // namespace wavecc::opt

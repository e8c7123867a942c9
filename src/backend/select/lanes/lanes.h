// What the selectors of operations across lanes offer each other.
#pragma once

#include "backend/select/selection.h"

namespace wavecc::backend {

Operand selectLaneId(Selection& selection);
Source selectReadLane(Selection& selection, Source data, Source lane);
Source selectShuffle(Selection& selection, const ir::Instruction& instruction);
Source selectReduction(Selection& selection, const ir::Instruction& instruction);  // Or a scan.

}  // namespace wavecc::backend

#include "backend/emit/hazards/hazards.h"

namespace wavecc::backend {

void avoidHazards(Code& code) {
  avoidMemoryHazards(code);
  avoidForwardingHazards(code);
  avoidSgprReadHazards(code);
  avoidParameterHazards(code);
  avoidMatrixHazards(code);
  insertWaitStates(code);
}

}  // namespace wavecc::backend

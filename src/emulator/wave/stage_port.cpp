#include "emulator/wave/stage_port.h"

#include "emulator/wave/wave.h"

namespace wavecc::emulator {
namespace {

[[noreturn]] void faultOutOfPlace(std::string_view what) {
  fault(Fault::Kind::Instruction, kWholeWave, "this stage has no {}", what);
}

}  // namespace

void StagePort::exportValues(Wave&, const isa::Instruction&) { faultOutOfPlace("exports"); }
void StagePort::allocateExports(Wave&) { faultOutOfPlace("export space to ask for"); }
void StagePort::receive(Wave&, GeometryMessage) { faultOutOfPlace("GS-VS ring"); }
void StagePort::takeOrderedTurn(Wave&, bool) { faultOutOfPlace("ordered ids"); }
ParameterVertices StagePort::parameter(Wave&, uint32_t, uint32_t) { faultOutOfPlace("parameters"); }

StagePort& portOf(const Wave& wave) {
  if (!wave.port) faultOutOfPlace("graphics hardware");
  return *wave.port;
}

}  // namespace wavecc::emulator

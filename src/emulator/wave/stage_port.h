// What a wave of a graphics stage sees of the fixed-function hardware around it.
#pragma once

#include <array>
#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::emulator {

struct Wave;

// One component of a parameter: its value at the first vertex, and then how the other two differ from that.
using ParameterVertices = std::array<uint32_t, 3>;

// What a legacy geometry shader tells the hardware. One message can emit, and then end the strip.
struct GeometryMessage {
  bool isLast;
  bool emits;
  bool cuts;
  uint8_t stream;
};

// A stage overrides what it has. The rest are faults.
class StagePort {
 public:
  virtual ~StagePort() = default;

  virtual void exportValues(Wave& wave, const isa::Instruction& instruction);
  virtual void allocateExports(Wave& wave);
  virtual void receive(Wave& wave, GeometryMessage message);
  // Called by ds_ordered_count, which may give up the workgroup's turn.
  virtual void takeOrderedTurn(Wave& wave, bool releases);
  // `dword` is four times the attribute, plus the channel.
  virtual ParameterVertices parameter(Wave& wave, uint32_t quad, uint32_t dword);
  virtual void end(Wave&) {}
};

// Faults if the wave is no graphics stage's.
StagePort& portOf(const Wave& wave);

}  // namespace wavecc::emulator

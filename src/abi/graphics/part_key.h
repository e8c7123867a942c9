// What a prolog or an epilog must know of the shader that it serves. An embedder keeps it as opaque bytes.
#pragma once

#include <span>

#include "abi/graphics/hardware_shader.h"

namespace wavecc::abi {

struct PartKey {
  const target::Chip* chip;
  HardwareStage stage;
  uint32_t waveSize;
  uint32_t addressHigh;
  uint32_t rsrc1 = 0;      // The shader's. The part gives it again, with VGPRs enough for both.
  Arguments arguments;     // The registers between the two: a prolog's results, or an epilog's inputs.
  Vector<uint32_t> facts;  // Whatever else the stage needs.
};

Vector<uint8_t> packPartKey(const PartKey& key, Arena& arena);
// Fails if the bytes are damaged.
PartKey unpackPartKey(std::span<const uint8_t> bytes, Arena& arena);
// For a stage that finds a key unfit for it.
[[noreturn]] void failDamagedKey();

}  // namespace wavecc::abi

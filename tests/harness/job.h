// A compute module with its inputs, taken all the way: compiled with validation, checked for hazards, and emulated.
//
// If WAVECC_PEER names a program with the options of bench/lavapipe's vulkan-run, jobs run there instead. That proves
// a test's expected values without wavecc.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "target/image_descriptors.h"

namespace wavecc::harness {

using Bytes = std::vector<uint8_t>;
using Slot = std::array<uint32_t, 3>;  // Set, binding and array element.

// Its packed texels are the buffer of its slot. The shader sees the levels and layers from the first ones on.
struct Image {
  target::ImageType type;
  target::ImageShape shape;
  uint32_t layers = 1;
  uint32_t firstLevel = 0;
  uint32_t firstLayer = 0;
};

struct Job {
  std::vector<uint32_t> module;
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::map<Slot, Bytes> buffers;
  std::map<Slot, Image> images;  // The peer takes none of these three.
  std::map<Slot, target::Format> texelFormats;
  std::map<Slot, target::SamplerDescription> samplers;
  Bytes push;
  std::map<uint32_t, Slot> addresses;      // Buffers whose addresses go into the push constants, by offset.
  std::map<uint32_t, uint64_t> constants;  // Bits, by specialisation id.
  uint64_t instructionBudget = 50'000'000;
};

struct Configuration {
  std::string chip;  // Empty for the peer.
  uint32_t waveSize = 64;
  bool optimise = true;
  bool fewestRegisters = false;
  bool usesLlvm = false;

  bool isPeer() const { return chip.empty(); }
  std::string name() const;
};

struct Run {
  std::string failure;  // From the compiler, the checker or the emulator. Empty if all went well.
  std::map<Slot, Bytes> buffers;
  std::map<std::string, uint64_t> statistics;
  std::string warnings;
};

// Each of harness::modes, or else the peer alone.
std::vector<Configuration> configurations();

Run run(const Job& job, const Configuration& configuration);

}  // namespace wavecc::harness

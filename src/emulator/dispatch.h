// Runs a compute dispatch from what the hardware would get: code, register values, user data and memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "emulator/memory.h"
#include "target/chip.h"

namespace wavecc::emulator {

using Extent = std::array<uint32_t, 3>;

struct Dispatch {
  const target::Chip* chip = nullptr;
  uint64_t codeAddress = 0;  // A multiple of 256.
  uint32_t rsrc1 = 0;
  uint32_t rsrc2 = 0;
  uint32_t rsrc3 = 0;
  uint32_t waveSize = 64;
  Extent workgroupSize = {1, 1, 1};
  Extent groupCount = {1, 1, 1};
  Extent firstGroup = {0, 0, 0};     // Added to the workgroup ids.
  Extent lastGroupSize = {0, 0, 0};  // Where not zero, the last workgroup along that axis is this short.
  std::array<uint32_t, 16> userData{};

  // A region of scratchBytesNeeded() bytes. Without Feature::ArchitectedScratch, the user data must carry it too.
  uint64_t scratchAddress = 0;
  uint32_t scratchBytesPerWave = 0;

  bool unalignedLds = false;  // Whether the driver's memory mode lets LDS accesses be unaligned.
};

// TBA and TMA, which the kernel's driver sets for a whole process. Each is a multiple of 256.
//
// A wave enters the handler at s_trap if RSRC2 says that one is present, and at an `Access` fault if RSRC2 also enables
// memory violations. gfx12 needs neither bit. ttmp0 and the low half of ttmp1 then hold the address of the instruction.
// A wave that ends there is no fault in a dispatch, and a `Trap` fault in a draw.
struct TrapHandler {
  uint64_t code = 0;  // Zero if there is none.
  uint64_t memory = 0;
};

struct Settings {
  uint64_t instructionBudget = 200'000'000;  // For each workgroup, summed over its waves.
  uint32_t threads = 0;                      // Zero is one for each core.
  bool baselineHost = false;                 // Use none of the host's optional vector instructions.
  TrapHandler trapHandler = {};
};

struct Fault {
  enum class Kind : uint8_t {
    Instruction,  // It cannot be decoded, or the emulator has no semantics for it.
    Register,     // Beyond the declared count, or only for a trap handler.
    MissingWait,
    Access,  // Outside every region, the declared LDS or the wave's scratch.
    Alignment,
    Descriptor,  // It is malformed, or does not suit the instruction.
    Export,      // What a graphics stage hands on is missing, out of order, or not what the registers say.
    Trap,        // No handler takes an s_trap, or the wave halts.
    Budget,
  };

  Kind kind{};
  std::string cause;
  int64_t offset = 0;  // In bytes from the dispatch's code address.
  std::string instruction;
  Extent workgroup{};
  uint32_t wave = 0;
  std::optional<uint32_t> lane;

  // All of the above, on one line.
  std::string message() const;
};

struct Result {
  uint64_t instructions = 0;   // Executed by all waves. With a fault, it depends on how far other threads came.
  std::optional<Fault> fault;  // That of the first workgroup that has one.
};

// Scratch is for the waves that can be resident at once, so its size depends on the settings.
uint64_t scratchBytesNeeded(const Dispatch& dispatch, const Settings& settings);

// Throws an Error if the hardware could not launch the dispatch at all.
Result run(Memory& memory, const Dispatch& dispatch, const Settings& settings = {});

}  // namespace wavecc::emulator

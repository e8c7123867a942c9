// Runs IR for a wave of one lane, so that a test can tell whether two functions behave the same.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/function.h"

namespace wavecc::harness {

// All that a function can read or change.
struct IrMachine {
  // A BufferDescriptor's first dword is an address in `device`: this much for each binding, plus the element.
  static constexpr uint32_t kBufferStride = 256;

  std::vector<uint64_t> arguments;  // By index.
  std::array<uint32_t, unsigned(ir::SystemValue::SubgroupId) + 1> systemValues = {};
  std::vector<uint8_t> device;  // Buffer and Global memory. Addresses start at 0.
  std::vector<uint8_t> shared;
  std::vector<uint8_t> pushConstants;

  bool operator==(const IrMachine&) const = default;
};

// Throws std::runtime_error on an access that is out of range or has not the alignment that it states, and when the
// function does not end. Undefined values, the new bits of an AnyExtend, and fresh locals and scratch hold junk.
void interpret(const ir::Function& function, IrMachine& machine);

}  // namespace wavecc::harness

// Launches an executable on the emulator as a driver would, from nothing but what the C API gave.
#pragma once

#include "emulator/dispatch.h"
#include "runner/executable.h"

namespace wavecc::runner {

struct Slot {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;

  auto operator<=>(const Slot&) const = default;

  // "0:1", or "0:1:2" for an element past the first.
  std::string text() const;
};

struct Buffer {
  uint64_t address;  // Its device address, which push constants and other buffers may hold.
  uint64_t size;
};

struct Outcome {
  uint64_t instructions = 0;
  std::optional<emulator::Fault> fault;
  Location location;  // Of the fault, if the executable has a source map.

  // The fault and its location, on one line. Empty if there was none.
  std::string message() const;
};

// All of a dispatch but its user data and its scratch memory.
emulator::Dispatch dispatchOf(const Executable& executable, const target::Chip& chip, uint64_t codeAddress,
                              emulator::Extent groupCount);
void setUserData(emulator::Dispatch& dispatch, const wavecc_argument& argument, uint64_t value);

// The buffers last as long as the launch, so it can run several times over them. Misuse throws an Error.
class Launch {
 public:
  explicit Launch(Executable executable);

  // The name appears in faults.
  Buffer createBuffer(std::string name, std::span<const std::byte> contents);
  Buffer createBuffer(std::string name, uint64_t size);  // Of zeros.
  std::span<std::byte> contents(Buffer buffer) const { return memory_.view(buffer.address, buffer.size); }

  // The executable's layout must have the slot.
  void bind(Slot slot, Buffer buffer);
  Buffer bind(Slot slot, std::span<const std::byte> contents);  // To a new buffer.
  std::optional<Buffer> bufferAt(Slot slot) const;

  void setPushConstants(std::span<const std::byte> bytes) { pushConstants_.assign(bytes.begin(), bytes.end()); }

  // Every binding that the code uses needs a buffer. An array may leave out elements, and an access to one is a fault.
  Outcome run(emulator::Extent groupCount, const emulator::Settings& settings = {});

  const Executable& executable() const { return executable_; }

 private:
  class Submission;

  struct Bound {
    Slot slot;
    Buffer buffer;
  };

  Executable executable_;
  const target::Chip* chip_;
  emulator::Memory memory_;
  uint64_t codeAddress_;
  std::vector<Bound> bound_;
  std::vector<std::byte> pushConstants_;
};

}  // namespace wavecc::runner

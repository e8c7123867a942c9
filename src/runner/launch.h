// Launches an executable on the emulator as a driver would, from nothing but what the C API gave.
#pragma once

#include <map>

#include "emulator/dispatch.h"
#include "runner/executable.h"
#include "runner/resource.h"

namespace wavecc::runner {

struct Slot {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;

  auto operator<=>(const Slot&) const = default;

  // "0:1", or "0:1:2" for an element past the first.
  std::string text() const;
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

// Buffers and images last as long as the launch, so it can run several times over them. Misuse throws an Error.
class Launch {
 public:
  explicit Launch(Executable executable);

  // The name appears in faults.
  Buffer createBuffer(std::string name, std::span<const std::byte> contents);
  Buffer createBuffer(std::string name, uint64_t size);  // Of zeros.
  std::span<std::byte> contents(Buffer buffer) const { return memory_.view(buffer.address, buffer.size); }

  // These take a view of all of an image, and packed texels; image.h explains both. The result has its address.
  target::ImageDescription createImage(std::string name, target::ImageDescription image,
                                       std::span<const std::byte> texels);
  std::vector<std::byte> texels(const target::ImageDescription& image) const;

  // The executable's layout must have the slot, and its type must take what is bound.
  const wavecc_binding& bindingAt(Slot slot) const;
  void bind(Slot slot, Buffer buffer);
  Buffer bind(Slot slot, std::span<const std::byte> contents);  // To a new buffer.
  void bind(Slot slot, Buffer buffer, target::Format texelFormat);
  void bind(Slot slot, const target::ImageDescription& view) { resourceAt(slot, Part::Image).image = view; }
  void bind(Slot slot, const target::SamplerDescription& sampler) { resourceAt(slot, Part::Sampler).sampler = sampler; }
  std::optional<Buffer> bufferAt(Slot slot) const;

  void setPushConstants(std::span<const std::byte> bytes) { pushConstants_.assign(bytes.begin(), bytes.end()); }

  // Every binding that the code uses needs its buffer or image. An array may leave out elements, and an access to one
  // is a fault. A sampler that is left out is a default SamplerDescription.
  Outcome run(emulator::Extent groupCount, const emulator::Settings& settings = {});

  const Executable& executable() const { return executable_; }

 private:
  class Submission;

  Resource& resourceAt(Slot slot, Part part);
  Resource& bindBuffer(Slot slot, Buffer buffer, Part part);

  Executable executable_;
  const target::Chip* chip_;
  emulator::Memory memory_;
  uint64_t codeAddress_;
  std::map<Slot, Resource> bound_;
  std::vector<std::byte> pushConstants_;
};

}  // namespace wavecc::runner

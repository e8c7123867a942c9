// The GPU's address space: named regions with unmapped gaps between them, so that a stray access is a fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/bits.h"

namespace wavecc::emulator {

constexpr unsigned kAddressBits = 48;

enum class Placement : uint8_t {
  Anywhere,
  Window,  // Inside the 4 GiB that 32-bit pointers reach.
  Low,     // Within the 40 bits that some registers hold before gfx9.
};

// Only one thread may change the set of regions, and not while a dispatch runs.
class Memory {
 public:
  struct Region {
    std::string name;
    uint64_t address;  // Its low 48 bits, which are all that a descriptor holds.
    uint64_t size;
    std::unique_ptr<std::byte, void (*)(void*)> bytes;

    uint64_t offsetOf(uint64_t inside) const { return (inside - address) & lowBits(kAddressBits); }
  };

  static constexpr uint32_t kDefaultWindow = 0xffff8000;

  // `window` is the high half of every address in the window.
  explicit Memory(uint32_t window = kDefaultWindow);

  // Gives the address of a new region, a multiple of 4096. It is filled with zeros, or with a copy of `contents`.
  uint64_t allocate(std::string name, uint64_t size, Placement placement = Placement::Anywhere);
  uint64_t upload(std::string name, std::span<const std::byte> contents, Placement placement = Placement::Anywhere);
  // A region whose bytes the caller owns, and keeps until it releases the region.
  uint64_t map(std::string name, std::span<std::byte> bytes, Placement placement = Placement::Anywhere);
  void release(uint64_t address);

  // The host's view of bytes in one region, valid until that is released. Throws an Error if no region holds them all.
  std::span<std::byte> view(uint64_t address, uint64_t size) const;

  // The last region that starts at or before `address`, or null.
  const Region* regionBefore(uint64_t address) const;

 private:
  uint64_t add(Region region, Placement placement);

  std::vector<Region> regions_;  // By address.
  uint64_t window_;
  uint64_t nextInWindow_;
  uint64_t nextAnywhere_;
  uint64_t nextLow_;
};

}  // namespace wavecc::emulator

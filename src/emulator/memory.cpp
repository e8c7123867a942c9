#include "emulator/memory.h"

#include <algorithm>
#include <cstdlib>

#include "support/diagnostic.h"

namespace wavecc::emulator {
namespace {

constexpr uint64_t kPageSize = 4096;
constexpr uint64_t kGap = 16 * kPageSize;
constexpr uint64_t kWindowSize = uint64_t{1} << 32;
constexpr uint64_t kHeapSize = uint64_t{1} << 44;

// The heap keeps clear of the window, wherever that is.
constexpr uint64_t heapStart(uint64_t window) { return window / kHeapSize == 5 ? 3 * kHeapSize : 5 * kHeapSize; }
constexpr uint64_t lowStart(uint64_t window) { return (window / kWindowSize == 5 ? 3 : 5) * kWindowSize; }

uint64_t nextFree(const Memory::Region& region) {
  return ((region.address + region.size + kPageSize - 1) & ~(kPageSize - 1)) + kGap;
}

// The first address from `start` at which `size` bytes keep their distance from every region.
uint64_t findRoom(const std::vector<Memory::Region>& regions, uint64_t start, uint64_t size) {
  auto region = std::ranges::upper_bound(regions, start, {}, nextFree);
  for (; region != regions.end() && region->address < start + size + kGap; ++region) start = nextFree(*region);
  return start;
}

}  // namespace

Memory::Memory(uint32_t window)
    : window_((uint64_t{window} << 32) & lowBits(kAddressBits)),
      nextInWindow_(window_ + kGap),
      // The first large region then straddles a multiple of 4 GiB, which shows up a lost carry.
      nextAnywhere_(heapStart(window_) + kWindowSize - 16 * kGap),
      nextLow_(lowStart(window_)) {}

uint64_t Memory::allocate(std::string name, uint64_t size, Placement placement) {
  void* bytes = size < kHeapSize ? std::calloc(std::max<uint64_t>(size, 1), 1) : nullptr;
  return add({std::move(name), 0, size, {static_cast<std::byte*>(bytes), std::free}}, placement);
}

uint64_t Memory::map(std::string name, std::span<std::byte> bytes, Placement placement) {
  return add({std::move(name), 0, bytes.size(), {bytes.data(), [](void*) {}}}, placement);
}

uint64_t Memory::add(Region region, Placement placement) {
  const bool inWindow = placement == Placement::Window, isLow = placement == Placement::Low;
  const uint64_t start = inWindow ? window_ : isLow ? lowStart(window_) : heapStart(window_);
  const uint64_t end = start + (inWindow || isLow ? kWindowSize : kHeapSize);
  uint64_t& next = inWindow ? nextInWindow_ : isLow ? nextLow_ : nextAnywhere_;

  // Released addresses are reused last, so that a stale pointer faults for as long as possible.
  const uint64_t room = std::min(region.size, kHeapSize);
  uint64_t address = findRoom(regions_, next, room);
  if (address + room > end) address = findRoom(regions_, start + kGap, room);
  if (address + room > end || !region.bytes)
    failUnsupported(Origin::Unknown, "the emulator has no room for the {} bytes of '{}'", region.size, region.name);

  const auto place = std::ranges::upper_bound(regions_, address, {}, &Region::address);
  region.address = address;
  next = nextFree(*regions_.insert(place, std::move(region)));
  return signExtend(address, kAddressBits);
}

uint64_t Memory::upload(std::string name, std::span<const std::byte> contents, Placement placement) {
  const uint64_t address = allocate(std::move(name), contents.size(), placement);
  std::ranges::copy(contents, view(address, contents.size()).begin());
  return address;
}

void Memory::release(uint64_t address) {
  const Region* region = regionBefore(address);
  if (!region || region->offsetOf(address) != 0)
    failInvalid(Origin::Unknown, "no region of GPU memory starts at {:#x}", address);
  regions_.erase(regions_.begin() + (region - regions_.data()));
}

std::span<std::byte> Memory::view(uint64_t address, uint64_t size) const {
  if (const Region* region = regionBefore(address)) {
    const uint64_t offset = region->offsetOf(address);
    if (offset <= region->size && size <= region->size - offset) return {region->bytes.get() + offset, size};
  }
  failInvalid(Origin::Unknown, "no region of GPU memory holds {} bytes at {:#x}", size, address);
}

const Memory::Region* Memory::regionBefore(uint64_t address) const {
  const uint64_t low = address & lowBits(kAddressBits);
  if (address != low && address != uint64_t(signExtend(low, kAddressBits))) return nullptr;
  const auto after = std::ranges::upper_bound(regions_, low, {}, &Region::address);
  return after == regions_.begin() ? nullptr : &after[-1];
}

}  // namespace wavecc::emulator

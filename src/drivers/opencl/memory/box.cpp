#include "drivers/opencl/memory/box.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>

#include "drivers/opencl/api/object.h"

namespace wavecc::opencl {
namespace {

size_t offsetOf(const Triple& at, Pitches pitches) {
  return sum(at[0], sum(product(at[1], pitches.row), product(at[2], pitches.slice)));
}

Box boxWithin(std::byte* base, size_t limit, const Triple& origin, const Triple& size, Pitches given) {
  const Pitches pitches = pitchesFor(size, given);
  const size_t start = offsetOf(origin, pitches);
  require(sum(start, offsetOf({size[0], size[1] - 1, size[2] - 1}, pitches)) <= limit);
  return {base + start, size, pitches};
}

}  // namespace

Triple originAt(const size_t* origin) {
  require(origin != nullptr);
  return {origin[0], origin[1], origin[2]};
}

Triple regionAt(const size_t* region) {
  const Triple size = originAt(region);
  require(size[0] && size[1] && size[2]);
  return size;
}

size_t product(size_t a, size_t b) {
  require(!__builtin_mul_overflow(a, b, &a));
  return a;
}

size_t sum(size_t a, size_t b) {
  require(!__builtin_add_overflow(a, b, &a));
  return a;
}

Pitches pitchesFor(const Triple& size, Pitches given) {
  const size_t row = given.row ? given.row : size[0];
  const size_t tightSlice = product(row, size[1]);
  require(row >= size[0] && (!given.slice || given.slice >= tightSlice));
  return {row, given.slice ? given.slice : tightSlice};
}

Box boxIn(std::span<std::byte> bytes, const Triple& origin, const Triple& size, Pitches pitches) {
  return boxWithin(bytes.data(), bytes.size(), origin, size, pitches);
}

Box boxInHost(const void* pointer, const Triple& origin, const Triple& size, Pitches pitches) {
  require(pointer != nullptr);
  return boxWithin(static_cast<std::byte*>(const_cast<void*>(pointer)), std::numeric_limits<ptrdiff_t>::max(), origin,
                   size, pitches);
}

// The rows of each rise in address, so one walk through both finds any that meet.
bool overlap(const Box& a, const Box& b) {
  const std::less_equal<> notAfter;
  for (size_t i = 0, j = 0; i < a.rowCount() && j < b.rowCount();) {
    if (notAfter(a.rowAt(i) + a.size[0], b.rowAt(j))) {
      ++i;
    } else if (notAfter(b.rowAt(j) + b.size[0], a.rowAt(i))) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

// A buffer that uses the host's memory may be read into that same memory.
void copyBox(const Box& from, const Box& to) {
  for (size_t row = 0; row < from.rowCount(); ++row) std::memmove(to.rowAt(row), from.rowAt(row), from.size[0]);
}

void fillBox(const Box& box, std::span<const std::byte> pattern) {
  const size_t bytes = box.size[0];
  if (bytes == 0) return;
  std::ranges::copy(pattern, box.start);
  for (size_t done = pattern.size(); done < bytes; done *= 2)
    std::memcpy(box.start + done, box.start, std::min(done, bytes - done));
  for (size_t row = 1; row < box.rowCount(); ++row) std::memcpy(box.rowAt(row), box.start, bytes);
}

}  // namespace wavecc::opencl

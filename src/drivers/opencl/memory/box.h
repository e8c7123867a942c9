// Boxes of bytes in rows and slices, which every transfer of a buffer or an image comes down to.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace wavecc::opencl {

using Triple = std::array<size_t, 3>;

struct Pitches {
  size_t row = 0;
  size_t slice = 0;
};

struct Box {
  std::byte* rowAt(size_t index) const {
    return start + index % size[1] * pitches.row + index / size[1] * pitches.slice;
  }
  size_t rowCount() const { return size[1] * size[2]; }

  std::byte* start = nullptr;
  Triple size = {};  // Bytes, rows and slices.
  Pitches pitches;
};

// Both fail if the pointer is null. A region also fails if it is empty.
Triple originAt(const size_t* origin);
Triple regionAt(const size_t* region);

// These fail with CL_INVALID_VALUE where they would overflow.
size_t product(size_t a, size_t b);
size_t sum(size_t a, size_t b);

// A pitch of zero becomes the tightest. Fails if rows or slices would overlap.
Pitches pitchesFor(const Triple& size, Pitches given);

// Fails unless the box lies inside `bytes`.
Box boxIn(std::span<std::byte> bytes, const Triple& origin, const Triple& size, Pitches pitches = {});
// Only the application knows where its own memory ends.
Box boxInHost(const void* pointer, const Triple& origin, const Triple& size, Pitches pitches = {});

bool overlap(const Box& a, const Box& b);

// The two are of one size.
void copyBox(const Box& from, const Box& to);
void fillBox(const Box& box, std::span<const std::byte> pattern);

}  // namespace wavecc::opencl

#include "compiler/records.h"

#include <algorithm>

namespace wavecc::compiler {
namespace {

// No struct will grow to this, so a larger size is one that was never set.
constexpr uint32_t kLargestRecord = 4096;

}  // namespace

void copyFromCaller(void* own, size_t ownSize, size_t alignment, const void* theirs, const char* name) {
  if (!theirs) throw BadArgument(fmt::format("a {} is null", name));
  uint32_t size = 0;
  std::memcpy(&size, theirs, sizeof size);
  if (size == 0 || size % alignment || size > kLargestRecord)
    throw BadArgument(fmt::format("{}::size is {}, which is not the size of that struct", name, size));

  std::memcpy(own, theirs, std::min<size_t>(size, ownSize));
  for (size_t offset = ownSize; offset < size; ++offset)
    if (static_cast<const unsigned char*>(theirs)[offset])
      failUnsupported(Origin::Unknown, "{} sets a field at byte {}, which this release does not know", name, offset);
}

void requireKnownFlags(uint32_t flags, uint32_t known, const char* name) {
  if (flags & ~known)
    failUnsupported(Origin::Unknown, "{} has the bits {:#x}, which this release does not know", name, flags & ~known);
}

const char* lendText(Arena& arena, std::string_view text) {
  char* copy = arena.allocate<char>(text.size() + 1);
  copy[text.copy(copy, text.size())] = 0;
  return copy;
}

}  // namespace wavecc::compiler

// The C API's structs, which a caller may have built against an older or a newer header.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

namespace wavecc::compiler {

// A call that breaks a rule of the header, as opposed to a module that breaks its specification.
class BadArgument : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

void copyFromCaller(void* own, size_t ownSize, size_t alignment, const void* theirs, const char* name);

// The caller's struct at this library's size. `name` is for diagnostics.
template <typename Record>
Record adopt(const Record* theirs, const char* name) {
  // A later field must not hide in what is padding today.
  static_assert(std::has_unique_object_representations_v<Record>);
  Record own{};
  copyFromCaller(&own, sizeof own, alignof(Record), theirs, name);
  return own;
}

// Rejects any bit that a later release may have given a meaning.
void requireKnownFlags(uint32_t flags, uint32_t known, const char* name);

template <typename Record>
std::span<const Record* const> adoptList(const Record* const* list, uint32_t count, const char* name) {
  if (count && !list) throw BadArgument(fmt::format("{} is null, but its count is {}", name, count));
  return {list, count};
}

// A copy to lend to a callback, with its size set. It lasts as long as the arena's contents.
template <typename Record>
const Record* lend(Arena& arena, Record record) {
  static_assert(std::has_unique_object_representations_v<Record>);
  record.size = sizeof record;
  return &(*arena.allocate<Record>(1) = record);
}

// The same for text, with a zero at its end.
const char* lendText(Arena& arena, std::string_view text);

}  // namespace wavecc::compiler

// Bounds-checked reads from a file that nobody has vouched for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "support/diagnostic.h"

namespace wavecc::object {

// Every `what` names the thing being read, for the message if it is not all there.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  uint64_t size() const { return bytes_.size(); }
  std::span<const std::byte> bytes() const { return bytes_; }
  std::string_view text() const { return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()}; }

  ByteReader part(uint64_t offset, uint64_t count, std::string_view what) const {
    if (offset > size() || count > size() - offset) {
      failInvalid(Origin::Unknown, "the code object is cut short or damaged: {} takes {} bytes at offset {} of {}",
                  what, count, offset, size());
    }
    return ByteReader(bytes_.subspan(offset, count));
  }

  template <typename T>
  T read(uint64_t offset, std::string_view what) const {
    T value;
    std::memcpy(&value, part(offset, sizeof(T), what).bytes_.data(), sizeof(T));
    return value;
  }

  // Text that ends at a zero byte.
  std::string_view string(uint64_t offset, std::string_view what) const {
    const size_t end = text().find('\0', offset);
    return part(offset, end - offset, what).text();
  }

 private:
  std::span<const std::byte> bytes_;
};

}  // namespace wavecc::object

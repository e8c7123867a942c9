// A packed unit is a header, and then each module as its length and its words.
#include "drivers/opencl/programs/unit.h"

#include <algorithm>
#include <array>

namespace wavecc::opencl {
namespace {

constexpr std::array<char, 8> kMagic = {'W', 'A', 'V', 'E', 'C', 'C', 'C', 'L'};
constexpr uint32_t kVersion = 1;

struct Header {
  std::array<char, 8> magic;
  uint32_t version;
  uint32_t flags;
  uint16_t isLibrary;
  uint16_t takesLinkOptions;
  uint32_t moduleCount;
};

void append(std::vector<std::byte>& bytes, const void* data, size_t size) {
  bytes.resize(bytes.size() + size);
  std::copy_n(static_cast<const std::byte*>(data), size, bytes.end() - ptrdiff_t(size));
}

bool pop(std::span<const std::byte>& bytes, void* data, size_t size) {
  if (size > bytes.size()) return false;
  std::copy_n(bytes.begin(), size, static_cast<std::byte*>(data));
  bytes = bytes.subspan(size);
  return true;
}

}  // namespace

std::vector<std::byte> packUnit(const Unit& unit) {
  const Header header = {
      kMagic, kVersion, unit.flags, unit.isLibrary, unit.takesLinkOptions, uint32_t(unit.modules.size())};
  std::vector<std::byte> bytes;
  append(bytes, &header, sizeof header);
  for (const Module& module : unit.modules) {
    const uint32_t length = module.size();
    append(bytes, &length, sizeof length);
    append(bytes, module.data(), 4 * module.size());
  }
  return bytes;
}

std::optional<Unit> unpackUnit(std::span<const std::byte> bytes) {
  Header header;
  if (!pop(bytes, &header, sizeof header) || header.magic != kMagic || header.version != kVersion) return std::nullopt;
  Unit unit = {
      .flags = header.flags, .isLibrary = header.isLibrary != 0, .takesLinkOptions = header.takesLinkOptions != 0};
  for (uint32_t left = header.moduleCount; left > 0; --left) {
    uint32_t length = 0;
    if (!pop(bytes, &length, sizeof length) || length > bytes.size() / 4) return std::nullopt;
    pop(bytes, unit.modules.emplace_back(length).data(), 4 * size_t{length});
  }
  return bytes.empty() ? std::optional(unit) : std::nullopt;
}

}  // namespace wavecc::opencl

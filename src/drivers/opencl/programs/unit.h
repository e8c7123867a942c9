// Compiled objects and libraries. They stay SPIR-V until they are linked into an executable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace wavecc::opencl {

using Module = std::vector<uint32_t>;

struct Unit {
  std::vector<Module> modules;
  uint32_t flags = 0;  // The WAVECC_PROGRAM_* that the options of all its modules ask for.
  bool isLibrary = false;
  bool takesLinkOptions = true;
};

// The program binary of a unit.
std::vector<std::byte> packUnit(const Unit& unit);
// Nothing if the bytes are damaged, or of another version.
std::optional<Unit> unpackUnit(std::span<const std::byte> bytes);

}  // namespace wavecc::opencl

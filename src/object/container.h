// The file that keeps a compiled pipeline: the code of its hardware shaders, and all that a driver needs to launch
// them.
//
// It is a list of little-endian words: the magic "WVCC", the version, a list of shaders with the fields below in their
// order, and a 64-bit XXH3 hash of all that comes before. A list or a text is its length and then its elements.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "target/chip.h"

namespace wavecc::object {

// The fields, and the numbers of kinds and types, are those of the C API's structs of the same names.
struct StoredShader {
  struct Registers {
    uint32_t rsrc1, rsrc2, rsrc3, floatMode, userSgprs, sgprs, vgprs, ldsBytes, scratchBytesPerWave;
  };
  struct Argument {
    uint32_t kind, index, file, firstRegister, registerCount, userDataRegister;
  };
  struct Binding {
    uint32_t flags, set, binding, type, count, offset, stride;
  };

  const target::Chip* chip = nullptr;  // Stored as its ELF machine number.
  uint32_t waveSize = 0;
  std::array<uint32_t, 3> workgroupSize{};
  uint32_t pushConstantBytes = 0;
  uint64_t addressWindow = 0;
  uint32_t executableBytes = 0;
  uint32_t constantDataOffset = 0;
  Registers registers{};
  std::vector<Argument> arguments;
  std::vector<Binding> bindings;
  std::vector<uint32_t> code;
  std::string name;
  uint32_t stages = 0;
  // These are zero or empty in a compute shader.
  uint32_t hardwareStage = 0;
  uint32_t programRegister = 0, programHighRegister = 0;
  std::vector<uint32_t> registerValues, parameters, parameterControls;
  std::string partKey;
};

using Container = std::vector<StoredShader>;  // Never empty.

bool isContainer(std::span<const std::byte> file);

std::string writeContainer(const Container& container);

// Throws an Error that names the cause if the file is damaged, of another version, or for a chip that wavecc lacks.
Container readContainer(std::span<const std::byte> file);

}  // namespace wavecc::object

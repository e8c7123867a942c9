// SPIR-V to IR, in one walk. Calls are inlined, composites are split into scalars and specialisation constants are
// applied on the way, so code that cannot run is never read.
//
// Any input is safe: a module that is truncated, invalid or unsupported throws an Error that names the cause, and whose
// origin is the word offset of the instruction.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/builder.h"

namespace wavecc::ir {
struct TessellationModes;
}

namespace wavecc::spirv {

struct Specialization {
  uint32_t id;    // An id that the module lacks is ignored. The last value for an id counts.
  uint64_t bits;  // Those beyond the constant's width are dropped. A Boolean is true if any is set.
};

// How the chip's matrix instructions spread a factor over a wave: whole in every 16 lanes, or each element once.
enum class MatrixLayout : uint8_t { None, Repeated, Spread };

struct ReadOptions {
  std::string_view entryPoint;  // Empty for the module's only entry point, or else its "main".
  std::span<const Specialization> specializations;
  ir::Effort effort = ir::Effort::Simplify;
  std::optional<ir::Stage> stage;  // Chooses among entry points of one name.
  bool discardDemotes = false;
  MatrixLayout matrixLayout = MatrixLayout::None;
  const ir::TessellationModes* controlModes = nullptr;  // For an evaluation shader that leaves some to the other stage.
};

// `words` may have either byte order. The caller sets `shader.waveSize`, and this fills in the rest.
// The names and texts in `shader.files` may point into `words`.
ir::Function read(std::span<const uint32_t> words, const ReadOptions& options, ir::Shader& shader);

struct EntryPoint {
  std::string name;
  ir::Stage stage;
};

struct SpecializationConstant {
  enum class Kind : uint8_t { Bool, Unsigned, Signed, Float };

  uint32_t id;
  std::string name;  // Empty unless the module has debug names.
  Kind kind;
  uint32_t width;  // In bits; 1 for a Boolean.
  uint64_t defaultBits;
};

// What a module lets its user choose. Entry points of stages that the IR lacks are left out.
struct Choices {
  std::vector<EntryPoint> entryPoints;
  std::vector<SpecializationConstant> constants;
};

Choices listChoices(std::span<const uint32_t> words);

}  // namespace wavecc::spirv

// What is known about a shader apart from its code. It outlives each rebuild of the code.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/diagnostic.h"
#include "support/vector.h"

namespace wavecc::ir {

enum class Stage : uint8_t { Compute, Kernel, Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment };

struct FloatMode {
  bool keepDenormals32 = false;
  bool keepDenormals16And64 = true;
  bool keepSpecialValues = false;  // Rewrites must respect NaN, infinity and the sign of zero.
  bool mustFlush = false;  // Flushing denormals is required, so rewrites may not drop an operation that does it.
  bool roundToZero32 = false;
  bool roundToZero16And64 = false;

  bool keepsDenormals(unsigned bits) const { return bits == 32 ? keepDenormals32 : keepDenormals16And64; }
  bool roundsToZero(unsigned bits) const { return bits == 32 ? roundToZero32 : roundToZero16And64; }
};

struct Binding {
  enum class Kind : uint8_t {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    SampledImage,
    StorageImage,
    CombinedImageSampler,
    UniformTexelBuffer,
    StorageTexelBuffer,
    InputAttachment,
  };

  uint32_t set;
  uint32_t binding;
  uint32_t count;  // 0 for an array without a size.
  Kind kind;
  Origin origin;
};

// An array or structure of one invocation that the code may index.
struct Local {
  uint32_t bytes;
  uint32_t alignment;
};

// Holds from `origin` up to the origin of the next entry. Line 0 is no line.
struct SourceLine {
  Origin origin;
  uint32_t file;
  uint32_t line;
  uint32_t column;
};

struct SourceFile {
  std::string_view name;
  std::string_view text;  // Empty unless the module embeds it.
};

struct Graphics;
struct Kernel;

struct Shader {
  explicit Shader(Arena& home)
      : arena(&home), bindings(home), locals(home), constantData(home), files(home), lines(home) {}

  // The most that a workgroup can have.
  uint32_t workgroupLanes() const {
    return launchLimit ? launchLimit : workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
  }
  // Whether every lane of every wave is active outside all scopes.
  bool fillsWaves() const { return stage <= Stage::Kernel && !launchLimit && workgroupLanes() % waveSize == 0; }

  Arena* arena;
  Stage stage = Stage::Compute;
  uint32_t waveSize = 64;
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  // Not zero if the launch chooses the workgroup's size, up to this many lanes. `workgroupSize` then bounds each side.
  uint32_t launchLimit = 0;
  Graphics* graphics = nullptr;  // Only a stage of that kind has one of these.
  Kernel* kernel = nullptr;
  FloatMode floatMode;
  bool robustBuffers = false;  // An access past the end of a buffer must leave its neighbours as they were.
  uint32_t sharedBytes = 0;
  uint32_t scratchBytes = 0;       // Per lane, before any spilling.
  uint32_t pushConstantBytes = 0;  // As declared.
  Vector<Binding> bindings;        // Every one that the module declares, used or not.
  Vector<Local> locals;
  Vector<uint8_t> constantData;
  Vector<SourceFile> files;
  Vector<SourceLine> lines;  // In order of origin.
};

}  // namespace wavecc::ir

// Finds the place in a module, and in its source, that an origin stands for.
#pragma once

#include <array>
#include <optional>

#include "compiler/job.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

// An origin's top bits may name the stage of the request that it is from, counting from 1.
constexpr unsigned kOriginBits = 29;
constexpr Origin originInStage(Origin origin, uint32_t index) {
  return Origin(uint32_t(origin) | (index + 1) << kOriginBits);
}

class Locator {
 public:
  Locator() = default;
  explicit Locator(const wavecc_stage* stage) { stages_[0].theirs = stage; }
  // With IR text, an origin is a line of `text`.
  Locator(const wavecc_stage* stage, const ir::Shader& shader, std::optional<std::string_view> text) {
    describe(0, stage, shader, text);
  }

  void describe(uint32_t index, const wavecc_stage* stage, const ir::Shader& shader,
                std::optional<std::string_view> text);
  // Chooses the stage for origins that name none.
  void attend(uint32_t index) { current_ = index; }

  // The name of the file lasts as long as the shader.
  wavecc_location locate(Origin origin);

  // The line of source at an origin, without its indentation. Empty if the module does not hold it.
  std::string_view sourceAt(Origin origin);

 private:
  // What is worked out for a file the first time that it is needed.
  struct File {
    const char* name = nullptr;
    std::span<const std::string_view> lines;
  };

  struct Stage {
    const wavecc_stage* theirs = nullptr;
    const ir::Shader* shader = nullptr;
    std::optional<std::string_view> text;
    std::optional<Vector<File>> files;

    const ir::SourceLine* lineAt(Origin origin) const;
    File& fileAt(uint32_t index);
  };

  // Leaves the origin within that stage.
  Stage& takeStage(Origin& origin);

  std::array<Stage, kMostStages> stages_;
  uint32_t current_ = 0;
};

}  // namespace wavecc::compiler

// Finds the place in a module, and in its source, that an origin stands for.
#pragma once

#include <optional>

#include "ir/shader.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

class Locator {
 public:
  Locator() = default;
  explicit Locator(const wavecc_stage* stage) : stage_(stage) {}
  // With IR text, an origin is a line of `text`.
  Locator(const wavecc_stage* stage, const ir::Shader& shader, std::optional<std::string_view> text);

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

  const ir::SourceLine* lineAt(Origin origin) const;
  File& fileAt(uint32_t index);

  const wavecc_stage* stage_ = nullptr;
  const ir::Shader* shader_ = nullptr;
  std::optional<std::string_view> text_;
  std::optional<Vector<File>> files_;
};

}  // namespace wavecc::compiler

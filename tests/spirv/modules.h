// Makes small modules, reads them, and runs what comes out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spirv/reader.h"

namespace wavecc::spirv {

using Words = std::vector<uint32_t>;

// The parts of a module in SPIR-V text, around a prelude that declares %void, %bool, %uint, %float, the constants
// %0u to %9u, and a buffer. The body starts with the buffer's first word in %x, and %out pointing to its second.
struct Text {
  std::string body = "OpReturn";
  std::string declarations;
  std::string functions;
  std::string capabilities;
  std::string modes = "OpExecutionMode %main LocalSize 1 1 1";
  std::string decorations;
};
Words assemble(const Text& text);

struct KernelText {
  std::string body = "OpReturn";  // It has %out, %x and the Boolean %c.
  std::string declarations;
  std::string decorations;
  std::string functions;
  std::string name = "k";
  std::string addressing = "Physical64";
};
Words assembleKernel(const KernelText& text);

// A function with no parameters or result.
std::string procedure(const std::string& name, const std::string& body);
// `pattern` takes the number of each copy, and the next.
std::string repeated(int count, const std::string& pattern);

// Adds a version, the extensions for explicit types, and `buffer Data { uint d[]; }` at binding 0.
Words compile(const std::string& glsl);
std::string readShaderFile(const std::string& name);

// A module that has been read and verified.
struct Reading {
  explicit Reading(Words module, const ReadOptions& options = {}, uint32_t waveSize = 64);

  std::vector<ir::Instruction> all(ir::Op op) const;
  // Runs one invocation, and gives the new contents of the buffer at binding 0.
  Words run(const Words& buffer) const;

  Words words;
  Arena arena;
  ir::Shader shader{arena};
  ir::Function function;
};

std::optional<Error> errorOf(const Words& words, const ReadOptions& options = {});
// Links the modules, and takes each kernel as far as its pointers are resolved.
std::optional<Error> errorOfKernels(const std::vector<Words>& modules, ir::Effort effort = ir::Effort::Simplify);

void expectError(const std::optional<Error>& error, Error::Kind kind, const std::string& cause);

}  // namespace wavecc::spirv

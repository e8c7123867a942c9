// Source languages to SPIR-V for Vulkan 1.3, through glslang and spirv-as, which run only when they are needed.
//
// Each function throws an Error that carries the tool's messages, or says which tool is missing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/input.h"

namespace wavecc::frontend {

struct Options {
  std::vector<std::string> defines;  // NAME or NAME=VALUE.
  std::vector<std::string> includeFolders;
  bool lineInformation = false;
  std::string stage;                                  // As glslang spells it. Empty leaves it to the file's name.
  std::string entryPoint;                             // Of HLSL. Empty is main.
  std::vector<std::string>* includedFiles = nullptr;  // If set, it gets the path of each file that #include reads.
};

// `path` need not exist. It gives the stage (else compute), the name in messages, and where #include looks first.
std::vector<uint32_t> compileGlsl(std::string_view text, const Options& options = {},
                                  const std::string& path = "shader.comp");

// The module has the version that a "; Version: 1.3" comment gives, or else 1.6. Numeric ids keep their numbers.
std::vector<uint32_t> assembleSpirv(std::string_view text);

// Takes SPIR-V of either byte order, SPIR-V text, GLSL or HLSL.
std::vector<uint32_t> toSpirv(const Input& input, const Options& options = {});

}  // namespace wavecc::frontend

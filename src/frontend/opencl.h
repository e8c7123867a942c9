// OpenCL C to Kernel SPIR-V, through clang. Any thread may call it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/input.h"

namespace wavecc::frontend {

// An optional part of OpenCL C that wavecc compiles. A driver reports exactly these.
struct OpenClCapability {
  std::string_view name;  // An extension, "cl_khr_fp64", or a feature, "__opencl_c_images".
  bool isFeature() const { return name.starts_with("__"); }
};

const std::vector<OpenClCapability>& openClCapabilities();

// What the options of clBuildProgram ask for.
struct BuildOptions {
  std::vector<std::string> clangArguments;
  bool optimise = true;
  bool flushDenormals = false;
  bool relaxedMaths = false;
};

// Splits at spaces, apart from those in quotes. Throws an Error for an option that OpenCL does not define.
BuildOptions parseBuildOptions(std::string_view text);

struct OpenClSource {
  std::string text;
  std::string path = "input.cl";  // It need not exist. It gives the name in messages, and where #include looks first.
  std::vector<Input> headers;     // Found by their path, before any file is.
  BuildOptions options;
  uint32_t pointerBits = 64;
  bool useCache = true;  // Keep the result on disk, for as long as every file that it includes stays the same.
};

struct OpenClModule {
  std::vector<uint32_t> words;  // Empty if the source has errors.
  std::string log;              // The errors and warnings.
  std::vector<std::string> includedFiles;
};

// Throws an Error only if clang is missing or cannot be run.
OpenClModule compileOpenCl(const OpenClSource& source);

}  // namespace wavecc::frontend

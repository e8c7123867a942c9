// Input files as people save them, and what each one holds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

enum class InputKind : uint8_t {
  Spirv,
  SpirvText,
  Glsl,
  IrText,
  Hlsl,
  OpenClC,
  Fossilize,
  Unknown,
};

struct Input {
  std::string path;
  std::string bytes;
};

constexpr std::string_view kNamelessInput = "<stdin>";
constexpr std::string_view kFossilizeMagic = "\201FOSSILIZEDB";

// "-", or "stdin:NAME", which is taken for a file of that name. It gives the same bytes each time that it is read.
bool isStandardInput(std::string_view path);

// Throws an Error that gives the system's reason. Like every Error of this folder, it leaves the path to the caller.
Input readInput(const std::string& path);

// In and below it, sorted. Hidden ones are left out, since editors and macOS put theirs beside a file, under its name.
std::vector<std::string> filesBelow(const std::string& folder);

// The last one, without its dot and in lower case.
std::string extensionOf(std::string_view path);

// A magic number decides, and then the extension. Standard input with no name may also be plainly GLSL or SPIR-V text.
InputKind kindOf(const Input& input);
InputKind kindOfName(std::string_view path);

// The stage that a source's name gives, as glslang spells it: "vert" for a.vert, a.vert.glsl and a.vert.hlsl, or
// nothing.
std::string_view glslStageOf(std::string_view path);

// UTF-8 with no byte-order mark, whose lines end in line feeds, from UTF-8 or marked UTF-16.
std::string decodeText(std::string_view bytes);

}  // namespace wavecc::frontend

// What people write in GLSL for other compilers, and glslang does not take as it stands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

// The names in its #include lines that are not in a comment, as parts of `text`, without their quotes or angle
// brackets.
std::vector<std::string_view> findIncludedNames(std::string_view text);

// The stage that `#pragma shader_stage(fragment)` gives, as glslang spells it, or nothing.
std::string_view pragmaStageOf(std::string_view text);

// If the text has #include but does not ask for its extension, this adds the request. Every line keeps its number.
void enableIncludes(std::string& text);

}  // namespace wavecc::frontend

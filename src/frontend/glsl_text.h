// What people write in GLSL for other compilers, and glslang does not take as it stands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

// The rest of the line of each such directive that is not in a comment, as a part of `text`.
std::vector<std::string_view> findDirectives(std::string_view text, std::string_view name);

// The stage that `#pragma shader_stage(fragment)` gives, as glslang spells it, or nothing.
std::string_view pragmaStageOf(std::string_view text);

// If the text has #include but does not ask for its extension, this adds the request. Every line keeps its number.
void enableIncludes(std::string& text);

}  // namespace wavecc::frontend

// Makes a fragment shader of a few statements.
#pragma once

#include <string>

namespace wavecc::vulkan {

// `colour` is the input and `o` the output.
inline std::string shade(const std::string& body, const std::string& declarations = "") {
  return "layout(location = 0) in vec4 colour; layout(location = 0) out vec4 o;\n"
         "layout(binding = 4) uniform sampler2D picture; layout(binding = 0) buffer Data { uint data[]; };\n" +
         declarations + "\nvoid main() { const ivec2 at = ivec2(gl_FragCoord.xy);\n" + body + "}";
}

}  // namespace wavecc::vulkan

// glslang as a library. Its start-up takes most of a run of the tool, and here a process pays for that once.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wavecc::harness {

enum class GlslStage : uint8_t { Vertex, Control, Evaluation, Geometry, Fragment, Compute };  // In glslang's order.

// A shader as SPIR-V 1.<minorVersion>. If glslang objects, throws with its messages.
std::vector<uint32_t> compileGlsl(const std::string& text, uint32_t minorVersion = 6,
                                  GlslStage stage = GlslStage::Compute);

}  // namespace wavecc::harness

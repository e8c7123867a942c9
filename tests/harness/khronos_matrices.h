// Debian's glslang knows only NVIDIA's cooperative matrices, which differ little from those of Khronos. A shader gives
// a matrix's use, plus one, where its scope would stand, and the module is then translated.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wavecc::harness {

// Every multiply-add gets `productOperands`, and every matrix the scope.
std::vector<uint32_t> toKhronosMatrices(std::span<const uint32_t> module, uint32_t productOperands, uint32_t scope);

}  // namespace wavecc::harness

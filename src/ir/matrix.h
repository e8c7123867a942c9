// MatrixProduct multiplies two matrices of 16 by 16 elements and adds a third. The whole wave holds each, and an
// operand is one lane's share, exactly as the chip's instruction takes it. So its width depends on the chip and on the
// wave size; spirv/instructions/cooperative_matrix.cpp has the layouts.
#pragma once

#include <cstdint>

namespace wavecc::ir {

// The immediate: what the factors and the sums are. With Flag::Saturate, integer sums saturate as signed ones.
enum class MatrixProduct : uint8_t {
  HalvesToFloats,
  HalvesToHalves,
  UnsignedBytes,  // Bytes give 32-bit sums.
  SignedByUnsignedBytes,
  UnsignedBySignedBytes,
  SignedBytes,
};

constexpr bool isOfBytes(MatrixProduct product) { return product >= MatrixProduct::UnsignedBytes; }

// Bit 0 says that the first factor is signed, and bit 1 that the second is.
constexpr MatrixProduct productOfBytes(unsigned signs) {
  return MatrixProduct(unsigned(MatrixProduct::UnsignedBytes) + signs);
}
constexpr unsigned signsOf(MatrixProduct ofBytes) { return unsigned(ofBytes) - unsigned(MatrixProduct::UnsignedBytes); }

}  // namespace wavecc::ir

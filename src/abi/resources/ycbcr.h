// Samples through a Y'CbCr conversion. The hardware has none, so the code samples each plane and does the arithmetic.
#pragma once

#include "abi/layout.h"
#include "ir/builder.h"
#include "target/formats/planar_formats.h"

namespace wavecc::abi {

// Of a combined image sampler. The enumerations have Vulkan's numbers.
struct YcbcrConversion {
  enum class Model : uint8_t { RgbIdentity, YcbcrIdentity, Bt709, Bt601, Bt2020 };
  enum class Swizzle : uint8_t { Identity, Zero, One, R, G, B, A };

  target::PlanarFormat format;  // An ordinary format has one plane.
  Model model;
  bool narrowRange;
  std::array<bool, 2> cosited;  // Chroma lies with the even luma samples, and not midway, along x and y.
  std::array<Swizzle, 4> swizzle;
};

// The descriptors of the chroma planes follow the image and the sampler.
constexpr uint32_t planeOffset(unsigned plane) {
  return plane ? kSamplerDescriptorBytes + plane * kImageDescriptorBytes : 0;
}

// `sample` has the builder's operands, and reads the first of `planes`.
ir::Value sampleConverted(ir::Builder& builder, const target::Chip& chip, const ir::Instruction& sample,
                          const YcbcrConversion& conversion, std::span<const ir::Value> planes);

}  // namespace wavecc::abi

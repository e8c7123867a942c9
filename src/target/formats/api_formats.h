// The formats that Vulkan names, by its numbers. Each is made of a format of the hardware's, and a swizzle.
#pragma once

#include "target/formats/texel.h"

namespace wavecc::target {

struct ApiFormat {
  // Vulkan's bits.
  static constexpr uint32_t kColour = 1, kDepth = 2, kStencil = 4;

  uint32_t number;
  std::string_view name;  // Without "VK_FORMAT_".
  // Of the depth, where there is stencil too. Of one channel, if there are `pieces`.
  Format hardware;
  Swizzle swizzle = kIdentitySwizzle;
  uint32_t aspects = kColour;
  // Not zero if the hardware lacks the format, so that only a vertex fetch can read it: the number of channels.
  uint8_t pieces = 0;
  bool wideFloat = false;  // A channel of 64 bits is two unsigned dwords to the hardware. This says if it is a double.

  uint32_t channels() const { return pieces ? pieces : info(hardware).channels(); }
  uint32_t bytes() const { return info(hardware).bytes() * (pieces ? pieces : 1); }
  uint32_t bits(uint32_t channel) const { return pieces ? 8 * info(hardware).bytes() : info(hardware).bits[channel]; }
  NumericType type() const { return wideFloat ? NumericType::Float : info(hardware).type; }

  // Whether an image or a texel buffer may have it, as far as `hardware` suits those.
  bool suitsTexels() const { return !pieces && !info(hardware).isScaled(); }
  bool suitsVertices() const { return aspects == kColour && info(hardware).suitsBuffers(); }

  // Stencil always lies in a plane of its own.
  Format of(uint32_t aspect) const { return aspect == kStencil ? Format::R8Uint : hardware; }
};

std::span<const ApiFormat> apiFormats();

// Null if there is no such format here.
const ApiFormat* findApiFormat(uint32_t number);
const ApiFormat* findApiFormat(std::string_view name);

}  // namespace wavecc::target

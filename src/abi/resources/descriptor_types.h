// What a layout may hold at a binding.
#pragma once

#include "ir/shader.h"
#include "support/enum_set.h"

namespace wavecc::abi {

constexpr uint32_t kBufferDescriptorBytes = 16;
constexpr uint32_t kSamplerDescriptorBytes = 16;
constexpr uint32_t kImageDescriptorBytes = 32;

// In the order of wavecc_descriptor_type.
enum class DescriptorType : uint8_t {
  StorageBuffer,
  UniformBuffer,
  Sampler,
  SampledImage,
  StorageImage,
  CombinedImageSampler,  // The image, and then the sampler.
  UniformTexelBuffer,
  StorageTexelBuffer,
  InputAttachment,
  DynamicStorageBuffer,  // These two lie among the dispatch's dynamic descriptors, and not in their set.
  DynamicUniformBuffer,
  InlineUniformBlock,  // The set holds the data itself, and each element is a dword of it.
  Mutable,
};

struct DescriptorTypeInfo {
  std::string_view name;
  uint32_t bytes;
  EnumSet<ir::Binding::Kind> serves;
  bool dynamic = false;
};

const DescriptorTypeInfo& infoOf(DescriptorType type);

// The type that an inferred layout gives to a binding.
DescriptorType plainTypeOf(ir::Binding::Kind kind);

}  // namespace wavecc::abi

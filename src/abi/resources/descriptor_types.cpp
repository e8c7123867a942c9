#include "abi/resources/descriptor_types.h"

namespace wavecc::abi {
namespace {

using enum ir::Binding::Kind;

// The first row that serves a kind is its plain type.
constexpr DescriptorTypeInfo kTypes[] = {
    {"storage buffer", kBufferDescriptorBytes, StorageBuffer},
    {"uniform buffer", kBufferDescriptorBytes, UniformBuffer},
    {"sampler", kSamplerDescriptorBytes, Sampler},
    {"sampled image", kImageDescriptorBytes, SampledImage},
    {"storage image", kImageDescriptorBytes, StorageImage},
    {"combined image sampler",
     kImageDescriptorBytes + kSamplerDescriptorBytes,
     {CombinedImageSampler, SampledImage, Sampler}},
    {"uniform texel buffer", kBufferDescriptorBytes, UniformTexelBuffer},
    {"storage texel buffer", kBufferDescriptorBytes, StorageTexelBuffer},
    {"input attachment", kImageDescriptorBytes, InputAttachment},
    {"dynamic storage buffer", kBufferDescriptorBytes, StorageBuffer, true},
    {"dynamic uniform buffer", kBufferDescriptorBytes, UniformBuffer, true},
    {"inline uniform block", 4, UniformBuffer},
    {"mutable descriptor",
     kImageDescriptorBytes,
     {StorageBuffer, UniformBuffer, Sampler, SampledImage, StorageImage, UniformTexelBuffer, StorageTexelBuffer}},
};
static_assert(std::size(kTypes) == size_t(DescriptorType::Mutable) + 1);

}  // namespace

const DescriptorTypeInfo& infoOf(DescriptorType type) { return kTypes[size_t(type)]; }

DescriptorType plainTypeOf(ir::Binding::Kind kind) {
  uint8_t index = 0;
  while (!kTypes[index].serves.has(kind)) ++index;
  return DescriptorType(index);
}

}  // namespace wavecc::abi

#include "runner/resource.h"

#include "target/registers.h"

namespace wavecc::runner {
namespace {

target::ImageDescription viewOf(wavecc_descriptor_type type, const Resource& resource, uint64_t nowhere) {
  constexpr uint32_t kSide = target::kLargestImageSide;
  target::ImageDescription view =
      resource.image.value_or(target::ImageDescription{.address = nowhere, .shape = {.size = {kSide, kSide, 1}}});
  // Without a sampler, the faces of a cube are layers.
  if (type == WAVECC_DESCRIPTOR_STORAGE_IMAGE && view.type == target::ImageType::Cube)
    view.type = target::ImageType::D2Array;
  return view;
}

}  // namespace

Part mainPartOf(wavecc_descriptor_type type) {
  switch (type) {
    case WAVECC_DESCRIPTOR_SAMPLER: return Part::Sampler;
    case WAVECC_DESCRIPTOR_SAMPLED_IMAGE:
    case WAVECC_DESCRIPTOR_STORAGE_IMAGE:
    case WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER:
    case WAVECC_DESCRIPTOR_INPUT_ATTACHMENT: return Part::Image;
    case WAVECC_DESCRIPTOR_UNIFORM_TEXEL_BUFFER:
    case WAVECC_DESCRIPTOR_STORAGE_TEXEL_BUFFER: return Part::TexelBuffer;
    default: return Part::Buffer;
  }
}

bool hasPart(wavecc_descriptor_type type, Part part) {
  return part == mainPartOf(type) || (part == Part::Sampler && type == WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER);
}

std::string_view nameOf(Part part) {
  constexpr std::string_view kNames[] = {"buffer", "texel buffer", "image", "sampler"};
  return kNames[unsigned(part)];
}

std::vector<uint32_t> descriptorOf(const target::Chip& chip, wavecc_descriptor_type type, const Resource& resource,
                                   uint64_t nowhere) {
  std::vector<uint32_t> words;
  const auto append = [&](const auto& more) {
    for (const uint32_t word : more) words.push_back(word);
  };
  const auto [address, size] = resource.buffer.value_or(Buffer{nowhere, UINT32_MAX});
  if (hasPart(type, Part::Buffer)) append(target::shaderBufferDescriptor(chip, address, size));
  if (hasPart(type, Part::TexelBuffer))
    append(target::typedBufferDescriptor(chip, address, uint32_t(size / target::info(resource.texelFormat).bytes()),
                                         resource.texelFormat));
  if (hasPart(type, Part::Image)) append(target::imageDescriptor(chip, viewOf(type, resource, nowhere)));
  if (hasPart(type, Part::Sampler)) append(target::samplerDescriptor(chip, resource.sampler));
  return words;
}

}  // namespace wavecc::runner

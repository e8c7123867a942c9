// What can be bound to a slot, and the descriptors that stand for it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "target/image_descriptors.h"
#include "wavecc/wavecc.h"

namespace wavecc::runner {

struct Buffer {
  uint64_t address;  // Its device address, which push constants and other buffers may hold.
  uint64_t size;
};

// A descriptor uses the parts that its type has.
struct Resource {
  std::optional<Buffer> buffer;
  target::Format texelFormat = target::Format::R32Uint;
  std::optional<target::ImageDescription> image;
  target::SamplerDescription sampler;
};

enum class Part : uint8_t { Buffer, TexelBuffer, Image, Sampler };

// The first part, where there are two.
Part mainPartOf(wavecc_descriptor_type type);
bool hasPart(wavecc_descriptor_type type, Part part);
std::string_view nameOf(Part part);

// A part that is left out claims bytes from `nowhere` on, which do not exist: an access faults rather than reads zero.
std::vector<uint32_t> descriptorOf(const target::Chip& chip, wavecc_descriptor_type type, const Resource& resource,
                                   uint64_t nowhere);

}  // namespace wavecc::runner

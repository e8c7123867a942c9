#include "drivers/vulkan/images/decoded_views.h"

#include <algorithm>

#include "target/formats/texel.h"

namespace wavecc::vulkan {

DecodedViews::Copy::Copy(DecodedViews& all, uint64_t source, uint32_t texels, target::Format format)
    : decoded(all.gpu_, "decoded texel buffer", std::max(texels, 1U) * sizeof(target::Texel)),
      all_(all),
      source_(source),
      texels_(texels),
      format_(format) {
  const std::scoped_lock lock(all.mutex_);
  all.copies_.push_back(this);
}

DecodedViews::Copy::~Copy() {
  const std::scoped_lock lock(all_.mutex_);
  std::erase(all_.copies_, this);
}

void DecodedViews::refresh() {
  const std::scoped_lock lock(mutex_);
  for (const Copy* copy : copies_)
    gpu_.exclusively([copy](const emulator::Memory& memory) {
      // A view may outlive its buffer's memory.
      const size_t width = info(copy->format_).bytes();
      const emulator::Memory::Region* region = memory.regionBefore(copy->source_);
      if (!region || region->offsetOf(copy->source_) + copy->texels_ * width > region->size) return;
      const std::byte* from = region->bytes.get() + region->offsetOf(copy->source_);
      for (size_t i = 0; i < copy->texels_; ++i)
        target::packTexel(kFormat, target::unpackTexel(copy->format_, from + i * width),
                          &copy->decoded.bytes[i * sizeof(target::Texel)]);
    });
}

}  // namespace wavecc::vulkan

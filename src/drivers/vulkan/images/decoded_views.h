// A buffer's descriptor cannot name an sRGB format. So a view of one stands for a copy in floats, which shaders only
// read, and which the host brings up to date before each draw and dispatch.
#pragma once

#include <mutex>

#include "drivers/gpu.h"
#include "drivers/vulkan/api/object.h"
#include "target/formats/formats.h"

namespace wavecc::vulkan {

class DecodedViews {
 public:
  static constexpr target::Format kFormat = target::Format::Rgba32Float;

  class Copy {
   public:
    Copy(DecodedViews& all, uint64_t source, uint32_t texels, target::Format format);
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy();

    const GpuAllocation decoded;

   private:
    friend DecodedViews;

    DecodedViews& all_;
    const uint64_t source_;
    const uint32_t texels_;
    const target::Format format_;
  };

  DecodedViews(const HostMemory& memory, Gpu& gpu) : host(memory), gpu_(gpu) {}

  void refresh();

  const HostMemory host;

 private:
  Gpu& gpu_;
  std::mutex mutex_;
  HostVector<const Copy*> copies_{host};
};

}  // namespace wavecc::vulkan

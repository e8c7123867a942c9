// The memory that stages pass data through, scratch memory, and the table by which shaders find them.
#pragma once

#include <optional>

#include "drivers/vulkan/device/device.h"
#include "target/register_file.h"

namespace wavecc::vulkan {

class Rings {
 public:
  Rings(const HostMemory& memory, Device& device);

  void reserveScratch(uint32_t bytesPerWave);
  // After the programs' own, which say how large the legacy stages' rings must be.
  void setRegisters(target::RegisterFile& registers);

  uint64_t tableAddress() const { return table_.address; }
  uint64_t scratchAddress() const { return scratch_ ? scratch_->address : 0; }

  const HostMemory host;

 private:
  struct LegacyRing {
    const char* name;
    uint32_t itemSize;  // The names of its registers.
    uint32_t size;
    uint32_t writeSlot;
    uint32_t readSlot;
    uint32_t lanesInRow;
  };

  uint64_t attributeAddress() const;
  void fit(const LegacyRing& ring, std::optional<GpuAllocation>& memory, target::RegisterFile& registers);
  template <typename T>
  void put(uint32_t offset, const T& value) const;

  Device& device_;
  const GpuAllocation table_;
  const GpuAllocation factors_;
  const GpuAllocation offchip_;
  const GpuAllocation attributes_;
  std::optional<GpuAllocation> esGs_;
  std::optional<GpuAllocation> gsVs_;
  std::optional<GpuAllocation> scratch_;
  uint32_t scratchBytesPerWave_ = 0;
};

// The first draw makes them.
Rings& ringsOf(Device& device);

}  // namespace wavecc::vulkan

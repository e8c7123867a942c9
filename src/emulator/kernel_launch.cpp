#include "emulator/kernel_launch.h"

#include <algorithm>
#include <cstring>

#include "emulator/wave/apertures.h"
#include "emulator/wave/generations.h"
#include "support/diagnostic.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

using object::KernelProperty;

// Compilers count on the runtime to round the argument block up, and read it in wide loads.
constexpr uint32_t kKernargGranule = 64;
constexpr uint64_t kQueueBytes = 256;
constexpr uint64_t kQueueApertures = 0x40;  // In amd_queue_t.
constexpr uint32_t kLargestScratchPerLane = 1 << 20;

// hsa_kernel_dispatch_packet_t.
struct DispatchPacket {
  uint16_t header;
  uint16_t dimensions;
  std::array<uint16_t, 4> workgroupSize;
  Extent gridSize;
  uint32_t scratchBytesPerLane;
  uint32_t ldsBytes;
  uint64_t descriptorAddress;
  uint64_t kernargAddress;
  std::array<uint64_t, 2> unused;
};
static_assert(sizeof(DispatchPacket) == 64);

// Owns the regions that live only as long as one launch.
class Launcher {
 public:
  Launcher(Memory& memory, const target::Chip& chip, uint64_t loadAddress, const object::Kernel& kernel,
           const KernelLaunch& launch)
      : memory_(memory), chip_(chip), loadAddress_(loadAddress), kernel_(kernel), launch_(launch) {}
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher() {
    for (const uint64_t address : regions_) memory_.release(address);
  }

  Result launch(const Settings& settings) {
    const object::KernelDescriptor& descriptor = kernel_.descriptor;
    dispatch_ = {.chip = &chip_,
                 .codeAddress = loadAddress_ + kernel_.codeAddress,
                 .rsrc1 = descriptor.rsrc1,
                 .rsrc2 = descriptor.rsrc2,
                 .rsrc3 = descriptor.rsrc3,
                 .waveSize = kernel_.waveSize(),
                 .unalignedLds = true};
    setGrid();
    writeQueue();
    writeArguments();
    dispatch_.rsrc2 |= target::rsrc2::kLdsBlocks.put(divideRoundingUp(ldsBytes_, target::rsrc2::ldsBlockBytes(chip_)));
    allocateScratch(settings);
    setUserData();
    return run(memory_, dispatch_, settings);
  }

 private:
  uint64_t allocate(const char* name, uint64_t size) { return regions_.emplace_back(memory_.allocate(name, size)); }

  void writeQueue() {
    constexpr uint32_t kApertures[] = {kSharedAperture, kPrivateAperture};
    queue_ = allocate("queue", kQueueBytes);
    std::memcpy(memory_.view(queue_ + kQueueApertures, sizeof kApertures).data(), kApertures, sizeof kApertures);
  }

  void setGrid() {
    uint64_t lanes = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const uint32_t global = launch_.globalSize[axis], local = launch_.localSize[axis];
      lanes *= local;
      if (lanes == 0 || lanes > kernel_.maxWorkgroupSize) {
        failInvalid(Origin::Unknown, "a workgroup of kernel '{}' must have from 1 to {} lanes", kernel_.name,
                    kernel_.maxWorkgroupSize);
      }
      if (kernel_.needsWholeWorkgroups && global % local != 0) {
        failInvalid(Origin::Unknown, "kernel '{}' needs whole workgroups, but {} is no multiple of {}", kernel_.name,
                    global, local);
      }
      dispatch_.groupCount[axis] = global / local + (global % local != 0);
      dispatch_.lastGroupSize[axis] = global % local;
    }
    dispatch_.workgroupSize = launch_.localSize;
    if (const auto& required = kernel_.requiredWorkgroupSize; required && *required != launch_.localSize) {
      failInvalid(Origin::Unknown, "kernel '{}' requires the workgroup size {},{},{}", kernel_.name, (*required)[0],
                  (*required)[1], (*required)[2]);
    }
  }

  void writeArguments() {
    const size_t count = std::ranges::count(kernel_.arguments, false, &object::KernelArgument::isHidden);
    if (count != launch_.arguments.size()) {
      failInvalid(Origin::Unknown, "kernel '{}' takes {} arguments, not {}", kernel_.name, count,
                  launch_.arguments.size());
    }
    kernarg_ = allocate("kernel arguments", roundUp(kernel_.descriptor.kernargBytes, kKernargGranule));
    reserveLds(kernel_.descriptor.ldsBytes, 1);
    size_t index = 0;
    for (const object::KernelArgument& argument : kernel_.arguments)
      if (!argument.isHidden()) writeExplicit(argument, index++);
    for (const object::KernelArgument& argument : kernel_.arguments)
      if (argument.isHidden()) writeNumber(argument, hiddenValue(argument.kind));
  }

  void writeExplicit(const object::KernelArgument& argument, size_t index) {
    const ArgumentValue& value = launch_.arguments[index];
    if (argument.isLocalPointer()) {
      if (!value.bytes.empty()) {
        failInvalid(Origin::Unknown, "argument {} of kernel '{}' is a __local pointer, which takes a size", index,
                    kernel_.name);
      }
      writeNumber(argument, reserveLds(value.localBytes, argument.pointeeAlignment));
      return;
    }
    if (value.bytes.size() != argument.size) {
      failInvalid(Origin::Unknown, "argument {} of kernel '{}' takes {} bytes, not {}", index, kernel_.name,
                  argument.size, value.bytes.size());
    }
    std::ranges::copy(value.bytes, memory_.view(kernarg_ + argument.offset, argument.size).begin());
  }

  void writeNumber(const object::KernelArgument& argument, uint64_t value) {
    std::memcpy(memory_.view(kernarg_ + argument.offset, argument.size).data(), &value,
                std::min<size_t>(argument.size, sizeof value));
  }

  uint32_t reserveLds(uint64_t bytes, uint32_t alignment) {
    const uint32_t start = roundUp(ldsBytes_, alignment);
    if (start + bytes > chip_.limits.ldsPerWorkgroup) {
      failInvalid(Origin::Unknown, "kernel '{}' asks for more than the {} bytes of LDS that a workgroup can have",
                  kernel_.name, chip_.limits.ldsPerWorkgroup);
    }
    ldsBytes_ = start + bytes;
    return start;
  }

  // Services that the launcher lacks (host calls, the heap, device queues) get a null pointer, so a use faults.
  uint64_t hiddenValue(std::string_view kind) const {
    if (const unsigned axis = kind.back() - 'x'; axis < 3) {
      const std::string_view stem = kind.substr(0, kind.size() - 2);
      if (stem == "hidden_block_count") return launch_.globalSize[axis] / launch_.localSize[axis];
      if (stem == "hidden_group_size") return launch_.localSize[axis];
      if (stem == "hidden_remainder") return dispatch_.lastGroupSize[axis];
      if (stem == "hidden_global_offset") return launch_.globalOffset[axis];
    }
    if (kind == "hidden_grid_dims") return launch_.dimensions;
    if (kind == "hidden_dynamic_lds_size") return ldsBytes_ - kernel_.descriptor.ldsBytes;
    if (kind == "hidden_shared_base") return kSharedAperture;
    if (kind == "hidden_private_base") return kPrivateAperture;
    if (kind == "hidden_printf_buffer") return launch_.printfBuffer;
    if (kind == "hidden_queue_ptr") return queue_;
    return 0;
  }

  void allocateScratch(const Settings& settings) {
    const bool unbounded = kernel_.descriptor.properties.has(KernelProperty::DynamicStack);
    const uint64_t bytes =
        uint64_t{kernel_.descriptor.scratchBytesPerLane} + (unbounded ? launch_.dynamicStackBytes : 0);
    if (bytes > kLargestScratchPerLane)
      failUnsupported(Origin::Unknown, "kernel '{}' needs {} bytes of scratch for each lane", kernel_.name, bytes);
    scratchBytesPerLane_ = roundUp(bytes, 4);
    dispatch_.scratchBytesPerWave = roundUp(scratchBytesPerLane_ * dispatch_.waveSize, chip_.limits.scratchGranule);
    dispatch_.scratchAddress = allocate("scratch", scratchBytesNeeded(dispatch_, settings));
  }

  uint64_t flatScratchInit() const {
    if (rulesOf(chip_).flatScratch != FlatScratch::SizeAndOffset) return dispatch_.scratchAddress;
    return kScratchAboveHiddenBase | uint64_t{scratchBytesPerLane_} << 32;
  }

  uint64_t writePacket() {
    constexpr uint16_t kKernelDispatch = 2;
    const Extent& local = launch_.localSize;
    const DispatchPacket packet = {.header = kKernelDispatch,
                                   .dimensions = uint16_t(launch_.dimensions),
                                   .workgroupSize = {uint16_t(local[0]), uint16_t(local[1]), uint16_t(local[2]), 0},
                                   .gridSize = launch_.globalSize,
                                   .scratchBytesPerLane = scratchBytesPerLane_,
                                   .ldsBytes = ldsBytes_,
                                   .descriptorAddress = loadAddress_ + kernel_.descriptorAddress,
                                   .kernargAddress = kernarg_};
    return regions_.emplace_back(memory_.upload("dispatch packet", std::as_bytes(std::span(&packet, 1))));
  }

  void setUserData() {
    unsigned next = 0;
    const auto add = [&](KernelProperty property, const auto& value) {
      if (!kernel_.descriptor.properties.has(property)) return;
      std::memcpy(&dispatch_.userData[next], &value, sizeof value);
      next += sizeof value / 4;
    };
    add(KernelProperty::PrivateSegmentBuffer,
        target::swizzledBufferDescriptor(chip_, dispatch_.scratchAddress, UINT32_MAX, dispatch_.waveSize));
    add(KernelProperty::DispatchPointer, writePacket());
    add(KernelProperty::QueuePointer, queue_);
    add(KernelProperty::KernargPointer, kernarg_);
    add(KernelProperty::DispatchId, uint64_t{0});
    add(KernelProperty::FlatScratchInit, flatScratchInit());
    add(KernelProperty::PrivateSegmentSize, scratchBytesPerLane_);
  }

  Memory& memory_;
  const target::Chip& chip_;
  uint64_t loadAddress_;
  const object::Kernel& kernel_;
  const KernelLaunch& launch_;

  Dispatch dispatch_;
  std::vector<uint64_t> regions_;
  uint64_t kernarg_ = 0;
  uint64_t queue_ = 0;
  uint32_t ldsBytes_ = 0;
  uint32_t scratchBytesPerLane_ = 0;
};

}  // namespace

uint64_t loadCodeObject(Memory& memory, const object::CodeObject& object, Placement placement) {
  // The loader maps whole pages, and wide scalar loads of constants count on it.
  constexpr uint32_t kPageSize = 4096;
  const uint64_t address = memory.allocate("code object", roundUp(object.loadedBytes, kPageSize), placement);
  const std::span<std::byte> image = memory.view(address, object.image.size());
  std::ranges::copy(object.image, image.begin());
  object::relocate(object, image, address);
  return address;
}

Result runKernel(Memory& memory, const object::CodeObject& object, uint64_t loadAddress, const object::Kernel& kernel,
                 const KernelLaunch& launch, const Settings& settings) {
  return Launcher(memory, *object.chip, loadAddress, kernel, launch).launch(settings);
}

}  // namespace wavecc::emulator

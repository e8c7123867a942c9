// Enqueues kernels, and runs them on the emulator.
#include <cstdio>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/device/limits.h"
#include "drivers/opencl/programs/kernel.h"
#include "emulator/kernel_launch.h"
#include "runner/printf.h"
#include "support/diagnostic.h"

namespace wavecc::opencl {
namespace {

constexpr size_t kDescriptorAlignment = 16;
static_assert(sizeof(wavecc_kernel_image) % kDescriptorAlignment == 0);
static_assert(sizeof(wavecc_kernel_sampler) % kDescriptorAlignment == 0);

// A launch with the arguments that its kernel had when it was enqueued.
struct Launch {
  void operator()();

  drivers::Gpu& gpu;
  Ref<const Executable> executable;
  const object::Kernel& code;
  emulator::KernelLaunch shape;
  std::vector<Ref<Memory>> kept;
  std::vector<std::byte> descriptors;
  std::vector<std::pair<size_t, size_t>> descriptorOffsets;  // By the index of the argument.
};

void Launch::operator()() {
  std::optional<drivers::GpuAllocation> table, records;
  if (!descriptors.empty())
    std::ranges::copy(descriptors, table.emplace(gpu, "images and samplers", descriptors.size()).bytes.begin());
  for (const auto& [index, offset] : descriptorOffsets)
    shape.arguments[index] = emulator::ArgumentValue::of(table->address + offset);
  if (std::ranges::count(code.arguments, "hidden_printf_buffer", &object::KernelArgument::kind)) {
    shape.printfBuffer = records.emplace(gpu, "printf buffer", sizeof(wavecc_printf_header) + kPrintfBytes).address;
    runner::resetPrintfBuffer(records->bytes);
  }

  const emulator::Result result = gpu.exclusively([&](emulator::Memory& memory) {
    return emulator::runKernel(memory, executable->object, executable->address(), code, shape);
  });
  if (result.fault) failInvalid(Origin::Unknown, "kernel '{}' faults: {}", code.name, result.fault->message());
  if (!records) return;
  const std::string text = runner::readPrintfBuffer(records->bytes, executable->object.printfFormats);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void takeArguments(const Kernel& kernel, Launch& launch) {
  for (const Argument& argument : kernel.arguments) {
    require(argument.isSet, CL_INVALID_KERNEL_ARGS);
    if (argument.memory) require(launch.kept.emplace_back(argument.memory->lock()) != nullptr, CL_INVALID_KERNEL_ARGS);
    if (argument.isImage() || argument.isSampler()) {
      launch.descriptorOffsets.emplace_back(launch.shape.arguments.size(), launch.descriptors.size());
      launch.descriptors.insert(launch.descriptors.end(), argument.bytes.begin(), argument.bytes.end());
    }
    launch.shape.arguments.push_back({argument.bytes, uint32_t(argument.localBytes)});
  }
  require(kernel.localBytes() <= kernel.context->device.chip.limits.ldsPerWorkgroup, CL_OUT_OF_RESOURCES);
}

// The largest that divides the grid, with the first axes served first.
emulator::Extent chooseLocalSize(const emulator::Extent& global, uint32_t lanes) {
  emulator::Extent local = {};
  for (unsigned axis = 0; axis < 3; ++axis) {
    for (local[axis] = std::max(lanes, 1U); global[axis] % local[axis] != 0;) --local[axis];
    lanes /= local[axis];
  }
  return local;
}

emulator::Extent localSizeFor(const object::Kernel& code, const emulator::KernelLaunch& shape, const size_t* given) {
  if (!given && !code.requiredWorkgroupSize)
    return chooseLocalSize(shape.globalSize, std::min<uint32_t>(code.maxWorkgroupSize, kLargestWorkgroup));
  emulator::Extent local = given ? emulator::Extent{1, 1, 1} : *code.requiredWorkgroupSize;
  for (unsigned axis = 0; given && axis < shape.dimensions; ++axis) {
    require(given[axis] <= std::max<size_t>(kLargestWorkgroup, code.maxWorkgroupSize), CL_INVALID_WORK_ITEM_SIZE);
    local[axis] = given[axis];
  }
  require(local == code.requiredWorkgroupSize.value_or(local), CL_INVALID_WORK_GROUP_SIZE);
  require(uint64_t{local[0]} * local[1] * local[2] <= code.maxWorkgroupSize, CL_INVALID_WORK_GROUP_SIZE);
  for (unsigned axis = 0; axis < 3; ++axis)
    require(local[axis] > 0 && shape.globalSize[axis] % local[axis] == 0, CL_INVALID_WORK_GROUP_SIZE);
  return local;
}

Command enqueueRange(Queue& queue, Kernel& kernel, cl_uint dimensions, const size_t* offset, const size_t* global,
                     const size_t* local) {
  Launch launch = {queue.context->device.gpu, queue.context->own(kernel).executable, *kernel.code};
  takeArguments(kernel, launch);
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  if (!global || std::count(global, global + dimensions, 0)) return {queue, CL_COMMAND_NDRANGE_KERNEL};

  emulator::KernelLaunch& shape = launch.shape;
  shape.dimensions = dimensions;
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    require(global[axis] <= UINT32_MAX, CL_INVALID_GLOBAL_WORK_SIZE);
    require(!offset || offset[axis] <= SIZE_MAX - global[axis], CL_INVALID_GLOBAL_OFFSET);
    shape.globalSize[axis] = global[axis];
    shape.globalOffset[axis] = offset ? offset[axis] : 0;
  }
  shape.localSize = localSizeFor(*kernel.code, shape, local);
  for (unsigned axis = 1; axis < dimensions && queue.context->device.chip.has(target::Feature::IdsInTrapTemporaries);
       ++axis)
    require(shape.globalSize[axis] / shape.localSize[axis] <= WAVECC_MOST_WORKGROUPS_YZ, CL_INVALID_GLOBAL_WORK_SIZE);
  return {queue, CL_COMMAND_NDRANGE_KERNEL, std::move(launch)};
}

Command enqueueTask(Queue& queue, Kernel& kernel) {
  constexpr size_t kOne = 1;
  Command command = enqueueRange(queue, kernel, 1, nullptr, &kOne, &kOne);
  command.type = CL_COMMAND_TASK;
  return command;
}

}  // namespace

void addLaunchEntries(Table& table) {
  table.clEnqueueNDRangeKernel = Entry<enqueueRange>::call;
  table.clEnqueueTask = Entry<enqueueTask>::call;
}

}  // namespace wavecc::opencl

#include "drivers/opencl/programs/kernel.h"

#include <fmt/core.h>

#include <cstring>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/memory/sampler.h"

namespace wavecc::opencl {
namespace {

Ref<Kernel> createKernel(Program& program, const char* name) {
  require(name != nullptr);
  return Kernel::create(program, name);
}

void createKernels(Program& program, cl_uint room, cl_kernel* handles, cl_uint* count) {
  std::unique_lock lock(program.mutex);
  const Ref<const Executable> executable = program.executable();
  lock.unlock();
  const std::vector<object::Kernel>& all = executable->object.kernels;
  if (handles) {
    require(room >= all.size());
    std::vector<Ref<Kernel>> kernels;
    kernels.reserve(all.size());
    for (const object::Kernel& each : all) kernels.push_back(Kernel::create(program, each.name));
    std::ranges::transform(kernels, handles, &Kernel::give);
  }
  if (count) *count = all.size();
}

Ref<Kernel> cloneKernel(Kernel& original) {
  const Ref<Kernel> kernel = Kernel::create(*original.program, original.code->name);
  kernel->arguments = original.arguments;
  return kernel;
}

template <typename T>
std::vector<std::byte> bytesOf(const T& value) {
  const std::span bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

template <typename Handle>
Handle handleAt(const void* value, size_t size) {
  require(size == sizeof(void*), CL_INVALID_ARG_SIZE);
  Handle handle = nullptr;
  if (value) std::memcpy(static_cast<void*>(&handle), value, size);
  return handle;
}

void setMemory(const Kernel& kernel, Argument& argument, cl_mem handle) {
  const object::KernelArgument& declaration = *argument.declaration;
  if (!handle && declaration.isBuffer()) {
    argument.bytes = bytesOf(uint64_t{0});
    return;
  }
  Memory& memory = Memory::from(handle);
  require(memory.context == kernel.context && memory.image.has_value() == argument.isImage(), CL_INVALID_MEM_OBJECT);
  if (memory.image) {
    require(suitsTypeName(memory.type, declaration.typeName), CL_INVALID_MEM_OBJECT);
    require(!(memory.flags & CL_MEM_WRITE_ONLY) || declaration.access != "read_only", CL_INVALID_ARG_VALUE);
    require(!(memory.flags & CL_MEM_READ_ONLY) || declaration.access != "write_only", CL_INVALID_ARG_VALUE);
  }
  argument.bytes = memory.image ? bytesOf(memory.image->argument) : bytesOf(memory.span.address);
  argument.memory = memory.share();
}

void setArgument(Kernel& kernel, cl_uint index, size_t size, const void* value) {
  require(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  const object::KernelArgument& declaration = *kernel.arguments[index].declaration;
  Argument argument = {.declaration = &declaration, .isSet = true};
  if (!declaration.isBuffer()) require(!value == declaration.isLocalPointer(), CL_INVALID_ARG_VALUE);
  if (declaration.isLocalPointer()) {
    require(size > 0, CL_INVALID_ARG_SIZE);
    argument.localBytes = std::min<size_t>(size, UINT32_MAX);
  } else if (declaration.isBuffer() || argument.isImage()) {
    setMemory(kernel, argument, handleAt<cl_mem>(value, size));
  } else if (argument.isSampler()) {
    argument.bytes = bytesOf(Sampler::from(handleAt<cl_sampler>(value, size)).argument);
  } else {
    require(size == declaration.size, CL_INVALID_ARG_SIZE);
    argument.bytes.assign(static_cast<const std::byte*>(value), static_cast<const std::byte*>(value) + size);
  }
  kernel.arguments[index] = std::move(argument);
}

std::string attributesOf(const Kernel& kernel) {
  if (kernel.program->form == Program::Form::Binary || kernel.program->form == Program::Form::Intermediate) return {};
  std::string text;
  const auto add = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{}{}({})", text.empty() ? "" : " ", name, value);
  };
  const auto addSize = [&](std::string_view name, const std::optional<std::array<uint32_t, 3>>& size) {
    if (size) add(name, fmt::format("{},{},{}", (*size)[0], (*size)[1], (*size)[2]));
  };
  addSize("reqd_work_group_size", kernel.code->requiredWorkgroupSize);
  addSize("work_group_size_hint", kernel.code->workgroupSizeHint);
  if (!kernel.code->vectorTypeHint.empty()) add("vec_type_hint", kernel.code->vectorTypeHint);
  return text;
}

Info getKernelInfo(Kernel& kernel, cl_kernel_info name) {
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return kernel.code->name;
    case CL_KERNEL_NUM_ARGS: return cl_uint(kernel.arguments.size());
    case CL_KERNEL_REFERENCE_COUNT: return kernel.referenceCount();
    case CL_KERNEL_CONTEXT: return kernel.context->handle();
    case CL_KERNEL_PROGRAM: return kernel.program->handle();
    case CL_KERNEL_ATTRIBUTES: return attributesOf(kernel);
    default: throw Failure{CL_INVALID_VALUE};
  }
}

Info getWorkgroupInfo(Kernel& kernel, cl_device_id device, cl_kernel_work_group_info name) {
  if (device) Device::from(device);
  const object::Kernel& code = *kernel.code;
  const std::array<uint32_t, 3> required = code.requiredWorkgroupSize.value_or(std::array<uint32_t, 3>());
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return size_t{code.maxWorkgroupSize};
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return Triple{required[0], required[1], required[2]};
    case CL_KERNEL_LOCAL_MEM_SIZE: return kernel.localBytes();
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return size_t{code.waveSize()};
    case CL_KERNEL_PRIVATE_MEM_SIZE: return cl_ulong{code.descriptor.scratchBytesPerLane};
    default: throw Failure{CL_INVALID_VALUE};
  }
}

cl_kernel_arg_address_qualifier addressQualifierOf(const Argument& argument) {
  if (argument.declaration->isLocalPointer()) return CL_KERNEL_ARG_ADDRESS_LOCAL;
  if (argument.isImage()) return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  if (!argument.declaration->isBuffer()) return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  return argument.declaration->addressSpace == "constant" ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                                          : CL_KERNEL_ARG_ADDRESS_GLOBAL;
}

cl_kernel_arg_access_qualifier accessQualifierOf(const Argument& argument) {
  if (!argument.isImage()) return CL_KERNEL_ARG_ACCESS_NONE;
  if (argument.declaration->access == "read_write") return CL_KERNEL_ARG_ACCESS_READ_WRITE;
  return argument.declaration->access == "write_only" ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
                                                      : CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

cl_kernel_arg_type_qualifier typeQualifierOf(const object::KernelArgument& declaration) {
  return (declaration.isConst ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (declaration.isRestrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (declaration.isVolatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

Info known(const std::string& text) {
  require(!text.empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  return text;
}

Info getArgumentInfo(Kernel& kernel, cl_uint index, cl_kernel_arg_info name) {
  require(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  // The options cannot change while the program has a kernel.
  const Program& program = *kernel.program;
  require(program.form != Program::Form::Source || program.options.find("-cl-kernel-arg-info") != std::string::npos,
          CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  const Argument& argument = kernel.arguments[index];
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return addressQualifierOf(argument);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return accessQualifierOf(argument);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return typeQualifierOf(*argument.declaration);
    case CL_KERNEL_ARG_TYPE_NAME: return known(argument.declaration->typeName);
    case CL_KERNEL_ARG_NAME: return known(argument.declaration->name);
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

Kernel::Kernel(Program& owner, std::string_view name) : program(owner.share()) {
  const std::scoped_lock lock(program->mutex);
  executable = program->executable();
  code = executable->object.findKernel(name);
  require(code != nullptr, CL_INVALID_KERNEL_NAME);
  for (const object::KernelArgument& declaration : code->arguments)
    if (!declaration.isHidden()) arguments.push_back({.declaration = &declaration});
  ++program->kernelCount;
}

Kernel::~Kernel() {
  const std::scoped_lock lock(program->mutex);
  --program->kernelCount;
}

cl_ulong Kernel::localBytes() const {
  cl_ulong bytes = code->descriptor.ldsBytes;
  for (const Argument& argument : arguments) {
    const cl_ulong alignment = std::max(argument.declaration->pointeeAlignment, 1U);
    if (argument.localBytes) bytes = (bytes + alignment - 1) / alignment * alignment + argument.localBytes;
  }
  return bytes;
}

void addKernelEntries(Table& table) {
  table.clCreateKernel = Entry<createKernel>::call;
  table.clCreateKernelsInProgram = Entry<createKernels>::call;
  table.clCloneKernel = Entry<cloneKernel>::call;
  table.clRetainKernel = Entry<retainObject<Kernel>>::call;
  table.clReleaseKernel = Entry<releaseObject<Kernel>>::call;
  table.clSetKernelArg = Entry<setArgument>::call;
  table.clGetKernelInfo = Entry<getKernelInfo>::call;
  table.clGetKernelWorkGroupInfo = Entry<getWorkgroupInfo>::call;
  table.clGetKernelArgInfo = Entry<getArgumentInfo>::call;
}

}  // namespace wavecc::opencl

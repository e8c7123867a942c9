// Makes programs, and answers queries about them.
#include "drivers/opencl/programs/program.h"

#include <cstring>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/programs/intermediate.h"
#include "support/diagnostic.h"

namespace wavecc::opencl {
namespace {

using Bytes = std::span<const std::byte>;

Ref<Program> createFromSource(Context& context, cl_uint count, const char** strings, const size_t* lengths) {
  require(count > 0 && strings);
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr);
    // Some applications count the terminator in a length.
    source.append(strings[i], lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
  }
  return Program::create(context, Program::Form::Source, std::move(source));
}

Ref<Program> createFromIntermediate(Context& context, const void* data, size_t size) {
  Module module = moduleFrom({static_cast<const std::byte*>(data), size});
  const Ref<Program> program =
      Program::create(context, Program::Form::Intermediate, std::string(static_cast<const char*>(data), size));
  program->specialised = std::move(module);
  return program;
}

void setSpecialisation(Program& program, cl_uint id, size_t size, const void* value) {
  require(program.form == Program::Form::Intermediate, CL_INVALID_PROGRAM);
  const std::scoped_lock lock(program.mutex);
  specialise(program.specialised, id, {static_cast<const std::byte*>(value), value ? size : 0});
}

cl_int load(Context& context, Bytes binary, Product& product) {
  if (binary.empty() || !binary.data()) return CL_INVALID_VALUE;
  if (!object::isElf(binary)) return (product.unit = unpackUnit(binary)) ? CL_SUCCESS : CL_INVALID_BINARY;
  try {
    product.executable = std::make_shared<Executable>(context.device, std::vector(binary.begin(), binary.end()));
    return CL_SUCCESS;
  } catch (const Error& error) {
    if (context.listener) context.report(error.what());
    return CL_INVALID_BINARY;
  }
}

Ref<Program> createFromBinary(Context& context, cl_uint count, const cl_device_id* devices, const size_t* lengths,
                              const unsigned char** binaries, cl_int* codes) {
  require(count > 0 && lengths && binaries);
  checkDevices(count, devices);
  const Ref<Program> program = Program::create(context, Program::Form::Binary);
  cl_int worst = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    program->product = {};
    const cl_int code = load(context, {reinterpret_cast<const std::byte*>(binaries[i]), lengths[i]}, program->product);
    if (codes) codes[i] = code;
    if (code != CL_SUCCESS) worst = code;
  }
  require(worst == CL_SUCCESS, worst);
  return program;
}

std::vector<std::byte> binaryOf(const Product& product) {
  if (product.executable) return product.executable->file;
  return product.unit ? packUnit(*product.unit) : std::vector<std::byte>();
}

std::string kernelNames(const Executable& executable) {
  std::string names;
  for (const object::Kernel& kernel : executable.object.kernels) names += (names.empty() ? "" : ";") + kernel.name;
  return names;
}

Info infoOf(Program& program, cl_program_info name) {
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return program.referenceCount();
    case CL_PROGRAM_CONTEXT: return program.context->handle();
    case CL_PROGRAM_NUM_DEVICES: return cl_uint{1};
    case CL_PROGRAM_DEVICES: return program.context->device.handle();
    case CL_PROGRAM_SOURCE: return program.form == Program::Form::Source ? program.input : std::string();
    case CL_PROGRAM_IL:
      if (program.form != Program::Form::Intermediate) return Info::empty();
      return std::vector(program.input.begin(), program.input.end());
    case CL_PROGRAM_BINARY_SIZES: return binaryOf(program.product).size();
    case CL_PROGRAM_NUM_KERNELS: return program.executable()->object.kernels.size();
    case CL_PROGRAM_KERNEL_NAMES: return kernelNames(*program.executable());
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: program.executable(); return false;
    default: throw Failure{CL_INVALID_VALUE};
  }
}

// For the binaries, the application gives a list of places to write them.
void getProgramInfo(Program& program, cl_program_info name, size_t room, void* value, size_t* size) {
  const std::scoped_lock lock(program.mutex);
  if (name != CL_PROGRAM_BINARIES) return infoOf(program, name).copyTo(room, value, size);
  std::byte* place = nullptr;
  require(!value || room >= sizeof place);
  if (value) place = *static_cast<std::byte**>(value);
  if (place) std::ranges::copy(binaryOf(program.product), place);
  if (size) *size = sizeof place;
}

cl_program_binary_type binaryTypeOf(const Product& product) {
  if (product.executable) return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  if (!product.unit) return CL_PROGRAM_BINARY_TYPE_NONE;
  return product.unit->isLibrary ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
}

Info getBuildInfo(Program& program, Device& /*device*/, cl_program_build_info name) {
  const std::scoped_lock lock(program.mutex);
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return program.status;
    case CL_PROGRAM_BUILD_OPTIONS: return program.options;
    case CL_PROGRAM_BUILD_LOG: return program.product.log;
    case CL_PROGRAM_BINARY_TYPE: return binaryTypeOf(program.product);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return size_t{0};
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

void addProgramEntries(Table& table) {
  table.clCreateProgramWithSource = Entry<createFromSource>::call;
  table.clCreateProgramWithIL = Entry<createFromIntermediate>::call;
  table.clCreateProgramWithBinary = Entry<createFromBinary>::call;
  table.clSetProgramSpecializationConstant = Entry<setSpecialisation>::call;
  table.clRetainProgram = Entry<retainObject<Program>>::call;
  table.clReleaseProgram = Entry<releaseObject<Program>>::call;
  table.clGetProgramInfo = Entry<getProgramInfo>::call;
  table.clGetProgramBuildInfo = Entry<getBuildInfo>::call;
}

}  // namespace wavecc::opencl

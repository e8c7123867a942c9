#include "runner/kernels.h"

#include <cstring>

#include "runner/callbacks.h"

namespace wavecc::runner {
namespace {

Kernel copyOf(const wavecc_kernel& kernel, std::span<const std::byte> codeObject) {
  Kernel copy{.name = kernel.name,
              .argumentBytes = kernel.argument_bytes,
              .requiredWorkgroupSize = std::to_array(kernel.required_workgroup_size),
              .workgroupLimit = kernel.workgroup_limit,
              .waveSize = kernel.wave_size,
              .ldsBytes = kernel.lds_bytes,
              .scratchBytesPerLane = kernel.scratch_bytes_per_lane,
              .code = std::vector<uint32_t>(kernel.code_bytes / 4),
              .ir = kernel.ir ? kernel.ir : "",
              .llvmIr = kernel.llvm_ir ? kernel.llvm_ir : "",
              .disassembly = kernel.disassembly ? kernel.disassembly : "",
              .registers = *kernel.registers};
  std::memcpy(copy.code.data(), &codeObject[kernel.code_offset], kernel.code_bytes);
  for (const wavecc_parameter* each : std::span(kernel.parameters, kernel.parameter_count))
    copy.parameters.push_back({each->kind, each->name, each->type_name, each->offset, each->bytes});
  for (const wavecc_statistic* each : std::span(kernel.statistics, kernel.statistic_count))
    copy.statistics.push_back({each->name, each->value, each->description});
  for (const wavecc_code_range* range : std::span(kernel.source_map, kernel.source_map_count))
    copy.sourceMap.push_back({range->code_offset, Location::copyOf(*range->location)});
  return copy;
}

wavecc_status receive(void* user, const wavecc_code_object* object) {
  auto& compilation = static_cast<KernelCompilation&>(*static_cast<Compilation*>(user));
  const std::span file(static_cast<const std::byte*>(object->data), object->bytes);
  compilation.chip = object->chip;
  compilation.pointerBits = object->pointer_bits;
  compilation.codeObject.assign(file.begin(), file.end());
  for (const wavecc_kernel* kernel : std::span(object->kernels, object->kernel_count))
    compilation.kernels.push_back(copyOf(*kernel, file));
  return WAVECC_OK;
}

}  // namespace

KernelCompilation compileKernels(const Compiler& compiler, const KernelRequest& request) {
  std::vector<wavecc_module> modules;
  modules.reserve(request.modules.size());
  for (const std::vector<uint32_t>& words : request.modules)
    modules.push_back({.data = words.data(), .bytes = 4 * words.size()});
  const std::vector<const wavecc_module*> moduleList = listOf(modules);
  std::vector<wavecc_specialisation> specialisations = recordsOf(request.specialisations);
  const std::vector<const wavecc_specialisation*> specialisationList = listOf(specialisations);

  wavecc_program program = request.settings;
  program.size = sizeof program;
  program.chip = request.chip.c_str();
  program.modules = moduleList.data();
  program.module_count = uint32_t(moduleList.size());
  program.specialisations = specialisationList.data();
  program.specialisation_count = uint32_t(specialisationList.size());
  program.maths_library_folder = request.mathsFolder.empty() ? nullptr : request.mathsFolder.c_str();
  program.kernel_name = request.kernelName.empty() ? nullptr : request.kernelName.c_str();

  KernelCompilation compilation;
  const wavecc_callbacks callbacks = callbacksInto(compilation, request.trace, request.timesPasses);
  compilation.status = wavecc_compile_kernels(compiler.handle(), &program, &callbacks, receive);
  return compilation;
}

}  // namespace wavecc::runner

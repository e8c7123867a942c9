#include "compiler/kernels/kernel_request.h"

#include "compiler/records.h"
#include "compiler/requests/request.h"

namespace wavecc::compiler {
namespace {

constexpr uint32_t kKnownFlags = 2 * WAVECC_PROGRAM_LLVM - 1;
constexpr uint32_t kLargestWorkgroup = 1024;

std::span<const std::span<const uint32_t>> adoptModules(const wavecc_program& program, Arena& arena) {
  Vector<std::span<const uint32_t>> modules(arena);
  for (const wavecc_module* theirs : adoptList(program.modules, program.module_count, "wavecc_program::modules")) {
    const Source source = adoptModule(theirs, arena);
    if (source.isText) failUnsupported(Origin::Unknown, "kernels must come as SPIR-V, and not as IR text");
    modules.push(source.words);
  }
  if (modules.empty()) throw BadArgument("the program has no module");
  return modules.slice(0, modules.size());
}

}  // namespace

KernelRequest adoptKernelRequest(const wavecc_program& program, Arena& arena) {
  requireKnownFlags(program.flags, kKnownFlags, "wavecc_program::flags");
  requireKnownFlags(program.reserved, 0, "wavecc_program::reserved");
  if (program.workgroup_limit > kLargestWorkgroup)
    throw BadArgument(fmt::format("a workgroup limit of {} is above the highest, which is {}", program.workgroup_limit,
                                  kLargestWorkgroup));

  const target::Chip& chip = adoptChip(program.chip);
  const auto has = [&](uint32_t flag) { return (program.flags & flag) != 0; };
  const bool optimise = !has(WAVECC_PROGRAM_NO_OPTIMISATION);
  backend::Options options =
      adoptBackEndOptions(optimise, has(WAVECC_PROGRAM_VALIDATE), program.sgpr_limit, program.vgpr_limit, chip);
  options.usesLlvm = has(WAVECC_PROGRAM_LLVM);
  options.keepsLlvmIr = program.outputs & WAVECC_OUTPUT_LLVM_IR;
  const spirv::KernelOptions reading{
      .specializations = adoptSpecialisations(program.specialisations, program.specialisation_count, arena),
      .effort = optimise ? ir::Effort::Simplify : ir::Effort::FoldConstants,
      .addressWindow = uint64_t{adoptAddressWindow(program.address_window)} << 32,
      .workgroupLimit = program.workgroup_limit ? program.workgroup_limit : uint32_t{WAVECC_USUAL_WORKGROUP_LIMIT},
      .flushDenormals = has(WAVECC_PROGRAM_FLUSH_DENORMALS),
      .relaxedMaths = has(WAVECC_PROGRAM_RELAXED_MATHS),
      .isLibrary = has(WAVECC_PROGRAM_LIBRARY)};
  return {.chip = &chip,
          .modules = adoptModules(program, arena),
          .reading = reading,
          .waveSize = adoptWaveSize(program.wave_size, chip).value_or(chip.has(target::Feature::Wave32) ? 32 : 64),
          .backend = options,
          .outputs = adoptOutputs(program.outputs, "wavecc_program::outputs"),
          .mathsFolder = program.maths_library_folder,
          .onlyKernel = program.kernel_name};
}

}  // namespace wavecc::compiler

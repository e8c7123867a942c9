#include "cli/saved_shader.h"

#include "cli/shader.h"
#include "object/container.h"
#include "support/diagnostic.h"

namespace wavecc::cli {
namespace {

runner::Executable restore(const object::Container& container) {
  const object::Container::Registers& saved = container.registers;
  runner::Executable executable{
      .chip = std::string(container.chip->name),
      .code = container.code,
      .executableBytes = container.executableBytes,
      .constantDataOffset = container.constantDataOffset,
      .waveSize = container.waveSize,
      .workgroupSize = container.workgroupSize,
      .pushConstantBytes = container.pushConstantBytes,
      .addressWindow = container.addressWindow,
      .registers = {sizeof(wavecc_registers), saved.rsrc1, saved.rsrc2, saved.rsrc3, saved.floatMode, saved.userSgprs,
                    saved.sgprs, saved.vgprs, saved.ldsBytes, saved.scratchBytesPerWave}};
  for (const object::Container::Binding& each : container.bindings) {
    executable.bindings.push_back(
        {sizeof(wavecc_binding), each.flags, each.set, each.binding, each.type, each.count, each.offset, each.stride});
  }
  for (const object::Container::Argument& each : container.arguments) {
    executable.arguments.push_back(
        {sizeof(wavecc_argument), each.kind, each.index, each.file, each.firstRegister, each.registerCount});
  }
  return executable;
}

}  // namespace

std::string saveExecutable(const runner::Executable& executable) {
  const wavecc_registers& given = executable.registers;
  object::Container container{.chip = target::findChip(executable.chip),
                              .waveSize = executable.waveSize,
                              .workgroupSize = executable.workgroupSize,
                              .pushConstantBytes = executable.pushConstantBytes,
                              .addressWindow = executable.addressWindow,
                              .executableBytes = executable.executableBytes,
                              .constantDataOffset = executable.constantDataOffset,
                              .registers = {given.rsrc1, given.rsrc2, given.rsrc3, given.float_mode, given.user_sgprs,
                                            given.sgprs, given.vgprs, given.lds_bytes, given.scratch_bytes_per_wave},
                              .code = executable.code};
  for (const wavecc_argument& each : executable.arguments) {
    container.arguments.push_back({each.kind, each.index, each.file, each.first_register, each.register_count});
  }
  for (const wavecc_binding& each : executable.bindings) {
    container.bindings.push_back({each.flags, each.set, each.binding, each.type, each.count, each.offset, each.stride});
  }
  return object::writeContainer(container);
}

runner::Executable loadExecutable(const frontend::Input& input, const Options& options) {
  if (!object::isContainer(bytesOf(input.bytes))) return compileInput(input, options, WAVECC_OUTPUT_SOURCE_MAP);
  if (!options.compiler.specialisations.empty()) {
    failInvalid(Origin::Unknown, "the shader is compiled already, so --spec comes too late");
  }
  const object::Container container = object::readContainer(bytesOf(input.bytes));
  requireTarget(options.target, *container.chip, container.waveSize);
  return restore(container);
}

void requireTarget(const TargetOptions& target, const target::Chip& chip, uint32_t waveSize) {
  if (target.gpu && *target.gpu != chip.name) {
    failInvalid(Origin::Unknown, "the code is for {}, but --gpu asks for {}", chip.name, *target.gpu);
  }
  if (target.waveSize && *target.waveSize != waveSize) {
    failInvalid(Origin::Unknown, "the code is for wave{}, but --wave asks for {}", waveSize, *target.waveSize);
  }
}

}  // namespace wavecc::cli

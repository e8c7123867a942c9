#include "cli/shaders/saved_shader.h"

#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/shaders/shader.h"
#include "object/code_object.h"
#include "object/container.h"

namespace wavecc::cli {
namespace {

runner::Executable restore(const object::StoredShader& stored) {
  const object::StoredShader::Registers& saved = stored.registers;
  runner::Executable executable{
      .name = stored.name,
      .chip = std::string(stored.chip->name),
      .code = stored.code,
      .executableBytes = stored.executableBytes,
      .constantDataOffset = stored.constantDataOffset,
      .waveSize = stored.waveSize,
      .workgroupSize = stored.workgroupSize,
      .pushConstantBytes = stored.pushConstantBytes,
      .addressWindow = stored.addressWindow,
      .registers = {sizeof(wavecc_registers), saved.rsrc1, saved.rsrc2, saved.rsrc3, saved.floatMode, saved.userSgprs,
                    saved.sgprs, saved.vgprs, saved.ldsBytes, saved.scratchBytesPerWave},
      .stages = stored.stages};
  if (stored.stages != WAVECC_KIND_COMPUTE) {
    executable.graphics = {stored.hardwareStage,  stored.programRegister, stored.programHighRegister,
                           stored.registerValues, stored.parameters,      stored.parameterControls,
                           stored.partKey};
  }
  for (const object::StoredShader::Binding& each : stored.bindings) {
    executable.bindings.push_back(
        {sizeof(wavecc_binding), each.flags, each.set, each.binding, each.type, each.count, each.offset, each.stride});
  }
  for (const object::StoredShader::Argument& each : stored.arguments) {
    executable.arguments.push_back({sizeof(wavecc_argument), each.kind, each.index, each.file, each.firstRegister,
                                    each.registerCount, each.userDataRegister});
  }
  return executable;
}

object::StoredShader store(const runner::Executable& executable) {
  const runner::GraphicsProgram graphics = executable.graphics.value_or(runner::GraphicsProgram());
  const wavecc_registers& given = executable.registers;
  object::StoredShader stored{.chip = target::findChip(executable.chip),
                              .waveSize = executable.waveSize,
                              .workgroupSize = executable.workgroupSize,
                              .pushConstantBytes = executable.pushConstantBytes,
                              .addressWindow = executable.addressWindow,
                              .executableBytes = executable.executableBytes,
                              .constantDataOffset = executable.constantDataOffset,
                              .registers = {given.rsrc1, given.rsrc2, given.rsrc3, given.float_mode, given.user_sgprs,
                                            given.sgprs, given.vgprs, given.lds_bytes, given.scratch_bytes_per_wave},
                              .code = executable.code,
                              .name = executable.name,
                              .stages = executable.stages,
                              .hardwareStage = graphics.stage,
                              .programRegister = graphics.programRegister,
                              .programHighRegister = graphics.programHighRegister,
                              .registerValues = graphics.registerValues,
                              .parameters = graphics.parameters,
                              .parameterControls = graphics.parameterControls,
                              .partKey = graphics.partKey};
  for (const wavecc_argument& each : executable.arguments) {
    stored.arguments.push_back(
        {each.kind, each.index, each.file, each.first_register, each.register_count, each.user_data_register});
  }
  for (const wavecc_binding& each : executable.bindings) {
    stored.bindings.push_back({each.flags, each.set, each.binding, each.type, each.count, each.offset, each.stride});
  }
  return stored;
}

}  // namespace

std::string saveExecutables(const std::vector<runner::Executable>& executables) {
  object::Container container;
  for (const runner::Executable& executable : executables) container.push_back(store(executable));
  return object::writeContainer(container);
}

std::vector<runner::Executable> loadExecutables(const frontend::Input& first, const Options& options) {
  if (!object::isContainer(bytesOf(first.bytes)))
    return compileInputs(first, options, WAVECC_OUTPUT_SOURCE_MAP).executables;
  if (options.inputs.size() > 1) failUsage("give one file of machine code");
  refuseLateOptions(options.compiler);
  std::vector<runner::Executable> executables;
  for (const object::StoredShader& shader : object::readContainer(bytesOf(first.bytes))) {
    requireTarget(options.target, *shader.chip, shader.waveSize);
    executables.push_back(restore(shader));
  }
  return executables;
}

bool isMachineCode(const frontend::Input& input) {
  return object::isElf(bytesOf(input.bytes)) || object::isContainer(bytesOf(input.bytes));
}

void refuseLateOptions(const CompilerOptions& options) {
  if (options.specialisations.empty() && !options.stateFile) return;
  failInvalid(Origin::Unknown, "the code is compiled already, so {} comes too late",
              options.stateFile ? "--state" : "--spec");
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

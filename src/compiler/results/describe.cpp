#include "compiler/results/describe.h"

#include "compiler/graphics/executable.h"
#include "compiler/records.h"
#include "compiler/results/source_map.h"
#include "compiler/results/statistics.h"
#include "ir/text.h"
#include "target/graphics_registers.h"
#include "target/registers.h"
#include "wavecc/graphics.h"

namespace wavecc::compiler {
namespace {

// The header's numbers are fixed for good, and the compiler's own are not.
wavecc_argument_kind kindOf(abi::ArgumentKind kind) {
  static constexpr wavecc_argument_kind kKinds[] = {
#define ARGUMENT(name, apiName, ...) WAVECC_ARGUMENT_##apiName,
#include "abi/arguments.def"
  };
  return kKinds[unsigned(kind)];
}

wavecc_scalar_kind kindOf(spirv::SpecializationConstant::Kind kind) {
  using enum spirv::SpecializationConstant::Kind;
  switch (kind) {
    case Bool: return WAVECC_SCALAR_BOOL;
    case Signed: return WAVECC_SCALAR_SIGNED;
    case Unsigned: return WAVECC_SCALAR_UNSIGNED;
    case Float: return WAVECC_SCALAR_FLOAT;
  }
  __builtin_unreachable();
}

Vector<const wavecc_argument*> describeArguments(const Compiled& compiled, const target::Chip& chip, Arena& arena) {
  Vector<const wavecc_argument*> list(arena);
  for (const abi::Argument& argument : compiled.interface.arguments) {
    if (argument.kind == abi::ArgumentKind::ScratchOffset && !compiled.registers.scratchBytesPerWave) continue;
    const wavecc_register_file file = argument.isVgpr()       ? WAVECC_VGPR
                                      : argument.isUserSgpr() ? WAVECC_USER_SGPR
                                                              : WAVECC_SYSTEM_SGPR;
    const uint32_t userData = compiled.hardware && argument.isUserSgpr()
                                  ? abi::userDataRegister(compiled.hardware->stage, argument, chip)
                                  : 0;
    list.push(lend(arena, wavecc_argument{.kind = kindOf(argument.kind),
                                          .index = argument.index,
                                          .file = file,
                                          .first_register = argument.firstRegister,
                                          .register_count = argument.dwords,
                                          .user_data_register = userData}));
  }
  return list;
}

const wavecc_layout* describeLayout(const abi::Layout& layout, Arena& arena) {
  Vector<const wavecc_binding*> list(arena);
  for (const abi::BindingLayout& each : layout.bindings()) {
    list.push(lend(arena, wavecc_binding{.flags = each.used ? uint32_t{WAVECC_BINDING_USED} : 0,
                                         .set = each.set,
                                         .binding = each.binding,
                                         .type = wavecc_descriptor_type(each.type),
                                         .count = each.count,
                                         .offset = each.offset,
                                         .stride = each.stride}));
  }
  return lend(arena, wavecc_layout{.binding_count = list.size(), .bindings = list.data()});
}

void addRequestedOutputs(wavecc_executable& executable, const Request& request, const Compiled& compiled,
                         Locator& locator) {
  Arena& arena = compiled.function.arena();
  if (request.outputs & WAVECC_OUTPUT_STATISTICS) {
    const Vector<const wavecc_statistic*> statistics = describeStatistics(compiled, *request.chip);
    executable.statistics = statistics.data();
    executable.statistic_count = statistics.size();
  }
  if (request.outputs & WAVECC_OUTPUT_SOURCE_MAP) {
    const Vector<const wavecc_code_range*> ranges = describeSourceMap(compiled.program, *request.chip, locator, arena);
    executable.source_map = ranges.data();
    executable.source_map_count = ranges.size();
  }
  if (request.outputs & WAVECC_OUTPUT_IR) executable.ir = lendText(arena, ir::print(compiled.function));
  if (const Vector<char>& text = compiled.program.llvmIr; !text.empty())
    executable.llvm_ir = lendText(arena, {text.data(), text.size()});
  if (request.outputs & WAVECC_OUTPUT_DISASSEMBLY)
    executable.disassembly =
        lendText(arena, disassembleWithSource(compiled.program, *compiled.function.shader, *request.chip, locator));
}

}  // namespace

wavecc_stage_kind kindOf(ir::Stage stage) {
  using enum ir::Stage;
  switch (stage) {
    case Compute: return WAVECC_KIND_COMPUTE;
    case Kernel: return WAVECC_KIND_KERNEL;
    case Vertex: return WAVECC_KIND_VERTEX;
    case TessellationControl: return WAVECC_KIND_TESSELLATION_CONTROL;
    case TessellationEvaluation: return WAVECC_KIND_TESSELLATION_EVALUATION;
    case Geometry: return WAVECC_KIND_GEOMETRY;
    case Fragment: return WAVECC_KIND_FRAGMENT;
  }
  __builtin_unreachable();
}

wavecc_stage_kind kindsOf(EnumSet<ir::Stage> stages) {
  wavecc_stage_kind kinds = 0;
  for (uint32_t rest = stages.bits(); rest; rest &= rest - 1) kinds |= kindOf(ir::Stage(std::countr_zero(rest)));
  return kinds;
}

const wavecc_registers* describeRegisters(const target::Chip& chip, const Compiled& compiled, Arena& arena) {
  const abi::ProgramRegisters& registers = compiled.registers;
  const bool hasManySgprs =
      compiled.hardware && abi::registersOf(compiled.hardware->stage, chip).rsrc2UserSgprsHigh.get(registers.rsrc2);
  return lend(arena,
              wavecc_registers{.rsrc1 = registers.rsrc1,
                               .rsrc2 = registers.rsrc2,
                               .rsrc3 = registers.rsrc3,
                               .float_mode = target::rsrc1::kFloatMode.get(registers.rsrc1),
                               .user_sgprs = target::rsrc2::kUserSgprs.get(registers.rsrc2) + (hasManySgprs ? 32 : 0),
                               .sgprs = compiled.program.sgprs,
                               .vgprs = registers.vgprs,
                               .lds_bytes = registers.ldsBytes,
                               .scratch_bytes_per_wave = registers.scratchBytesPerWave});
}

const wavecc_executable* describeExecutable(const Request& request, const Compiled& compiled, Locator& locator) {
  Arena& arena = compiled.function.arena();
  const ir::Shader& shader = *compiled.function.shader;
  const backend::Program& program = compiled.program;
  const Vector<const wavecc_argument*> arguments = describeArguments(compiled, *request.chip, arena);
  wavecc_executable executable{
      .stages = kindsOf(compiled.hardware ? compiled.hardware->stages : shader.stage),
      .name = compiled.hardware ? nameOfHardwareShader(compiled) : "Compute Shader",
      .chip = lendText(arena, request.chip->name),
      .code = program.words.data(),
      .code_bytes = 4 * program.words.size(),
      .executable_bytes = 4 * program.executableWords,
      .constant_data_offset = 4 * program.constantDataWord,
      .wave_size = shader.waveSize,
      .workgroup_size = {shader.workgroupSize[0], shader.workgroupSize[1], shader.workgroupSize[2]},
      .push_constant_bytes = shader.pushConstantBytes,
      .address_window = uint64_t{compiled.interface.addressHigh} << 32,
      .registers = describeRegisters(*request.chip, compiled, arena),
      .layout = describeLayout(compiled.interface.layout, arena),
      .arguments = arguments.data(),
      .argument_count = arguments.size(),
      .graphics = compiled.hardware ? describeHardwareShader(compiled, *request.chip) : nullptr};
  addRequestedOutputs(executable, request, compiled, locator);
  return lend(arena, executable);
}

const wavecc_module_summary* describeModule(const spirv::Choices& choices, Arena& arena) {
  Vector<const wavecc_entry_point*> entryPoints(arena);
  for (const spirv::EntryPoint& each : choices.entryPoints)
    entryPoints.push(lend(arena, wavecc_entry_point{.kind = kindOf(each.stage), .name = lendText(arena, each.name)}));
  Vector<const wavecc_constant*> constants(arena);
  for (const spirv::SpecializationConstant& each : choices.constants)
    constants.push(lend(arena, wavecc_constant{.id = each.id,
                                               .kind = kindOf(each.kind),
                                               .width = each.width,
                                               .default_bits = each.defaultBits,
                                               .name = lendText(arena, each.name)}));
  return lend(arena, wavecc_module_summary{.entry_point_count = entryPoints.size(),
                                           .entry_points = entryPoints.data(),
                                           .constants = constants.data(),
                                           .constant_count = constants.size()});
}

}  // namespace wavecc::compiler

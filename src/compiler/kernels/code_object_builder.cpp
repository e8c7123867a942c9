#include "compiler/kernels/code_object_builder.h"

#include <algorithm>

#include "abi/kernel/hidden_arguments.h"
#include "compiler/records.h"
#include "compiler/results/describe.h"
#include "compiler/results/source_map.h"
#include "compiler/results/statistics.h"
#include "ir/text.h"
#include "isa/text/disassemble.h"
#include "target/registers.h"

namespace wavecc::compiler {
namespace {

using Kind = ir::KernelParameter::Kind;
using enum ir::KernelParameter::Qualifier;

static_assert(WAVECC_PARAMETER_SAMPLER == int(Kind::Sampler) && WAVECC_QUALIFIER_WRITABLE == 1 << int(Writable));

constexpr uint32_t kVccSgprs = 2;
constexpr uint32_t kConstantsAlignment = 16;

struct KindRow {
  std::string_view valueKind;
  std::string_view addressSpace;
};

// In the order of ir::KernelParameter::Kind.
constexpr KindRow kKinds[] = {
    {"by_value"},
    {"global_buffer", "global"},
    {"global_buffer", "constant"},
    {"dynamic_shared_pointer", "local"},
    {"image"},
    {"sampler"},
};

template <typename T>
std::span<const T> copyOf(std::span<const T> values, Arena& arena) {
  Vector<T> copy(arena);
  copy.append(values);
  return copy.slice(0, copy.size());
}

object::ArgumentEntry argumentOf(const ir::KernelParameter& parameter, const wavecc_parameter& described) {
  const auto has = [&](auto qualifier) { return parameter.qualifiers.has(qualifier); };
  const std::string_view access = !has(Writable) ? "read_only" : has(Readable) ? "read_write" : "write_only";
  return {.kind = kKinds[unsigned(parameter.kind)].valueKind,
          .offset = parameter.offset,
          .size = parameter.bytes,
          .name = described.name,
          .typeName = described.type_name,
          .addressSpace = kKinds[unsigned(parameter.kind)].addressSpace,
          .access = parameter.kind == Kind::Image ? access : "",
          .pointeeAlignment = parameter.kind == Kind::LocalPointer ? parameter.pointeeAlignment : 0,
          .isConst = has(Const),
          .isRestrict = has(Restrict),
          .isVolatile = has(Volatile)};
}

std::string_view actualAccessOf(const abi::PointerUses& uses, uint32_t index) {
  const uint64_t bit = index < 64 ? uint64_t{1} << index : 0;
  return uses.neverWritten & bit ? "read_only" : uses.neverRead & bit ? "write_only" : "";
}

object::KernelDescriptor descriptorOf(const CompiledKernel& kernel, const wavecc_kernel& description) {
  using enum object::KernelProperty;
  const abi::ProgramRegisters& registers = kernel.compiled.registers;
  object::KernelDescriptor descriptor{.ldsBytes = description.lds_bytes,
                                      .scratchBytesPerLane = description.scratch_bytes_per_lane,
                                      .kernargBytes = description.argument_bytes,
                                      .rsrc1 = registers.rsrc1,
                                      .rsrc2 = registers.rsrc2 & ~target::rsrc2::kLdsBlocks.put(UINT32_MAX),
                                      .rsrc3 = registers.rsrc3};
  if (description.wave_size == 32) descriptor.properties |= Wave32;
  for (const abi::Argument& argument : kernel.interface.arguments) {
    if (argument.kind == abi::ArgumentKind::ScratchBase) descriptor.properties |= PrivateSegmentBuffer;
    if (argument.kind == abi::ArgumentKind::KernelArguments) descriptor.properties |= KernargPointer;
  }
  return descriptor;
}

wavecc_kernel describeKernel(const CompiledKernel& kernel, const KernelRequest& request, Arena& arena) {
  const Compiled& compiled = kernel.compiled;
  const ir::Shader& shader = *compiled.function.shader;
  wavecc_kernel description{.name = lendText(arena, shader.kernel->name),
                            .argument_bytes = kernel.interface.argumentBytes,
                            .argument_alignment = kernel.interface.argumentAlignment,
                            .vector_type_hint = lendText(arena, shader.kernel->vectorTypeHint),
                            .workgroup_limit = shader.workgroupLanes(),
                            .wave_size = shader.waveSize,
                            .lds_bytes = shader.sharedBytes,
                            .scratch_bytes_per_lane = compiled.program.scratchBytes,
                            .registers = describeRegisters(*request.chip, compiled, arena),
                            .code_bytes = 4 * compiled.program.executableWords};
  if (!shader.launchLimit) std::ranges::copy(shader.workgroupSize, description.required_workgroup_size);
  std::ranges::copy(shader.kernel->workgroupSizeHint, description.workgroup_size_hint);
  if (request.outputs & WAVECC_OUTPUT_IR) description.ir = lendText(arena, ir::print(compiled.function));
  if (const Vector<char>& text = compiled.program.llvmIr; !text.empty())
    description.llvm_ir = lendText(arena, {text.data(), text.size()});
  if (request.outputs & WAVECC_OUTPUT_STATISTICS) {
    Vector<const wavecc_statistic*> statistics(arena);
    for (const wavecc_statistic* each : describeStatistics(compiled, *request.chip))
      statistics.push(lend(arena, *each));
    description.statistics = statistics.data();
    description.statistic_count = statistics.size();
  }
  if (request.outputs & WAVECC_OUTPUT_SOURCE_MAP) {
    Locator locator(nullptr, shader, std::nullopt);
    const Vector<const wavecc_code_range*> ranges = describeSourceMap(compiled.program, *request.chip, locator, arena);
    description.source_map = ranges.data();
    description.source_map_count = ranges.size();
  }
  return description;
}

}  // namespace

void CodeObjectBuilder::describeParameters(const ir::Kernel& source, const abi::PointerUses& uses, Kernel& kernel) {
  Vector<const wavecc_parameter*> list(arena_);
  for (const ir::KernelParameter& parameter : source.parameters) {
    list.push(lend(arena_, wavecc_parameter{.kind = wavecc_parameter_kind(parameter.kind),
                                            .name = lendText(arena_, parameter.name),
                                            .type_name = lendText(arena_, parameter.typeName),
                                            .qualifiers = parameter.qualifiers.bits(),
                                            .offset = parameter.offset,
                                            .bytes = parameter.bytes,
                                            .pointee_alignment = parameter.pointeeAlignment}));
    kernel.arguments.push(argumentOf(parameter, *list.back())).actualAccess = actualAccessOf(uses, list.size() - 1);
  }
  kernel.description.parameters = list.data();
  kernel.description.parameter_count = list.size();
}

object::KernelEntry CodeObjectBuilder::entryOf(const CompiledKernel& compiled, const wavecc_kernel& description) {
  const backend::Program& program = compiled.compiled.program;
  const std::span<const uint32_t> words = copyOf(program.words.slice(0, program.constantDataWord), arena_);
  return {.name = description.name,
          .code = words.first(program.executableWords),
          .padding = words.subspan(program.executableWords),
          .descriptor = descriptorOf(compiled, description),
          .kernargAlignment = description.argument_alignment,
          .maxWorkgroupSize = description.workgroup_limit,
          .requiredWorkgroupSize = std::to_array(description.required_workgroup_size),
          .workgroupSizeHint = std::to_array(description.workgroup_size_hint),
          .vectorTypeHint = description.vector_type_hint,
          .sgprs = program.sgprs + kVccSgprs,
          .vgprs = program.vgprs,
          .spilledSgprs = program.spilledSgprs,
          .spilledVgprs = program.spilledVgprs};
}

void CodeObjectBuilder::add(const CompiledKernel& compiled, uint32_t sourceVersion) {
  const ir::Shader& shader = *compiled.compiled.function.shader;
  Kernel kernel{.description = describeKernel(compiled, request_, arena_),
                .arguments = Vector<object::ArgumentEntry>(arena_),
                .references = Vector<object::CodeReference>(arena_),
                .constants = copyOf<uint8_t>(shader.constantData, arena_)};
  kernel.arguments.reserve(shader.kernel->parameters.size() + std::size(abi::kHiddenArguments));
  describeParameters(*shader.kernel, compiled.interface.pointerUses, kernel);
  for (const backend::DataReference& each : compiled.compiled.program.dataReferences)
    kernel.references.push({each.variable, each.fromWord, each.lowWord, each.highWord});
  if (compiled.interface.hasHiddenArguments) kernel.hiddenOffset = compiled.interface.hiddenOffset;
  entries_.push(entryOf(compiled, kernel.description)).languageVersion = {sourceVersion / 100'000,
                                                                          sourceVersion / 1000 % 100};
  kernels_.push(kernel);
}

void CodeObjectBuilder::addHiddenArguments(Kernel& kernel) const {
  using enum abi::HiddenArgument::When;
  if (!kernel.hiddenOffset) return;
  const bool addsLds = std::ranges::count(kernel.arguments, "local", &object::ArgumentEntry::addressSpace);
  for (const abi::HiddenArgument& row : abi::kHiddenArguments) {
    if ((row.when == Printing && program_.printfFormats().empty()) || (row.when == LocalPointers && !addsLds)) continue;
    if (row.when == NoApertures && request_.chip->has(target::Feature::SegmentAddressing)) continue;
    kernel.arguments.push({row.kind, *kernel.hiddenOffset + row.offset, row.bytes});
  }
}

const wavecc_code_object* CodeObjectBuilder::finish() {
  wavecc_code_object result{.kernel_count = kernels_.size(),
                            .chip = lendText(arena_, request_.chip->name),
                            .pointer_bits = program_.pointerBits()};
  Vector<object::VariableEntry> variables(arena_);
  Vector<object::PointerEntry> pointers(arena_);
  for (const ir::ProgramVariable& variable : program_.variables()) {
    for (const ir::ProgramVariable::Pointer& pointer : variable.pointers)
      pointers.push({variables.size(), pointer.offset, pointer.bytes, pointer.variable, pointer.addend});
    variables.push({variable.name, variable.bytes, variable.alignment, variable.writable, variable.contents});
    if (variable.writable) result.variable_bytes += variable.bytes;
  }
  for (uint32_t i = 0; i < kernels_.size(); ++i) {
    Kernel& kernel = kernels_[i];
    for (object::CodeReference& reference : kernel.references)
      if (reference.variable == abi::kOwnConstants) reference.variable = variables.size();
    if (!kernel.constants.empty())
      variables.push({{}, uint32_t(kernel.constants.size()), kConstantsAlignment, false, kernel.constants});
    addHiddenArguments(kernel);
    entries_[i].arguments = kernel.arguments;
    entries_[i].references = kernel.references;
  }

  const std::span<const std::byte> file =
      object::writeCodeObject({*request_.chip, entries_, variables, pointers, program_.printfFormats()}, arena_);
  Vector<const wavecc_kernel*> list(arena_);
  for (uint32_t i = 0; i < kernels_.size(); ++i) {
    wavecc_kernel& description = kernels_[i].description;
    description.code_offset = entries_[i].fileOffset;
    // Only the file has the distances to variables.
    if (request_.outputs & WAVECC_OUTPUT_DISASSEMBLY) {
      const std::span code(reinterpret_cast<const uint32_t*>(&file[description.code_offset]), entries_[i].code.size());
      description.disassembly = lendText(arena_, isa::disassemble(*request_.chip, description.wave_size, code,
                                                                  {.labelPrefix = fmt::format(".L{}_", i)}));
    }
    list.push(lend(arena_, description));
  }
  result.kernels = list.data();
  result.data = file.data();
  result.bytes = file.size();
  return lend(arena_, result);
}

}  // namespace wavecc::compiler

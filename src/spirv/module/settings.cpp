#include "spirv/module/settings.h"

#include <algorithm>

#include "ir/limits.h"

#include "spirv/graphics/modes.h"
#include "support/nearest.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using Capability = spv::Capability;

struct CapabilityRange {
  Capability first;
  Capability last = first;
};

// Some allow more than the reader knows, which does no harm until the entry point reaches it.
constexpr CapabilityRange kAcceptedCapabilities[] = {
    {Capability::Matrix, Capability::Tessellation},
    {Capability::Float16Buffer, Capability::UniformDecoration},
    {Capability::FragmentShadingRateKHR, Capability::DeviceGroup},
    {Capability::MultiView, Capability::RoundingModeRTZ},
    {Capability::Float16ImageAMD, Capability::Int64ImageEXT},
    {Capability::ShaderClockKHR},
    {Capability::ShaderViewportIndexLayerEXT},
    {Capability::FragmentBarycentricKHR},
    {Capability::ShaderNonUniform, Capability::StorageTexelBufferArrayNonUniformIndexing},
    {Capability::VulkanMemoryModel, Capability::PhysicalStorageBufferAddresses},
    {Capability::DemoteToHelperInvocation},
    {Capability::AtomicFloat32MinMaxEXT, Capability::AtomicFloat64MinMaxEXT},
    {Capability::ExpectAssumeKHR},
    {Capability::DotProductInputAll, Capability::DotProduct},
    {kCooperativeMatrix},
    {Capability::BitInstructions, Capability::GroupNonUniformRotateKHR},
    {Capability::AtomicFloat32AddEXT, Capability::AtomicFloat64AddEXT},
    {kDotProductFloat16AccFloat32, kDotProductFloat16AccFloat16},
};

void checkCapability(const Instruction& instruction) {
  const auto capability = Capability(instruction[1]);
  const auto holds = [&](CapabilityRange range) { return range.first <= capability && capability <= range.last; };
  if (std::ranges::none_of(kAcceptedCapabilities, holds))
    instruction.unsupported("the capability {} is not supported", nameOf(capability));
}

Instruction chooseEntryPoint(const Module& module, const ReadOptions& options) {
  const std::string_view name = options.entryPoint;
  const std::string_view wanted = name.empty() ? "main" : name;
  std::optional<Instruction> chosen;
  std::optional<Instruction> last;
  uint32_t count = 0;
  for (const uint32_t offset : module.settings) {
    const Instruction entry = module.at(offset);
    if (entry.opcode() != OpEntryPoint) continue;
    last = entry;
    ++count;
    // Stages may share a name.
    const bool suits = stageOf(spv::ExecutionModel(entry[1])) == options.stage.value_or(ir::Stage::Compute);
    if (entry.string(3) == wanted && (!chosen || suits)) chosen = entry;
  }
  if (chosen) return *chosen;
  if (count == 0) failInvalid(Origin(module.size()), "the module ends without an OpEntryPoint");
  if (count == 1 && name.empty()) return *last;

  std::string names;
  for (const uint32_t offset : module.settings)
    if (const Instruction entry = module.at(offset); entry.opcode() == OpEntryPoint)
      names.append(names.empty() ? "" : ", ").append(entry.string(3));
  failInvalid(last->origin(), "no entry point is named \"{}\"{}; the module has: {}", wanted,
              NearestName(wanted).considerList(names).hint(), names);
}

void readMemoryModel(const Instruction& instruction, Settings& settings) {
  const auto addressing = spv::AddressingModel(instruction[1]);
  if (addressing != spv::AddressingModel::Logical && addressing != spv::AddressingModel::PhysicalStorageBuffer64)
    instruction.unsupported("the addressing model {} is not supported", nameOf(addressing));
  settings.vulkanMemoryModel = spv::MemoryModel(instruction[2]) == spv::MemoryModel::Vulkan;
}

// 16 and 64 bits have one switch between them for each control. These are what earlier modes have asked of it.
struct SharedSwitches {
  std::optional<bool> keepDenormals;
  std::optional<bool> roundToZero;
};

bool agree(const Instruction& instruction, std::optional<bool>& shared, bool wanted, std::string_view control) {
  if (shared.value_or(wanted) != wanted)
    instruction.unsupported("16-bit and 64-bit floats cannot differ in their {} mode", control);
  shared = wanted;
  return wanted;
}

void setDenormals(const Instruction& instruction, bool keep, ir::FloatMode& mode, SharedSwitches& shared) {
  mode.mustFlush |= !keep;
  if (instruction[3] == 32) {
    mode.keepDenormals32 = keep;
  } else {
    mode.keepDenormals16And64 = agree(instruction, shared.keepDenormals, keep, "denormal");
  }
}

void setRounding(const Instruction& instruction, bool toZero, ir::FloatMode& mode, SharedSwitches& shared) {
  if (instruction[3] == 32) {
    mode.roundToZero32 = toZero;
  } else {
    mode.roundToZero16And64 = agree(instruction, shared.roundToZero, toZero, "rounding");
  }
}

void readExecutionMode(const Instruction& instruction, Settings& settings, SharedSwitches& shared) {
  using enum spv::ExecutionMode;
  const auto mode = spv::ExecutionMode(instruction[2]);
  switch (mode) {
    case LocalSize:
    case LocalSizeId: settings.localSize = instruction; break;
    case DenormPreserve: setDenormals(instruction, true, settings.floatMode, shared); break;
    case DenormFlushToZero: setDenormals(instruction, false, settings.floatMode, shared); break;
    case SignedZeroInfNanPreserve: settings.floatMode.keepSpecialValues = true; break;
    case RoundingModeRTE: setRounding(instruction, false, settings.floatMode, shared); break;
    case RoundingModeRTZ: setRounding(instruction, true, settings.floatMode, shared); break;
    // The IR always reconverges.
    case SubgroupUniformControlFlowKHR: break;
    case Xfb: settings.captures = true; break;
    default:
      if (settings.graphics && readGraphicsMode(instruction, settings.stage, *settings.graphics)) break;
      if (mode != kMaximallyReconverges)
        instruction.unsupported("the execution mode {} is not supported", nameOf(mode));
  }
}

}  // namespace

std::array<uint32_t, 3> checkedWorkgroupSize(const Instruction& user, std::array<uint64_t, 3> size) {
  constexpr uint32_t kLanes = ir::limits::kWorkgroupLanes;
  const auto [x, y, z] = size;
  if (!x || !y || !z) user.invalid("the workgroup size {}x{}x{} is empty", x, y, z);
  if (x > kLanes || y > kLanes || z > kLanes || x * y * z > kLanes)
    user.unsupported("the workgroup size {}x{}x{} is over {} invocations", x, y, z, kLanes);
  return {uint32_t(x), uint32_t(y), uint32_t(z)};
}

std::optional<ir::Stage> stageOf(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModel::GLCompute: return ir::Stage::Compute;
    case spv::ExecutionModel::Kernel: return ir::Stage::Kernel;
    case spv::ExecutionModel::Vertex: return ir::Stage::Vertex;
    case spv::ExecutionModel::TessellationControl: return ir::Stage::TessellationControl;
    case spv::ExecutionModel::TessellationEvaluation: return ir::Stage::TessellationEvaluation;
    case spv::ExecutionModel::Geometry: return ir::Stage::Geometry;
    case spv::ExecutionModel::Fragment: return ir::Stage::Fragment;
    default: return std::nullopt;
  }
}

Settings readSettings(const Module& module, const ReadOptions& options, Arena& arena) {
  Settings settings{.entryPoint = chooseEntryPoint(module, options)};
  const Instruction& entry = settings.entryPoint;
  const auto model = spv::ExecutionModel(entry[1]);
  const std::optional<ir::Stage> stage = stageOf(model);
  if (!stage || stage == ir::Stage::Kernel) entry.unsupported("the execution model {} is not supported", nameOf(model));
  if (options.stage && options.stage != stage)
    entry.invalid("it is of a {} shader, but a {} shader was asked for", ir::nameOf(*stage),
                  ir::nameOf(*options.stage));
  settings.stage = *stage;
  if (stage != ir::Stage::Compute) settings.graphics = new (arena.allocate<ir::Graphics>(1)) ir::Graphics(arena);
  if (settings.graphics && options.controlModes) settings.graphics->tessellation.domain = options.controlModes->domain;

  bool hasMemoryModel = false;
  SharedSwitches shared;
  for (const uint32_t offset : module.settings) {
    const Instruction instruction = module.at(offset);
    switch (instruction.opcode()) {
      case OpCapability: checkCapability(instruction); break;
      case OpMemoryModel:
        readMemoryModel(instruction, settings);
        hasMemoryModel = true;
        break;
      case OpExecutionMode:
      case OpExecutionModeId:
        if (instruction[1] == entry[2]) readExecutionMode(instruction, settings, shared);
        break;
      default: break;
    }
  }
  if (!hasMemoryModel) entry.invalid("the module has no OpMemoryModel");
  return settings;
}

}  // namespace wavecc::spirv

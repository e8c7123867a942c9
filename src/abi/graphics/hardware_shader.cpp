// What all hardware stages have in common. A stage puts its own bits of RSRC1 and RSRC2 among its registers, and the
// rest is added here.
#include "abi/graphics/hardware_shader.h"

#include <algorithm>

#include "abi/graphics/geometry/vertex/prolog.h"
#include "abi/graphics/part_key.h"
#include "abi/graphics/pixel/pixel.h"
#include "target/graphics_registers.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

// By HardwareStage.
using Kind = target::ProgramKind;
constexpr Kind kKinds[] = {Kind::Hull, Kind::Geometry, Kind::Pixel, Kind::Local, Kind::Export, Kind::Vertex};

uint32_t commonRsrc2(const HardwareShader& shader, const ProgramRegisters& resources, const target::Chip& chip) {
  const target::ProgramRegisters& program = registersOf(shader.stage, chip);
  const uint32_t first = isMerged(shader.stage, chip) ? target::kMergedSystemSgprs : 0;
  uint32_t end = first;
  for (const Argument& argument : shader.interface.arguments)
    if (argument.isUserSgpr()) end = std::max<uint32_t>(end, argument.firstRegister + argument.dwords);
  const uint32_t count = end - first;
  using namespace target::rsrc2;
  return kScratchEnable.put(resources.scratchBytesPerWave != 0) | kUserSgprs.put(count) |
         program.rsrc2UserSgprsHigh.put(count > kUserSgprs.largest()) |
         target::rsrc2_graphics::kSharedVgprBlocks.put(resources.sharedVgprs / target::rsrc3::kSharedVgprBlock) |
         program.rsrc2LdsBlocks.put(resources.ldsBytes / program.ldsBlockBytes);
}

// A part runs in its shader's wave, which needs registers enough for both.
uint32_t rsrc1ForBoth(uint32_t shader, uint32_t part) {
  for (const BitField blocks : {target::rsrc1::kVgprBlocks, target::rsrc1::kSgprBlocks})
    shader = (shader & ~blocks.put(blocks.largest())) | blocks.put(std::max(blocks.get(shader), blocks.get(part)));
  return shader;
}

}  // namespace

HardwareShader startHardwareShader(HardwareStage stage, ir::Shader& shader, const Layout& layout,
                                   uint32_t addressHigh) {
  Arena& arena = *shader.arena;
  return {.stage = stage,
          .stages = shader.stage,
          .function = ir::Function(shader),
          .interface = {layout.copy(arena), addressHigh, Arguments(arena)},
          .handedOn = Arguments(arena),
          .registers = Vector<RegisterValue>(arena),
          .parameters = Vector<uint32_t>(arena),
          .parameterControls = Vector<uint32_t>(arena),
          .partKey = Vector<uint8_t>(arena)};
}

HardwareShader makePart(std::span<const uint8_t> bytes, const GraphicsState& state, Arena& arena) {
  PartKey* key = new (arena.allocate<PartKey>(1)) PartKey(unpackPartKey(bytes, arena));
  HardwareShader part = (key->stage == HardwareStage::Pixel ? makeEpilog : makeProlog)(*key, state, arena);
  part.key = key;
  part.isPart = true;
  return part;
}

ProgramRegisters finishRegisters(HardwareShader& shader, const Demand& demand, const target::Chip& chip) {
  const target::ProgramRegisters& program = registersOf(shader.stage, chip);
  for (RegisterValue& each : shader.registers) each.address = target::addressOn(chip, each.address);
  ProgramRegisters resources = allocateResources(*shader.function.shader, demand, chip);
  if (shader.isPart) {
    resources.rsrc1 = rsrc1ForBoth(shader.key->rsrc1, resources.rsrc1);
    shader.registers.push({program.rsrc1, resources.rsrc1});
    return resources;
  }

  resources.rsrc1 =
      shader.rsrc1 | (resources.rsrc1 & ~target::rsrc1::kMemoryOrdered.put(1)) | program.rsrc1MemoryOrdered.put(1);
  resources.rsrc2 = shader.rsrc2 | commonRsrc2(shader, resources, chip);
  if (demand.traps)
    resources.rsrc2 |=
        target::rsrc2::trapBits(chip, target::memoryViolationEnable(chip, kKinds[unsigned(shader.stage)]));
  shader.registers.push({program.rsrc1, resources.rsrc1});
  shader.registers.push({program.rsrc2, resources.rsrc2});
  if (shader.key) {
    if (resources.sharedVgprs) failInternal(Origin::Unknown, "a shader with a prolog or an epilog has shared VGPRs");
    shader.key->rsrc1 = resources.rsrc1;
    shader.partKey = packPartKey(*shader.key, shader.function.arena());
  }
  return resources;
}

const target::ProgramRegisters& registersOf(HardwareStage stage, const target::Chip& chip) {
  return target::programRegisters(chip, kKinds[unsigned(stage)]);
}

bool isMerged(HardwareStage stage, const target::Chip& chip) {
  return chip.has(target::Feature::MergedStages) && (stage == HardwareStage::Hull || stage == HardwareStage::Geometry);
}

uint32_t userDataRegister(HardwareStage stage, const Argument& argument, const target::Chip& chip) {
  const target::ProgramRegisters& program = registersOf(stage, chip);
  const uint32_t first = isMerged(stage, chip) ? target::kMergedSystemSgprs : 0;
  return argument.firstRegister < first ? program.pointer : program.userData + 4 * (argument.firstRegister - first);
}

}  // namespace wavecc::abi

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

constexpr uint32_t kSharedVgprBlock = 8;

struct StageFacts {
  target::ProgramRegisters registers;
  BitField ldsBlocks;
  uint32_t firstUserSgpr;
};

constexpr StageFacts kStages[] = {
    {target::kHullProgram, target::rsrc2_hs::kLdsBlocks, target::kMergedSystemSgprs},
    {target::kGeometryProgram, target::rsrc2_gs::kLdsBlocks, target::kMergedSystemSgprs},
    {target::kPixelProgram, target::rsrc2_ps::kExtraLdsBlocks, 0},
};

uint32_t& registerAt(HardwareShader& shader, uint32_t address) {
  RegisterValue* found = std::ranges::find(shader.registers, address, &RegisterValue::address);
  return (found == shader.registers.end() ? shader.registers.push({address, 0}) : *found).value;
}

uint32_t commonRsrc2(const Arguments& arguments, const ProgramRegisters& resources, const StageFacts& stage) {
  uint32_t end = stage.firstUserSgpr;
  for (const Argument& argument : arguments)
    if (argument.isUserSgpr()) end = std::max<uint32_t>(end, argument.firstRegister + argument.dwords);
  const uint32_t count = end - stage.firstUserSgpr;
  using namespace target::rsrc2;
  return kScratchEnable.put(resources.scratchBytesPerWave != 0) | kUserSgprs.put(count % (kUserSgprs.largest() + 1)) |
         target::rsrc2_graphics::kUserSgprsHigh.put(count > kUserSgprs.largest()) |
         target::rsrc2_graphics::kSharedVgprBlocks.put(resources.sharedVgprs / kSharedVgprBlock) |
         stage.ldsBlocks.put(resources.ldsBytes / kLdsBlockBytes);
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
  using target::rsrc1::kVgprBlocks;
  const StageFacts& stage = kStages[unsigned(shader.stage)];
  ProgramRegisters resources = allocateResources(*shader.function.shader, demand, chip);
  uint32_t& rsrc1 = registerAt(shader, stage.registers.rsrc1);
  if (shader.isPart) {
    const uint32_t blocks = std::max(kVgprBlocks.get(shader.key->rsrc1), kVgprBlocks.get(resources.rsrc1));
    resources.rsrc1 = rsrc1 = (shader.key->rsrc1 & ~kVgprBlocks.put(kVgprBlocks.largest())) | kVgprBlocks.put(blocks);
    return resources;
  }

  resources.rsrc1 = rsrc1 |=
      (resources.rsrc1 & ~target::rsrc1::kMemoryOrdered.put(1)) | stage.registers.rsrc1MemoryOrdered.put(1);
  resources.rsrc2 = registerAt(shader, stage.registers.rsrc2) |=
      commonRsrc2(shader.interface.arguments, resources, stage);
  if (shader.key) {
    // Shared VGPRs are numbered from the end of the others, which a part may move.
    if (resources.sharedVgprs)
      failUnsupported(Origin::Unknown, "on {}, a wave64 shader with a prolog or an epilog cannot shuffle", chip.name);
    shader.key->rsrc1 = resources.rsrc1;
    shader.partKey = packPartKey(*shader.key, shader.function.arena());
  }
  return resources;
}

uint32_t programRegister(HardwareStage stage, const target::Chip&) { return kStages[unsigned(stage)].registers.code; }

uint32_t userDataRegister(HardwareStage stage, const Argument& argument, const target::Chip& chip) {
  const StageFacts& facts = kStages[unsigned(stage)];
  if (argument.firstRegister < facts.firstUserSgpr)
    return stage == HardwareStage::Hull ? target::hullPointerRegister(chip) : target::geometryPointerRegister(chip);
  return facts.registers.userData + 4 * (argument.firstRegister - facts.firstUserSgpr);
}

}  // namespace wavecc::abi

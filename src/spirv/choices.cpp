// Lists a module's entry points and specialisation constants, without reading any code.
#include "spirv/module/settings.h"
#include "spirv/reader.h"
#include "support/bits.h"
#include "support/hash_map.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using Kind = SpecializationConstant::Kind;

SpecializationConstant describeConstant(const Module& module, const Instruction& constant, uint32_t id) {
  if (constant.opcode() != OpSpecConstant) return {id, {}, Kind::Bool, 1, constant.opcode() == OpSpecConstantTrue};
  const Instruction type = module.definition(constant, constant[1]);
  if (type.opcode() != OpTypeInt && type.opcode() != OpTypeFloat) constant.invalid("its type is not a number");
  Kind kind = Kind::Float;
  if (type.opcode() == OpTypeInt) kind = type[3] ? Kind::Signed : Kind::Unsigned;
  const uint32_t width = type[2];
  if (width < 8 || width > 64) type.unsupported("a width of {} bits is not supported", width);
  return {id, {}, kind, width, constant.literal(3, width) & lowBits(width)};
}

}  // namespace

Choices listChoices(std::span<const uint32_t> words) {
  Arena arena;
  const Module module(words, arena);
  HashMap<std::string_view> names(arena);
  Choices choices;
  for (const Instruction instruction : module.globalSection()) {
    switch (instruction.opcode()) {
      case OpEntryPoint:
        if (const std::optional<ir::Stage> stage = stageOf(spv::ExecutionModel(instruction[1])))
          choices.entryPoints.push_back({std::string(instruction.string(3)), *stage});
        break;
      case OpName: names[instruction[1]] = instruction.string(2); break;
      case OpSpecConstant:
      case OpSpecConstantTrue:
      case OpSpecConstantFalse:
        if (const std::optional<uint32_t> id = module.decoration(instruction.result(), spv::Decoration::SpecId))
          choices.constants.emplace_back(describeConstant(module, instruction, *id)).name = names[instruction.result()];
        break;
      default: break;
    }
  }
  return choices;
}

}  // namespace wavecc::spirv

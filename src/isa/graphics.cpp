#include "isa/graphics.h"

namespace wavecc::isa {
namespace {

using enum Family;

constexpr unsigned kAttributes = 33;

struct TargetRange {
  uint8_t first, count;
  Family since, until;
  char name[16];
};

constexpr TargetRange kTargets[] = {
    {0, 8, Gfx6, Gfx12, "mrt"},
    {ExportControl::kDepth, 1, Gfx6, Gfx12, "mrtz"},
    {ExportControl::kNull, 1, Gfx6, Gfx10, "null"},
    {ExportControl::kPosition0, 4, Gfx6, Gfx12, "pos"},
    {ExportControl::kPosition0 + 4, 1, Gfx10, Gfx12, "pos4"},
    {ExportControl::kPrimitive, 1, Gfx10, Gfx12, "prim"},
    {ExportControl::kDualSource0, 2, Gfx11, Gfx12, "dual_src_blend"},
    {ExportControl::kParameter0, 32, Gfx6, Gfx10, "param"},
};

const TargetRange* findTarget(const target::Chip& chip, unsigned target) {
  for (const TargetRange& range : kTargets)
    if (target - range.first < range.count && familyOf(chip) >= range.since && familyOf(chip) <= range.until)
      return &range;
  return nullptr;
}

const char* whyIllegalExport(const target::Chip& chip, const Instruction& instruction) {
  const ExportControl control = exportControl(instruction);
  if (!findTarget(chip, control.target)) return "the chip lacks this export target";
  if ((control.compressed || control.masksPixels) && familyOf(chip) >= Family::Gfx11)
    return "the chip has neither compr nor vm";
  if (instruction.modifiers.indexEnable && familyOf(chip) < Family::Gfx11) return "the chip cannot export by rows";
  for (unsigned i = 0; i < instruction.sources.size(); ++i) {
    if (instruction.sources[i] == Operand::None) continue;
    if (!isVgpr(instruction.sources[i])) return "the sources must be VGPRs";
    if (control.compressed && i >= 2) return "a compressed export has only two sources";
  }
  return nullptr;
}

const char* whyIllegalParameter(const target::Chip& chip, const Instruction& instruction) {
  const ParameterControl control = parameterControl(instruction);
  if (control.dword / 4 >= kAttributes) return "there is no such attribute";
  const unsigned lastVertex = instruction.opcode == Opcode::v_interp_mov_f32 ? ParameterControl::kP0 : 0;
  const unsigned longestWait = instruction.encoding == Encoding::LdsDirect ? ParameterControl::kNoValuWait : 0;
  return control.vertex > lastVertex || control.valuWait > longestWait ||
                 control.skipsMemoryWait > (familyOf(chip) >= Gfx12)
             ? "the immediate is out of range"
             : nullptr;
}

const char* whyIllegalInterpolation(const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  unsigned halves = is16Bit(opcode.results[0]) ? 0b1000 : 0;
  for (unsigned i = 0; i < opcode.sourceCount; ++i) halves |= unsigned{is16Bit(opcode.sources[i])} << i;
  if (instruction.modifiers.opsel & ~halves) return "opsel chooses a half that it cannot";
  return uint32_t(instruction.modifiers.immediate) > kNoInterpolationWait ? "the wait is out of range" : nullptr;
}

}  // namespace

std::string exportTargetName(const target::Chip& chip, unsigned target) {
  const TargetRange* range = findTarget(chip, target);
  if (!range) return {};
  return range->count == 1 ? range->name : range->name + std::to_string(target - range->first);
}

const char* whyIllegalGraphics(const target::Chip& chip, const Instruction& instruction) {
  const Modifiers& modifiers = instruction.modifiers;
  const bool isLong = instruction.encoding == Encoding::Vinterp;
  if (modifiers.absolute || modifiers.outputModifier || modifiers.extension != Extension::None || modifiers.glc ||
      modifiers.slc || modifiers.dlc || (!isLong && (modifiers.negate || modifiers.opsel || modifiers.clamp)))
    return "the opcode cannot take these modifiers";
  if (instruction.encoding == Encoding::Exp) return whyIllegalExport(chip, instruction);

  const OpcodeInfo& opcode = info(instruction.opcode);
  if (!isVgpr(instruction.results[0])) return "the result must be a VGPR";
  for (unsigned i = 0; i < opcode.sourceCount; ++i)
    if (opcode.sources[i] != OperandType::None && !isVgpr(instruction.sources[i])) return "the sources must be VGPRs";
  if (opcode.has(Trait::Accumulates) && instruction.sources[2] != instruction.results[0])
    return "the accumulator must be the result";
  return isLong ? whyIllegalInterpolation(instruction) : whyIllegalParameter(chip, instruction);
}

}  // namespace wavecc::isa

#include "isa/image.h"

#include <bit>

#include "support/bits.h"

namespace wavecc::isa {
namespace {

using enum ImagePart;

constexpr unsigned kFirstImageOpcode = unsigned(Opcode::image_load);

constexpr ImageInfo kImageInfo[] = {
#define LIST(...) {__VA_ARGS__}
#define IMAGE(name, gfx6, gfx8, gfx9, gfx10, gfx11, gfx12, kind, parts) {ImageKind::kind, LIST parts},
#include "isa/opcodes/image.def"
#undef LIST
};

unsigned dataDwords(const Instruction& instruction) {
  const ImageControl control = imageControl(instruction);
  const bool isGather = imageInfo(instruction.opcode).kind == ImageKind::Gather;
  const unsigned values = isGather ? 4 : std::popcount(control.components);
  return (control.data16 ? divideRoundingUp(values, 2) : values) + control.hasStatus;
}

}  // namespace

const ImageInfo& imageInfo(Opcode opcode) { return kImageInfo[unsigned(opcode) - kFirstImageOpcode]; }

Opcode findImageOpcode(ImageKind kind, ImageParts parts) {
  for (unsigned i = 0; i < std::size(kImageInfo); ++i)
    if (kImageInfo[i].kind == kind && kImageInfo[i].parts == parts) return Opcode(kFirstImageOpcode + i);
  return Opcode::Count;
}

unsigned imageAddressDwords(Opcode opcode, ImageControl control) {
  const auto [kind, parts] = imageInfo(opcode);
  const DimensionInfo& dimension = info(control.dimension);
  const unsigned packable = (kind == ImageKind::Query ? 0 : dimension.coordinates) + parts.hasAny({Lod, Clamp});
  return parts.has(Offset) + parts.has(Bias) + parts.has(Compare) + (parts.has(Gradients) ? 2 * dimension.axes : 0) +
         (control.address16 ? divideRoundingUp(packable, 2) : packable);
}

unsigned imageSourceDwords(const Instruction& instruction, unsigned index) {
  const OperandType type = info(instruction.opcode).sources[index];
  const ImageControl control = imageControl(instruction);
  if (index == 1) return control.isScattered ? 1 : imageAddressDwords(instruction.opcode, control);
  return index == 3 && type != OperandType::None ? dataDwords(instruction) : dwords(type, 32);
}

unsigned imageResultDwords(const Instruction& instruction) {
  if (info(instruction.opcode).has(Trait::Store)) return 0;
  return dataDwords(instruction) >> isImageCompareSwap(instruction.opcode);
}

const char* whyIllegalImageControl(const target::Chip& chip, const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  const auto [kind, parts] = imageInfo(instruction.opcode);
  const ImageControl control = imageControl(instruction);
  if (instruction.modifiers.immediate != packImageControl(control)) return "the image control bits do not exist";
  if (!control.components) return "it moves no component";
  if (kind == ImageKind::Gather && !std::has_single_bit(control.components)) return "a gather takes one component";
  if (opcode.has(Trait::Atomic)) {
    const unsigned values = isImageCompareSwap(instruction.opcode) ? 2 : 1;
    if (control.components != lowBits(values) && control.components != lowBits(2 * values))
      return "dmask must cover an atomic's 32-bit or 64-bit values";
  }
  if (control.hasStatus && !opcode.has(Trait::Load)) return "only a load gives a status";
  if (control.data16 && (opcode.has(Trait::Atomic) || kind == ImageKind::Query || kind == ImageKind::LodQuery))
    return "the opcode has no 16-bit data";
  const bool needsLevels = usesSampler(instruction) || (kind != ImageKind::Query && parts.has(Lod));
  if (needsLevels && control.dimension >= ImageDimension::Multisampled)
    return "a multisampled image takes no sampler and no level";
  const Family family = familyOf(chip);
  if ((control.address16 || control.data16) && family < Family::Gfx9) return "the chip has no packed image operands";
  if (control.isUnnormalised && family >= Family::Gfx12 && !usesSampler(instruction))
    return "only a sample takes unorm";
  if (!control.isScattered) return nullptr;
  if (!chip.has(target::Feature::ScatteredAddresses)) return "the address must be a run of registers";
  const unsigned dwords = imageAddressDwords(instruction.opcode, control);
  if (dwords == 1) return "an address of one register cannot be scattered";
  if (family >= Family::Gfx12 && usesSampler(instruction) && dwords >= kMostScatteredRanges &&
      instruction.literal >> 24 != (instruction.literal >> 16 & 0xff) + 1)
    return "a sample's address has only four ranges";
  return dwords > kMostScatteredRanges && familyOf(chip) < Family::Gfx11 ? "the scattered address is too long"
                                                                         : nullptr;
}

}  // namespace wavecc::isa

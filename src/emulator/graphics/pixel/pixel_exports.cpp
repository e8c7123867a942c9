#include "emulator/graphics/pixel/pixel_exports.h"

#include <algorithm>
#include <bit>

#include "emulator/vector/float_bits.h"
#include "emulator/wave/junk.h"
#include "isa/graphics.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using isa::ExportControl;
using isa::Operand;

constexpr uint32_t kOne = 0x3f800000;
constexpr uint8_t kFormatDwords[] = {0, 1, 2, 2, 2, 2, 2, 2, 2, 4};

bool isPacked(ExportFormat format) { return format >= ExportFormat::Float16 && format <= ExportFormat::Sint16; }

uint32_t widen(ExportFormat format, uint16_t half) {
  switch (format) {
    case ExportFormat::Float16: return bitsOf(halfToFloat(half));
    case ExportFormat::Unorm16: return bitsOf(float(half) / 65535);
    case ExportFormat::Snorm16: return bitsOf(std::max(float(int16_t(half)) / 32767, -1.0F));
    case ExportFormat::Sint16: return uint32_t(signExtend(half, 16));
    default: return half;
  }
}

uint32_t sourceCount(const isa::Instruction& instruction) {
  uint32_t count = instruction.sources.size();
  while (count > 0 && instruction.sources[count - 1] == Operand::None) --count;
  return count;
}

}  // namespace

ExportRules::ExportRules(const DrawContext& context, bool blendsTwoSources)
    : chip(context.chip),
      mayKill(db_shader_control::kKill.get(context.registers.get(db_shader_control::kAddress))),
      swizzlesTwoSources(blendsTwoSources && chip.has(Feature::SwizzledDualSource)) {
  const RegisterFile& registers = context.registers;
  const uint64_t fields = registers.get(kSpiShaderColFormat) | uint64_t{registers.get(kSpiShaderZFormat)} << 32;
  uint32_t targets = 0;
  for (uint32_t slot = 0; slot < kExportSlots; ++slot) {
    formats[slot] = ExportFormat(fields >> 4 * slot & 15);
    requireState(formats[slot] <= ExportFormat::Abgr32, "an export has no format that the hardware knows");
    if (slot < kDepthSlot && (registers.get(kCbShaderMask) >> 4 * slot & 15)) ++targets;
  }
  for (uint32_t slot = 0; slot < targets; ++slot)
    requireState(formats[slot] != ExportFormat::None,
                 "SPI_SHADER_COL_FORMAT has a gap, or CB_SHADER_MASK more targets");
  neededSlots = lowBits(blendsTwoSources ? 2 : targets) | uint32_t{formats[kDepthSlot] != ExportFormat::None}
                                                              << kDepthSlot;
  requireState(!blendsTwoSources || formats[0] == formats[1], "the two sources of a blend need one export format");
  requireState(!mayKill || fields != 0, "a shader that kills pixels needs some export format, or its mask is ignored");
}

void PixelExports::begin(const ExportRules& rules, uint64_t pixels) {
  rules_ = &rules;
  pixels_ = live_ = pixels;
  isDone_ = hasMask_ = false;
  exportedSlots_ = 0;
  lanes_ = {};
}

void PixelExports::add(Wave& wave, const isa::Instruction& instruction) {
  const ExportControl control = isa::exportControl(instruction);
  requireExport(!isDone_, "the wave exports after its export with `done`");
  isDone_ = control.done;
  if (rules_->chip.has(Feature::ExportFlags) ? control.masksPixels : control.done) {
    hasMask_ = true;
    live_ = pixels_ & wave.exec();
    requireExport(rules_->mayKill || live_ == pixels_, "pixels are killed, and DB_SHADER_CONTROL does not allow that");
  }
  if (control.target == ExportControl::kNull) return;

  const bool isSwizzled = uint32_t(control.target - ExportControl::kDualSource0) < 2;
  const uint32_t slot = isSwizzled ? control.target - ExportControl::kDualSource0 : control.target;
  requireExport(slot < kExportSlots, "the pixel stage has no such export target");
  // From gfx11, an empty export to the first target stands for the null one.
  if (sourceCount(instruction) == 0 && slot == 0 && (!(rules_->neededSlots & 1) || live_ == 0)) return;
  requireExport(isSwizzled == (rules_->swizzlesTwoSources && slot < 2),
                "the dual-source targets are for a blend of two sources, and that needs them on this chip");
  requireExport(!(exportedSlots_ >> slot & 1), "the target is exported twice");
  requireExport(slot != kDepthSlot || exportedSlots_ == 0 || !rules_->chip.has(Feature::CoverageInDepthExport),
                "this chip needs the depth export first");
  requireExport(
      slot != kDepthSlot || instruction.sources[0] != Operand::None || !rules_->chip.has(Erratum::DepthExportMask),
      "this chip drops a depth export that does not enable x");
  checkFormat(instruction, slot);
  exportedSlots_ |= 1 << slot;
  lanes_[slot] = wave.exec();
  isSwizzled ? copySwizzled(wave, instruction, slot) : copy(wave, instruction, slot);
}

void PixelExports::checkFormat(const isa::Instruction& instruction, uint32_t slot) const {
  const ExportFormat format = rules_->formats[slot];
  const uint32_t dwords = sourceCount(instruction);
  const uint32_t most =
      format == ExportFormat::Ar32 ? ar32AlphaSource(rules_->chip) + 1 : kFormatDwords[unsigned(format)];
  const bool saysPacked = rules_->chip.has(Feature::ExportFlags) && dwords != 0;
  requireExport(format != ExportFormat::None && dwords <= most &&
                    (!saysPacked || isa::exportControl(instruction).compressed == isPacked(format)),
                "the export disagrees with format {}, which the registers give its target", unsigned(format));
}

void PixelExports::copy(Wave& wave, const isa::Instruction& instruction, uint32_t slot) {
  for (uint32_t i = 0; i < 4; ++i) {
    const Operand source = instruction.sources[i];
    for (const uint32_t lane : wave.activeLanes())
      values_[slot][lane][i] = source == Operand::None ? junkWord(i) : wave.lane(source, lane);
  }
}

// One export has both colours of the even pixels, and the other those of the odd. A pixel's two are in its pair of
// lanes, whether or not the other lane is active.
void PixelExports::copySwizzled(Wave& wave, const isa::Instruction& instruction, uint32_t parity) {
  for (uint32_t i = 0; i < 4; ++i) {
    const Operand source = instruction.sources[i];
    for (uint32_t lane = 0; lane < wave.size; ++lane)
      values_[lane % 2][lane - lane % 2 + parity][i] = source == Operand::None ? junkWord(i) : wave.lane(source, lane);
  }
}

void PixelExports::checkComplete() const {
  const bool mustExport =
      !pixelsMayExportNothing(rules_->chip) ||
      std::ranges::any_of(rules_->formats, [](ExportFormat each) { return each != ExportFormat::None; });
  requireExport(isDone_ || !mustExport, "the wave ends without an export with `done`");
  requireExport(hasMask_ || !mustExport, "the wave ends without an export with `vm`");
  for (const uint32_t slot : LanesOf{rules_->neededSlots}) {
    if (const uint64_t missing = live_ & ~lanes_[slot]) {
      fault(Fault::Kind::Export, std::countr_zero(missing), "the wave ends, and a pixel has not exported {}",
            isa::exportTargetName(rules_->chip, slot));
    }
  }
}

Texel PixelExports::value(uint32_t slot, uint32_t lane) const {
  const ExportFormat format = rules_->formats[slot];
  const Texel& dwords = values_[slot][lane];
  switch (format) {
    case ExportFormat::R32: return {dwords[0], 0, 0, kOne};
    case ExportFormat::Gr32: return {dwords[0], dwords[1], 0, kOne};
    case ExportFormat::Ar32: return {dwords[0], 0, 0, dwords[ar32AlphaSource(rules_->chip)]};
    case ExportFormat::Abgr32: return dwords;
    default:
      return {widen(format, dwords[0]), widen(format, dwords[0] >> 16), widen(format, dwords[1]),
              widen(format, dwords[1] >> 16)};
  }
}

}  // namespace wavecc::emulator

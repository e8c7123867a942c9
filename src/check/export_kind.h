// Exports of one kind finish in order, and the last of each kind says that it is.
#pragma once

#include "isa/graphics.h"

namespace wavecc::check {

enum class ExportKind : uint8_t { None, Pixel, Position, Primitive, Parameter };

inline ExportKind exportKindOf(const isa::Instruction& instruction) {
  using isa::ExportControl;
  if (instruction.encoding != isa::Encoding::Exp) return ExportKind::None;
  const unsigned target = isa::exportControl(instruction).target;
  if (target >= ExportControl::kParameter0) return ExportKind::Parameter;
  if (target == ExportControl::kPrimitive) return ExportKind::Primitive;
  return target >= ExportControl::kPosition0 && target < ExportControl::kPrimitive ? ExportKind::Position
                                                                                   : ExportKind::Pixel;
}

}  // namespace wavecc::check

// Sends a fragment shader's outputs to the colour and depth units, in the formats that the targets call for.
#pragma once

#include "abi/graphics/hardware_shader.h"
#include "ir/hardware.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {

// All that the exports depend on, apart from the state. It is plain words, so that a part key can hold it.
struct PixelOutputs {
  // The components of the colours, and then depth, stencil reference and sample mask.
  static constexpr unsigned kDepth = 4 * ir::kColourTargets, kStencil = kDepth + 1, kMask = kDepth + 2,
                            kCount = kDepth + 3;
  using Set = EnumSet<unsigned, uint64_t>;

  static unsigned indexOf(ir::Place place) {
    const ir::Slot slot = ir::slotOf(place);
    return slot < ir::Slot::Depth ? place : kDepth + unsigned(slot) - unsigned(ir::Slot::Depth);
  }

  Set written, narrow, isSigned;  // A narrow one has 16 bits.
  uint32_t depthControl = 0;      // The bits of DB_SHADER_CONTROL that do not depend on the exports.
  uint32_t padding = 0;
};

using PixelValues = std::array<ir::Value, PixelOutputs::kCount>;

class PixelExports {
 public:
  PixelExports(const PixelOutputs& outputs, const GraphicsState& state, const target::Chip& chip);

  // Outside every scope, with only the living lanes active.
  void emit(ir::Builder& builder, PixelValues values) const;
  void addRegisters(Vector<RegisterValue>& registers) const;

  // The export of a wave that has nothing to give.
  ir::Export nothing() const;

 private:
  struct Colour {
    target::ExportFormat format = target::ExportFormat::None;
    uint8_t components = 0;                // That the format carries and the shader writes.
    std::array<uint8_t, 4> integerBits{};  // Not zero where the target would not clamp.
  };
  struct Pending {
    ir::Export what;
    std::array<ir::Value, 4> dwords;
  };

  uint8_t written(unsigned location) const { return outputs_.written.bits() >> 4 * location & 0xf; }
  void chooseColour(unsigned location, const ColourTarget& target);
  target::ExportFormat depthFormat() const;
  bool mustExport() const;
  bool exportsColour() const;

  Pending depthExport(ir::Builder& builder, const PixelValues& values) const;
  Pending colourExport(ir::Builder& builder, const PixelValues& values, unsigned location) const;
  ir::Value packPair(ir::Builder& builder, const PixelValues& values, const Colour& colour, unsigned first) const;
  ir::Value widen(ir::Builder& builder, const PixelValues& values, unsigned index, bool isInteger) const;

  const PixelOutputs& outputs_;
  const GraphicsState& state_;
  const target::Chip& chip_;
  std::array<Colour, ir::kColourTargets> colours_;
  uint8_t integerTargets_ = 0;
  bool coverageInDepth_ = false;
};

}  // namespace wavecc::abi

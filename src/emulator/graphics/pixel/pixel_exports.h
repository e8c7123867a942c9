// What one wave of the pixel stage exports, checked against the registers that announce it.
#pragma once

#include <optional>

#include "emulator/graphics/stage_program.h"
#include "target/formats/texel.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

// A slot for each colour export, and then that of depth.
constexpr uint32_t kDepthSlot = target::kColourTargets, kExportSlots = kDepthSlot + 1;

struct ExportRules {
  ExportRules(const DrawContext& context, bool blendsTwoSources);

  const target::Chip& chip;
  std::array<target::ExportFormat, kExportSlots> formats{};
  uint32_t neededSlots = 0;  // A bit for each.
  bool mayKill;
  bool swizzlesTwoSources;
};

class PixelExports {
 public:
  // `pixels` are the lanes that are no helpers.
  void begin(const ExportRules& rules, uint64_t pixels);
  void add(Wave& wave, const isa::Instruction& instruction);
  void checkComplete() const;

  bool lives(uint32_t lane) const { return live_ >> lane & 1; }
  // Floats or integers, with 0, 0, 0 and 1 for the components that the format lacks.
  target::Texel value(uint32_t slot, uint32_t lane) const;

 private:
  void checkFormat(const isa::Instruction& instruction, uint32_t slot) const;
  void copy(Wave& wave, const isa::Instruction& instruction, uint32_t slot);
  void copySwizzled(Wave& wave, const isa::Instruction& instruction, uint32_t parity);

  const ExportRules* rules_ = nullptr;
  uint64_t pixels_ = 0;
  uint64_t live_ = 0;
  bool isDone_ = false;
  bool hasMask_ = false;
  uint32_t exportedSlots_ = 0;
  std::array<uint64_t, kExportSlots> lanes_{};
  std::array<std::array<target::Texel, 64>, kExportSlots> values_;
};

}  // namespace wavecc::emulator

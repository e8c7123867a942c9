// A draw with programs written by hand, whose text, registers and vertices a test may change before it runs them.
//
// The geometry program, or without NGG the vertex program, fetches a Vertex into v[24:35] and exports it. The pixel
// program interpolates the colour into v[20:23] and exports that. The targets are kSide pixels square: colour as four
// floats, depth as one, and stencil.
#pragma once

#include <string>
#include <vector>

#include "../configurations.h"
#include "emulator/graphics/draw.h"
#include "target/graphics_registers.h"
#include "target/render_targets.h"
#include "target/state_registers.h"

namespace wavecc::emulator {

using Floats = std::array<float, 4>;

struct Vertex {
  Floats position;
  Floats colour = {1, 1, 1, 1};
  Floats extra = {};  // The second position export, if there is one.
};

class TestDraw {
 public:
  static constexpr uint32_t kSide = 8;

  explicit TestDraw(const Configuration& configuration, uint32_t samples = 1);

  // A vertex that lands at these window coordinates.
  static Vertex at(float x, float y, Floats colour = {1, 1, 1, 1}, float depth = 0.5, float w = 1);
  // A clockwise triangle that covers the window.
  void cover(Floats value = {1, 1, 1, 1}, float z = 0.5);

  const target::ProgramRegisters& program(target::ProgramKind kind) const { return programRegisters(chip, kind); }
  void setUserData(target::ProgramKind kind, uint32_t first, const std::array<uint32_t, 4>& descriptor);
  // What a chip without NGG starts with.
  void useLegacyStages();

  // Replaces text that must be in one of the programs.
  void edit(std::string_view from, std::string_view to);
  void addBits(uint32_t address, uint32_t bits) { registers.set(address, registers.get(address) | bits); }
  void setTopology(target::Topology topology, target::OutputPrimitive primitive);
  void exportExtra(uint32_t outputs);
  void blend(target::BlendFactor source, target::BlendFactor stored,
             target::BlendOperation operation = target::BlendOperation::Add);
  // The instructions that read a channel of the colour at the leading vertex, or at one of the two after it.
  std::string loadParameter(uint32_t vgpr, char channel, uint32_t corner) const;

  DrawResult run();
  // The fault's message, or nothing.
  std::string fault();

  template <typename T>
  T& texel(const target::ImageDescription& image, uint32_t x, uint32_t y, uint32_t sample = 0, uint32_t layer = 0) {
    const uint64_t offset =
        layer * target::layerPitch(image.shape) + target::levelLayout(image.shape, 0).offsetOf(x, y, 0);
    return reinterpret_cast<T*>(memory.view(image.address + offset, sizeof(T)).data())[sample];
  }
  Floats& colourAt(uint32_t x, uint32_t y, uint32_t sample = 0) { return texel<Floats>(colour, x, y, sample); }
  // Red as one digit for each pixel, with a dot for zero and a space between rows.
  std::string picture(uint32_t layer = 0);

  const target::Chip& chip;
  const uint32_t waveSize;
  const bool isRdna3;
  Memory memory;
  target::RegisterFile registers;
  target::ImageDescription colour, depth, stencil;
  std::array<uint32_t, 4> globalShare{};
  Draw draw;
  std::vector<Vertex> vertices;
  std::string local, hull, exported, geometry, vertex, pixel;

 private:
  void setPrograms();
  void useNgg();
  void setState(uint32_t samples);
  void load(target::ProgramKind kind, const std::string& text);
};

}  // namespace wavecc::emulator

// Exports, messages and interpolation. The stage's port has the data; here are the lanes and the waits.
#include "isa/graphics.h"

#include <cfenv>
#include <cmath>

#include "emulator/vector/float_bits.h"
#include "emulator/wave/action.h"
#include "emulator/wave/stage_port.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using isa::Operand;

constexpr uint32_t kQuadLanes = 4;

Action prepareExport(const Site& site) {
  return [instruction = site.instruction, offset = site.offset](Wave& wave) {
    portOf(wave).exportValues(wave, instruction);
    wave.scoreboard.issue(Queue::Export, {.lanes = wave.exec(), .offset = offset, .sources = instruction.sources});
  };
}

// Other messages are not a graphics stage's.
Action prepareMessage(const Site& site) {
  constexpr BitField kKind{0, 4}, kCut{4, 1}, kEmit{5, 1}, kStream{8, 2};
  constexpr uint32_t kGeometry = 2, kGeometryDone = 3;
  const target::Chip& chip = *site.dispatch.chip;
  const int32_t immediate = site.instruction.modifiers.immediate;
  if (immediate == isa::kAllocateExportsMessage && chip.has(target::Feature::Ngg))
    return [](Wave& wave) { portOf(wave).allocateExports(wave); };
  const uint32_t kind = kKind.get(immediate);
  if (!chip.has(target::Feature::LegacyStages) || (kind != kGeometry && kind != kGeometryDone)) return {};
  const GeometryMessage message = {kind == kGeometryDone, kEmit.get(immediate) != 0, kCut.get(immediate) != 0,
                                   uint8_t(kStream.get(immediate))};
  return [message](Wave& wave) { portOf(wave).receive(wave, message); };
}

template <typename Visit>
void forEachActiveQuad(Wave& wave, uint32_t dword, Visit visit) {
  for (uint32_t first = 0; first < wave.size; first += kQuadLanes)
    if (const uint64_t lanes = wave.exec() & lowBits(kQuadLanes) << first)
      visit(portOf(wave).parameter(wave, first / kQuadLanes, dword), first, LanesOf{lanes});
}

float multiplyAdd(const Wave& wave, float a, float b, float c) {
  const uint32_t denormals = mode::kDenormals32.get(wave.mode);
  const float result = denormals & 1 ? std::fma(a, b, c) : std::fma(flushed(a), flushed(b), flushed(c));
  return denormals & 2 ? result : flushed(result);
}

// Before gfx11, each step reads the parameter from LDS.
Action prepareInterpolationFromLds(const Site& site) {
  const isa::ParameterControl control = isa::parameterControl(site.instruction);
  return [control, opcode = site.instruction.opcode, result = site.instruction.results[0],
          weight = site.instruction.sources[0]](Wave& wave) {
    forEachActiveQuad(wave, control.dword, [&](const ParameterVertices& vertices, uint32_t, LanesOf lanes) {
      for (const uint32_t lane : lanes) {
        uint32_t& value = wave.lane(result, lane);
        if (opcode == v_interp_mov_f32) {
          value = vertices[(control.vertex + 1) % 3];
        } else {
          const bool isFirst = opcode == v_interp_p1_f32;
          value = bitsOf(multiplyAdd(wave, floatOf(vertices[isFirst ? 1 : 2]), floatOf(wave.lane(weight, lane)),
                                     floatOf(isFirst ? vertices[0] : value)));
        }
      }
    });
  };
}

// It writes all four lanes of a quad that has any active.
Action prepareParameterLoad(const Site& site) {
  return [dword = isa::parameterControl(site.instruction).dword, result = site.instruction.results[0],
          offset = site.offset](Wave& wave) {
    forEachActiveQuad(wave, dword, [&](const ParameterVertices& vertices, uint32_t first, LanesOf) {
      for (uint32_t i = 0; i < kQuadLanes; ++i) wave.lane(result, first + i) = i < vertices.size() ? vertices[i] : 0;
    });
    wave.scoreboard.issue(Queue::Export, {.result = {result, 1}, .offset = offset});
  };
}

// From gfx11, each step fetches the parameter from other lanes of the quad, active or not.
class RegisterInterpolation {
 public:
  explicit RegisterInterpolation(const Site& site)
      : instruction_(site.instruction),
        isFirst_(isa::name(instruction_.opcode).starts_with("v_interp_p10")),
        truncates_(isa::name(instruction_.opcode).find("_rtz_") != std::string_view::npos) {}

  void operator()(Wave& wave) const {
    std::array<float, 64> values;
    if (truncates_) std::fesetround(FE_TOWARDZERO);
    for (const uint32_t lane : wave.activeLanes()) {
      const uint32_t first = roundDown(lane, kQuadLanes);
      values[lane] = multiplyAdd(wave, source(wave, 0, first + (isFirst_ ? 1 : 2)), source(wave, 1, lane),
                                 source(wave, 2, isFirst_ ? first : lane));
    }
    if (truncates_) std::fesetround(FE_TONEAREST);
    for (const uint32_t lane : wave.activeLanes()) write(wave.lane(instruction_.results[0], lane), values[lane]);
  }

 private:
  BitField half(unsigned index) const { return {uint8_t(instruction_.modifiers.opsel >> index & 1 ? 16 : 0), 16}; }

  float source(Wave& wave, unsigned index, uint32_t lane) const {
    const uint32_t bits = wave.lane(instruction_.sources[index], lane);
    const bool isHalf = isa::is16Bit(isa::info(instruction_.opcode).sources[index]);
    const float value = isHalf ? halfToFloat(half(index).get(bits)) : floatOf(bits);
    return instruction_.modifiers.negate >> index & 1 ? -value : value;
  }

  void write(uint32_t& to, float value) const {
    if (instruction_.modifiers.clamp) value = value > 0 ? std::min(value, 1.0F) : 0;
    if (!isa::is16Bit(isa::info(instruction_.opcode).results[0])) {
      to = bitsOf(value);
    } else {
      to = (to & ~half(3).put(~0U)) | half(3).put(truncates_ ? floatToHalfTowardZero(value) : floatToHalf(value));
    }
  }

  isa::Instruction instruction_;
  bool isFirst_;
  bool truncates_;
};

}  // namespace

Action prepareGraphics(const Site& site) {
  if (site.instruction.opcode == s_sendmsg) return prepareMessage(site);
  switch (site.instruction.encoding) {
    case isa::Encoding::Exp: return site.instruction.modifiers.indexEnable ? Action() : prepareExport(site);
    case isa::Encoding::Vintrp: return prepareInterpolationFromLds(site);
    case isa::Encoding::LdsDirect: return prepareParameterLoad(site);
    case isa::Encoding::Vinterp: return RegisterInterpolation(site);
    default: return {};
  }
}

}  // namespace wavecc::emulator

// WMMA: D = A * B + C for 16 by 16 matrices that a whole wave holds, whatever EXEC says.
//
// Lane i of each group of 16 has row i of A, and column i of B, C and D. On gfx11 each group has all of A and B, and
// uses its own copy. Floats are summed in double precision and rounded once, to the nearest.
#include "emulator/vector/float_bits.h"
#include "emulator/wave/action.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using isa::Operand;

constexpr unsigned kSide = 16;

enum class Element : uint8_t { F32, F16, Bf16, I32, I8, I4 };
using enum Element;

constexpr unsigned bitsIn(Element element) {
  constexpr uint8_t kBits[] = {32, 16, 16, 32, 8, 4};
  return kBits[unsigned(element)];
}

struct Shape {
  Element factor;
  Element sum;
  bool isRepeated;  // gfx11's layout.
};

constexpr Rule<Shape> kShapes[] = {
    {{v_wmma_f32_16x16x16_f16}, {F16, F32, true}},     {{v_wmma_f32_16x16x16_f16_gfx12}, {F16, F32, false}},
    {{v_wmma_f32_16x16x16_bf16}, {Bf16, F32, true}},   {{v_wmma_f32_16x16x16_bf16_gfx12}, {Bf16, F32, false}},
    {{v_wmma_f16_16x16x16_f16}, {F16, F16, true}},     {{v_wmma_f16_16x16x16_f16_gfx12}, {F16, F16, false}},
    {{v_wmma_bf16_16x16x16_bf16}, {Bf16, Bf16, true}}, {{v_wmma_bf16_16x16x16_bf16_gfx12}, {Bf16, Bf16, false}},
    {{v_wmma_i32_16x16x16_iu8}, {I8, I32, true}},      {{v_wmma_i32_16x16x16_iu8_gfx12}, {I8, I32, false}},
    {{v_wmma_i32_16x16x16_iu4}, {I4, I32, true}},      {{v_wmma_i32_16x16x16_iu4_gfx12}, {I4, I32, false}},
};

double valueOf(Element element, uint32_t bits, bool isSigned) {
  switch (element) {
    case F32: return floatOf(bits);
    case F16: return halfToFloat(bits);
    case Bf16: return floatOf(bits << 16);
    default: return double(isSigned ? signExtend(bits, bitsIn(element)) : int64_t{bits});
  }
}

uint32_t bitsFor(Element element, double value, bool clamps) {
  switch (element) {
    case F32: return bitsOf(float(value));
    case F16: return floatToHalf(roundToOdd(value));
    case Bf16: return toBrainFloat(value);
    default: return uint32_t(int64_t(clamps ? std::clamp<double>(value, INT32_MIN, INT32_MAX) : value));
  }
}

// Where an element lies: in which group of lanes, and at which bit of the operand's registers.
struct Slot {
  unsigned group;
  unsigned bit;
};

// On gfx12, odd groups have the second eight elements. In wave64 the upper groups have the second four of each eight.
Slot packedSlot(unsigned index, unsigned bits, unsigned waveSize) {
  if (waveSize == 32 || bits == 4) return {index / 8, index % 8 * bits};
  return {index / 8 + index / 4 % 2 * 2, index % 4 * bits};
}

class MatrixProduct {
 public:
  MatrixProduct(const Site& site, Shape shape)
      : shape_(shape), instruction_(site.instruction), groups_(site.dispatch.waveSize / kSide) {
    constexpr isa::OperandType kConstantTypes[] = {isa::OperandType::F32, isa::OperandType::F16, isa::OperandType::Bf16,
                                                   isa::OperandType::B32};
    if (!isa::isVgpr(instruction_.sources[2]))
      constant_ = ScalarSource(site, instruction_.sources[2], kConstantTypes[unsigned(shape.sum)]);
  }

  void operator()(Wave& wave) const {
    std::array<Lines, 4> rows, columns;
    for (unsigned copy = 0; copy < (shape_.isRepeated ? groups_ : 1); ++copy) {
      readFactor(wave, 0, copy, rows[copy]);
      readFactor(wave, 1, copy, columns[copy]);
    }
    Lines sums;
    for (unsigned row = 0; row < kSide; ++row) {
      const unsigned copy = shape_.isRepeated ? sumSlot(row).group : 0;
      for (unsigned column = 0; column < kSide; ++column) {
        double sum = addend(wave, row, column);
        for (unsigned k = 0; k < kSide; ++k) sum += rows[copy][row][k] * columns[copy][column][k];
        sums[row][column] = sum;
      }
    }
    for (unsigned row = 0; row < kSide; ++row)
      for (unsigned column = 0; column < kSide; ++column) write(wave, row, column, sums[row][column]);
  }

 private:
  using Lines = std::array<std::array<double, kSide>, kSide>;

  static uint32_t& dwordAt(Wave& wave, Operand first, Slot slot, unsigned line) {
    return wave.lane(first + slot.bit / 32, slot.group * kSide + line);
  }
  static BitField fieldAt(Slot slot, Element element) { return {uint8_t(slot.bit % 32), uint8_t(bitsIn(element))}; }

  Slot sumSlot(unsigned row) const {
    if (!shape_.isRepeated) return packedSlot(row, bitsIn(shape_.sum), groups_ * kSide);
    return {row % groups_, row / groups_ * 32 + (instruction_.modifiers.opsel & 4 ? 16U : 0U)};
  }

  // For integers, neg_lo means signed. For floats, it and neg_hi negate the elements in their half of each dword.
  void readFactor(Wave& wave, unsigned index, unsigned copy, Lines& lines) const {
    const unsigned bits = bitsIn(shape_.factor);
    const bool low = instruction_.modifiers.negate >> index & 1, high = instruction_.modifiers.absolute >> index & 1;
    for (unsigned k = 0; k < kSide; ++k) {
      const Slot slot = shape_.isRepeated ? Slot{copy, k * bits} : packedSlot(k, bits, groups_ * kSide);
      const double sign = shape_.sum != I32 && (k % 2 ? high : low) ? -1 : 1;
      for (unsigned line = 0; line < kSide; ++line) {
        const uint32_t dword = dwordAt(wave, instruction_.sources[index], slot, line);
        lines[line][k] = sign * valueOf(shape_.factor, fieldAt(slot, shape_.factor).get(dword), low);
      }
    }
  }

  double addend(Wave& wave, unsigned row, unsigned column) const {
    const Operand source = instruction_.sources[2];
    const Slot slot = sumSlot(row);
    const uint32_t bits = isa::isVgpr(source) ? fieldAt(slot, shape_.sum).get(dwordAt(wave, source, slot, column))
                                              : uint32_t(constant_.read(wave) & lowBits(bitsIn(shape_.sum)));
    double value = valueOf(shape_.sum, bits, true);
    if (instruction_.modifiers.absolute & 4) value = __builtin_fabs(value);
    return instruction_.modifiers.negate & 4 ? -value : value;
  }

  void write(Wave& wave, unsigned row, unsigned column, double value) const {
    const Slot slot = sumSlot(row);
    const BitField field = fieldAt(slot, shape_.sum);
    uint32_t& dword = dwordAt(wave, instruction_.results[0], slot, column);
    dword = (dword & ~field.put(~0U)) | field.put(bitsFor(shape_.sum, value, instruction_.modifiers.clamp));
  }

  Shape shape_;
  isa::Instruction instruction_;
  unsigned groups_;
  ScalarSource constant_;
};

}  // namespace

Action prepareMatrixProduct(const Site& site) {
  const Shape* shape = findRule(kShapes, site.instruction.opcode);
  if (!shape) return {};
  const isa::RegisterRange result = {site.instruction.results[0], uint16_t(site.resultDwords())};
  for (unsigned i = 0; i < 2; ++i) {
    const uint16_t dwords = isa::sourceDwords(site.instruction, i, site.dispatch.waveSize);
    if (result.overlaps({site.instruction.sources[i], dwords}))
      fault(Fault::Kind::Instruction, kWholeWave, "the result of a matrix product overlaps a factor");
  }
  return MatrixProduct(site, *shape);
}

}  // namespace wavecc::emulator

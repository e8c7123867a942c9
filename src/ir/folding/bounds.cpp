#include "ir/folding/bounds.h"

#include <algorithm>

#include "ir/function.h"
#include "support/bits.h"

namespace wavecc::ir {
namespace {

// Vulkan's limit on the second and third dimensions of a dispatch, on AMD hardware.
constexpr uint32_t kMostWorkgroupsYZ = 65535;
// Of a patch or of a geometry shader, by the widths of the hardware's fields.
constexpr uint32_t kMostInvocations = 128;

constexpr Bounds atMost(uint64_t largest) { return {.largest = uint32_t(std::min<uint64_t>(largest, UINT32_MAX))}; }
constexpr uint32_t multiplesOf(unsigned log2) { return uint32_t(~lowBits(log2)); }

Bounds either(Bounds a, Bounds b) { return {a.possibleOnes | b.possibleOnes, std::max(a.largest, b.largest)}; }

Bounds shiftedRight(Bounds a, unsigned count) { return {a.possibleOnes >> count, a.largest >> count}; }

Bounds sum(Bounds a, Bounds b) {
  // The carries of any two values are among the carries of their possible ones.
  return {a.possibleOnes | b.possibleOnes | (a.possibleOnes + b.possibleOnes),
          atMost(uint64_t{a.largest} + b.largest).largest};
}

Bounds product(Bounds a, Bounds b) {
  return {multiplesOf(a.trailingZeros() + b.trailingZeros()), atMost(uint64_t{a.largest} * b.largest).largest};
}

Bounds ofSystemValue(const Shader& shader, SystemValue which) {
  switch (which) {
    case SystemValue::LocalIdX:
    case SystemValue::LocalIdY:
    case SystemValue::LocalIdZ: return atMost(shader.workgroupSize[unsigned(which)] - 1);
    case SystemValue::LocalIndex: return atMost(shader.workgroupLanes() - 1);
    case SystemValue::SubgroupId: return atMost((shader.workgroupLanes() - 1) / shader.waveSize);
    case SystemValue::InvocationId: return atMost(kMostInvocations - 1);
    case SystemValue::WorkgroupIdY:
    case SystemValue::WorkgroupIdZ:
    case SystemValue::WorkgroupCountY:
    case SystemValue::WorkgroupCountZ: return shader.stage == Stage::Compute ? atMost(kMostWorkgroupsYZ) : Bounds();
    default: return {};
  }
}

// Each estimate may be loose, and may pass the width of the type.
class Estimator {
 public:
  Estimator(const Function& function, const Instruction& instruction)
      : function_(function), instruction_(instruction), width_(bitsOf(instruction.type)) {}

  Bounds estimate() const {
    switch (instruction_.op) {
      case Op::Const: return {uint32_t(instruction_.constant()), uint32_t(instruction_.constant())};
      case Op::Phi: return ofPhi();
      case Op::Collect: return ofCollect();
      case Op::Extract: return sourceWidth() > 32 ? Bounds() : shiftedRight(at(0), 8 * (instruction_.immediate & 3));
      case Op::SignExtend: return at(0).largest >> (sourceWidth() - 1) ? lowZerosOf(at(0)) : at(0);
      case Op::AnyExtend: return {at(0).possibleOnes | multiplesOf(sourceWidth())};
      case Op::ZeroExtend:
      case Op::AssumeUniform:
      case Op::ReadFirstLane:
      case Op::ReadLane:
      case Op::Shuffle: return at(0);
      case Op::Select: return either(at(1), at(2));
      case Op::And: return {at(0).possibleOnes & at(1).possibleOnes, std::min(at(0).largest, at(1).largest)};
      case Op::Or:
      case Op::Xor: return {at(0).possibleOnes | at(1).possibleOnes, sum(at(0), at(1)).largest};
      case Op::Shl: return ofLeftShift();
      case Op::SShr: return isNatural(0) ? ofRightShift() : Bounds();
      case Op::UShr: return ofRightShift();
      case Op::UBitField: return ofBitField();
      case Op::BitSelect: return {(at(0).possibleOnes & at(1).possibleOnes) | at(2).possibleOnes};
      case Op::PopCount: return atMost(sourceWidth() > 32 ? sourceWidth() : std::popcount(at(0).possibleOnes));
      case Op::Add: return sum(at(0), at(1));
      case Op::Sub: return ofDifference();
      case Op::Mul: return product(at(0), at(1));
      case Op::UMulHigh: return atMost(uint64_t{at(0).largest} * at(1).largest >> width_);
      case Op::UDiv: return atMost(at(0).largest / std::max(constantAt(1).value_or(1), 1U));
      case Op::URem: return {lowZerosOf(either(at(0), at(1))).possibleOnes, std::min(at(0).largest, at(1).largest - 1)};
      case Op::SMod: return isNatural(1) ? atMost(at(1).largest - 1) : Bounds();
      case Op::UMin: return {either(at(0), at(1)).possibleOnes, std::min(at(0).largest, at(1).largest)};
      case Op::SMax: return ofSignedMaximum();
      case Op::UMax:
      case Op::SMin: return either(at(0), at(1));
      case Op::SystemValue: return ofSystemValue(*function_.shader, instruction_.systemValue());
      case Op::LaneId:
      case Op::LanesBelow: return atMost(function_.shader->waveSize - 1);
      default: return {};
    }
  }

 private:
  Bounds at(unsigned index) const { return function_.bounds[instruction_.operands[index]]; }
  unsigned sourceWidth() const { return bitsOf(function_[instruction_.operands[0]].type); }
  bool isNatural(unsigned index) const { return at(index).largest >> (width_ - 1) == 0; }
  static Bounds lowZerosOf(Bounds bounds) { return {multiplesOf(bounds.trailingZeros())}; }

  std::optional<uint32_t> constantAt(unsigned index) const {
    if (function_[instruction_.operands[index]].op != Op::Const) return std::nullopt;
    return at(index).largest;
  }

  Bounds ofPhi() const {
    Bounds bounds = {0, 0};
    for (const Value input : function_.operands(instruction_)) bounds = either(bounds, function_.bounds[input]);
    return bounds;
  }

  Bounds ofCollect() const {
    uint32_t ones = 0;
    unsigned shift = 0;
    for (const Value part : function_.operands(instruction_)) {
      ones |= function_.bounds[part].possibleOnes << shift;
      shift += bitsOf(function_[part].type);
    }
    return {ones};
  }

  Bounds ofLeftShift() const {
    const std::optional<uint32_t> count = constantAt(1);
    const unsigned most = count ? *count & (width_ - 1) : std::min(at(1).largest, width_ - 1);
    return {count ? at(0).possibleOnes << most : lowZerosOf(at(0)).possibleOnes,
            atMost(uint64_t{at(0).largest} << most).largest};
  }

  Bounds ofRightShift() const {
    const std::optional<uint32_t> count = constantAt(1);
    return count ? shiftedRight(at(0), *count & (width_ - 1)) : atMost(at(0).largest);
  }

  Bounds ofBitField() const {
    const Bounds shifted = ofRightShift();
    return {shifted.possibleOnes & uint32_t(lowBits(at(2).largest)), shifted.largest};
  }

  Bounds ofDifference() const {
    Bounds bounds = lowZerosOf(either(at(0), at(1)));
    if (constantAt(0) && at(0).largest >= at(1).largest) bounds.largest = at(0).largest;
    return bounds;
  }

  Bounds ofSignedMaximum() const {
    Bounds bounds = either(at(0), at(1));
    if (isNatural(0) || isNatural(1)) bounds.possibleOnes &= uint32_t(lowBits(width_ - 1));
    return bounds;
  }

  const Function& function_;
  const Instruction& instruction_;
  unsigned width_;
};

}  // namespace

Bounds computeBounds(const Function& function, const Instruction& instruction) {
  if (instruction.type == Type::Void || instruction.type > Type::B32) return {};
  const auto all = uint32_t(lowBits(bitsOf(instruction.type)));
  if (isFloatOp(instruction.op)) return {all, all};

  const Bounds loose = Estimator(function, instruction).estimate();
  const uint32_t ones = loose.possibleOnes & all & uint32_t(lowBits(std::bit_width(loose.largest)));
  return {ones, std::min(loose.largest & multiplesOf(std::countr_zero(ones)), ones)};
}

Bounds computeCounterBounds(const Function& function, Value phi) {
  const Bounds known = function.bounds[phi];
  const Instruction& next = function[function[phi].operands[1]];
  if (next.op != Op::Add || (next.operands[0] != phi && next.operands[1] != phi)) return known;
  const Bounds step = function.bounds[next.operands[next.operands[0] == phi]];
  const Bounds initial = function.bounds[function[phi].operands[0]];
  const uint32_t ones = known.possibleOnes & multiplesOf(either(initial, step).trailingZeros());
  return {ones, std::min(known.largest, ones)};
}

}  // namespace wavecc::ir

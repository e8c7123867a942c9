#include "abi/argument_values.h"

#include "abi/lower.h"
#include "abi/resource_arguments.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

constexpr unsigned kPackedIdBits = 10;

constexpr ir::Bounds atMost(uint32_t largest) { return {uint32_t(lowBits(std::bit_width(largest))), largest}; }

}  // namespace

Value ArgumentValues::find(ArgumentKind kind, uint32_t index, ir::Bounds bounds) {
  for (uint32_t position = 0; position < arguments_.size(); ++position) {
    const Argument& argument = arguments_[position];
    if (argument.kind == kind && argument.index == index)
      return builder_.argument(ir::typeOfBits(32 * argument.dwords), position, bounds);
  }
  return {};
}

Value ArgumentValues::require(ArgumentKind kind, uint32_t index, ir::Bounds bounds) {
  if (const Value found = find(kind, index, bounds)) return found;
  addArgument(arguments_, kind, index);
  return find(kind, index, bounds);
}

Value ArgumentValues::loadThrough(Value pointer, ir::Type type, Value offset, uint32_t immediate, uint32_t alignment) {
  const Value base = builder_.collect(pointer, builder_.word(addressHigh_));
  return builder_.load(type,
                       {ir::Space::Global, base, offset, immediate, alignment, {ir::Flag::ReadOnly, ir::Flag::NoWrap}});
}

Value ArgumentValues::systemValue(ir::SystemValue which, const target::Chip& chip) {
  using enum ir::SystemValue;
  const auto after = [which](ir::SystemValue x) { return unsigned(which) - unsigned(x); };
  switch (which) {
    case LocalIdX:
    case LocalIdY:
    case LocalIdZ: return localId(after(LocalIdX));
    case LocalIndex: return localIndex();
    case WorkgroupIdX:
    case WorkgroupIdY:
    case WorkgroupIdZ: return workgroupId(after(WorkgroupIdX), chip);
    case WorkgroupCountX: return find(ArgumentKind::WorkgroupCount);
    case WorkgroupCountY:
    case WorkgroupCountZ: return find(ArgumentKind::WorkgroupCount, after(WorkgroupCountX), atMost(kMostWorkgroupsYz));
    case SubgroupId: return subgroupId(chip);
    default: failInvalid(builder_.origin(), "a compute shader lacks the system value {}", unsigned(which));
  }
}

Value ArgumentValues::workgroupId(unsigned dimension, const target::Chip& chip) {
  using namespace target::trap_temporaries;
  if (dimension && chip.has(target::Feature::IdsInTrapTemporaries)) {
    const BitField field = dimension == 1 ? kWorkgroupIdY : kWorkgroupIdZ;
    return bitField(find(ArgumentKind::WorkgroupId, dimension), field.shift, field.largest());
  }
  // Vulkan's bound on y and z does not hold for a kernel.
  const bool isBounded = dimension && builder_.shader().stage != ir::Stage::Kernel;
  return find(ArgumentKind::WorkgroupId, dimension, isBounded ? atMost(kMostWorkgroupsYz - 1) : ir::Bounds());
}

Value ArgumentValues::localId(unsigned dimension) {
  const uint32_t size = builder_.shader().workgroupSize[dimension];
  if (size == 1) return builder_.word(0);
  const Value own = find(ArgumentKind::LocalId, dimension, atMost(size - 1));
  return own ? own : unpackLocalId(dimension);
}

Value ArgumentValues::unpackLocalId(unsigned dimension) {
  const std::array<uint32_t, 3>& size = builder_.shader().workgroupSize;
  ir::Bounds bounds{0, 0};
  // The ids that the launch does not ask for are zero.
  for (unsigned each = 0; each <= arguments_.back().index; ++each) {
    bounds.possibleOnes |= atMost(size[each] - 1).possibleOnes << (kPackedIdBits * each);
    bounds.largest |= (size[each] - 1) << (kPackedIdBits * each);
  }
  const Value packed = find(ArgumentKind::PackedLocalIds, arguments_.back().index, bounds);
  const unsigned shift = kPackedIdBits * dimension;
  if (bounds.largest >> shift >> kPackedIdBits) return bitField(packed, shift, size[dimension] - 1);
  return shift ? builder_.emit(Op::UShr, packed, builder_.word(shift)) : packed;
}

Value ArgumentValues::localIndex() {
  Value index;
  for (unsigned dimension = 3; dimension-- > 0;) {
    const uint32_t size = builder_.shader().workgroupSize[dimension];
    if (size == 1) continue;
    const Value id = localId(dimension);
    index = index ? builder_.emit(Op::Add, builder_.emit(Op::Mul, index, builder_.word(size)), id) : id;
  }
  return index ? index : builder_.word(0);
}

Value ArgumentValues::subgroupId(const target::Chip& chip) {
  const uint32_t waves = divideRoundingUp(builder_.shader().workgroupLanes(), builder_.shader().waveSize);
  if (waves == 1) return builder_.word(0);
  const BitField field = chip.has(target::Feature::IdsInTrapTemporaries) ? target::trap_temporaries::kWaveIndex
                         : chip.has(target::Feature::WaveIndexField)     ? target::workgroup_info::kWaveIndex
                                                                         : target::workgroup_info::kOrderedAppendTerm;
  return bitField(find(ArgumentKind::WorkgroupInfo), field.shift, waves - 1);
}

// The field is no wider than `largest` needs, so that its bounds are tight.
Value ArgumentValues::bitField(Value whole, unsigned shift, uint32_t largest) {
  if (shift == 0) return builder_.emit(Op::And, whole, builder_.word(atMost(largest).possibleOnes));
  return builder_.emit(Op::UBitField, whole, builder_.word(shift), builder_.word(std::bit_width(largest)));
}

}  // namespace wavecc::abi

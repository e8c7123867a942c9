#include "abi/graphics/geometry/places.h"

#include <algorithm>

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

void addIndexed(PlaceSet& set, std::span<const ir::Varying> varyings) {
  for (const ir::Varying& varying : varyings)
    if (varying.indexed) set.add(varying.place);
}

bool writesDeviceMemory(const ir::Instruction& instruction) {
  if (instruction.op == Op::ImageStore || instruction.op == Op::ImageAtomic) return true;
  const bool isDevice = instruction.space == ir::Space::Buffer || ir::isAddressed(instruction.space);
  return isDevice && has(instruction.op, ir::Trait::Effect);
}

class Surveyor {
 public:
  explicit Surveyor(const ir::Function& function) : function_(function) {}

  StageUsage run() {
    for (const ir::Instruction& instruction : function_.instructions) visit(instruction);
    const ir::Graphics& graphics = *function_.shader->graphics;
    if (indexesInputs_) addIndexed(usage_.othersInputs, graphics.inputs);
    if (indexesOutputs_) addIndexed(usage_.indexedOutputs, graphics.outputs);
    if (indexesReads_) addIndexed(usage_.outputsRead, graphics.outputs);
    usage_.inputs.add(usage_.othersInputs);
    usage_.outputs.add(usage_.indexedOutputs);
    return usage_;
  }

 private:
  void visit(const ir::Instruction& instruction) {
    switch (instruction.op) {
      case Op::Input:
      case Op::Output:
      case Op::ReadOutput: return note(instruction.op, interfaceAccessOf(function_, instruction));
      case Op::EmitVertex: usage_.streams |= 1U << instruction.immediate % ir::kStreams; break;
      case Op::Barrier: usage_.hasBarrier = true; break;
      case Op::SystemValue: usage_.usesPrimitiveId |= instruction.systemValue() == ir::SystemValue::PrimitiveId; break;
      default: usage_.writesMemory |= writesDeviceMemory(instruction);
    }
  }

  void note(Op op, const InterfaceAccess& access) {
    if (access.place >= ir::kPlaceCount) return;
    if (op == Op::Input) {
      (access.isOwnVertex ? usage_.inputs : usage_.othersInputs).add(access.place);
      indexesInputs_ |= bool(access.offset);
    } else if (op == Op::Output) {
      (access.offset ? usage_.indexedOutputs : usage_.outputs).add(access.place);
      indexesOutputs_ |= bool(access.offset);
    } else {
      usage_.outputsRead.add(access.place);
      indexesReads_ |= bool(access.offset);
    }
  }

  const ir::Function& function_;
  StageUsage usage_;
  bool indexesInputs_ = false, indexesOutputs_ = false, indexesReads_ = false;
};

}  // namespace

void PlaceSet::add(const PlaceSet& other) {
  for (unsigned slot = 0; slot < kSlotCount; ++slot) components_[slot] |= other.components_[slot];
}

bool PlaceSet::overlaps(const PlaceSet& other) const {
  uint8_t common = 0;
  for (unsigned slot = 0; slot < kSlotCount; ++slot) common |= components_[slot] & other.components_[slot];
  return common;
}

InterfaceAccess interfaceAccessOf(const ir::Function& function, const ir::Instruction& instruction) {
  const Value vertex = instruction.operands[0], offset = instruction.operands[1];
  const std::optional<uint64_t> fixed = function.constantOf(offset);
  const bool isInvocation =
      function[vertex].op == Op::SystemValue && function[vertex].systemValue() == ir::SystemValue::InvocationId;
  return {vertex, ir::Place(std::min<uint64_t>(instruction.immediate + fixed.value_or(0), ir::kPlaceCount)),
          fixed ? Value() : offset, isInvocation && fixed};
}

StageUsage surveyStage(const ir::Function& function) { return Surveyor(function).run(); }

SlotLayout::SlotLayout(const PlaceSet& set) : places(set) {
  for (unsigned slot = 0; slot < kSlotCount; ++slot) {
    uint32_t& count = ir::isPerPatch(ir::Slot(slot)) ? patchSlots : vertexSlots;
    ranks_[slot] = uint8_t(count);
    count += set.componentsOf(ir::Slot(slot)) != 0;
  }
}

uint32_t SlotLayout::vertexStride(uint32_t extraSlots) const {
  const uint32_t slots = vertexSlots + extraSlots;
  return slots ? kSlotBytes * (slots | uint32_t{isPadded}) : 0;
}

ir::Address SlotLayout::locate(ir::Address record, ir::Place place, uint32_t slotStride) const {
  record.immediate += ranks_[place / 4] * slotStride + 4 * (place % 4);
  record.alignment = kSlotBytes | 4 * (place % 4);
  return record;
}

ir::Address SlotLayout::locate(ir::Builder& builder, ir::Address record, const InterfaceAccess& access,
                               uint32_t slotStride) const {
  if (!access.offset) return locate(record, access.place, slotStride);
  const auto advance = [&](Value count, uint32_t bytes) {
    record.offset = builder.emit(Op::Add, record.offset, builder.emit(Op::Mul, count, builder.word(bytes)));
  };
  if (builder.bounds(access.offset).trailingZeros() >= 2) {
    advance(access.offset, slotStride / 4);
    return locate(record, access.place, slotStride);
  }
  const Value dwords = builder.emit(Op::Add, access.offset, builder.word(access.place % 4));
  if (slotStride == kSlotBytes) {
    advance(dwords, 4);
  } else {
    advance(builder.emit(Op::UShr, dwords, builder.word(2)), slotStride);
    advance(builder.emit(Op::And, dwords, builder.word(3)), 4);
  }
  record = locate(record, access.place - access.place % 4, slotStride);
  record.alignment = 4;
  return record;
}

void SlotLayout::store(ir::Builder& builder, const ir::Address& record, const PlaceValues& values) const {
  places.forEach([&](ir::Place place) {
    if (values[place]) builder.store(locate(record, place), values[place]);
  });
}

PlaceValues SlotLayout::load(ir::Builder& builder, const ir::Address& record, const PlaceSet& wanted) const {
  PlaceValues values;
  wanted.forEach([&](ir::Place place) { values[place] = builder.load(ir::Type::B32, locate(record, place)); });
  return values;
}

}  // namespace wavecc::abi

#include "opt/memory/local_variables.h"

#include <algorithm>

#include "support/bits.h"

namespace wavecc::opt {

using namespace ir;

namespace {

// Each byte of a local takes some tens in slots and variables, however few are accessed.
constexpr uint32_t kMostBytesInAll = 8 << 20;

}  // namespace

uint32_t placeInScratch(Shader& shader, const Local& local, Origin origin) {
  constexpr uint32_t kMostScratchBytes = 1U << 24;
  const uint32_t address = roundUp(shader.scratchBytes, std::max(local.alignment, 4U));
  if (uint64_t{address} + local.bytes > kMostScratchBytes)
    failUnsupported(origin, "local arrays take more than {} bytes", kMostScratchBytes);
  // An empty array can still be indexed, and the back end sets scratch up only if it has a size.
  shader.scratchBytes = roundUp(address + std::max(local.bytes, 1U), 4);
  return address;
}

Places::Places(const Function& function, const Instruction& access)
    : bytes_(bytesOf(access.op == Op::Store ? function[access.data()].type : access.type)),
      immediate_(access.immediate),
      bounds_(function.bounds[access.offset()]) {
  const Local& local = function.shader->locals[localOf(function, access)];
  if (bytes_ > local.bytes) return;
  end_ = local.bytes - bytes_ + 1;
  if (const std::optional<uint64_t> offset = function.constantOf(access.offset())) {
    first_ = uint32_t(*offset + immediate_);
    if (first_ < end_) end_ = first_ + 1;
  } else {
    stride_ = std::clamp(std::bit_floor(local.alignment), 1U, access.alignment());
    const Instruction& product = function[access.offset()];
    const uint64_t factor = product.op == Op::Mul ? function.constantOf(product.operands[1]).value_or(0) : 0;
    if (factor && factor * function.bounds[product.operands[0]].largest <= UINT32_MAX) factor_ = uint32_t(factor);
  }
}

LocalVariables::LocalVariables(const Function& source, Builder& builder, std::span<const bool> chosen)
    : source_(source), builder_(builder), slots_(source.arena(), uint32_t(chosen.size())), choices_(source.arena()) {
  if (std::ranges::find(chosen, true) == chosen.end()) return;
  const Vector<Local>& locals = source.shader->locals;
  uint64_t bytes = 0;
  for (uint32_t index = 0; index < slots_.size(); ++index) bytes += chosen[index] ? locals[index].bytes : 0;
  if (bytes > kMostBytesInAll)
    failUnsupported(Origin::Unknown, "local arrays of {} bytes in all would become values, and at most {} may", bytes,
                    kMostBytesInAll);
  for (uint32_t index = 0; index < slots_.size(); ++index)
    if (chosen[index]) slots_[index] = Vector<Slot>(source.arena(), locals[index].bytes + 1).data();
  for (const Instruction& instruction : source.instructions)
    if (holds(instruction)) limitSlots(instruction);
  for (uint32_t index = 0; index < slots_.size(); ++index)
    if (chosen[index]) cut({slots_[index], locals[index].bytes});
}

void LocalVariables::limitSlots(const Instruction& access) {
  Slot* slots = slots_[localOf(source_, access)];
  const Places places(source_, access);
  places.forEach([&](uint32_t place) {
    const auto most = uint8_t(1U << std::countr_zero(place | places.bytes() | kLargestSlot));
    for (Slot& slot : std::span(slots + place, places.bytes())) slot.bytes = std::min(slot.bytes, most);
  });
}

void LocalVariables::cut(std::span<Slot> slots) {
  for (uint32_t place = 0; place < slots.size(); place += slots[place].bytes) {
    uint32_t bytes = 1U << std::countr_zero(place | kLargestSlot);
    for (uint32_t i = 0; i < bytes; ++i) {
      const uint32_t most = place + i < slots.size() ? slots[place + i].bytes : 1;
      // A byte that needs a finer slot ends this one before it.
      if (most < bytes) bytes = std::max(most, std::bit_floor(i));
    }
    slots[place] = {uint8_t(bytes), builder_.declare(typeOfBits(8 * bytes))};
  }
}

Value LocalVariables::perform(const Instruction& old, const Instruction& access) {
  const Slot* slots = slots_[localOf(source_, old)];
  const Places places(source_, old);
  const std::optional<uint64_t> offset = builder_.constantOf(access.offset());
  const auto place = uint32_t(offset.value_or(0) + access.immediate);
  if (access.op == Op::Load) {
    if (!offset) return loadAnywhere(slots, places, access);
    return places.contains(place) ? read(slots + place, access.type) : builder_.undefined(access.type);
  }
  if (!offset) {
    storeAnywhere(slots, places, access);
  } else if (places.contains(place)) {
    write(slots + place, access.data());
  }
  return {};
}

Value LocalVariables::read(const Slot* slots, Type type) {
  if (slots->bytes == bytesOf(type)) return builder_.read(slots->variable);
  std::array<Value, bytesOf(Type::B512)> parts;
  uint32_t count = 0;
  for (uint32_t i = 0; i < bytesOf(type); i += slots[i].bytes) parts[count++] = builder_.read(slots[i].variable);
  return builder_.collect({parts.data(), count});
}

void LocalVariables::write(const Slot* slots, Value data) {
  const uint32_t bytes = bytesOf(builder_.typeOf(data));
  for (uint32_t i = 0; i < bytes; i += slots[i].bytes)
    builder_.write(slots[i].variable,
                   slots[i].bytes == bytes ? data : builder_.extract(typeOfBits(8 * slots[i].bytes), data, i));
}

// HLSL copies the vertices of a patch or a primitive into a local, only to index it.
Value LocalVariables::readInputInstead(Value offset) {
  const Stage stage = builder_.shader().stage;
  if (stage == Stage::Fragment || choices_.size() < 2) return {};
  Instruction input = builder_[choices_[0].value];
  const uint32_t stride = choices_[1].offset;
  for (uint32_t vertex = 0; vertex < choices_.size(); ++vertex) {
    const Instruction& each = builder_[choices_[vertex].value];
    if (each.op != Op::Input || each.immediate != input.immediate || each.operands[1] != input.operands[1] ||
        builder_.constantOf(each.operands[0]) != vertex || choices_[vertex].offset != vertex * stride)
      return {};
  }
  input.operands[0] = builder_.emit(Op::UDiv, offset, builder_.word(stride));
  return builder_.emit(input);
}

// A tree that tests one bit of the offset at each level needs half the instructions of a chain of comparisons.
Value LocalVariables::loadAnywhere(const Slot* slots, const Places& places, const Instruction& load) {
  choices_.clear();
  places.forEach([&](uint32_t place) { choices_.push({place - load.immediate, read(slots + place, load.type)}); });
  if (const Value input = readInputInstead(load.offset())) return input;
  for (uint32_t bit = 1; choices_.size() > 1; bit <<= 1) {
    uint32_t kept = 1;
    for (const Choice choice : choices_.slice(1, choices_.size() - 1)) {
      Choice& other = choices_[kept - 1];
      if ((choice.offset ^ other.offset) & -(2 * bit)) {
        choices_[kept++] = choice;
        continue;
      }
      const Value masked = builder_.emit(Op::And, load.offset(), builder_.word(bit));
      const Value test = builder_.emit(Op::Ne, masked, builder_.word(0));
      other.value = choice.offset & bit ? builder_.emit(Op::Select, test, choice.value, other.value)
                                        : builder_.emit(Op::Select, test, other.value, choice.value);
    }
    choices_.truncate(kept);
  }
  return choices_.empty() ? builder_.undefined(load.type) : choices_[0].value;
}

void LocalVariables::storeAnywhere(const Slot* slots, const Places& places, const Instruction& store) {
  const Type type = builder_.typeOf(store.data());
  places.forEach([&](uint32_t place) {
    const Value here = builder_.emit(Op::Eq, store.offset(), builder_.word(place - store.immediate));
    write(slots + place, builder_.emit(Op::Select, here, store.data(), read(slots + place, type)));
  });
}

}  // namespace wavecc::opt

#include "ir/building/value_table.h"

#include <algorithm>
#include <cstring>

#include "support/hash_map.h"

namespace wavecc::ir {
namespace {

constexpr uint32_t kRoomAhead = 256;

// The operation, type, flags, space and alignment.
uint32_t headOf(const Instruction& instruction) {
  static_assert(offsetof(Instruction, operands) == sizeof(uint32_t));
  uint32_t head = 0;
  std::memcpy(&head, &instruction, sizeof head);
  return head;
}

}  // namespace

ValueTable::ValueTable(const Function& function, uint32_t expectedSize)
    : function_(function),
      slots_(function.arena(), std::bit_ceil(std::max(expectedSize / 2, 128U))),
      firstUsers_(function.arena()),
      entries_(function.arena()) {
  entries_.reserve(expectedSize);
  firstUsers_.reserve(expectedSize);
}

uint32_t ValueTable::hashOf(const Instruction& instruction) const {
  uint64_t hash = uint64_t{instruction.immediate} << 32 | headOf(instruction);
  if (instruction.op == Op::Collect) {
    for (const Value operand : function_.operands(instruction)) hash = mixBits(hash) + operand.index();
  } else {
    hash = mixBits(hash + (uint64_t{instruction.operands[2].index()} << 20)) + instruction.constant();
  }
  return uint32_t(mixBits(hash) >> 32);
}

bool ValueTable::same(const Instruction& a, const Instruction& b) const {
  if (headOf(a) != headOf(b) || a.immediate != b.immediate) return false;
  if (a.op == Op::Collect) return std::ranges::equal(function_.operands(a), function_.operands(b));
  return a.operands[0] == b.operands[0] && a.operands[1] == b.operands[1] && a.operands[2] == b.operands[2];
}

Value ValueTable::findOrAdd(const Instruction& instruction, Value next) {
  const uint8_t count = info(instruction.op).operandCount;
  if (count == 0 || count == kList) return findOrAddByHash(instruction, next);

  // Adding one puts a missing operand below all others.
  const auto& [a, b, c] = instruction.operands;
  const uint32_t youngest = std::max({a.index() + 1, b.index() + 1, c.index() + 1}) - 1;
  if (youngest >= firstUsers_.size()) firstUsers_.resize(youngest + kRoomAhead);
  Value& first = firstUsers_[youngest];
  if (first) return same(function_[first], instruction) ? first : findOrAddByHash(instruction, next);
  entries_.push(youngest | kFirstUser);
  return first = next;
}

Value ValueTable::findOrAddByHash(const Instruction& instruction, Value next) {
  if (2 * hashedCount_ >= slots_.size()) grow();
  const uint32_t hash = hashOf(instruction);
  const uint32_t mask = slots_.size() - 1;
  uint32_t index = hash & mask;
  for (; slots_[index].value; index = (index + 1) & mask)
    if (slots_[index].hash == hash && same(function_[slots_[index].value], instruction)) return slots_[index].value;
  slots_[index] = {hash, next};
  entries_.push(index);
  ++hashedCount_;
  return next;
}

void ValueTable::truncate(uint32_t size) {
  while (entries_.size() > size) {
    const uint32_t entry = entries_.pop();
    (entry & kFirstUser ? firstUsers_[entry - kFirstUser] : slots_[entry].value) = Value();
    hashedCount_ -= !(entry & kFirstUser);
  }
}

void ValueTable::grow() {
  const Vector<Slot> old = slots_;
  slots_ = Vector<Slot>(function_.arena(), 4 * old.size());
  const uint32_t mask = slots_.size() - 1;
  for (uint32_t& entry : entries_) {
    if (entry & kFirstUser) continue;
    const Slot slot = old[entry];
    entry = slot.hash & mask;
    while (slots_[entry].value) entry = (entry + 1) & mask;
    slots_[entry] = slot;
  }
}

}  // namespace wavecc::ir

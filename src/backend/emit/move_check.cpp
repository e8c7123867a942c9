#include "backend/emit/move_check.h"

#include "backend/scratch.h"
#include "isa/constants.h"
#include "support/hash_map.h"

namespace wavecc::backend {

using enum isa::Opcode;

uint64_t MoveCheck::symbolOf(uint64_t key) { return mixBits(mixBits(key)); }

uint64_t MoveCheck::read(Location location) const {
  const auto found = written_.find(keyOf(location));
  return found == written_.end() ? symbolOf(keyOf(location)) : found->second;
}

uint64_t MoveCheck::read(const isa::Instruction& instruction, unsigned source, unsigned dword) const {
  const isa::Operand operand = instruction.sources[source];
  if (operand == isa::Operand::Literal) return instruction.literal;
  if (!isa::isInlineConstant(operand)) return read(locationOf(operand + dword));
  return uint32_t(isa::inlineConstantValue(operand, isa::info(instruction.opcode).sources[source]) >> 32 * dword);
}

Location MoveCheck::laneOf(isa::Operand vgpr, isa::Operand lane) const {
  return {Bank::ScalarSlot,
          (isa::vgprIndex(vgpr) - layout_.firstSlotVgpr) * code_.waveSize + isa::inlineIntegerValue(lane)};
}

Location MoveCheck::scratchOf(const isa::Instruction& access) const {
  const unsigned source = hasScratchBuffer(code_.chip) ? 2 : 0;
  const isa::Operand base = access.sources[source];
  const uint64_t far = base == isa::Operand::None || base == code_.scratchSgprs ? 0 : read(access, source);
  const uint64_t byte = far / scratchBase(code_.chip, 1) + access.modifiers.immediate;
  return {Bank::VectorSlot, uint32_t((byte - layout_.scratchOffset) / 4)};
}

void MoveCheck::run(const Item& item) {
  const isa::Instruction& instruction = item.instruction;
  const auto write = [&](Location to, uint64_t value) { written_[keyOf(to)] = value; };
  const Location result = locationOf(instruction.results[0]);
  switch (instruction.opcode) {
    case s_mov_b32:
    case v_mov_b32: return write(result, read(instruction, 0));
    case s_movk_i32: return write(result, uint32_t(instruction.modifiers.immediate));
    case v_xor_b32: return write(result, read(instruction, 0) ^ read(instruction, 1));
    case v_readlane_b32: return write(result, read(laneOf(instruction.sources[0], instruction.sources[1])));
    case v_writelane_b32: return write(laneOf(instruction.results[0], instruction.sources[1]), read(instruction, 0));
    case scratch_load_b32:
    case buffer_load_b32: return write(result, read(scratchOf(instruction)));
    case scratch_store_b32:
    case buffer_store_b32: return write(scratchOf(instruction), read(instruction, 3));
    case s_mov_b64: {
      const uint64_t high = read(instruction, 0, 1);
      write(result, read(instruction, 0));
      return write({result.bank, result.place + 1}, high);
    }
    case v_swap_b32: {
      const uint64_t old = read(result);
      write(result, read(instruction, 0));
      return write(locationOf(instruction.sources[0]), old);
    }
    default: failInternal(item.origin, "a set of moves has an instruction that is no move");
  }
}

bool MoveCheck::isSpare(uint64_t key) const {
  return key - keyOf(locationOf(code_.spareSgprs)) < kSpareSgprs ||
         key - keyOf({Bank::Vector, layout_.firstSpareVgpr}) < kSpareVgprs;
}

void MoveCheck::check(std::span<const Item> items) {
  for (const Item& item : items) run(item);
  for (const auto& [key, value] : written_)
    if (!isSpare(key)) expected_.emplace(key, symbolOf(key));
  for (const auto& [key, value] : expected_)
    if (written_.emplace(key, symbolOf(key)).first->second != value)
      failInternal(items.empty() ? Origin::Unknown : items[0].origin, "a set of moves leaves a wrong value in a place");
  expected_.clear();
  written_.clear();
}

}  // namespace wavecc::backend

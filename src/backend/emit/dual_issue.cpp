// Pairs independent vector instructions that lie near each other, so that a wave32 issues the two as one.
//
// Nothing passes a memory instruction, so loads stay as far from their uses as the scheduler put them. The second half
// of a pair never reads the result of the first, so later passes may take the two in order.
#include <algorithm>

#include "backend/emit/code.h"
#include "isa/accesses.h"
#include "isa/constants.h"
#include "isa/legality.h"

namespace wavecc::backend {
namespace {

constexpr uint32_t kWindow = 12;
constexpr unsigned kWaveSize = 32;

bool isArithmetic(const Item& item) {
  const isa::Encoding encoding = item.instruction.encoding;
  return item.role == Role::Plain && item.fallsThrough() && encoding != isa::Encoding::Sopk &&
         (isa::isScalarAlu(encoding) || isa::isVectorAlu(encoding));
}

// A half reads one scalar value at most.
bool canBeHalf(const Item& item) {
  const isa::Instruction& instruction = item.instruction;
  if (item.role != Role::Plain || !isa::isShortVectorAlu(instruction.encoding) ||
      !isa::info(instruction.opcode).canBeDualY() || instruction.dual != isa::DualSlot::None ||
      instruction.modifiers.extension != isa::Extension::None)
    return false;
  return std::ranges::count_if(instruction.sources, [](isa::Operand source) {
           return source < isa::Operand::Vgpr0 && !isa::isInlineConstant(source);
         }) <= 1;
}

bool reads(const isa::Instruction& half, isa::Operand vgpr) { return std::ranges::count(half.sources, vgpr) != 0; }

// Whether a half may not change places with another instruction.
bool dependsOn(const isa::Instruction& half, const isa::Instruction& other) {
  const isa::RegisterRange result = {half.results[0], 1};
  for (const isa::RegisterRange written : isa::registersWritten(other, kWaveSize))
    if (written.overlaps(result) || written.contains(isa::Operand::ExecLo) ||
        std::ranges::any_of(half.sources, [&](isa::Operand source) { return written.contains(source); }))
      return true;
  return isa::registersRead(other, kWaveSize).overlaps(result);
}

bool canPass(const Item& half, std::span<const Item> others) {
  return std::ranges::none_of(others,
                              [&](const Item& other) { return dependsOn(half.instruction, other.instruction); });
}

bool swapSources(isa::Instruction& half) {
  const isa::OpcodeInfo& facts = isa::info(half.opcode);
  if (!facts.canSwapSources() || !isa::isVgpr(half.sources[0])) return false;
  half.opcode = facts.swapped;
  std::swap(half.sources[0], half.sources[1]);
  return true;
}

// Makes a pair of the two in this order, if need be with the sources of one exchanged to reach other banks.
bool arrange(const target::Chip& chip, isa::Instruction& x, isa::Instruction& y) {
  if (!isa::info(x.opcode).canBeDualX() || reads(y, x.results[0])) return false;
  if (isa::whyIllegalDual(chip, x, y) && (!(swapSources(y) || swapSources(x)) || isa::whyIllegalDual(chip, x, y)))
    return false;
  x.dual = isa::DualSlot::X;
  y.dual = isa::DualSlot::Y;
  return true;
}

// Of the first and the last of `items`. If it succeeds, other instructions may have come to the front.
bool tryPair(const target::Chip& chip, std::span<Item> items) {
  isa::Instruction first = items.front().instruction;
  isa::Instruction last = items.back().instruction;
  if (reads(last, first.results[0]) || !(arrange(chip, first, last) || arrange(chip, last, first))) return false;

  const std::span<Item> between = items.subspan(1, items.size() - 2);
  const bool rises = canPass(items.back(), between);
  if (!rises && !canPass(items.front(), between)) return false;
  items.front().instruction = first;
  items.back().instruction = last;
  if (last.dual == isa::DualSlot::X) std::swap(items.front(), items.back());
  if (rises) {
    std::rotate(items.begin() + 1, items.end() - 1, items.end());
  } else {
    std::rotate(items.begin(), items.begin() + 1, items.end() - 1);
  }
  return true;
}

bool findPartner(Code& code, uint32_t index) {
  const auto parity = [&](uint32_t i) { return unsigned(code.items[i].instruction.results[0]) % 2; };
  const uint32_t end = std::min(index + kWindow, code.items.size());
  for (uint32_t i = index + 1; i < end && isArithmetic(code.items[i]); ++i)
    if (parity(i) != parity(index) && canBeHalf(code.items[i]) &&
        tryPair(code.chip, code.items.slice(index, i + 1 - index)))
      return true;
  return false;
}

}  // namespace

void pairInstructions(Code& code) {
  if (!code.chip.has(target::Feature::DualIssue) || code.waveSize != kWaveSize) return;
  for (uint32_t i = 0; i < code.items.size();)
    if (!canBeHalf(code.items[i]) || !findPartner(code, i)) ++i;
}

}  // namespace wavecc::backend

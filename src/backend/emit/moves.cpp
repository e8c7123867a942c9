#include "backend/emit/moves.h"

#include <algorithm>

#include "backend/scratch.h"
#include "isa/constants.h"

namespace wavecc::backend {

using enum isa::Opcode;

namespace {

constexpr isa::Operand kNone = isa::Operand::None;

// The uses of the spare registers. The first two SGPRs also hold EXEC while only vector moves run.
constexpr unsigned kForCycles = 0;
constexpr unsigned kForPassing = 1;
constexpr unsigned kForScratchAddress = 2;

}  // namespace

Mover::Mover(Code& code, const Allocation& allocation, SpillLayout layout)
    : code_(code),
      layout_(layout),
      moves_(code.arena),
      constants_(code.arena),
      places_(code.arena, kBankCount * std::max<uint32_t>(std::ranges::max(allocation.used) + 1, 256)) {}

void Mover::add(Location to, Location from) {
  if (to == from) return;
  ++placeOf(from).readers;
  placeOf(to).writer = moves_.size();
  moves_.push({to, from});
}

Location Mover::spare(Bank bank, unsigned index) {
  if (isPerLane(bank)) return {Bank::Vector, layout_.firstSpareVgpr + index};
  return {Bank::Scalar, uint32_t(code_.spareSgpr(index))};
}

void Mover::flush(Origin origin) {
  origin_ = origin;
  firstItem_ = code_.items.size();
  for (uint32_t i = 0; i < moves_.size(); ++i) emitChain(i);
  for (uint32_t i = 0; i < moves_.size(); ++i)
    if (!moves_[i].done) emitCycle(i);
  for (const Move& move : moves_) placeOf(move.to) = placeOf(move.from) = {};

  for (const Constant& constant : constants_) {
    const std::optional<isa::Operand> code = isa::inlineConstant(code_.chip, constant.bits, isa::OperandType::B32);
    write(constant.to, code.value_or(isa::Operand::Literal), code ? 0 : constant.bits);
  }
  moves_.clear();
  constants_.clear();
}

// A move can go once nothing still reads its destination, and that may free the move into its source.
void Mover::emitChain(uint32_t index) {
  while (index != UINT32_MAX && !moves_[index].done && placeOf(moves_[index].to).readers == 0) {
    Move& move = moves_[index];
    emitMove(move.to, move.from);
    move.done = true;
    Place& source = placeOf(move.from);
    --source.readers;
    index = source.writer;
  }
}

void Mover::emitCycle(uint32_t index) {
  const auto next = [&](uint32_t current) { return placeOf(moves_[current].from).writer; };
  bool onlyVgprs = moves_[index].to.bank == Bank::Vector;
  for (uint32_t i = next(index); i != index; i = next(i)) onlyVgprs &= moves_[i].to.bank == Bank::Vector;

  const Location start = moves_[index].to;
  const Location parked = onlyVgprs ? start : spare(start.bank, kForCycles);
  if (!onlyVgprs) emitMove(parked, start);
  for (uint32_t i = index; !moves_[i].done; i = next(i)) {
    Move& move = moves_[i];
    move.done = true;
    if (!onlyVgprs) {
      emitMove(move.to, move.from == start ? parked : move.from);
    } else if (move.from != start) {
      swap(operandOf(move.to), operandOf(move.from));
      ++copies_;
    }
  }
}

void Mover::emitMove(Location to, Location from) {
  if (isSlot(from.bank)) {
    const bool isDirect = !isSlot(to.bank) && isPerLane(to.bank) == isPerLane(from.bank);
    const Location loaded = isDirect ? to : spare(from.bank, kForPassing);
    if (from.bank == Bank::VectorSlot) {
      accessScratch(from.place, operandOf(loaded), kNone);
    } else {
      emit(makeInstruction(v_readlane_b32, operandOf(loaded),
                           isa::vgpr(layout_.firstSlotVgpr + from.place / code_.waveSize),
                           isa::inlineInteger(int(from.place % code_.waveSize))));
    }
    if (isDirect) return;
    from = loaded;
  }
  write(to, operandOf(from));
}

void Mover::write(Location to, isa::Operand from, uint32_t literal) {
  switch (to.bank) {
    case Bank::Scalar:
      if (widenLastMove(operandOf(to), from)) return;
      [[fallthrough]];
    case Bank::Vector:
      emit(makeInstruction(to.bank == Bank::Scalar ? s_mov_b32 : v_mov_b32, operandOf(to), from), literal);
      ++copies_;
      return;
    case Bank::ScalarSlot:
      emit(makeInstruction(v_writelane_b32, isa::vgpr(layout_.firstSlotVgpr + to.place / code_.waveSize), from,
                           isa::inlineInteger(int(to.place % code_.waveSize))),
           literal);
      return;
    case Bank::VectorSlot:
      if (!isa::isVgpr(from)) {
        const Location passing = spare(Bank::Vector, kForPassing);
        write(passing, from, literal);
        from = operandOf(passing);
      }
      accessScratch(to.place, kNone, from);
  }
}

void Mover::accessScratch(uint32_t slot, isa::Operand loaded, isa::Operand stored) {
  const isa::Opcode opcode = loaded == kNone ? scratch_store_b32 : scratch_load_b32;
  const uint32_t offset = layout_.scratchOffset + 4 * slot;
  const uint32_t near = offset & largestScratchOffset(code_.chip);
  isa::Operand base = kNone;
  if (near != offset) {
    base = code_.spareSgpr(kForScratchAddress);
    emit(makeInstruction(s_mov_b32, base, isa::Operand::Literal), scratchBase(code_.chip, offset - near));
  }
  isa::Instruction access = makeInstruction(opcode, loaded, base);
  access.sources[3] = stored;
  access.modifiers.immediate = int32_t(near);
  emit(access);
}

void Mover::swap(isa::Operand a, isa::Operand b) {
  if (isa::hasOpcode(code_.chip, v_swap_b32)) return emit(makeInstruction(v_swap_b32, a, b));
  for (const isa::Operand result : {a, b, a}) emit(makeInstruction(v_xor_b32, result, a, b));
}

// Makes one 64-bit move of this one and the one before it.
bool Mover::widenLastMove(isa::Operand to, isa::Operand from) {
  if (code_.items.size() == firstItem_) return false;
  isa::Instruction& last = code_.items.back().instruction;
  if (last.opcode != s_mov_b32 || unsigned(to) % 2 == 0 || last.results[0] + 1 != to) return false;
  const isa::Operand low = last.sources[0];
  const bool fromPair = isa::isScalarRegister(from) && unsigned(from) % 2 && low + 1 == from;
  const bool fromInteger =
      isa::isInlineInteger(low) && from == isa::inlineInteger(isa::inlineIntegerValue(low) < 0 ? -1 : 0);
  if (fromPair || fromInteger) last.opcode = s_mov_b64;
  return fromPair || fromInteger;
}

void Mover::emit(isa::Instruction instruction, uint32_t literal) {
  instruction.literal = literal;
  code_.add(instruction, origin_);
}

}  // namespace wavecc::backend

#include "analysis/liveness/mask_steps.h"

#include <algorithm>

#include "isa/accesses.h"

namespace wavecc::analysis {
namespace {

using isa::Operand;
using enum isa::Opcode;

constexpr unsigned kSccPlace = 128;
constexpr int kA = 0b1010;
constexpr int kB = 0b1100;

// Where an opcode writes EXEC, that is also its second source.
enum class Form : uint8_t { Plain, SavesExec, WritesExec };

struct Logic {
  isa::Opcode narrow;
  isa::Opcode wide;
  int truthTable;
  Form form = Form::Plain;
};

// clang-format off
#define BOTH(name) name##_b32, name##_b64
constexpr Logic kLogic[] = {
    {BOTH(s_mov),               kA},
    {BOTH(s_wqm),               kA},  // Helper lanes go the way of the lanes that they help.
    {BOTH(s_not),               ~kA},
    {BOTH(s_and),               kA & kB},
    {BOTH(s_or),                kA | kB},
    {BOTH(s_xor),               kA ^ kB},
    {BOTH(s_nand),              ~(kA & kB)},
    {BOTH(s_nor),               ~(kA | kB)},
    {BOTH(s_xnor),              ~(kA ^ kB)},
    {BOTH(s_and_not1),          kA & ~kB},
    {BOTH(s_or_not1),           kA | ~kB},
    {BOTH(s_and_saveexec),      kA & kB,  Form::SavesExec},
    {BOTH(s_or_saveexec),       kA | kB,  Form::SavesExec},
    {BOTH(s_xor_saveexec),      kA ^ kB,  Form::SavesExec},
    {BOTH(s_and_not0_saveexec), ~kA & kB, Form::SavesExec},
    {BOTH(s_and_not1_saveexec), kA & ~kB, Form::SavesExec},
    {BOTH(s_or_not0_saveexec),  ~kA | kB, Form::SavesExec},
    {BOTH(s_or_not1_saveexec),  kA | ~kB, Form::SavesExec},
    {BOTH(s_and_not0_wrexec),   ~kA & kB, Form::WritesExec},
    {BOTH(s_and_not1_wrexec),   kA & ~kB, Form::WritesExec},
};
#undef BOTH
// clang-format on

std::optional<unsigned> placeOf(Operand mask) {
  if (mask == Operand::Scc) return kSccPlace;
  return isScalarRegister(mask) && mask != Operand::Null ? std::optional(unsigned(mask)) : std::nullopt;
}

MaskSet masksWritten(const isa::Instruction& instruction, unsigned waveSize) {
  MaskSet masks;
  for (const isa::RegisterRange range : isa::registersWritten(instruction, waveSize))
    for (unsigned i = 0; i < range.count; ++i)
      if (const std::optional<unsigned> place = placeOf(range.first + i))
        masks.set(*place).set(waveSize == 64 ? *place & ~1U : *place);
  return masks;
}

}  // namespace

std::optional<MaskStep> maskStepOf(const isa::Instruction& instruction, unsigned waveSize) {
  MaskStep step{masksWritten(instruction, waveSize)};
  if (step.overwritten.none()) return std::nullopt;
  if (info(instruction.opcode).encoding == isa::Encoding::Vopc)
    return MaskStep{
        .overwritten = step.overwritten, .result = instruction.results[0], .a = Operand::ExecLo, .truthTable = kA & kB};

  const Logic* logic = std::ranges::find(kLogic, instruction.opcode, waveSize == 32 ? &Logic::narrow : &Logic::wide);
  if (logic == std::end(kLogic)) return step;
  const bool isPlain = logic->form == Form::Plain;
  step.result = isPlain ? instruction.results[0] : Operand::ExecLo;
  step.a = instruction.sources[0];
  step.b = isPlain ? instruction.sources[1] : Operand::ExecLo;
  if (logic->form == Form::SavesExec) step.copyOfB = instruction.results[0];
  step.truthTable = uint8_t(logic->truthTable);
  step.testsResult = step.overwritten[kSccPlace];
  return step;
}

LaneBit LaneBits::operator[](Operand mask) const {
  if (mask == Operand::Zero) return LaneBit::Clear;
  if (mask == Operand::MinusOne) return LaneBit::Set;
  const std::optional<unsigned> place = placeOf(mask);
  return place && set_[*place] ? LaneBit::Set : place && clear_[*place] ? LaneBit::Clear : LaneBit::Either;
}

void LaneBits::set(Operand mask, LaneBit bit) {
  if (const std::optional<unsigned> place = placeOf(mask)) {
    set_[*place] = bit == LaneBit::Set;
    clear_[*place] = bit == LaneBit::Clear;
  }
}

void LaneBits::run(const MaskStep& step) {
  const LaneBit a = (*this)[step.a];
  const LaneBit b = (*this)[step.b];
  unsigned outcomes = 0;
  for (unsigned row = 0; row < 4; ++row)
    if ((unsigned(a) >> (row & 1) & 1) && (unsigned(b) >> (row >> 1) & 1))
      outcomes |= 1 << (step.truthTable >> row & 1);
  set_ &= ~step.overwritten;
  clear_ &= ~step.overwritten;
  set(step.copyOfB, b);
  set(step.result, LaneBit(outcomes));
  if (step.testsResult && LaneBit(outcomes) == LaneBit::Set) set(Operand::Scc, LaneBit::Set);
}

bool LaneBits::meet(const LaneBits& other) {
  const bool loses = (set_ & ~other.set_).any() || (clear_ & ~other.clear_).any();
  set_ &= other.set_;
  clear_ &= other.clear_;
  return loses;
}

}  // namespace wavecc::analysis

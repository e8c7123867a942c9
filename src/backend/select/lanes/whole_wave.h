// Code that runs in every lane, whichever were active. It writes only whole-wave VGPRs, since in any other an inactive
// lane may hold a value that it needs later.
#pragma once

#include "backend/select/selection.h"

namespace wavecc::backend {

constexpr uint64_t kLowHalf = 0x00000000'ffffffff;

class WholeWave {
 public:
  explicit WholeWave(Selection& selection)
      : selection_(selection),
        saved_(selection.execCopy ? selection.execCopy : selection.scalar(selection.masks.move, {selection.exec()})) {}

  void activate(uint64_t lanes) {
    if (lanes == UINT64_MAX) {
      selection_.scalar(selection_.masks.move, {selection_.allLanes()}, selection_.exec());
      return;
    }
    for (unsigned half = 0; half < selection_.function.maskSize(); ++half)
      selection_.scalar(isa::Opcode::s_mov_b32, {constant(uint32_t(lanes >> (32 * half)))},
                        selection_.exec().slice(half));
  }

  void restore() { selection_.scalar(selection_.masks.move, {saved_}, selection_.exec()); }

  void move(Operand target, Source source, isa::Modifiers modifiers = kNoModifiers) {
    for (unsigned i = 0; i < target.size; ++i)
      selection_.vector(isa::Opcode::v_mov_b32, {source.slice(i)}, modifiers, target.slice(i));
  }

 private:
  Selection& selection_;
  Source saved_;
};

}  // namespace wavecc::backend

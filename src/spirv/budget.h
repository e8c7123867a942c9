// Counts the work of reading one shader or kernel, so that no module takes long, or much memory, to refuse.
//
// A unit is an instruction or a scalar that is read, each time that it is inlined. Whatever loops over, or allocates,
// an amount that the module chooses must spend it.
#pragma once

#include "ir/function.h"
#include "ir/limits.h"
#include "spirv/limits.h"
#include "spirv/module/instruction.h"

namespace wavecc::spirv {

// These take the memory of several units.
constexpr uint32_t kBlockWork = 8;
constexpr uint32_t kPointerWork = 2;
constexpr uint32_t kIrInstructionWork = kMaxWork / ir::limits::kInputInstructions;

class Budget {
 public:
  explicit Budget(const ir::Function& made) : made_(made) {}

  uint64_t spent() const { return work_ + uint64_t{kIrInstructionWork} * made_.size(); }

  void spend(const Instruction& user, uint64_t work) {
    work_ += work;
    if (spent() > kMaxWork) [[unlikely]]
      failTooLarge(user);
  }

 private:
  [[noreturn]] [[gnu::noinline]] static void failTooLarge(const Instruction& user) {
    user.unsupported("the shader is too large: with its calls inlined, it takes over {} units of work", kMaxWork);
  }

  const ir::Function& made_;
  uint64_t work_ = 0;
};

}  // namespace wavecc::spirv

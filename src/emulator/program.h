// Code in GPU memory, decoded as waves reach it. Each thread has its own copy, so that running takes no lock.
#pragma once

#include <unordered_map>

#include "emulator/wave/action.h"
#include "isa/encoding/decode.h"

namespace wavecc::emulator {

// One instruction, or one dual-issue pair.
struct Step {
  Action action;
  uint64_t address = 0;
  uint64_t end = 0;
  Step* next = nullptr;
  Step* jumpedTo = nullptr;                 // Last time.
  uint8_t exportWait = isa::Wait::kNoWait;  // What an interpolation waits for before it reads.
  bool isIndexable = false;  // A legal vector ALU instruction, whose registers s_set_gpr_idx_on may move.
  RegisterSet touched;
  std::optional<isa::Decoded> decoded;
};

class Program {
 public:
  Program(const Memory& memory, const Dispatch& dispatch, const Settings& settings)
      : memory_(memory), dispatch_(dispatch), settings_(settings) {}

  Step& at(uint64_t address);

  Step& after(Step& step, uint64_t address) {
    if (address == step.end && step.next) [[likely]]
      return *step.next;
    Step*& successor = address == step.end ? step.next : step.jumpedTo;
    if (!successor || successor->address != address) successor = &at(address);
    return *successor;
  }

  std::string textOf(const Step& step) const;

 private:
  std::span<const uint32_t> fetch(uint64_t address) const;
  Action prepareSlot(const isa::Instruction& instruction, Step& step);
  Action prepareStep(Step& step);
  bool admitRegisters(const isa::Instruction& instruction, Step& step);
  void countSgprs(isa::RegisterRange range);

  const Memory& memory_;
  const Dispatch& dispatch_;
  const Settings& settings_;
  std::unordered_map<uint64_t, Step> steps_;

  // With Feature::AllocatedSgprs, VCC and FLAT_SCRATCH are the last of the wave's SGPRs. So far, the code names these.
  uint32_t plainSgprs_ = 0;
  uint32_t specialSgprs_ = 0;
};

}  // namespace wavecc::emulator

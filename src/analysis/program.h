// Finished machine code, whoever made it, decoded and cut into basic blocks.
//
// The edges are those that a wave takes. A jump or call through s_getpc_b64, s_add_u32 and s_addc_u32 is followed like
// a branch. Any other s_setpc_b64 leaves the program, and any other call is taken to come back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isa/instruction.h"

namespace wavecc::analysis {

// Blocks and instructions are named by their indices in the Program.
struct Block {
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t first;
  uint32_t end;
  uint32_t fallThrough = kNone;  // After a call, where it comes back.
  uint32_t target = kNone;       // Of the branch or call that ends the block.
  bool isReachable = false;
  bool isEntry = false;
  std::vector<uint32_t> predecessors;  // Only those that are reachable.
};

// A place where a wave would leave the known instructions.
struct Escape {
  enum class Kind : uint8_t { UnknownInstruction, TargetOutsideCode, TargetInsideInstruction, RunsOffEnd };

  Kind kind;
  uint32_t from;  // The last instruction before it, or Block::kNone for an entry point.
  int64_t byteOffset;
};

class Program {
 public:
  // `entries` are the byte offsets at which waves start. With none, they start at the first word. What they cannot
  // reach may be anything, such as padding or constant data.
  Program(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
          std::span<const uint32_t> entries = {});

  const target::Chip& chip() const { return *chip_; }
  unsigned waveSize() const { return waveSize_; }

  // In address order. A dual-issue pair is two instructions at one offset.
  std::span<const isa::Instruction> instructions() const { return instructions_; }
  uint32_t byteOffset(uint32_t instruction) const { return places_[instruction].byteOffset; }
  uint32_t blockOf(uint32_t instruction) const { return places_[instruction].block; }

  std::span<const Block> blocks() const { return blocks_; }
  std::span<const Escape> escapes() const { return escapes_; }

  // Whether this is an s_setpc_b64 or s_swappc_b64 whose target is not known.
  bool hasUnknownTarget(uint32_t instruction) const;
  // Whether it is a jump to code that we do not have: a return, or the way to the shader's next part.
  bool leaves(uint32_t instruction) const {
    return instructions_[instruction].opcode == isa::Opcode::s_setpc_b64 && hasUnknownTarget(instruction);
  }
  bool isEntry(uint32_t instruction) const {
    return blocks_[blockOf(instruction)].isEntry && blocks_[blockOf(instruction)].first == instruction;
  }
  bool endsInCall(uint32_t block) const {
    return info(instructions_[blocks_[block].end - 1].opcode).has(isa::Trait::Call);
  }

 private:
  struct Place {
    uint32_t byteOffset;
    uint32_t endOffset;
    uint32_t block = Block::kNone;
  };
  class Builder;

  const target::Chip* chip_;
  unsigned waveSize_;
  std::vector<isa::Instruction> instructions_;
  std::vector<Place> places_;
  std::vector<Block> blocks_;
  std::vector<Escape> escapes_;
};

}  // namespace wavecc::analysis

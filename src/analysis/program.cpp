#include "analysis/program.h"

#include <optional>

#include "isa/accesses.h"
#include "isa/constants.h"
#include "isa/encoding/decode.h"

namespace wavecc::analysis {
namespace {

using isa::Instruction;
using isa::Opcode;
using isa::Operand;
using isa::Trait;

constexpr uint32_t kNone = Block::kNone;

// A call's address may be formed well before the call, among the moves of its arguments.
constexpr uint32_t kAddressSearchLimit = 256;

bool endsBlock(const Instruction& instruction) {
  return info(instruction.opcode).traits.hasAny({Trait::Branch, Trait::IndirectBranch, Trait::NoFallThrough});
}

// The constant that `instruction` adds to `sum` in place.
std::optional<uint32_t> addend(const Instruction& instruction, Operand sum) {
  if (instruction.results[0] != sum || (instruction.sources[0] != sum && instruction.sources[1] != sum))
    return std::nullopt;
  const Operand constant = instruction.sources[instruction.sources[0] == sum];
  if (constant == Operand::Literal) return instruction.literal;
  if (isa::isInlineInteger(constant)) return isa::inlineIntegerValue(constant);
  return std::nullopt;
}

}  // namespace

class Program::Builder {
 public:
  Builder(Program& program, std::span<const uint32_t> words)
      : program_(program),
        instructions_(program.instructions_),
        places_(program.places_),
        blocks_(program.blocks_),
        words_(words),
        instructionAt_(words.size(), kNone) {}

  void build(std::span<const uint32_t> entries) {
    decodeAll();
    formBlocks(entries);
    for (const uint32_t entry : entries) reach(kNone, entry, Escape::Kind::TargetOutsideCode);
    while (!pending_.empty()) {
      const uint32_t block = pending_.back();
      pending_.pop_back();
      link(block);
    }
  }

 private:
  static constexpr uint32_t kInterior = kNone - 1;

  // The padding at the end is no instruction: a wave that gets there has run off the code.
  void decodeAll() {
    instructions_.reserve(words_.size());
    places_.reserve(words_.size());
    for (uint32_t position = 0; position < words_.size();) {
      const std::optional<isa::Decoded> decoded = isa::decode(program_.chip(), words_.subspan(position));
      const uint32_t end = position + (decoded ? decoded->words : 1);
      if (decoded && decoded->slots[0].opcode != Opcode::s_code_end) {
        instructionAt_[position] = uint32_t(instructions_.size());
        for (uint32_t word = position + 1; word < end; ++word) instructionAt_[word] = kInterior;
        for (const Instruction& instruction : decoded->instructions()) {
          instructions_.push_back(instruction);
          places_.push_back({position * 4, end * 4});
        }
      }
      position = end;
    }
  }

  bool isInCode(int64_t byteOffset) const { return byteOffset >= 0 && size_t(byteOffset / 4) < words_.size(); }

  uint32_t instructionAt(int64_t byteOffset) const {
    return !isInCode(byteOffset) ? kNone : byteOffset % 4 ? kInterior : instructionAt_[byteOffset / 4];
  }

  // Works back from an indirect branch to the s_getpc_b64 that its address came from.
  std::optional<int64_t> computedTarget(uint32_t branch) const {
    const Operand low = instructions_[branch].sources[0];
    if (!isa::isScalarRegister(low)) return std::nullopt;
    uint32_t distance = 0;
    for (uint32_t i = branch; i-- > 0;) {
      const Instruction& instruction = instructions_[i];
      if (endsBlock(instruction) || branch - i > kAddressSearchLimit) break;
      if (!isa::registersWritten(instruction, program_.waveSize()).overlaps({low, 2})) continue;
      const Opcode opcode = instruction.opcode;
      if (opcode == Opcode::s_getpc_b64 && instruction.results[0] == low)
        // The low bit is where ACO carries SCC across the additions.
        return int64_t{places_[i].endOffset} + int32_t(distance & ~1U);
      const bool isAddition = opcode == Opcode::s_add_u32 || opcode == Opcode::s_addc_u32;
      const std::optional<uint32_t> lowPart = isAddition ? addend(instruction, low) : std::nullopt;
      const std::optional<uint32_t> highPart = isAddition ? addend(instruction, low + 1) : std::nullopt;
      const bool clearsLowBit = opcode == Opcode::s_bitset0_b32 && instruction.sources[0] == Operand::Zero;
      const bool extendsSign = opcode == Opcode::s_sext_i32_i16 && instruction.sources[0] == low + 1;
      if (!lowPart && highPart != 0U && highPart != UINT32_MAX && !clearsLowBit && !extendsSign) break;
      distance += lowPart.value_or(0);
    }
    return std::nullopt;
  }

  std::optional<int64_t> targetOf(uint32_t index) const {
    const isa::OpcodeInfo& opcode = info(instructions_[index].opcode);
    if (opcode.has(Trait::Branch))
      return int64_t{places_[index].endOffset} + instructions_[index].modifiers.immediate * 4;
    return opcode.has(Trait::IndirectBranch) ? computedTarget(index) : std::nullopt;
  }

  void formBlocks(std::span<const uint32_t> entries) {
    std::vector<bool> startsBlock(instructions_.size());
    const auto mark = [&](int64_t byteOffset) {
      if (const uint32_t instruction = instructionAt(byteOffset); instruction < kInterior)
        startsBlock[instruction] = true;
    };
    for (const uint32_t entry : entries) mark(entry);
    for (uint32_t i = 0; i < instructions_.size(); ++i)
      if (const std::optional<int64_t> target = targetOf(i)) mark(*target);
    for (uint32_t i = 0; i < instructions_.size(); ++i) {
      if (i == 0 || startsBlock[i] || endsBlock(instructions_[i - 1]) ||
          places_[i - 1].endOffset < places_[i].byteOffset)
        blocks_.push_back({.first = i});
      blocks_.back().end = i + 1;
      places_[i].block = uint32_t(blocks_.size() - 1);
    }
  }

  // Follows an edge from an instruction, and returns the block that it leads to.
  uint32_t reach(uint32_t from, int64_t byteOffset, Escape::Kind ifOutside) {
    const uint32_t instruction = instructionAt(byteOffset);
    if (instruction >= kInterior) {
      Escape::Kind kind = ifOutside;
      if (instruction == kInterior) {
        kind = Escape::Kind::TargetInsideInstruction;
      } else if (isInCode(byteOffset) && !isa::decode(program_.chip(), words_.subspan(byteOffset / 4))) {
        kind = Escape::Kind::UnknownInstruction;
      }
      program_.escapes_.push_back({kind, from, byteOffset});
      return kNone;
    }
    const uint32_t index = places_[instruction].block;
    Block& block = blocks_[index];
    if (from != kNone) block.predecessors.push_back(places_[from].block);
    block.isEntry |= from == kNone;
    if (!block.isReachable) pending_.push_back(index);
    block.isReachable = true;
    return index;
  }

  void link(uint32_t index) {
    Block& block = blocks_[index];
    const uint32_t last = block.end - 1;
    const isa::OpcodeInfo& opcode = info(instructions_[last].opcode);
    // A function may lie outside the words that we were given.
    const std::optional<int64_t> target = targetOf(last);
    if (target && (isInCode(*target) || !opcode.has(Trait::Call)))
      block.target = reach(last, *target, Escape::Kind::TargetOutsideCode);
    // LLVM ends a program with a trap that does not come back.
    const bool isFinalTrap =
        instructions_[last].opcode == Opcode::s_trap && instructionAt(places_[last].endOffset) == kNone;
    if (!opcode.has(Trait::NoFallThrough) && !isFinalTrap)
      block.fallThrough = reach(last, places_[last].endOffset, Escape::Kind::RunsOffEnd);
  }

  Program& program_;
  std::vector<Instruction>& instructions_;
  std::vector<Place>& places_;
  std::vector<Block>& blocks_;
  std::span<const uint32_t> words_;
  std::vector<uint32_t> instructionAt_;  // For each word.
  std::vector<uint32_t> pending_;
};

Program::Program(const target::Chip& chip, unsigned waveSize, std::span<const uint32_t> words,
                 std::span<const uint32_t> entries)
    : chip_(&chip), waveSize_(waveSize) {
  constexpr uint32_t kStart[] = {0};
  Builder(*this, words).build(entries.empty() ? kStart : entries);
}

bool Program::hasUnknownTarget(uint32_t instruction) const {
  return info(instructions_[instruction].opcode).has(Trait::IndirectBranch) &&
         blocks_[blockOf(instruction)].target == kNone;
}

}  // namespace wavecc::analysis

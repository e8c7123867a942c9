// An index of a module, made in one walk: where each id is defined, how it is decorated, and where functions and
// blocks lie. Nothing is decoded until someone asks for it.
#pragma once

#include <optional>
#include <span>

#include "spirv/module/instruction.h"
#include "support/enum_set.h"
#include "support/vector.h"

namespace wavecc::spirv {

// The decorations that matter and carry no number.
enum class Mark : uint8_t {
  Block,
  BufferBlock,
  RowMajor,
  NonWritable,
  Coherent,
  Volatile,
  Aliased,
  NonUniform,
  NoContraction,
  RoundToNearest,
  RoundToZero,
  RoundToInfinity,
};
using Marks = EnumSet<Mark, uint16_t>;

using DecorationId = Id<struct DecorationTag>;
struct Decoration {
  static constexpr uint32_t kNoMember = UINT32_MAX;

  spv::Decoration kind;
  uint32_t value;
  uint32_t member;
  Marks marks;
  DecorationId next;  // Of the same id.
};

enum class InstructionSet : uint8_t {
  Unknown,
  Glsl,
  OpenCl,
  AmdBallot,
  AmdGcn,
  AmdMinMax,
  AmdVertexParameter,
  DebugInfo,
  NonSemantic
};

// The fields are word offsets. Zero is none.
using BlockId = Id<struct BlockTag>;
struct Block {
  uint32_t label;
  uint32_t phiEnd = 0;
  uint32_t merge = 0;
  uint32_t terminator = 0;
  uint32_t end = 0;  // Of the instructions before the terminator.
};

using FunctionId = Id<struct FunctionTag>;
struct Function {
  uint32_t offset;
  BlockId firstBlock, endBlock;
  Vector<uint32_t> parameters;  // Offsets.
};

class Module {
 public:
  Module(std::span<const uint32_t> words, Arena& arena);

  uint32_t size() const { return uint32_t(words_.size()); }
  uint32_t generator() const { return words_[2] >> 16; }
  uint32_t idCount() const { return ids_.size(); }  // No larger id is defined.
  Instruction at(uint32_t offset) const { return {words_.data() + offset, offset}; }
  InstructionRange range(uint32_t first, uint32_t last) const { return {words_.data(), first, last}; }
  InstructionRange globalSection() const { return range(kHeaderWords, codeOffset_); }
  InstructionRange all() const { return range(kHeaderWords, size()); }
  bool isGlobal(const Instruction& instruction) const { return instruction.offset() < codeOffset_; }

  // The functions that take a `user` blame it if the id is not of the kind they look for.
  Instruction definition(const Instruction& user, uint32_t id) const {
    if (id >= ids_.size() || !ids_[id].offset) user.invalid("%{} is not defined", id);
    return at(ids_[id].offset);
  }
  Instruction definition(const Instruction& user, uint32_t id, spv::Op expected) const;
  InstructionSet instructionSet(const Instruction& extended) const;
  FunctionId functionNamed(const Instruction& user, uint32_t id) const;
  BlockId blockNamed(const Instruction& user, uint32_t id, const Function& within) const;

  Marks marks(uint32_t id) const { return id < ids_.size() ? ids_[id].marks : Marks(); }
  void addMarks(uint32_t id, Marks marks) { ids_[id].marks |= marks; }
  std::optional<uint32_t> decoration(uint32_t id, spv::Decoration kind) const;
  bool hasDecoration(uint32_t id, spv::Decoration kind, uint32_t value) const;
  // The id's own come first, and are few. Those of its members follow.
  DecorationId firstDecoration(uint32_t id) const { return ids_[id].decorations; }

  IdVector<DecorationId, Decoration> decorations;  // Those of members, and those that are not marks.
  IdVector<FunctionId, Function> functions;
  IdVector<BlockId, Block> blocks;

  // Offsets of instructions, in order.
  Vector<uint32_t> settings;      // Capabilities, the memory model, entry points and execution modes.
  Vector<uint32_t> declarations;  // Types, OpSpecConstantOp, and whatever else is global and not listed elsewhere.
  Vector<uint32_t> variables;     // The global ones.
  Vector<uint32_t> linkages;      // LinkageAttributes decorations.
  Vector<uint32_t> pointerUses;   // Whatever in a function makes a pointer, passes one on, or writes through one.

  uint32_t workgroupSizeId = 0;  // What is decorated as that built-in.
  bool hasSourceLines = false;
  Marks usedMarks;  // By any id or member.

 private:
  static constexpr uint32_t kHeaderWords = 5;

  struct IdRecord {
    uint32_t offset = 0;
    uint32_t detail = 0;  // The BlockId, FunctionId or InstructionSet.
    DecorationId decorations;
    Marks marks;
    uint16_t ownDecorations = 0;  // How many are not those of members.
  };

  void readHeader(Arena& arena);
  Instruction indexResult(uint32_t offset);
  uint32_t indexFunction(const Instruction& header, Arena& arena);
  void indexInBlock(const Instruction& instruction, Block& block);
  void indexGlobal(const Instruction& instruction);
  void decorate(const Instruction& instruction, uint32_t member, uint32_t kindWord);
  void decorateFromGroup(const Instruction& instruction, uint32_t wordsPerTarget);
  void addDecoration(const Instruction& instruction, uint32_t target, Decoration decoration);
  bool isOwn(DecorationId id) const { return id && decorations[id].member == Decoration::kNoMember; }
  IdRecord& record(const Instruction& user, uint32_t id) {
    if (id == 0 || id >= ids_.size()) [[unlikely]]
      makeRoomFor(user, id);
    return ids_[id];
  }
  void makeRoomFor(const Instruction& user, uint32_t id);

  std::span<const uint32_t> words_;
  uint32_t idBound_ = 0;
  uint32_t codeOffset_ = 0;
  Vector<IdRecord> ids_;
};

}  // namespace wavecc::spirv

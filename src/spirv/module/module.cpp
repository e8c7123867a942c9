#define SPV_ENABLE_UTILITY_CODE
#include "spirv/module/module.h"

#include <algorithm>
#include <utility>

#include "spirv/limits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

constexpr uint32_t kNewestMinorVersion = 6;

// Zero if the instruction has no result, or is unknown.
uint32_t resultWord(spv::Op opcode) {
  if (opcode == kOpFDot2MixAcc32 || opcode == kOpFDot2MixAcc16) return 2;
  if (opcode >= kOpTypeCooperativeMatrix && opcode <= kOpCooperativeMatrixLength)
    return opcode == kOpCooperativeMatrixStore ? 0 : opcode == kOpTypeCooperativeMatrix ? 1 : 2;
  bool hasResult = false;
  bool hasType = false;
  spv::HasResultAndType(opcode, &hasResult, &hasType);
  return uint32_t{hasResult} + uint32_t{hasType};
}

Marks marksOf(spv::Decoration kind, uint32_t value) {
  switch (kind) {
    case spv::Decoration::Block: return Mark::Block;
    case spv::Decoration::BufferBlock: return Mark::BufferBlock;
    case spv::Decoration::RowMajor: return Mark::RowMajor;
    case spv::Decoration::NonWritable: return Mark::NonWritable;
    case spv::Decoration::Coherent: return Mark::Coherent;
    case spv::Decoration::Volatile: return Mark::Volatile;
    case spv::Decoration::Aliased: return Mark::Aliased;
    case spv::Decoration::NonUniform: return Mark::NonUniform;
    case spv::Decoration::NoContraction: return Mark::NoContraction;
    case spv::Decoration::FPRoundingMode:
      if (spv::FPRoundingMode(value) == spv::FPRoundingMode::RTE) return Mark::RoundToNearest;
      return spv::FPRoundingMode(value) == spv::FPRoundingMode::RTZ ? Mark::RoundToZero : Mark::RoundToInfinity;
    default: return {};
  }
}

bool hasNumber(spv::Decoration kind) {
  using enum spv::Decoration;
  return kind == SpecId || kind == ArrayStride || kind == MatrixStride || kind == Offset || kind == BuiltIn ||
         kind == Binding || kind == DescriptorSet || kind == FPRoundingMode || kind == Location || kind == Component ||
         kind == Index || kind == Stream || kind == XfbBuffer || kind == XfbStride || kind == Alignment ||
         kind == FuncParamAttr;
}

// Only the inputs and outputs of graphics stages have these.
bool isInterfaceFlag(spv::Decoration kind) {
  using enum spv::Decoration;
  return (kind >= NoPerspective && kind <= Invariant) || kind == PerVertexKHR || kind == ExplicitInterpAMD;
}

// Those that are too rare for a mark are listed too, with the number 0.
bool isListed(spv::Decoration kind) {
  return hasNumber(kind) || isInterfaceFlag(kind) || kind == spv::Decoration::CPacked ||
         kind == spv::Decoration::Constant || kind == spv::Decoration::SaturatedConversion;
}

InstructionSet instructionSetNamed(std::string_view name) {
  using enum InstructionSet;
  constexpr std::pair<std::string_view, InstructionSet> kSets[] = {
      {"GLSL.std.450", Glsl},
      {"OpenCL.std", OpenCl},
      {"SPV_AMD_shader_ballot", AmdBallot},
      {"SPV_AMD_gcn_shader", AmdGcn},
      {"SPV_AMD_shader_trinary_minmax", AmdMinMax},
      {"SPV_AMD_shader_explicit_vertex_parameter", AmdVertexParameter},
      {"NonSemantic.Shader.DebugInfo.100", DebugInfo},
      {"OpenCL.DebugInfo.100", NonSemantic},
  };
  for (const auto& [known, set] : kSets)
    if (name == known) return set;
  return name.starts_with("NonSemantic.") ? NonSemantic : Unknown;
}

bool isDebugLine(spv::Op opcode) { return opcode == OpLine || opcode == OpNoLine || opcode == OpExtInst; }

}  // namespace

Module::Module(std::span<const uint32_t> words, Arena& arena)
    : decorations(arena),
      functions(arena),
      blocks(arena),
      settings(arena),
      declarations(arena),
      variables(arena),
      linkages(arena),
      pointerUses(arena),
      words_(words),
      ids_(arena) {
  readHeader(arena);
  codeOffset_ = size();
  for (uint32_t offset = kHeaderWords; offset < size();) {
    const Instruction instruction = indexResult(offset);
    offset = instruction.endOffset();
    if (instruction.opcode() == OpFunction) {
      codeOffset_ = std::min(codeOffset_, instruction.offset());
      offset = indexFunction(instruction, arena);
    } else if (functions.empty()) {
      indexGlobal(instruction);
    } else if (!isDebugLine(instruction.opcode())) {
      instruction.invalid("it lies between functions");
    }
  }
}

void Module::readHeader(Arena& arena) {
  if (words_.size() < kHeaderWords) failInvalid(Origin::Unknown, "the module is truncated: its header is incomplete");
  if (words_.size() > kMaxModuleWords)
    failUnsupported(Origin::Unknown, "the module has more than {} words", kMaxModuleWords);
  if (words_[0] == __builtin_bswap32(spv::MagicNumber)) {
    auto* swapped = arena.allocate<uint32_t>(size());
    std::ranges::transform(words_, swapped, [](uint32_t word) { return __builtin_bswap32(word); });
    words_ = {swapped, size()};
  }
  if (words_[0] != spv::MagicNumber)
    failInvalid(Origin::Unknown, "not a SPIR-V module: its magic number is {:#010x}", words_[0]);

  const uint32_t major = words_[1] >> 16;
  const uint32_t minor = (words_[1] >> 8) & 0xff;
  if (major != 1 || minor > kNewestMinorVersion)
    failUnsupported(Origin{1}, "SPIR-V version {}.{} is not supported", major, minor);
  idBound_ = words_[3];
  if (idBound_ > kMaxIdBound) failUnsupported(Origin{3}, "the id bound {} is above {}", idBound_, kMaxIdBound);
  // The bound is only a claim, and must not cost memory by itself.
  ids_.resize(std::min(idBound_, size()));
}

void Module::makeRoomFor(const Instruction& user, uint32_t id) {
  if (id == 0 || id >= idBound_) user.invalid("%{} is outside the id bound {}", id, idBound_);
  ids_.resize(id + 1);
}

inline Instruction Module::indexResult(uint32_t offset) {
  const Instruction instruction = at(offset);
  if (instruction.size() == 0) instruction.invalid("its word count is 0");
  if (instruction.endOffset() > size()) instruction.invalid("the module is truncated inside this instruction");
  if (const uint32_t word = resultWord(instruction.opcode())) {
    IdRecord& result = record(instruction, instruction[word]);
    if (result.offset) instruction.invalid("%{} is defined twice", instruction[word]);
    result.offset = offset;
  }
  return instruction;
}

// Gives the offset after the function.
uint32_t Module::indexFunction(const Instruction& header, Arena& arena) {
  ids_[header.result()].detail = functions.size();
  Function& function = functions.push({header.offset(), blocks.nextId(), {}, Vector<uint32_t>(arena)});
  Block* block = nullptr;  // Until its terminator.
  for (uint32_t offset = header.endOffset(); offset < size();) {
    const Instruction instruction = indexResult(offset);
    offset = instruction.endOffset();
    const spv::Op opcode = instruction.opcode();
    if (opcode == OpFunctionEnd) {
      function.endBlock = blocks.nextId();
      return offset;
    }
    if (opcode == OpLabel) {
      ids_[instruction[1]].detail = blocks.size();
      block = &blocks.push({.label = instruction.offset()});
    } else if (block) {
      indexInBlock(instruction, *block);
      if (block->terminator) block = nullptr;
    } else if (opcode == OpFunctionParameter && function.firstBlock == blocks.nextId()) {
      function.parameters.push(instruction.offset());
    } else if (!isDebugLine(opcode)) {
      instruction.invalid("it lies outside any block");
    }
  }
  header.invalid("the module is truncated before this function's OpFunctionEnd");
}

void Module::indexInBlock(const Instruction& instruction, Block& block) {
  switch (instruction.opcode()) {
    case OpSelectionMerge:
    case OpLoopMerge: block.merge = instruction.offset(); break;
    case OpPhi: block.phiEnd = instruction.endOffset(); break;
    case OpVariable:
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpCopyObject:
    case OpStore:
    case OpCopyMemory:
    case OpFunctionCall:
    case OpExtInst: pointerUses.push(instruction.offset()); break;
    default:
      if (!isTerminator(instruction.opcode())) break;
      block.terminator = instruction.offset();
      return;
  }
  block.end = instruction.endOffset();
}

void Module::indexGlobal(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case OpCapability:
    case OpMemoryModel:
    case OpEntryPoint:
    case OpExecutionMode:
    case OpExecutionModeId: settings.push(instruction.offset()); break;
    case OpExtInstImport: ids_[instruction[1]].detail = uint32_t(instructionSetNamed(instruction.string(2))); break;
    case OpString: hasSourceLines = true; break;
    case OpDecorate: decorate(instruction, Decoration::kNoMember, 2); break;
    case OpMemberDecorate: decorate(instruction, instruction[2], 3); break;
    case OpGroupDecorate: decorateFromGroup(instruction, 1); break;
    case OpGroupMemberDecorate: decorateFromGroup(instruction, 2); break;
    case OpVariable: variables.push(instruction.offset()); break;
    // These are read on demand, or never.
    case OpConstant:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstantComposite:
    case OpConstantNull:
    case OpConstantSampler:
    case OpSpecConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstantComposite:
    case OpUndef:
    case OpName:
    case OpMemberName:
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension:
    case OpModuleProcessed:
    case OpLine:
    case OpNoLine:
    case OpExtension:
    case OpExtInst:
    case OpDecorationGroup:
    case OpDecorateId:
    case OpDecorateString:
    case OpMemberDecorateString:
    case OpNop: break;
    default:
      if (instruction.opcode() != kOpExtInstWithForwardRefs) declarations.push(instruction.offset());
  }
}

void Module::decorate(const Instruction& instruction, uint32_t member, uint32_t kindWord) {
  const auto kind = spv::Decoration(instruction[kindWord]);
  const uint32_t value = hasNumber(kind) ? instruction[kindWord + 1] : 0;
  const Marks marks = marksOf(kind, value);
  if (kind == spv::Decoration::LinkageAttributes) linkages.push(instruction.offset());
  if (isListed(kind) || !marks.empty()) addDecoration(instruction, instruction[1], {kind, value, member, marks});
}

void Module::decorateFromGroup(const Instruction& instruction, uint32_t wordsPerTarget) {
  const IdRecord group = record(instruction, instruction[1]);
  for (uint32_t word = 2; word < instruction.size(); word += wordsPerTarget) {
    const uint32_t member = wordsPerTarget == 2 ? instruction[word + 1] : Decoration::kNoMember;
    addDecoration(instruction, instruction[word], {spv::Decoration::Max, 0, member, group.marks});
    for (DecorationId id = group.decorations; isOwn(id); id = decorations[id].next)
      addDecoration(instruction, instruction[word], {decorations[id].kind, decorations[id].value, member});
  }
}

void Module::addDecoration(const Instruction& instruction, uint32_t target, Decoration decoration) {
  IdRecord& decorated = record(instruction, target);
  usedMarks |= decoration.marks;
  if (decoration.member == Decoration::kNoMember) {
    decorated.marks |= decoration.marks;
    if (!isListed(decoration.kind)) return;
    if (decoration.kind == spv::Decoration::BuiltIn && spv::BuiltIn(decoration.value) == spv::BuiltIn::WorkgroupSize)
      workgroupSizeId = target;
    if (++decorated.ownDecorations > kMaxDecorationsOfId)
      instruction.unsupported("%{} has over {} decorations", target, kMaxDecorationsOfId);
  }
  if (decorations.size() == kMaxDecorations) instruction.unsupported("there are over {} decorations", kMaxDecorations);
  const DecorationId added = decorations.add(decoration);
  DecorationId* link = &decorated.decorations;
  while (!isOwn(added) && isOwn(*link)) link = &decorations[*link].next;
  decorations[added].next = std::exchange(*link, added);
}

std::optional<uint32_t> Module::decoration(uint32_t id, spv::Decoration kind) const {
  for (DecorationId next = firstDecoration(id); isOwn(next); next = decorations[next].next)
    if (decorations[next].kind == kind) return decorations[next].value;
  return std::nullopt;
}

bool Module::hasDecoration(uint32_t id, spv::Decoration kind, uint32_t value) const {
  for (DecorationId next = firstDecoration(id); isOwn(next); next = decorations[next].next)
    if (decorations[next].kind == kind && decorations[next].value == value) return true;
  return false;
}

Instruction Module::definition(const Instruction& user, uint32_t id, spv::Op expected) const {
  const Instruction found = definition(user, id);
  if (found.opcode() != expected) user.invalid("%{} is an {}, not an {}", id, nameOf(found.opcode()), nameOf(expected));
  return found;
}

InstructionSet Module::instructionSet(const Instruction& extended) const {
  definition(extended, extended[3], OpExtInstImport);
  return InstructionSet(ids_[extended[3]].detail);
}

FunctionId Module::functionNamed(const Instruction& user, uint32_t id) const {
  const Instruction header = definition(user, id, OpFunction);
  const FunctionId function(ids_[id].detail);
  if (functions.empty() || functions[function].offset != header.offset()) header.invalid("it lies inside a function");
  return function;
}

BlockId Module::blockNamed(const Instruction& user, uint32_t id, const Function& within) const {
  const Instruction label = definition(user, id, OpLabel);
  const BlockId block(ids_[id].detail);
  if (block < within.firstBlock || block >= within.endBlock || blocks[block].label != label.offset())
    user.invalid("%{} is not a block of this function", id);
  return block;
}

}  // namespace wavecc::spirv

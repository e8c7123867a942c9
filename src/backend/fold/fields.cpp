// With SDWA a short vector instruction reads any byte or half of its sources, and writes any of its result.
//
// An extraction goes only if all its users can take it in, since otherwise its source would just live longer.
#include "backend/fold/fold.h"
#include "isa/constants.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using isa::SdwaSelect;

constexpr uint32_t kJoinLowHalves = 0x05040100;  // For v_perm_b32.

struct Field {
  Operand dword;
  SdwaSelect select = SdwaSelect::Dword;
  bool isSigned = false;

  explicit operator bool() const { return select != SdwaSelect::Dword; }
  bool isHalf() const { return select >= SdwaSelect::Word0; }
};

SdwaSelect selectOf(uint32_t offset, uint32_t width) {
  if ((width != 8 && width != 16) || offset % width || offset >= 32) return SdwaSelect::Dword;
  return SdwaSelect(uint32_t(width == 8 ? SdwaSelect::Byte0 : SdwaSelect::Word0) + offset / width);
}

class FieldFolder {
 public:
  FieldFolder(Function& function, IdVector<Register, uint32_t>& useCounts)
      : function_(function),
        code_(function.instructions),
        useCounts_(useCounts),
        takesScalars_(function.chip.has(target::Feature::ScalarSdwa)),
        values_(function.arena, function.registers.size()),
        readers_(function.arena),
        placers_(function.arena) {}

  void run() {
    for (uint32_t i = 0; i < code_.size(); ++i) survey(i);
    for (const uint32_t index : readers_) foldSources(code_[index]);
    for (const uint32_t index : placers_) foldResult(index);
    if (hasFolded_) removeFolded(function_);
  }

 private:
  struct Facts {
    uint32_t definition = 0;  // No vector value comes from the first instruction.
    uint32_t willingUses : 31 = 0;
    uint32_t isField : 1 = false;
  };

  // UINT32_MAX for what is not a constant. One in an SGPR is found through its copy.
  uint32_t constantOf(Operand operand) const {
    if (operand.isVirtual() && values_[operand.first()].definition) {
      const Instruction& definition = code_[values_[operand.first()].definition];
      if (definition.kind == Kind::Copy && definition.sourceCount == 1) operand = function_.sources(definition)[0];
    }
    if (operand.kind == Operand::Kind::Constant) return operand.value;
    const bool isInline = operand.kind == Operand::Kind::Fixed && isa::isInlineInteger(isa::Operand(operand.value));
    return isInline ? isa::inlineIntegerValue(isa::Operand(operand.value)) : UINT32_MAX;
  }

  // The field that the instruction does nothing but extract.
  Field fieldTakenBy(const Instruction& instruction) const {
    const std::span<const Operand> sources = function_.sources(instruction);
    switch (instruction.opcode) {
      case v_bfe_u32:
      case v_bfe_i32:
        return {sources[0], selectOf(constantOf(sources[1]), constantOf(sources[2])), instruction.opcode == v_bfe_i32};
      case v_lshrrev_b32:
      case v_ashrrev_i32:
        return {sources[1], selectOf(constantOf(sources[0]), 32 - constantOf(sources[0])),
                instruction.opcode == v_ashrrev_i32};
      case v_and_b32:
        for (unsigned side = 0; side < 2; ++side)
          if (const uint32_t mask = constantOf(sources[side]); mask == 0xff || mask == 0xffff)
            return {sources[1 - side], selectOf(0, mask == 0xff ? 8 : 16)};
        return {};
      default: return {};
    }
  }

  // The field of its result in which the instruction puts the low bits of a value, clearing or extending the rest.
  Field fieldFilledBy(const Instruction& instruction) const {
    const std::span<const Operand> sources = function_.sources(instruction);
    if (instruction.opcode == v_lshlrev_b32)
      return {sources[1], selectOf(constantOf(sources[0]), 32 - constantOf(sources[0]))};
    if (instruction.opcode == v_perm_b32)
      return {sources[0], constantOf(sources[2]) == kJoinLowHalves ? SdwaSelect::Word1 : SdwaSelect::Dword};
    const Field field = fieldTakenBy(instruction);
    return field.select == SdwaSelect::Byte0 || field.select == SdwaSelect::Word0 ? field : Field();
  }

  bool takesSdwa(const Instruction& instruction) const {
    const isa::Modifiers& modifiers = instruction.modifiers;
    if (modifiers.clamp || modifiers.outputModifier || modifiers.opsel || modifiers.resultSelect != SdwaSelect::Dword ||
        (modifiers.extension != isa::Extension::None && modifiers.extension != isa::Extension::Sdwa) ||
        !canTakeExtension(function_, instruction, isa::Extension::Sdwa))
      return false;
    const Operand result = function_.results(instruction)[0];
    if (values_[result.first()].isField) return false;
    if (takesScalars_) return true;
    for (const Operand source : function_.sources(instruction))
      if (!isVirtualVgpr(function_, source)) return false;
    return isVirtualVgpr(function_, result);
  }

  // A float can be only a half, and has no sign to extend.
  static bool suits(isa::OperandType type, Field field) {
    return !isa::isFloat(type) || (isa::is16Bit(type) && field.isHalf());
  }

  void survey(uint32_t index) {
    const Instruction& instruction = code_[index];
    if (endsStraightCode(function_, instruction)) straightFrom_ = index;
    if (instruction.resultCount != 1 || instruction.kind > Kind::Copy) return;
    const Operand result = function_.results(instruction)[0];
    if (!result.isVirtual()) return;
    Facts& facts = values_[result.first()];
    facts.definition = index;
    if (instruction.kind != Kind::Machine || instruction.modifiers.extension != isa::Extension::None) return;

    const Field taken = fieldTakenBy(instruction);
    facts.isField = taken && isVirtualVgpr(function_, taken.dword);
    if (const Field filled = fieldFilledBy(instruction); filled && isOnlyUsedHere(filled.dword))
      if (instruction.opcode != v_perm_b32 || isOnlyUsedHere(function_.sources(instruction)[1])) placers_.push(index);
    bool isReader = false;
    for (unsigned i = 0; i < 2 && i < instruction.sourceCount; ++i) {
      const Operand source = function_.sources(instruction)[i];
      if (!source.isVirtual() || !values_[source.first()].isField || !takesSdwa(instruction) ||
          !suits(isa::info(instruction.opcode).sources[i], fieldTakenBy(definitionOf(source))))
        continue;
      ++values_[source.first()].willingUses;
      isReader = true;
    }
    if (isReader) readers_.push(index);
  }

  Instruction& definitionOf(Operand value) const { return code_[values_[value.first()].definition]; }

  // It is a whole result from the same straight code, and nothing else reads it.
  bool isOnlyUsedHere(Operand value) const {
    return isVirtualVgpr(function_, value) && useCounts_[value.first()] == 1 &&
           function_.registers[value.first()].groupSize == 1 && values_[value.first()].definition > straightFrom_;
  }

  void remove(Instruction& instruction) {
    markFolded(instruction);
    hasFolded_ = true;
  }

  void foldSources(Instruction& reader) {
    for (unsigned i = 0; i < reader.sourceCount; ++i) {
      Operand& source = function_.sources(reader)[i];
      if (!source.isVirtual() || !values_[source.first()].isField) continue;
      Facts& facts = values_[source.first()];
      if (facts.willingUses != useCounts_[source.first()]) continue;
      Instruction& extraction = definitionOf(source);
      const Field field = fieldTakenBy(extraction);
      const bool extends = field.isSigned && !isa::isFloat(isa::info(reader.opcode).sources[i]);
      reader.modifiers.extension = isa::Extension::Sdwa;
      reader.modifiers.sourceSelect[i] = field.select;
      reader.modifiers.signExtend = reader.modifiers.signExtend | extends << i;
      --facts.willingUses;
      if (--useCounts_[source.first()]) {
        ++useCounts_[field.dword.first()];
      } else {
        remove(extraction);
      }
      source = field.dword;
    }
  }

  void foldResult(uint32_t index) {
    Instruction& placer = code_[index];
    const Field field = fieldFilledBy(placer);
    if (!field || placer.modifiers != isa::Modifiers() || useCounts_[field.dword.first()] != 1) return;
    Instruction& producer = definitionOf(field.dword);
    if (!takesSdwa(producer)) return;
    const isa::OperandType type = isa::info(producer.opcode).results[0];
    if (!suits(type, field) || (isa::isFloat(type) && field.isSigned)) return;
    const bool joinsHalves = placer.opcode == v_perm_b32;
    if (joinsHalves && useCounts_[function_.sources(placer)[1].first()] != 1) return;

    producer.modifiers.extension = isa::Extension::Sdwa;
    producer.modifiers.resultSelect = field.select;
    producer.modifiers.resultUnused = field.isSigned ? isa::kSdwaSignExtend : isa::kSdwaPad;
    if (joinsHalves) return completeInPlace(producer, placer);
    takeOverResult(field.dword, placer);
    remove(placer);
  }

  // What defined `value` defines the result of `placer` instead.
  void takeOverResult(Operand value, const Instruction& placer) {
    const Operand result = function_.results(placer)[0];
    function_.results(definitionOf(value))[0] = result;
    values_[result.first()].definition = values_[value.first()].definition;
    useCounts_[value.first()] = 0;
  }

  // The low half is made in the result's register. The producer of the high half takes the join's place, and names
  // that register as a third source, since it keeps a part of it.
  void completeInPlace(Instruction& producer, Instruction& join) {
    const Operand result = function_.results(join)[0];
    const uint32_t index = values_[result.first()].definition;
    takeOverResult(function_.sources(join)[1], join);
    values_[result.first()].definition = index;

    const std::span<Operand> sources = function_.sources(join);
    sources[0] = function_.sources(producer)[0];
    sources[1] = producer.sourceCount > 1 ? function_.sources(producer)[1] : Operand();
    sources[2] = result;
    ++useCounts_[result.first()];
    join.opcode = producer.opcode;
    join.modifiers = producer.modifiers;
    join.modifiers.resultUnused = isa::kSdwaPreserve;
    remove(producer);
  }

  Function& function_;
  Vector<Instruction>& code_;
  IdVector<Register, uint32_t>& useCounts_;
  bool takesScalars_;
  IdVector<Register, Facts> values_;
  Vector<uint32_t> readers_, placers_;  // Instructions that may take in a field, and that may join their producer.
  uint32_t straightFrom_ = 0;
  bool hasFolded_ = false;
};

}  // namespace

void foldFields(Function& function, IdVector<Register, uint32_t>& useCounts) {
  if (function.chip.has(target::Feature::Sdwa)) FieldFolder(function, useCounts).run();
}

}  // namespace wavecc::backend

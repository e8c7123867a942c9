// Comparisons, Boolean logic and selects, and the three forms a condition takes: a lane mask, SCC, or EXEC itself.
#include <algorithm>

#include "backend/select/selection.h"
#include "support/bits.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

struct VectorCompare {
  isa::Opcode toMask = Count;
  isa::Opcode toExec = Count;
};

struct CompareRow {
  Op op;
  isa::Opcode scalar32, scalar64;
  std::array<VectorCompare, 3> whenTrue, whenFalse;  // For 16, 32 and 64 bits.
  isa::Opcode scalar16 = Count;
};

// clang-format off
#define COMPARE(test, type) VectorCompare{v_cmp_##test##_##type, v_cmpx_##test##_##type}
#define INTEGER(test, kind) {VectorCompare{}, COMPARE(test, kind##32), COMPARE(test, kind##64)}
#define FLOAT(test) {COMPARE(test, f16), COMPARE(test, f32), COMPARE(test, f64)}
constexpr CompareRow kCompares[] = {
    {Op::Eq,  s_cmp_eq_u32, s_cmp_eq_u64, INTEGER(eq, u), INTEGER(ne, u)},
    {Op::Ne,  s_cmp_lg_u32, s_cmp_lg_u64, INTEGER(ne, u), INTEGER(eq, u)},
    {Op::ULt, s_cmp_lt_u32, Count,        INTEGER(lt, u), INTEGER(ge, u)},
    {Op::ULe, s_cmp_le_u32, Count,        INTEGER(le, u), INTEGER(gt, u)},
    {Op::SLt, s_cmp_lt_i32, Count,        INTEGER(lt, i), INTEGER(ge, i)},
    {Op::SLe, s_cmp_le_i32, Count,        INTEGER(le, i), INTEGER(gt, i)},
    {Op::FEq, s_cmp_eq_f32, Count,        FLOAT(eq),      FLOAT(neq), s_cmp_eq_f16},
    {Op::FNe, s_cmp_lg_f32, Count,        FLOAT(lg),      FLOAT(nlg), s_cmp_lg_f16},
    {Op::FLt, s_cmp_lt_f32, Count,        FLOAT(lt),      FLOAT(nlt), s_cmp_lt_f16},
    {Op::FLe, s_cmp_le_f32, Count,        FLOAT(le),      FLOAT(nle), s_cmp_le_f16},
};
#undef FLOAT
#undef INTEGER
#undef COMPARE
// clang-format on

const CompareRow* compareRow(Op op) {
  if (op >= Op::Eq && op <= Op::SLe) return &kCompares[unsigned(op) - unsigned(Op::Eq)];
  if (op >= Op::FEq && op <= Op::FLe) return &kCompares[unsigned(op) - unsigned(Op::FEq) + 6];
  return nullptr;
}
static_assert(kCompares[5].op == Op::SLe && unsigned(Op::SLe) - unsigned(Op::Eq) == 5 &&
              unsigned(Op::FLe) - unsigned(Op::FEq) == 3);

// A Bool, with any Not around it taken off.
struct Condition {
  Value value;
  bool truth;
};

Condition strip(const Selection& selection, Value value, bool truth = true) {
  for (unsigned i = 0; i < kMostNegations; ++i) {
    const ir::Instruction* inverse = selection.peek(value, Op::Not);
    if (!inverse) break;
    value = inverse->operands[0];
    truth = !truth;
  }
  return {value, truth};
}

// The scalar opcode that computes `value` here, or Count.
isa::Opcode scalarCompare(const Selection& selection, Value value) {
  const ir::Instruction& compare = selection[value];
  const CompareRow* row = compareRow(compare.op);
  if (!row || !selection.isUniform(value) || selection.isVgpr(selection.use(compare.operands[0])) ||
      selection.isVgpr(selection.use(compare.operands[1])))
    return Count;
  const Type type = selection[compare.operands[0]].type;
  const isa::Opcode opcode = type == Type::B64 ? row->scalar64 : type == Type::B32 ? row->scalar32 : row->scalar16;
  return opcode != Count && isa::hasOpcode(selection.function.chip, opcode) ? opcode : Count;
}

void emitScalarCompare(Selection& selection, isa::Opcode opcode, const ir::Instruction& compare) {
  const bool testsForZero =
      (opcode == s_cmp_eq_u32 || opcode == s_cmp_lg_u32) && selection.ir.constantOf(compare.operands[1]) == 0;
  if (const ir::Instruction* masked = testsForZero ? selection.peek(compare.operands[0], Op::And) : nullptr) {
    if (const auto bit = selection.ir.constantOf(masked->operands[1]); bit && std::has_single_bit(*bit)) {
      selection.scalar(opcode == s_cmp_eq_u32 ? s_bitcmp0_b32 : s_bitcmp1_b32,
                       {selection.use(masked->operands[0]), constant(std::countr_zero(*bit))});
      return;
    }
  }
  selection.scalar(opcode, {selection.use(compare.operands[0]), selection.use(compare.operands[1])});
}

constexpr BitField kFieldWidth{16, 7};  // In the operand of s_bfe.

// Whether `value` holds in the wave's first lanes, up to a count that the scalar unit can turn into a mask.
bool isLanePrefix(const Selection& selection, Value value) {
  const ir::Instruction& compare = selection[value];
  if (compare.op != Op::ULt || selection[compare.operands[0]].op != Op::LaneId) return false;
  const Value count = compare.operands[1];
  return selection[count].op != Op::Const && selection.ir.bounds[count].largest <= kFieldWidth.largest() &&
         selection.hasSameLanes(value) && selection.isUniform(count) && !selection.isVgpr(selection.use(count));
}

// A count that is a field of just the right width need not be cut out first.
Operand emitLanePrefix(Selection& selection, Value count, Operand result = {}) {
  uint64_t position = 0;
  const auto constantAt = [&](unsigned operand) { return selection.ir.constantOf(selection[count].operands[operand]); };
  if (selection.peek(count, Op::And) && constantAt(1) == kFieldWidth.largest()) {
    count = selection[count].operands[0];
  } else if (selection.peek(count, Op::UBitField) && constantAt(1) == 8 && constantAt(2) == kFieldWidth.width) {
    position = 8;
    count = selection[count].operands[0];
  }
  const Operand field = selection.scalar(s_lshl_b32, {selection.use(count), constant(kFieldWidth.shift - position)});
  return selection.scalar(selection.function.waveSize == 64 ? s_bfe_u64 : s_bfe_u32, {selection.allLanes(), field},
                          result);
}

// A comparison that ran on the vector unit with the lanes that are active now, so its other bits are zero.
bool isFreshVectorCompare(const Selection& selection, Value value) {
  return compareRow(selection[value].op) && selection.hasSameLanes(value) && scalarCompare(selection, value) == Count &&
         !isLanePrefix(selection, value);
}

Operand emitVectorCompare(Selection& selection, const ir::Instruction& compare, bool truth, bool toExec = false) {
  const CompareRow& row = *compareRow(compare.op);
  const Type type = selection[compare.operands[0]].type;
  if (type < Type::B16 || type > Type::B64) failToSelect(compare);
  const VectorCompare forms = (truth ? row.whenTrue : row.whenFalse)[unsigned(type) - unsigned(Type::B16)];
  if (forms.toMask == Count) failToSelect(compare);
  const auto source = [&](Value value) {
    return row.op >= Op::FEq ? floatSource(selection, value) : selection.use(value);
  };
  return selection.vector(toExec ? forms.toExec : forms.toMask,
                          {source(compare.operands[0]), source(compare.operands[1])}, kNoModifiers,
                          toExec ? selection.exec() : Operand());
}

// Whether the comparison can be made again, in another form, in place of the one that was selected.
bool canRedo(const Selection& selection, Value outer, Condition condition) {
  return isFreshVectorCompare(selection, condition.value) && selection.ir.useCounts[condition.value] == 1 &&
         selection.ir.useCounts[outer] == 1;
}

// A distant comparison of values that are still at hand is better made again than kept in SGPRs.
bool isStale(Selection& selection, Value value) {
  constexpr uint32_t kDistance = 64;
  const ir::Instruction& compare = selection[value];
  if (!compareRow(compare.op) || value + kDistance > selection.position() || selection.isUniform(value) ||
      !selection.peek(value, compare.op) || selection[compare.operands[0]].op == Op::LaneId)
    return false;
  return std::ranges::all_of(selection.ir.operands(compare), [&](Value operand) {
    return selection[operand].op == Op::Const || selection.isUsedLater(operand);
  });
}

// Whether a new form of the comparison can write EXEC itself, and at no cost.
bool canCompareIntoExec(Selection& selection, Value outer, Condition condition) {
  const target::Chip& chip = selection.function.chip;
  return chip.has(target::Feature::CompareIntoExec) && !chip.has(target::Erratum::VcmpxExecWar) &&
         (canRedo(selection, outer, condition) || isStale(selection, condition.value));
}

// Chooses between two lane masks, or two scalars, on a uniform condition.
Operand selectByScc(Selection& selection, Value condition, Source ifTrue, Source ifFalse) {
  const isa::Opcode opcode = ifTrue.size() == 2 ? s_cselect_b64 : s_cselect_b32;
  if (!testUniform(selection, condition)) std::swap(ifTrue, ifFalse);
  return selection.scalar(opcode, {ifTrue, ifFalse});
}

Source selectLogic(Selection& selection, const ir::Instruction& instruction) {
  const MaskOpcodes& masks = selection.masks;
  const bool isAnd = instruction.op == Op::And;
  const Value a = instruction.operands[0];
  const Value b = instruction.operands[1];
  if (instruction.op == Op::Xor) return selection.scalar(masks.differ, {selection.use(a), selection.use(b)});

  for (const auto& [one, other] : {std::pair(b, a), std::pair(a, b)}) {
    const Source rest = selection.use(other);
    if (selection.isOnlyUsedHere(one) && scalarCompare(selection, strip(selection, one).value) != Count)
      return selectByScc(selection, one, isAnd ? rest : selection.allLanes(), isAnd ? selection.noLanes() : rest);
    if (const Condition inner = strip(selection, one); !inner.truth && !canRedo(selection, one, inner))
      return selection.scalar(isAnd ? masks.firstOnly : masks.firstOrNot, {rest, selection.use(inner.value)});
  }
  return selection.scalar(isAnd ? masks.both : masks.either, {selection.use(a), selection.use(b)});
}

// The instruction that gives the inverse of an And or Or of two masks, or Count.
isa::Opcode invertedLogic(const Selection& selection, Value mask) {
  const ir::Instruction& logic = selection[mask];
  const auto isAtHand = [&](Value operand) {
    return selection[operand].op != Op::Not && !selection.isUniform(operand);
  };
  if ((logic.op != Op::And && logic.op != Op::Or) || !selection.hasSameLanes(mask) || !isAtHand(logic.operands[0]) ||
      !isAtHand(logic.operands[1]))
    return Count;
  const bool isWide = selection.function.waveSize == 64;
  return logic.op == Op::And ? (isWide ? s_nand_b64 : s_nand_b32) : (isWide ? s_nor_b64 : s_nor_b32);
}

// In place of what was selected for `mask`, if it can be made again.
Operand emitInverse(Selection& selection, Value mask) {
  const ir::Instruction& maker = selection[mask];
  if (isFreshVectorCompare(selection, mask)) return emitVectorCompare(selection, maker, false);
  const isa::Opcode opcode = invertedLogic(selection, mask);
  return opcode == Count
             ? Operand()
             : selection.scalar(opcode, {selection.use(maker.operands[0]), selection.use(maker.operands[1])});
}

// Whether all uses of a mask are Selects from here on that choose a constant where it is true. The short encoding
// takes a constant only for false.
bool choosesOnlyConstants(const Selection& selection, Value mask) {
  constexpr uint32_t kWindow = 12;
  const ir::Function& function = selection.ir;
  const Value first = selection.position();
  uint32_t missing = function.useCounts[mask];
  for (const Value next : IdRange(first, Value(std::min(first.index() + kWindow, function.size())))) {
    const ir::Instruction& user = function[next];
    if (has(user.op, ir::Trait::Structure)) break;
    if (user.op != Op::Select || user.operands[0] != mask) continue;
    if (user.type == Type::Bool || function[user.operands[1]].op != Op::Const ||
        function[user.operands[2]].op == Op::Const)
      break;
    if (--missing == 0) return true;
  }
  return false;
}

// Gives the mask that a vector Select reads, and sets the truth that its ones stand for.
Source maskToChooseBy(Selection& selection, Condition& condition) {
  Selection::Inverse& inverse = selection.lastInverse;
  if (inverse.of != condition.value && condition.truth && choosesOnlyConstants(selection, condition.value))
    inverse = {condition.value, emitInverse(selection, condition.value)};
  const bool isInverted = inverse.of == condition.value && inverse.mask && selection.hasSameLanes(inverse.of);
  condition.truth = condition.truth != isInverted;
  const Source mask = isInverted ? inverse.mask : selection.use(condition.value);
  if (mask.operand.isVirtual() && selection.hasSameLanes(condition.value))
    selection.function.registers[mask.operand.first()].prefersVcc = true;
  return mask;
}

Source selectMasks(Selection& selection, Source condition, Source ifTrue, Source ifFalse) {
  const MaskOpcodes& masks = selection.masks;
  const Operand whereTrue = selection.scalar(masks.both, {ifTrue, condition});
  return selection.scalar(masks.either, {whereTrue, selection.scalar(masks.firstOnly, {ifFalse, condition})});
}

Operand narrowExecOnce(Selection& selection, Value condition, bool truth, bool savesExec) {
  const MaskOpcodes& masks = selection.masks;
  const Condition inner = strip(selection, condition, truth);
  if (savesExec && isStale(selection, inner.value))
    return selection.scalar(masks.narrowExec, {emitVectorCompare(selection, selection[inner.value], inner.truth)});
  if (savesExec && truth) return selection.scalar(masks.narrowExec, {selection.use(condition)});

  const Operand saved = savesExec ? selection.scalar(masks.move, {selection.exec()}) : Operand();
  if (canCompareIntoExec(selection, condition, inner)) {
    emitVectorCompare(selection, selection[inner.value], inner.truth, true);
  } else if (inner.truth && selection.execCopy.isConstant() && isLanePrefix(selection, inner.value)) {
    emitLanePrefix(selection, selection[inner.value].operands[1], selection.exec());
  } else {
    selection.scalar(inner.truth ? masks.both : masks.firstOnly, {selection.exec(), selection.use(inner.value)},
                     selection.exec());
  }
  return saved;
}

}  // namespace

bool testUniform(Selection& selection, Value condition) {
  const Condition inner = strip(selection, condition);
  if (const isa::Opcode opcode = scalarCompare(selection, inner.value); opcode != Count) {
    emitScalarCompare(selection, opcode, selection[inner.value]);
  } else {
    selection.scalar(selection.masks.both, {selection.use(inner.value), selection.exec()});
  }
  return inner.truth;
}

Operand activeLanesWhere(Selection& selection, Value condition) {
  const Condition inner = strip(selection, condition);
  if (inner.truth && isFreshVectorCompare(selection, inner.value)) return selection.use(inner.value).operand;
  if (canRedo(selection, condition, inner)) return emitVectorCompare(selection, selection[inner.value], false);
  const isa::Opcode opcode = inner.truth ? selection.masks.both : selection.masks.firstOnly;
  return selection.scalar(opcode, {selection.exec(), selection.use(inner.value)});
}

Operand narrowExec(Selection& selection, Value condition, bool truth, bool savesExec) {
  const Condition inner = strip(selection, condition, truth);
  // For two conditions that must both hold, a comparison that writes EXEC saves joining their masks.
  if (const ir::Instruction& both = selection[inner.value]; both.op == (inner.truth ? Op::And : Op::Or) &&
                                                            selection.isOnlyUsedHere(inner.value) &&
                                                            selection.ir.useCounts[condition] == 1) {
    for (unsigned side = 0; side < 2; ++side) {
      const Value last = both.operands[1 - side];
      if (!canCompareIntoExec(selection, last, strip(selection, last))) continue;
      const Operand saved = narrowExecOnce(selection, both.operands[side], inner.truth, savesExec);
      narrowExecOnce(selection, last, inner.truth, false);
      return saved;
    }
  }
  return narrowExecOnce(selection, condition, truth, savesExec);
}

Source selectCondition(Selection& selection, const ir::Instruction& instruction) {
  const Value self = selection.position();
  const Condition inner = strip(selection, self);
  if (scalarCompare(selection, inner.value) != Count) {
    const Operand mask = selectByScc(selection, self, selection.allLanes(), selection.noLanes());
    selection.function.registers[mask.first()].prefersVcc = true;
    return mask;
  }
  if (isLanePrefix(selection, self)) return emitLanePrefix(selection, instruction.operands[1]);
  if (compareRow(instruction.op)) return emitVectorCompare(selection, instruction, true);

  switch (instruction.op) {
    case Op::Not:
      if (!inner.truth && selection.ir.useCounts[inner.value] == 1)
        if (const Operand inverse = emitInverse(selection, inner.value)) return inverse;
      return selection.scalar(selection.masks.invert, {selection.use(instruction.operands[0])});
    case Op::And:
    case Op::Or:
    case Op::Xor: return selectLogic(selection, instruction);
    default: failToSelect(instruction);
  }
}

Source selectSelect(Selection& selection, const ir::Instruction& instruction) {
  const Value condition = instruction.operands[0];
  Source ifTrue = selection.use(instruction.operands[1]);
  Source ifFalse = selection.use(instruction.operands[2]);
  const bool isScalar = selection.isUniform(condition) && !selection.isVgpr(ifTrue) && !selection.isVgpr(ifFalse);
  if (isScalar && ifTrue.size() <= 2) return selectByScc(selection, condition, ifTrue, ifFalse);

  if (instruction.type == Type::B32) {
    ifTrue = floatSource(selection, instruction.operands[1]);
    ifFalse = floatSource(selection, instruction.operands[2]);
  }
  Condition inner = strip(selection, condition);
  const Source mask = isScalar ? Source() : maskToChooseBy(selection, inner);
  if (!inner.truth) std::swap(ifTrue, ifFalse);
  if (instruction.type == Type::Bool) return selectMasks(selection, mask, ifTrue, ifFalse);
  if (ifTrue.size() == 1) return selection.vector(v_cndmask_b32, {ifFalse, ifTrue, mask});

  std::array<Source, 16> dwords;
  for (unsigned i = 0; i < ifTrue.size(); ++i) {
    dwords[i] = isScalar ? selectByScc(selection, inner.value, ifTrue.slice(i), ifFalse.slice(i))
                         : selection.vector(v_cndmask_b32, {ifFalse.slice(i), ifTrue.slice(i), mask});
  }
  return selection.copy(isScalar ? Bank::Scalar : Bank::Vector, std::span(dwords.data(), ifTrue.size()));
}

}  // namespace wavecc::backend

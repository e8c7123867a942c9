// Operations that depend only on their operands.
#include <algorithm>

#include "ir/pairwise.h"
#include "isa/opcode.h"
#include "llvm/text/translation.h"

namespace wavecc::llvm {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

enum class Form : uint8_t { Instruction, Shift, Comparison, Intrinsic };
using enum Form;

struct Row {
  Op op;
  Form form;
  const char* name;
};

// clang-format off
constexpr Row kRows[] = {
    {Op::And,        Instruction, "and"},         {Op::Or,         Instruction, "or"},
    {Op::Xor,        Instruction, "xor"},         {Op::Add,        Instruction, "add"},
    {Op::Sub,        Instruction, "sub"},         {Op::Mul,        Instruction, "mul"},
    {Op::FAdd,       Instruction, "fadd"},        {Op::FMul,       Instruction, "fmul"},
    {Op::FDiv,       Instruction, "fdiv"},        {Op::Shl,        Shift,       "shl"},
    {Op::UShr,       Shift,       "lshr"},        {Op::SShr,       Shift,       "ashr"},
    {Op::Eq,         Comparison,  "icmp eq"},     {Op::Ne,         Comparison,  "icmp ne"},
    {Op::ULt,        Comparison,  "icmp ult"},    {Op::ULe,        Comparison,  "icmp ule"},
    {Op::SLt,        Comparison,  "icmp slt"},    {Op::SLe,        Comparison,  "icmp sle"},
    {Op::FEq,        Comparison,  "fcmp oeq"},    {Op::FNe,        Comparison,  "fcmp one"},
    {Op::FLt,        Comparison,  "fcmp olt"},    {Op::FLe,        Comparison,  "fcmp ole"},
    {Op::UBitField,  Intrinsic,   "amdgcn.ubfe"}, {Op::SBitField,  Intrinsic,   "amdgcn.sbfe"},
    {Op::BitReverse, Intrinsic,   "bitreverse"},  {Op::PopCount,   Intrinsic,   "ctpop"},
    {Op::UMin,       Intrinsic,   "umin"},        {Op::UMax,       Intrinsic,   "umax"},
    {Op::SMin,       Intrinsic,   "smin"},        {Op::SMax,       Intrinsic,   "smax"},
    {Op::UAddSat,    Intrinsic,   "uadd.sat"},    {Op::SAddSat,    Intrinsic,   "sadd.sat"},
    {Op::FMin,       Intrinsic,   "minimumnum"},  {Op::FMax,       Intrinsic,   "maximumnum"},
    {Op::FAbs,       Intrinsic,   "fabs"},        {Op::FFloor,     Intrinsic,   "floor"},
    {Op::FCeil,      Intrinsic,   "ceil"},        {Op::FTrunc,     Intrinsic,   "trunc"},
    {Op::FRoundEven, Intrinsic,   "roundeven"},   {Op::FFract,     Intrinsic,   "amdgcn.fract"},
    {Op::FRcp,       Intrinsic,   "amdgcn.rcp"},  {Op::FRsq,       Intrinsic,   "amdgcn.rsq"},
    {Op::FSqrt,      Intrinsic,   "amdgcn.sqrt"}, {Op::FExp2,      Intrinsic,   "amdgcn.exp2"},
    {Op::FLog2,      Intrinsic,   "amdgcn.log"},  {Op::FSinTurns,  Intrinsic,   "amdgcn.sin"},
    {Op::FCosTurns,  Intrinsic,   "amdgcn.cos"},  {Op::Fma,        Intrinsic,   "fma"},
    {Op::CubeFace,   Intrinsic,   "amdgcn.cubeid"}, {Op::CubeS,    Intrinsic,   "amdgcn.cubesc"},
    {Op::CubeT,      Intrinsic,   "amdgcn.cubetc"}, {Op::CubeMajor, Intrinsic,  "amdgcn.cubema"},
};
// clang-format on

const Row* rowOf(Op op) {
  const Row* row = std::ranges::find(kRows, op, &Row::op);
  return row == std::end(kRows) ? nullptr : row;
}

Term apply(Translation& to, const Row& row, const Terms& operands, bool isExact) {
  const bool contracts = !isExact && (row.op == Op::FAdd || row.op == Op::FMul);
  // Outside IEEE mode these would quiet their operands first, and shaders need no such care.
  const bool isLooseMinimum = (row.op == Op::FMin || row.op == Op::FMax) && to.shader.stage != ir::Stage::Kernel;
  switch (row.form) {
    case Comparison: return to.compare(row.name, operands[0], operands[1]);
    case Intrinsic:
      return to.call(operands[0].type, !isLooseMinimum ? row.name : row.op == Op::FMin ? "minnum" : "maxnum", operands);
    default: return to.binary(std::string(row.name) + (contracts ? " contract" : ""), operands[0], operands[1]);
  }
}

// LLVM folds with rounding to nearest, and finds constants behind selects and phis.
Term keepFromFolding(Translation& to, const Term& operand, Type result) {
  return to.shader.floatMode.roundsToZero(ir::bitsOf(result)) ? to.hideInVgprs(operand) : operand;
}

// LLVM takes flushing as allowed, and never as required.
Term flush(Translation& to, const Term& result) {
  return to.shader.floatMode.mustFlush ? to.call(result.type, "canonicalize", {result}) : result;
}

bool rounds(Op op) { return op >= Op::FAdd && op <= Op::FDiv; }

Term collect(Translation& to, std::span<const Value> parts) {
  if (to.ir[parts[0]].type == Type::B16) {
    const Term low = to.let("<2 x i16>", "insertelement <2 x i16> poison, {}, i32 0", to.use(parts[0]));
    return to.let(low.type, "insertelement {}, {}, i32 1", low, to.use(parts[1]));
  }
  Terms dwords;
  for (const Value part : parts) std::ranges::copy(to.useDwords(part), std::back_inserter(dwords));
  return to.join(dwords);
}

Term extract(Translation& to, const ir::Instruction& instruction) {
  const Value whole = instruction.operands[0];
  const Terms dwords = to.ir[whole].type < Type::B32 ? Terms{to.use(whole)} : to.useDwords(whole);
  const auto first = dwords.begin() + instruction.immediate / 4;
  if (instruction.type >= Type::B32) return to.join({first, first + ir::dwordsOf(instruction.type)});
  const Term shifted = to.binary("lshr", *first, word(instruction.immediate % 4 * 8));
  return to.cast("trunc", shifted, integerType(instruction.type));
}

Term multiplyHigh(Translation& to, const ir::Instruction& instruction) {
  const char* extension = instruction.op == Op::UMulHigh ? "zext" : "sext";
  const Term a = to.cast(extension, to.use(instruction.operands[0]), "i64");
  const Term product = to.binary("mul", a, to.cast(extension, to.use(instruction.operands[1]), "i64"));
  return to.cast("trunc", to.binary("lshr", product, word(32)), "i32");
}

Term dotProduct(Translation& to, const ir::Instruction& dot) {
  const char* pair = dot.op == Op::FDot2 ? "<2 x half>" : dot.op >= Op::UDot2 ? "<2 x i16>" : "i32";
  const Term a = to.as(to.use(dot.operands[0]), pair);
  const Term b = to.as(to.use(dot.operands[1]), pair);
  const Term sum = dot.op == Op::FDot2 ? to.useFloat(dot.operands[2]) : to.use(dot.operands[2]);
  const Term saturates = truth(dot.flags.has(ir::Flag::Saturate));
  if (dot.op == Op::SUDot4 || (dot.op == Op::SDot4 && !isa::hasOpcode(to.chip, isa::Opcode::v_dot4_i32_i8)))
    return to.call("i32", "amdgcn.sudot4", {truth(true), a, truth(dot.op == Op::SDot4), b, sum, saturates});
  constexpr const char* kNames[] = {"udot4", "sdot4", "", "udot2", "sdot2", "fdot2"};
  return to.call(sum.type, std::string("amdgcn.") + kNames[unsigned(dot.op) - unsigned(Op::UDot4)],
                 {a, b, sum, saturates});
}

Term pairwise(Translation& to, const ir::Instruction& instruction) {
  const Row& row = *rowOf(ir::halfOperationOf(instruction));
  const char* type = ir::isFloatOp(row.op) ? "<2 x half>" : "<2 x i16>";
  Terms operands;
  for (const Value operand : to.ir.operands(instruction)) operands.push_back(to.as(to.use(operand), type));
  if (row.form == Shift) operands[1] = to.binary("and", operands[1], {type, "splat (i16 15)"});
  if (rounds(row.op)) operands[0] = keepFromFolding(to, operands[0], Type::B16);
  const Term result = apply(to, row, operands, instruction.flags.has(ir::Flag::Exact));
  return ir::isFloatOp(row.op) ? flush(to, result) : result;
}

Term convert(Translation& to, const ir::Instruction& instruction) {
  const Value operand = instruction.operands[0];
  const Type type = instruction.type;
  const auto round = [&](const char* name, const Term& source) {
    return to.cast(name, keepFromFolding(to, source, type), floatType(type));
  };
  switch (instruction.op) {
    case Op::UToF: return round("uitofp", to.use(operand));
    case Op::SToF: return round("sitofp", to.use(operand));
    case Op::FToU: return to.call(integerType(type), "fptoui.sat", {to.useFloat(operand)});
    case Op::FToS: return to.call(integerType(type), "fptosi.sat", {to.useFloat(operand)});
    default:
      return type < to.ir[operand].type ? flush(to, round("fptrunc", to.useFloat(operand)))
                                        : to.cast("fpext", to.useFloat(operand), floatType(type));
  }
}

// Those that no row describes. Gives nothing for the others.
Term irregularFloat(Translation& to, const ir::Instruction& instruction) {
  if (instruction.op >= Op::FConvert) return convert(to, instruction);
  if (rowOf(instruction.op)) return {};
  const Term a = to.useFloat(instruction.operands[0]);
  switch (instruction.op) {
    case Op::FNeg: return to.let(a.type, "fneg {}", a);
    case Op::FSaturate:
      return combine(to, Op::FMin, combine(to, Op::FMax, a, {a.type, "0.0"}, true), {a.type, "1.0"}, true);
    case Op::FLdexp:
      return flush(
          to, to.call(a.type, "ldexp", {keepFromFolding(to, a, instruction.type), to.use(instruction.operands[1])}));
    default: {
      const bool isMantissa = instruction.op == Op::FMantissa;
      const Term both = to.call(fmt::format("{{{}, i32}}", a.type), "frexp", {a});
      return to.let(isMantissa ? a.type : "i32", "extractvalue {}, {}", both, isMantissa ? 0 : 1);
    }
  }
}

Term irregularInteger(Translation& to, const ir::Instruction& instruction) {
  const auto [first, second, third] = instruction.operands;
  const Term a = to.use(first);
  const Term ones{a.type, "-1"};
  switch (instruction.op) {
    case Op::ZeroExtend:
    case Op::AnyExtend: return to.cast("zext", a, integerType(instruction.type));
    case Op::SignExtend: return to.cast("sext", a, integerType(instruction.type));
    case Op::Select: {
      const Term ifTrue = to.use(second);
      return to.select(a, ifTrue, to.use(third));
    }
    case Op::Not: return to.binary("xor", a, ones);
    case Op::BitSelect: {
      const Term others = to.use(third);
      return to.binary("xor", to.binary("and", a, to.binary("xor", to.use(second), others)), others);
    }
    case Op::TrailingZeros:
    case Op::LeadingZeros: {
      const Term count = to.call(a.type, instruction.op == Op::LeadingZeros ? "ctlz" : "cttz", {a, truth(true)});
      return to.select(to.compare("icmp eq", a, word(0)), ones, count);
    }
    case Op::UMulHigh:
    case Op::SMulHigh: return multiplyHigh(to, instruction);
    case Op::SAbs: return to.call(a.type, "abs", {a, truth(false)});
    default: failToTranslate(instruction);
  }
}

}  // namespace

Term combine(Translation& to, Op op, const Term& a, const Term& b, bool isExact) {
  const Term result = apply(to, *rowOf(op), {a, b}, isExact);
  return op >= Op::FAdd && op <= Op::FMax ? flush(to, result) : result;
}

Term translateArithmetic(Translation& to, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  if (op == Op::Collect) return collect(to, to.ir.operands(instruction));
  if (op == Op::Extract) return extract(to, instruction);
  if (ir::isPairwise(op)) return pairwise(to, instruction);
  if (op >= Op::UDot4 && op <= Op::FDot2) return dotProduct(to, instruction);
  if (ir::isFloatOp(op))
    if (Term result = irregularFloat(to, instruction)) return result;
  const Row* row = rowOf(op);
  if (!row) return irregularInteger(to, instruction);

  Terms operands;
  for (const Value operand : to.ir.operands(instruction))
    operands.push_back(ir::isFloatOp(op) ? to.useFloat(operand) : to.use(operand));
  const bool isExact = instruction.flags.has(ir::Flag::Exact);
  if (rounds(op)) operands[0] = keepFromFolding(to, operands[0], instruction.type);
  if (row->form == Shift)
    operands[1] =
        to.cast("zext", to.binary("and", operands[1], word(ir::bitsOf(instruction.type) - 1)), operands[0].type);
  if ((op == Op::FSinTurns || op == Op::FCosTurns) && to.chip.has(target::Erratum::LimitedSineDomain))
    operands[0] = to.call(operands[0].type, "amdgcn.fract", operands);
  if (op == Op::Fma) {
    const bool maySplit = !isExact && to.shader.stage != ir::Stage::Kernel;
    return flush(to, to.call(operands[0].type, maySplit ? "fmuladd" : row->name, operands));
  }
  return operands.size() == 2 ? combine(to, op, operands[0], operands[1], isExact) : apply(to, *row, operands, isExact);
}

}  // namespace wavecc::llvm

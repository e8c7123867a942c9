#include "opt/cost.h"

namespace wavecc::opt {
namespace {

using namespace ir;

struct Cost {
  uint8_t narrow;  // Up to 32 bits.
  uint8_t wide;
};

constexpr Cost costOf(Op op, bool byConstant) {
  switch (op) {
    // These end as operands, or as their modifiers.
    case Op::Const:
    case Op::Undef:
    case Op::Argument:
    case Op::SystemValue:
    case Op::Load:
    case Op::Input:
    case Op::Collect:
    case Op::Extract:
    case Op::AnyExtend:
    case Op::Not:
    case Op::FNeg:
    case Op::FAbs: return {0, 0};
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem:
    case Op::SMod: return byConstant ? Cost{5, 30} : Cost{24, 150};
    case Op::Mul: return {1, 5};
    case Op::UMulHigh:
    case Op::SMulHigh: return {2, 12};
    case Op::FDiv: return {3, 20};
    case Op::FSqrt: return {2, 20};
    case Op::FRcp:
    case Op::FRsq:
    case Op::FExp2:
    case Op::FLog2:
    case Op::FSinTurns:
    case Op::FCosTurns: return {2, 4};
    case Op::UToF:
    case Op::SToF:
    case Op::FToU:
    case Op::FToS: return {1, 8};
    default: return {1, 2};
  }
}

}  // namespace

uint32_t costOf(const Function& function, const Instruction& instruction) {
  const uint8_t count = info(instruction.op).operandCount;
  if (count == 0 || count == kList) return costOf(instruction.op, false).narrow;
  const Cost cost = costOf(instruction.op, function[instruction.operands[count - 1]].op == Op::Const);
  return instruction.type > Type::B32 || function[instruction.operands[0]].type > Type::B32 ? cost.wide : cost.narrow;
}

}  // namespace wavecc::opt

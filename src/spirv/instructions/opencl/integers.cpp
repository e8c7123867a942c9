// OpenCL's functions of integers.
#include <algorithm>

#include "spirv/instructions/opencl/opencl.h"
#include "support/bits.h"

namespace wavecc::spirv::opencl {
namespace {

using enum OpenCLLIB::Entrypoints;
using ir::Op;

uint32_t arityOf(Function function) {
  constexpr Function kUnary[] = {SAbs, UAbs, Clz, Ctz, Popcount};
  constexpr Function kTernary[] = {SClamp, UClamp, SMad_hi, UMad_hi, SMad_sat, UMad_sat, SMad24, UMad24};
  return std::ranges::count(kUnary, function) ? 1 : std::ranges::count(kTernary, function) ? 3 : 2;
}

Bits signMask(Bits a) { return apply(Op::SShr, a, a.width() - 1); }
Bits limitWithSignOf(Bits a) { return signMask(a) ^ lowBits(a.width() - 1); }
Bits countZeros(Op op, Bits a) { return zeroExtend(apply(Op::UMin, apply(op, a), a.width()), a.type()); }

Bits subtractSigned(Bits a, Bits b) {
  const Bits difference = a - b;
  return select(((a ^ b) & (a ^ difference)) < 0, limitWithSignOf(a), difference);
}

Bits multiplyAddUnsigned(Bits a, Bits b, Bits c) {
  return select(apply(Op::UMulHigh, a, b) != 0, UINT64_MAX, apply(Op::UAddSat, a * b, c));
}

// The sum fits if its upper half only repeats the sign of its lower one.
Bits multiplyAddSigned(Bits a, Bits b, Bits c) {
  const Bits low = a * b + c;
  const Bits high = apply(Op::SMulHigh, a, b) + signMask(c) + zeroOrOne(below(low, c), a.type());
  return select(high == signMask(low), low, limitWithSignOf(high));
}

Bits compute(Function function, Bits a, Bits b, Bits c) {
  switch (function) {
    case SAbs: return apply(Op::SAbs, a);
    case UAbs: return a;
    case SAbs_diff: return apply(Op::SMax, a, b) - apply(Op::SMin, a, b);
    case UAbs_diff: return apply(Op::UMax, a, b) - apply(Op::UMin, a, b);
    case SAdd_sat: return apply(Op::SAddSat, a, b);
    case UAdd_sat: return apply(Op::UAddSat, a, b);
    case SSub_sat: return subtractSigned(a, b);
    case USub_sat: return apply(Op::UMax, a, b) - b;
    case SHadd: return (a & b) + apply(Op::SShr, a ^ b, 1);
    case UHadd: return (a & b) + ((a ^ b) >> 1);
    case SRhadd: return (a | b) - apply(Op::SShr, a ^ b, 1);
    case URhadd: return (a | b) - ((a ^ b) >> 1);
    case SClamp: return apply(Op::SMin, apply(Op::SMax, a, b), c);
    case UClamp: return apply(Op::UMin, apply(Op::UMax, a, b), c);
    case SMax: return apply(Op::SMax, a, b);
    case UMax: return apply(Op::UMax, a, b);
    case SMin: return apply(Op::SMin, a, b);
    case UMin: return apply(Op::UMin, a, b);
    case Clz: return countZeros(Op::LeadingZeros, a);
    case Ctz: return countZeros(Op::TrailingZeros, a);
    case Popcount: return zeroExtend(apply(Op::PopCount, a), a.type());
    case Rotate: return (a << b) | (a >> (0 - b));
    case SMul_hi: return apply(Op::SMulHigh, a, b);
    case UMul_hi: return apply(Op::UMulHigh, a, b);
    case SMad_hi: return apply(Op::SMulHigh, a, b) + c;
    case UMad_hi: return apply(Op::UMulHigh, a, b) + c;
    case SMad_sat: return multiplyAddSigned(a, b, c);
    case UMad_sat: return multiplyAddUnsigned(a, b, c);
    case S_Upsample:
    case U_Upsample: return join(b, a);
    // What does not fit in 24 bits may give any result, and so gives the true one.
    case SMul24:
    case UMul24: return a * b;
    default: return a * b + c;
  }
}

}  // namespace

void readInteger(const Site& site) {
  const Function function = functionOf(site.in);
  const Type& type = site.context.resultType(site.in, Category::Integer);
  const unsigned width = function == S_Upsample || function == U_Upsample ? type.width() / 2 : type.width();
  const uint32_t arity = arityOf(function);
  std::array<Operand, 3> arguments;
  for (uint32_t i = 0; i < arguments.size(); ++i)
    arguments[i] = i < arity ? Operand(site, i, Category::Integer, type.scalarCount, width) : arguments[0];
  site.context.define(site.in, type, [&](uint32_t i) {
    return compute(function, Bits(arguments[0][i]), Bits(arguments[1][i]), Bits(arguments[2][i])).value;
  });
}

}  // namespace wavecc::spirv::opencl

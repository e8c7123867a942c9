#include "spirv/images/operands.h"

namespace wavecc::spirv {

ImageOperands readImageOperands(const Instruction& in, uint32_t word) {
  ImageOperands operands;
  if (word >= in.size()) return operands;
  using enum spv::ImageOperandsShift;
  using ir::Flag;
  for (uint32_t mask = in [word++]; mask; mask &= mask - 1) {
    switch (const auto bit = spv::ImageOperandsShift(std::countr_zero(mask))) {
      case Bias: operands.bias = word++; break;
      case Lod: operands.lod = word++; break;
      case Grad:
        operands.gradients = word;
        word += 2;
        break;
      case ConstOffset:
      case Offset: operands.offset = word++; break;
      case ConstOffsets:
      case Offsets: operands.fourOffsets = word++; break;
      case Sample: operands.sample = word++; break;
      case MinLod: operands.minLod = word++; break;
      case MakeTexelAvailable:
      case MakeTexelVisible:
        operands.options.flags |= Flag::Coherent;
        ++word;
        break;
      case NonPrivateTexel: operands.options.othersMayWrite = true; break;
      case VolatileTexel: operands.options.flags |= {Flag::Volatile, Flag::Coherent}; break;
      case SignExtend:
      case ZeroExtend: operands.isSigned = bit == SignExtend; break;
      case Nontemporal: operands.options.flags |= Flag::NonTemporal; break;
      default: in.unsupported("the image operand {:#x} is not supported", mask & -mask);
    }
  }
  return operands;
}

}  // namespace wavecc::spirv

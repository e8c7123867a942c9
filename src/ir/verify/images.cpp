#include "ir/verify/images.h"

#include "ir/image.h"

namespace wavecc::ir {
namespace {

using enum ImageAccess::Part;

bool allowsParts(Op op, ImageAccess access) {
  const bool givesTexel = (op == Op::ImageSample || op == Op::ImageLoad) && access.dimension != Dimension::Buffer;
  const ImageAccess::Parts parts = givesTexel ? access.parts - Residency : access.parts;
  if (parts.has(Residency)) return false;
  if (op == Op::ImageLod) return parts == Implicit;
  if (usesSampler(op) && parts.has(Implicit)) return !parts.hasAny({Gradients, Lod});
  if (parts.has(Bias)) return false;
  if (op == Op::ImageSample) return parts.has(Gradients) ? !parts.has(Lod) : !parts.has(MinLod);
  if (op == Op::ImageGather) return !parts.hasAny({Gradients, MinLod});
  return parts.empty() || (parts == Lod && op != Op::ImageAtomic && infoOf(access.dimension).hasLevels);
}

bool hasRightData(const Function& function, const Instruction& instruction, ImageAccess access) {
  const unsigned count = std::popcount(access.components);
  switch (instruction.op) {
    case Op::ImageLod: return access.components == 3;
    case Op::ImageGather: return count == 1;
    case Op::ImageStore: return dwordsOf(function[instruction.data()].type) == count;
    case Op::ImageAtomic:
      return count == 1 &&
             dwordsOf(function[instruction.data()].type) == (access.atomic == Op::AtomicCompareExchange ? 2 : 1);
    default: return dwordsOf(instruction.type) == count + access.parts.has(Residency);
  }
}

}  // namespace

std::string_view findImageFault(const Function& function, const Instruction& instruction) {
  const Op op = instruction.op;
  const ImageAccess access = imageAccessOf(instruction);
  const bool isBuffer = access.dimension == Dimension::Buffer;
  if (isBuffer != (function[instruction.base()].type == Type::B128))
    return "the descriptor does not suit the dimension";
  if (usesSampler(op) ? !infoOf(access.dimension).hasLevels : access.dimension == Dimension::Cube)
    return "it cannot work in this dimension";
  if (!allowsParts(op, access)) return "its address cannot have these parts";
  if (function[imageAddressOf(instruction)].type != access.addressType()) return "the address has the wrong width";
  if (!hasRightData(function, instruction, access)) return "the components do not suit the data";
  if (access.parts.has(Compare) && access.components != 1) return "a comparison has one component";
  if ((isBuffer || op == Op::ImageStore) && !std::has_single_bit(access.components + 1U))
    return "the components must be the first ones";
  if (op == Op::ImageAtomic && !isImageAtomic(access.atomic)) return "no such operation works on a texel";
  if (has(op, Trait::Effect) && instruction.flags.has(Flag::ReadOnly)) return "the image cannot be written";
  return {};
}

}  // namespace wavecc::ir

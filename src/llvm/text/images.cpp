// Accesses to images and texel buffers. LLVM's intrinsics take an address in the hardware's order, as the IR has it.
#include "ir/image.h"
#include "llvm/text/held_coordinates.h"
#include "llvm/text/translation.h"

namespace wavecc::llvm {
namespace {

using ir::Op;
using Part = ir::ImageAccess::Part;

// In the order of ir::Dimension.
constexpr const char* kDimensions[] = {"1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"};

// In the order that an intrinsic's name has them.
constexpr std::pair<Part, const char*> kSuffixes[] = {
    {Part::Compare, ".c"}, {Part::Bias, ".b"}, {Part::Gradients, ".d"}, {Part::Lod, ".l"}};

std::string operationName(Op op, ir::ImageAccess access) {
  if (op == Op::ImageAtomic) return std::string("atomic.") + atomicName(access.atomic);
  if (op == Op::ImageLod) return "getlod";
  if (!ir::usesSampler(op))
    return std::string(op == Op::ImageLoad ? "load" : "store") + (access.parts.has(Part::Lod) ? ".mip" : "");
  std::string name = op == Op::ImageSample ? "sample" : "gather4";
  for (const auto& [part, suffix] : kSuffixes)
    if (access.parts.has(part)) name += suffix;
  if (!access.parts.hasAny({Part::Lod, Part::Gradients, Part::Implicit})) name += ".lz";
  if (access.parts.has(Part::MinLod)) name += ".cl";
  return access.parts.has(Part::Offset) ? name + ".o" : name;
}

// What a store or an atomic takes before all else.
Terms dataOf(Translation& to, const ir::Instruction& instruction) {
  if (instruction.op == Op::ImageAtomic) return to.useDwords(instruction.data());
  if (instruction.op != Op::ImageStore) return {};
  return {to.as(to.use(instruction.data()), vectorType(ir::dwordsOf(to.ir[instruction.data()].type), "float"))};
}

Term callWithResult(Translation& to, const ir::Instruction& instruction, const std::string& name,
                    const Terms& operands) {
  if (has(instruction.op, ir::Trait::Effect)) return to.call(integerType(instruction.type), name, operands);
  const bool hasStatus = ir::imageAccessOf(instruction).parts.has(Part::Residency);
  const unsigned count = ir::dwordsOf(instruction.type) - hasStatus;
  const std::string texel = vectorType(count, "float");
  if (!hasStatus) return to.call(texel, name, operands);
  const Term both = to.call(fmt::format("{{{}, i32}}", texel), name, operands);
  Terms dwords = to.split(to.let(texel, "extractvalue {}, 0", both), count);
  dwords.push_back(to.let("i32", "extractvalue {}, 1", both));
  return to.join(dwords);
}

}  // namespace

Term translateImageAccess(Translation& to, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  ir::ImageAccess access = ir::imageAccessOf(instruction);
  Terms address = to.useDwords(ir::imageAddressOf(instruction));
  address.resize(access.addressDwords());
  giveGradients(to, instruction, access, address);
  const Term image = to.use(instruction.base());
  const Term policy = cachePolicy(to, instruction, !has(op, ir::Trait::Effect));
  Terms operands = dataOf(to, instruction);
  if (op == Op::ImageLoad) pinLoad(to, instruction);

  if (access.dimension == ir::Dimension::Buffer) {
    operands.insert(operands.end(), {image, address[0], word(0), word(0), policy});
    const std::string name = operationName(op, access) + (op == Op::ImageAtomic ? "" : ".format");
    return callWithResult(to, instruction, "amdgcn.struct.buffer." + name, operands);
  }

  if (op != Op::ImageAtomic) operands.push_back(word(op == Op::ImageLod ? 0b11 : access.components));
  for (size_t i = 0; i < address.size(); ++i) {
    const bool isFloat = ir::usesSampler(op) && (i > 0 || !access.parts.has(Part::Offset));
    operands.push_back(isFloat ? to.as(address[i], "float") : address[i]);
  }
  operands.push_back(image);
  if (ir::usesSampler(op)) operands.insert(operands.end(), {to.use(instruction.operands[1]), truth(false)});
  operands.insert(operands.end(), {word(access.parts.has(Part::Residency)), policy});
  return callWithResult(
      to, instruction,
      fmt::format("amdgcn.image.{}.{}", operationName(op, access), kDimensions[unsigned(access.dimension)]), operands);
}

}  // namespace wavecc::llvm

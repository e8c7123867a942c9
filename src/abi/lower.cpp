#include "abi/lower.h"

#include "abi/compute_arguments.h"
#include "abi/hardware_numbers.h"
#include "abi/push_constants.h"
#include "abi/resource_arguments.h"
#include "abi/resources/descriptors.h"
#include "abi/resources/image_properties.h"
#include "opt/hoisting.h"
#include "target/registers.h"

namespace wavecc::abi {
namespace {

using ir::Flag;
using ir::Instruction;
using ir::Op;
using ir::Space;
using ir::Type;
using ir::Value;

class Lowering final : public opt::HoistingRebuilder {
 public:
  Lowering(const ir::Function& function, const target::Chip& chip, Interface& interface, const Usage& usage,
           ir::Effort effort)
      : HoistingRebuilder(function, effort),
        chip_(chip),
        arguments_(builder, interface.arguments, interface.addressHigh),
        descriptors_(builder, arguments_, usage.places, chip) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    switch (instruction.op) {
      case Op::SystemValue: return arguments_.systemValue(instruction.systemValue(), chip_);
      case Op::BufferDescriptor:
      case Op::ImageDescriptor:
      case Op::SamplerDescriptor: return descriptors_.load(instruction);
      case Op::ImageProperty:
        return readImageProperty(builder, chip_, instruction.operands[0], ir::ImageProperty(instruction.immediate));
      case Op::BufferSize: return bufferSize(instruction.operands[0]);
      default: break;
    }
    if (ir::isImageAccess(instruction.op)) return accessThroughDescriptors(source[old], instruction);
    switch (instruction.space) {
      case Space::Buffer: return accessThroughDescriptors(source[old], instruction);
      case Space::PushConstant: return pushConstantLoad(source[old], instruction);
      case Space::ConstantData: return constantDataLoad(instruction);
      default: return Rebuilder::rewrite(old, instruction);
    }
  }

  Value bufferSize(Value descriptor) {
    const Value padded = builder.extract(Type::B32, descriptor, kDescriptorSizeByte);
    const Value lastWord = builder.extract(Type::B32, descriptor, kDescriptorSizeByte + 4);
    const Value mask = builder.word(target::buffer_descriptor::kWord3Padding.put(~0U));
    return builder.emit(Op::Sub, padded, builder.emit(Op::And, lastWord, mask));
  }

  // `descriptor` is in the old function.
  Choice choiceOf(Value descriptor, ir::Flags accessFlags) const {
    const Instruction& maker = source[descriptor];
    const bool marked = (maker.flags | accessFlags).has(Flag::NonUniform);
    if (!ir::isDescriptor(maker.op)) {
      // Lanes that choose between descriptors need no decoration to choose differently.
      const bool chosen = maker.op == Op::Select || maker.op == Op::Phi || maker.op == Op::LoopPhi;
      return marked || chosen ? Choice{newValues[descriptor]} : Choice();
    }
    const Value element = newValues[maker.operands[0]];
    return marked && !builder.constantOf(element) ? Choice{element, &maker} : Choice();
  }

  Value accessThroughDescriptors(const Instruction& old, const Instruction& access) {
    if (const Instruction& named = source[old.base()];
        named.op == Op::ImageDescriptor && old.op != Op::ImageLod &&
        !ir::imageAccessOf(old).parts.has(ir::ImageAccess::Part::Residency))
      if (const Value converted = descriptors_.convert(access, named, newValues[named.operands[0]])) return converted;
    const Choice sampler = ir::usesSampler(old.op) ? choiceOf(old.operands[1], old.flags) : Choice();
    return descriptors_.access(access, {choiceOf(old.base(), old.flags), sampler});
  }

  Value pushConstantDword(uint32_t index) {
    if (const Value inlined = arguments_.find(ArgumentKind::PushConstant, index)) return inlined;
    return arguments_.loadThrough(arguments_.find(ArgumentKind::PushConstantPointer), Type::B32, builder.word(0),
                                  4 * index);
  }

  Value pushConstantLoad(const Instruction& old, const Instruction& load) {
    if (const std::optional<uint32_t> offset = fixedPushConstantOffset(source, old))
      return loadByDwords(builder, load.type, *offset, [&](uint32_t index) { return pushConstantDword(index); });
    const uint32_t kept = unwrappedImmediate(load);
    Value offset = load.offset();
    if (kept != load.immediate) offset = builder.emit(Op::Add, offset, builder.word(load.immediate));
    return arguments_.loadThrough(arguments_.find(ArgumentKind::PushConstantPointer), load.type, offset, kept,
                                  load.alignment());
  }

  // Through a descriptor, so that a wild index gives zero rather than a fault.
  Value constantDataLoad(Instruction load) {
    const std::array<uint32_t, 4> words =
        target::rawBufferDescriptor(chip_, 0, roundUp(source.shader->constantData.size(), 4));
    const Value address = builder.emit(Op::ConstantAddress);
    const Value high = builder.emit(Op::And, builder.extract(Type::B32, address, 4),
                                    builder.word(target::buffer_descriptor::kWord1AddressHigh.largest()));
    load.operands[0] = builder.collect(
        std::array{builder.extract(Type::B32, address), high, builder.word(words[2]), builder.word(words[3])});
    load.space = Space::Buffer;
    load.flags |= Flag::ReadOnly;
    return builder.emit(load);
  }

  const target::Chip& chip_;
  ArgumentValues arguments_;
  Descriptors descriptors_;
};

void rejectArguments(const ir::Function& function) {
  for (const Instruction& instruction : function.instructions) {
    if (!has(instruction.op, ir::Trait::Placeless)) break;
    if (instruction.op == Op::Argument)
      failInvalid(instruction.origin, "the input names an argument, but the compiler chooses those");
  }
}

}  // namespace

ir::Function lower(const ir::Function& function, const target::Chip& chip, Interface& interface, ir::Effort effort) {
  rejectArguments(function);
  const Usage usage = findUsage(function, interface.layout);
  interface.arguments = chooseComputeArguments(*function.shader, usage, chip);
  return Lowering(function, chip, interface, usage, effort).run();
}

ir::Function lowerResources(const ir::Function& function, const target::Chip& chip, Interface& interface,
                            ir::Effort effort, int freeUserSgprs) {
  const Usage usage = findUsage(function, interface.layout);
  addResourceArguments(interface.arguments, usage, freeUserSgprs);
  return Lowering(function, chip, interface, usage, effort).run();
}

}  // namespace wavecc::abi

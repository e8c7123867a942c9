#include "abi/lower.h"

#include "abi/argument_values.h"
#include "abi/compute_arguments.h"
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

constexpr uint32_t kDescriptorSizeByte = 8;

class Lowering final : public opt::HoistingRebuilder {
 public:
  Lowering(const ir::Function& function, const target::Chip& chip, Interface& interface, const Usage& usage,
           ir::Effort effort)
      : HoistingRebuilder(function, effort),
        chip_(chip),
        addressHigh_(interface.addressHigh),
        arguments_(builder, interface.arguments),
        places_(usage.places) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    switch (instruction.op) {
      case Op::SystemValue: return arguments_.systemValue(instruction.systemValue());
      case Op::BufferDescriptor: return bufferDescriptor(instruction);
      case Op::BufferSize: return builder.extract(Type::B32, instruction.operands[0], kDescriptorSizeByte);
      default: break;
    }
    switch (instruction.space) {
      case Space::Buffer: return bufferAccess(source[source[old].base()], instruction);
      case Space::PushConstant: return pushConstantLoad(source[old], instruction);
      case Space::ConstantData: return constantDataLoad(instruction);
      default: return Rebuilder::rewrite(old, instruction);
    }
  }

  // From memory that the driver wrote before the dispatch.
  Value loadThrough(Value pointer, Type type, Value offset, uint32_t immediate, uint32_t alignment = 4) {
    const Value base = builder.collect(pointer, builder.word(addressHigh_));
    return builder.load(type, {Space::Global, base, offset, immediate, alignment, {Flag::ReadOnly, Flag::NoWrap}});
  }

  Value setPointer(uint32_t set) {
    if (const Value direct = arguments_.find(ArgumentKind::DescriptorSet, set)) return direct;
    return loadThrough(arguments_.find(ArgumentKind::DescriptorSetTable), Type::B32, builder.word(0), 4 * set);
  }

  Value describeInlineBlock(const BindingLayout& place, Value pointer) {
    const std::array<uint32_t, 4> words =
        target::rawBufferDescriptor(chip_, uint64_t{addressHigh_} << 32, place.count * place.stride);
    return builder.collect(std::array{builder.emit(Op::Add, pointer, builder.word(place.offset)),
                                      builder.word(words[1]), builder.word(words[2]), builder.word(words[3])});
  }

  Value loadDescriptor(const BindingLayout& place, Value element) {
    const Value pointer =
        infoOf(place.type).dynamic ? arguments_.find(ArgumentKind::DynamicDescriptors) : setPointer(place.set);
    if (place.type == DescriptorType::InlineUniformBlock) return describeInlineBlock(place, pointer);
    if (const std::optional<uint64_t> fixed = builder.constantOf(element); fixed && *fixed < place.count)
      return loadThrough(pointer, Type::B128, builder.word(0), place.offset + uint32_t(*fixed) * place.stride);
    return loadThrough(pointer, Type::B128, builder.emit(Op::Mul, element, builder.word(place.stride)), place.offset);
  }

  Value bufferDescriptor(const Instruction& instruction) {
    Value element = instruction.operands[0];
    if (!builder.constantOf(element) && !instruction.flags.has(Flag::NonUniform))
      element = builder.emit(Op::AssumeUniform, element);
    return loadDescriptor(*places_[instruction.immediate], element);
  }

  // `descriptor` is what made the base, in the old function.
  Value bufferAccess(const Instruction& descriptor, Instruction access) {
    const bool marked = (descriptor.flags | access.flags).has(Flag::NonUniform);
    access.flags -= Flag::NonUniform;
    if (descriptor.op != Op::BufferDescriptor) {
      // Lanes that choose between descriptors need no decoration to choose differently.
      const bool chosen = descriptor.op == Op::Select || descriptor.op == Op::Phi || descriptor.op == Op::LoopPhi;
      return marked || chosen ? waterfall(access, access.base(), nullptr) : builder.emit(access);
    }
    const Value element = newValues[descriptor.operands[0]];
    if (!marked || builder.constantOf(element)) return builder.emit(access);
    return waterfall(access, element, places_[descriptor.immediate]);
  }

  // A descriptor must be in SGPRs. Each turn of this loop serves the lanes whose key equals that of the first one left.
  // The key is an element of `place`, or without one the descriptor itself.
  Value waterfall(Instruction access, Value key, const BindingLayout* place) {
    const ir::Variable result = access.type == Type::Void ? ir::Variable() : builder.declare(access.type);
    const ir::ScopeId loop = builder.beginLoop(ir::Hint::Never);
    const unsigned dwords = ir::dwordsOf(builder.typeOf(key));
    std::array<Value, 4> first;
    Value served;
    for (unsigned i = 0; i < dwords; ++i) {
      const Value own = dwords == 1 ? key : builder.extract(Type::B32, key, 4 * i);
      first[i] = builder.emit(Op::ReadFirstLane, own);
      const Value equal = builder.emit(Op::Eq, own, first[i]);
      served = served ? builder.emit(Op::And, served, equal) : equal;
    }
    builder.beginIf(served, ir::Hint::Never);
    access.operands[0] = place ? loadDescriptor(*place, first[0]) : builder.collect(first);
    const Value value = builder.emit(access);
    if (result) builder.write(result, value);
    builder.exit(loop);
    builder.end();
    builder.end();
    return result ? builder.read(result) : value;
  }

  Value pushConstantDword(uint32_t index) {
    if (const Value inlined = arguments_.find(ArgumentKind::PushConstant, index)) return inlined;
    return loadThrough(arguments_.find(ArgumentKind::PushConstantPointer), Type::B32, builder.word(0), 4 * index);
  }

  // Fixed offsets go by whole dwords, which the scalar unit can load and a later pass merges.
  Value pushConstantLoad(const Instruction& old, const Instruction& load) {
    if (const std::optional<uint32_t> offset = fixedPushConstantOffset(source, old)) {
      if (load.type < Type::B32) return builder.extract(load.type, pushConstantDword(*offset / 4), *offset % 4);
      std::array<Value, ir::dwordsOf(Type::B512)> dwords;
      const unsigned count = ir::dwordsOf(load.type);
      for (unsigned i = 0; i < count; ++i) dwords[i] = pushConstantDword(*offset / 4 + i);
      return builder.collect(std::span(dwords).first(count));
    }
    // A global address does not wrap at 32 bits, as this one may.
    const uint32_t kept = load.flags.has(Flag::NoWrap) && load.immediate <= INT32_MAX ? load.immediate : 0;
    Value offset = load.offset();
    if (kept != load.immediate) offset = builder.emit(Op::Add, offset, builder.word(load.immediate));
    return loadThrough(arguments_.find(ArgumentKind::PushConstantPointer), load.type, offset, kept, load.alignment());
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
  uint32_t addressHigh_;
  ArgumentValues arguments_;
  Vector<const BindingLayout*> places_;  // By index into Shader::bindings.
};

}  // namespace

ir::Function lower(const ir::Function& function, const target::Chip& chip, Interface& interface, ir::Effort effort) {
  const Usage usage = findUsage(function, interface.layout);
  interface.arguments = chooseComputeArguments(*function.shader, usage, chip);
  return Lowering(function, chip, interface, usage, effort).run();
}

}  // namespace wavecc::abi

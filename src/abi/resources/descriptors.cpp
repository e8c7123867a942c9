#include "abi/resources/descriptors.h"

#include "abi/resources/image_accesses.h"
#include "abi/resources/ycbcr.h"
#include "ir/image.h"
#include "target/registers.h"

namespace wavecc::abi {

using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;

Value Descriptors::setPointer(uint32_t set) {
  if (const Value direct = arguments_.find(ArgumentKind::DescriptorSet, set)) return direct;
  return arguments_.loadThrough(arguments_.find(ArgumentKind::DescriptorSetTable), Type::B32, builder_.word(0),
                                4 * set);
}

Value Descriptors::describeInlineBlock(const BindingLayout& place, Value pointer) {
  const std::array<uint32_t, 4> words =
      target::rawBufferDescriptor(chip_, uint64_t{arguments_.addressHigh()} << 32, place.count * place.stride);
  return builder_.collect(std::array{builder_.emit(Op::Add, pointer, builder_.word(place.offset)),
                                     builder_.word(words[1]), builder_.word(words[2]), builder_.word(words[3])});
}

Value Descriptors::loadElement(const Instruction& named, Value element, uint32_t within) {
  const BindingLayout& place = *places_[named.immediate];
  const Value pointer =
      infoOf(place.type).dynamic ? arguments_.find(ArgumentKind::DynamicDescriptors) : setPointer(place.set);
  if (place.type == DescriptorType::InlineUniformBlock) return describeInlineBlock(place, pointer);
  const bool followsImage = named.op == Op::SamplerDescriptor && place.type == DescriptorType::CombinedImageSampler;
  const uint32_t start = place.offset + (followsImage ? kImageDescriptorBytes : within);
  if (const std::optional<uint64_t> fixed = builder_.constantOf(element); fixed && *fixed < place.count)
    return arguments_.loadThrough(pointer, named.type, builder_.word(0), start + uint32_t(*fixed) * place.stride);
  return arguments_.loadThrough(pointer, named.type, builder_.emit(Op::Mul, element, builder_.word(place.stride)),
                                start);
}

Value Descriptors::load(const Instruction& named) {
  Value element = named.operands[0];
  if (!builder_.constantOf(element) && !named.flags.has(ir::Flag::NonUniform))
    element = builder_.emit(Op::AssumeUniform, element);
  return loadElement(named, element);
}

Value Descriptors::convert(const Instruction& sample, const Instruction& named, Value element) {
  const YcbcrConversion* conversion = places_[named.immediate]->conversion;
  if (!conversion) return {};
  if (sample.op != Op::ImageSample || !builder_.constantOf(element))
    failInvalid(sample.origin, "an image with a Y'CbCr conversion can only be sampled, and at a constant index");
  std::array<Value, 3> planes;
  for (unsigned plane = 0; plane < conversion->format.planes; ++plane)
    planes[plane] = loadElement(named, element, planeOffset(plane));
  return sampleConverted(builder_, chip_, sample, *conversion, std::span(planes).first(conversion->format.planes));
}

Value Descriptors::emit(const Instruction& access) {
  return ir::isImageAccess(access.op) ? emitImageAccess(builder_, chip_, access) : builder_.emit(access);
}

// The key of the first active lane. `served` narrows to the lanes that have the same.
Value Descriptors::firstOf(Value key, Value& served) {
  const unsigned dwords = ir::dwordsOf(builder_.typeOf(key));
  std::array<Value, ir::dwordsOf(Type::B256)> first;
  for (unsigned i = 0; i < dwords; ++i) {
    const Value own = builder_.extract(Type::B32, key, 4 * i);
    first[i] = builder_.emit(Op::ReadFirstLane, own);
    const Value equal = builder_.emit(Op::Eq, own, first[i]);
    served = served ? builder_.emit(Op::And, served, equal) : equal;
  }
  return builder_.collect({first.data(), dwords});
}

// Each turn of the loop serves the lanes that chose as the first one left did.
Value Descriptors::access(Instruction instruction, const std::array<Choice, 2>& choices) {
  instruction.flags -= ir::Flag::NonUniform;
  if (!choices[0].key && !choices[1].key) return emit(instruction);

  const ir::Variable result = instruction.type == Type::Void ? ir::Variable() : builder_.declare(instruction.type);
  const ir::ScopeId loop = builder_.beginLoop(ir::Hint::Never);
  std::array<Value, 2> firsts;
  Value served;
  for (unsigned i = 0; i < choices.size(); ++i)
    if (choices[i].key) firsts[i] = i && choices[i].key == choices[0].key ? firsts[0] : firstOf(choices[i].key, served);
  builder_.beginIf(served, ir::Hint::Never);
  for (unsigned i = 0; i < choices.size(); ++i)
    if (firsts[i]) instruction.operands[i] = choices[i].named ? loadElement(*choices[i].named, firsts[i]) : firsts[i];
  const Value value = emit(instruction);
  if (result) builder_.write(result, value);
  builder_.exit(loop);
  builder_.end();
  builder_.end();
  return result ? builder_.read(result) : value;
}

}  // namespace wavecc::abi

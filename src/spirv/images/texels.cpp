#include "spirv/images/texels.h"

#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

bool isSparse(const Instruction& in) {
  return in.opcode() >= spv::Op::OpImageSparseSampleImplicitLod && in.opcode() <= spv::Op::OpImageSparseRead;
}

// An access of its own, which goes if nothing asks. No type is wide enough for a texel and its status together.
Value residencyOf(ir::Builder& builder, const Instruction& in, Value texel) {
  ir::Instruction probe = builder[texel];
  ir::ImageAccess access = ir::imageAccessOf(probe);
  if (access.dimension == ir::Dimension::Buffer) in.unsupported("a texel buffer cannot be sparse");
  access.parts |= ir::ImageAccess::Part::Residency;
  access.components = 1;
  probe.type = ir::Type::B64;
  probe.immediate = std::bit_cast<uint32_t>(access);
  return builder.extract(ir::Type::B32, builder.emit(probe), 4);
}

}  // namespace

Value toDword(ir::Builder& builder, Value number, Category category, bool isSigned) {
  if (category == Category::Float) return builder.convert(ir::Op::FConvert, ir::Type::B32, number);
  return resize(builder, number, ir::Type::B32, isSigned ? Signedness::Signed : Signedness::Unsigned);
}

Value fromDword(ir::Builder& builder, Value dword, const Type& type) {
  if (type.category == Category::Float) return builder.convert(ir::Op::FConvert, type.scalar, dword);
  return resize(builder, dword, type.scalar);
}

Dwords dwordsAt(Context& context, const Instruction& in, uint32_t word, Category category, unsigned count,
                bool isSigned) {
  const Object numbers = context.numbers(in, word, category);
  if (numbers.size() < count) in.invalid("%{} must have at least {} components", in[word], count);
  Dwords dwords;
  for (unsigned i = 0; i < count; ++i) dwords[i] = toDword(context.builder, numbers[i], category, isSigned);
  return dwords;
}

Value AddressList::collect(ir::Builder& builder, ir::ImageAccess access) {
  while (count_ < ir::dwordsOf(access.addressType())) add(builder.undefined(ir::Type::B32));
  return builder.collect({dwords_.data(), count_});
}

const Type& texelType(const Context& context, const Instruction& in) {
  const Type& whole = context.resultType(in);
  if (isSparse(in) &&
      (whole.kind != Type::Kind::Struct || whole.length != 2 || !whole.part(0).isNumbers(Category::Integer, 1, 32)))
    in.invalid("its result must be a structure of a 32-bit integer and a texel");
  const Type& type = isSparse(in) ? whole.part(1) : whole;
  if ((type.category != Category::Float && type.category != Category::Integer) || type.width() > 32)
    in.invalid("its result must be numbers of at most 32 bits");
  return type;
}

void defineTexel(Context& context, const Instruction& in, Value texel) {
  ir::Builder& builder = context.builder;
  const Type& type = texelType(context, in);
  if (type.scalarCount > ir::dwordsOf(builder.typeOf(texel))) in.invalid("its result must be a scalar");
  const uint32_t first = isSparse(in);
  context.define(in, context.resultType(in), [&](uint32_t i) {
    if (i < first) return residencyOf(builder, in, texel);
    return fromDword(builder, builder.extract(ir::Type::B32, texel, 4 * (i - first)), type);
  });
}

}  // namespace wavecc::spirv

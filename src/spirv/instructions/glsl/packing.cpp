// GLSL.std.450's Pack and Unpack functions.
#include <algorithm>

#include "spirv/instructions/glsl/glsl.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum Category;
using ir::Op;

enum class Encoding : uint8_t { Snorm, Unorm, Half, Raw };

struct Format {
  GLSLstd450 pack, unpack;
  Encoding encoding;
  ir::Type field;
  uint32_t count;

  // Two words make a double; everything else is floats in a word.
  Category vectorCategory() const { return encoding == Encoding::Raw ? Integer : Float; }
  Category packedCategory() const { return encoding == Encoding::Raw ? Float : Integer; }
  unsigned packedWidth() const { return count * ir::bitsOf(field); }
  bool isSigned() const { return encoding == Encoding::Snorm; }
  double largest() const { return double(lowBits(ir::bitsOf(field) - isSigned())); }
};

// clang-format off
constexpr Format kFormats[] = {
    {GLSLstd450PackSnorm4x8,   GLSLstd450UnpackSnorm4x8,   Encoding::Snorm, ir::Type::B8,  4},
    {GLSLstd450PackUnorm4x8,   GLSLstd450UnpackUnorm4x8,   Encoding::Unorm, ir::Type::B8,  4},
    {GLSLstd450PackSnorm2x16,  GLSLstd450UnpackSnorm2x16,  Encoding::Snorm, ir::Type::B16, 2},
    {GLSLstd450PackUnorm2x16,  GLSLstd450UnpackUnorm2x16,  Encoding::Unorm, ir::Type::B16, 2},
    {GLSLstd450PackHalf2x16,   GLSLstd450UnpackHalf2x16,   Encoding::Half,  ir::Type::B16, 2},
    {GLSLstd450PackDouble2x32, GLSLstd450UnpackDouble2x32, Encoding::Raw,   ir::Type::B32, 2},
};
// clang-format on

Value atLeastMinusOne(const FloatMath& math, Value x) { return math.emit(Op::FMax, x, math.number(x, -1)); }

Value encode(const FloatMath& math, const Format& format, Value x) {
  if (format.encoding == Encoding::Raw) return x;
  if (format.encoding == Encoding::Half) return math.convert(x, format.field);
  const Value one = math.number(x, 1);
  const Value clamped =
      format.isSigned() ? math.emit(Op::FMin, atLeastMinusOne(math, x), one) : math.emit(Op::FSaturate, x);
  const Value rounded = math.emit(Op::FRoundEven, math.multiply(clamped, format.largest()));
  ir::Builder& builder = math.builder();
  return builder.extract(format.field,
                         builder.convert(format.isSigned() ? Op::FToS : Op::FToU, ir::Type::B32, rounded));
}

Value decode(const FloatMath& math, const Format& format, Value field) {
  if (format.encoding == Encoding::Raw) return field;
  if (format.encoding == Encoding::Half) return math.convert(field, ir::Type::B32);
  const Value whole = math.builder().convert(format.isSigned() ? Op::SToF : Op::UToF, ir::Type::B32, field);
  const Value scaled = math.multiply(whole, 1 / format.largest());
  return format.isSigned() ? atLeastMinusOne(math, scaled) : scaled;
}

}  // namespace

void readGlslPacking(Context& context, const Instruction& in) {
  const GLSLstd450 function = glslFunction(in);
  const Format& format = *std::ranges::find_if(
      kFormats, [&](const Format& row) { return row.pack == function || row.unpack == function; });
  const FloatMath math(context, in);
  if (function == format.pack) {
    const Object vector = context.numbers(in, kFirstArgument, format.vectorCategory(), format.count, 32);
    std::array<Value, 4> fields;
    for (uint32_t i = 0; i < format.count; ++i) fields[i] = encode(math, format, vector[i]);
    const Value packed = context.builder.collect(std::span(fields).first(format.count));
    return context.defineScalar(in, context.resultType(in, format.packedCategory(), 1, format.packedWidth()), packed);
  }
  const Value packed = context.numbers(in, kFirstArgument, format.packedCategory(), 1, format.packedWidth())[0];
  context.define(in, context.resultType(in, format.vectorCategory(), format.count, 32), [&](uint32_t i) {
    return decode(math, format, context.builder.extract(format.field, packed, i * ir::bytesOf(format.field)));
  });
}

}  // namespace wavecc::spirv

#include "spirv/graphics/instructions.h"

#include "spirv/graphics/interface.h"
#include "spirv/images/texels.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using ir::Op;
using ir::Stage;

constexpr uint32_t kInterpolateAtVertex = 1;
constexpr double kPixelCentre = 0.5;

const Pointer& interpolantOf(Context& context, const Instruction& in) {
  requireStage(context, in, Stage::Fragment);
  const Pointer& pointer = context.pointer(in, 5);
  if (pointer.kind != Pointer::Kind::Interface || !pointer.base) in.invalid("%{} must point to an input", in[5]);
  context.requireSameShape(in, *pointer.pointee, context.resultType(in));
  return pointer;
}

std::array<Weights, 2> requestedWeights(Context& context, const Instruction& in) {
  ir::Builder& builder = context.builder;
  if (in[4] == GLSLstd450InterpolateAtCentroid)
    return {weightsOf(builder, ir::SystemValue::PerspectiveCentroid),
            weightsOf(builder, ir::SystemValue::LinearCentroid)};
  if (in[4] == GLSLstd450InterpolateAtOffset) {
    const Dwords offset = dwordsAt(context, in, 6, Category::Float, 2);
    return context.interface->weightsAtOffset(offset[0], offset[1]);
  }
  const Value position = builder.emit(Op::SamplePosition, context.index(in, 6));
  const FloatMath math(context, in);
  const Value x = math.add(builder.extract(ir::Type::B32, position), -kPixelCentre);
  return context.interface->weightsAtOffset(x, math.add(builder.extract(ir::Type::B32, position, 4), -kPixelCentre));
}

}  // namespace

void requireStage(const Context& context, const Instruction& in, Stage stage) {
  if (context.shader.stage != stage) in.unsupported("it works only in a {} shader", ir::nameOf(stage));
}

// The opcodes come in threes: along x, along y, and the sum of their sizes.
void readDerivative(Context& context, const Instruction& in) {
  requireStage(context, in, Stage::Fragment);
  const Type& type = context.resultType(in, Category::Float);
  if (type.width() > 32) in.invalid("its result must have at most 32 bits");
  const Object operand = context.object(in, 3, type);
  const unsigned form = (unsigned(in.opcode()) - unsigned(OpDPdx)) % 3;
  const bool isFine = in.opcode() >= OpDPdxFine && in.opcode() <= OpFwidthFine;
  const FloatMath math(context, in);
  const auto along = [&](unsigned axis, Value value) {
    return context.builder.emit(
        {.op = Op::Derivative,
         .type = type.scalar,
         .operands = {value},
         .immediate = uint32_t(isFine ? ir::Derivative::FineX : ir::Derivative::CoarseX) + axis});
  };
  context.define(in, type, [&](uint32_t i) {
    if (form < 2) return along(form, operand[i]);
    const Value x = math.absolute(along(0, operand[i]));
    return math.add(x, math.absolute(along(1, operand[i])));
  });
}

void readEmission(Context& context, const Instruction& in) {
  requireStage(context, in, Stage::Geometry);
  const uint64_t stream = in.opcode() >= OpEmitStreamVertex ? context.integerConstant(in, 1) : 0;
  if (stream >= ir::kStreams) in.unsupported("there is no stream {}", stream);
  const bool emits = in.opcode() == OpEmitVertex || in.opcode() == OpEmitStreamVertex;
  if (emits) {
    context.spend(in, context.interface->scalarCount());
    context.interface->emitOutputs(uint32_t(stream));
  }
  context.builder.emit({.op = emits ? Op::EmitVertex : Op::EndPrimitive, .immediate = uint32_t(stream)});
}

void readHelperLanes(Context& context, const Instruction& in) {
  requireStage(context, in, Stage::Fragment);
  if (in.opcode() == OpIsHelperInvocationEXT)
    return context.defineScalar(in, context.resultType(in, Category::Bool, 1), context.builder.emit(Op::IsHelper));
  context.builder.emit({.op = Op::Discard, .immediate = uint32_t(ir::Discard::Demote)});
}

void readInterpolateAt(Context& context, const Instruction& in) {
  const Pointer& pointer = interpolantOf(context, in);
  const Type& type = context.resultType(in, Category::Float);
  Value* values = context.allocate(in, type);
  context.interface->interpolate(in, pointer, requestedWeights(context, in), values);
  context.define(in, {&type, values});
}

void readAmdVertexParameter(Context& context, const Instruction& in) {
  if (in[4] != kInterpolateAtVertex) in.invalid("its instruction set has no instruction {}", in[4]);
  Pointer pointer = interpolantOf(context, in);
  pointer.base = context.index(in, 6);
  const Type& type = context.resultType(in);
  Value* values = context.allocate(in, type);
  context.interface->load(in, pointer, values);
  context.define(in, {&type, values});
}

}  // namespace wavecc::spirv

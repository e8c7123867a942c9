// AMD's extended instruction sets.
#include <spirv/unified1/AMD_gcn_shader.h>
#include <spirv/unified1/AMD_shader_ballot.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>

#include "spirv/instructions/families.h"
#include "spirv/instructions/glsl/glsl.h"

namespace wavecc::spirv {
namespace {

using enum Category;
using ir::Op;

constexpr uint32_t kQuadLanes = 4;
constexpr uint32_t kSwizzleLanes = 32;

struct Order {
  Category category;
  Op min, max;
};
// Min3, Max3 and Mid3 each have these three, in turn.
constexpr Order kOrders[] = {{Float, Op::FMin, Op::FMax}, {Integer, Op::UMin, Op::UMax}, {Integer, Op::SMin, Op::SMax}};

Value quadSwizzleSource(Context& context, const Instruction& in) {
  ir::Builder& builder = context.builder;
  const Object sources = context.numbers(in, kFirstArgument + 1, Integer, kQuadLanes, 32);
  const Value lane = builder.emit(Op::LaneId);
  const Value place = builder.emit(Op::And, lane, builder.word(kQuadLanes - 1));
  Value source = sources[0];
  for (uint32_t i = 1; i < kQuadLanes; ++i) source = replaceIfChosen(builder, place, i, sources[i], source);
  return builder.emit(Op::BitSelect, builder.word(kQuadLanes - 1), source, lane);
}

Value maskedSwizzleSource(Context& context, const Instruction& in) {
  ir::Builder& builder = context.builder;
  const Object masks = context.numbers(in, kFirstArgument + 1, Integer, 3, 32);
  const Value lane = builder.emit(Op::LaneId);
  const Value kept = builder.emit(Op::And, lane, masks[0]);
  const Value source = builder.emit(Op::Xor, builder.emit(Op::Or, kept, masks[1]), masks[2]);
  return builder.emit(Op::BitSelect, builder.word(kSwizzleLanes - 1), source, lane);
}

const Type& numberResult(const Context& context, const Instruction& in) {
  return context.resultType(in, context.resultType(in).category == Float ? Float : Integer);
}

// An inactive source gives zero.
void readSwizzle(Context& context, const Instruction& in, Value source) {
  ir::Builder& builder = context.builder;
  const Type& type = numberResult(context, in);
  const Object data = context.object(in, kFirstArgument, type);
  const Value lanes = builder.emit(Op::UShr, builder.emit(Op::Ballot, builder.boolean(true)), source);
  const Value isActive =
      isNonZero(builder, builder.emit(Op::And, builder.extract(ir::Type::B32, lanes), builder.word(1)));
  const Value zero = builder.constant(type.scalar, 0);
  context.define(in, type, [&](uint32_t i) {
    return builder.emit(Op::Select, isActive, builder.emit(Op::Shuffle, data[i], source), zero);
  });
}

void readWriteInvocation(Context& context, const Instruction& in) {
  ir::Builder& builder = context.builder;
  const Type& type = numberResult(context, in);
  const Object own = context.object(in, kFirstArgument, type);
  const Object written = context.object(in, kFirstArgument + 1, type);
  const Value lane = context.index(in, kFirstArgument + 2);
  const Value isChosen = builder.emit(Op::Eq, builder.emit(Op::LaneId), lane);
  context.define(in, type, [&](uint32_t i) { return builder.emit(Op::Select, isChosen, written[i], own[i]); });
}

void readCountBelow(Context& context, const Instruction& in) {
  const Value mask = resize(context.builder, context.scalar(in, kFirstArgument, Integer), ir::Type::B64);
  context.defineScalar(in, context.resultType(in, Integer, 1, 32), context.builder.emit(Op::LanesBelow, mask));
}

void readCubeFace(Context& context, const Instruction& in) {
  const FloatMath math(context, in);
  const Object direction = context.numbers(in, kFirstArgument, Float, 3, 32);
  const auto project = [&](Op op) { return math.emit(op, direction[0], direction[1], direction[2]); };
  if (in[4] == AMD_gcn_shaderCubeFaceIndexAMD)
    return context.defineScalar(in, context.resultType(in, Float, 1, 32), project(Op::CubeFace));
  const Value scale = math.emit(Op::FRcp, math.absolute(project(Op::CubeMajor)));
  context.define(in, context.resultType(in, Float, 2, 32), [&](uint32_t i) {
    return math.add(math.multiply(project(i == 0 ? Op::CubeS : Op::CubeT), scale), 0.5);
  });
}

}  // namespace

void readAmdBallot(Context& context, const Instruction& in) {
  switch (in[4]) {
    case AMD_shader_ballotSwizzleInvocationsAMD: return readSwizzle(context, in, quadSwizzleSource(context, in));
    case AMD_shader_ballotSwizzleInvocationsMaskedAMD:
      return readSwizzle(context, in, maskedSwizzleSource(context, in));
    case AMD_shader_ballotWriteInvocationAMD: return readWriteInvocation(context, in);
    case AMD_shader_ballotMbcntAMD: return readCountBelow(context, in);
    default: in.invalid("SPV_AMD_shader_ballot has no instruction {}", in[4]);
  }
}

void readAmdGcn(Context& context, const Instruction& in) {
  switch (in[4]) {
    case AMD_gcn_shaderCubeFaceIndexAMD:
    case AMD_gcn_shaderCubeFaceCoordAMD: return readCubeFace(context, in);
    case AMD_gcn_shaderTimeAMD:
      return context.defineScalar(in, context.resultType(in, Integer, 1, 64), context.builder.emit(Op::WaveClock));
    default: in.invalid("SPV_AMD_gcn_shader has no instruction {}", in[4]);
  }
}

void readAmdMinMax(Context& context, const Instruction& in) {
  const uint32_t function = in[4];
  if (function < AMD_shader_trinary_minmaxFMin3AMD || function > AMD_shader_trinary_minmaxSMid3AMD)
    in.invalid("SPV_AMD_shader_trinary_minmax has no instruction {}", function);
  const Order& order = kOrders[(function - AMD_shader_trinary_minmaxFMin3AMD) % std::size(kOrders)];
  const Type& type = context.resultType(in, order.category);
  const Object x = context.object(in, kFirstArgument, type);
  const Object y = context.object(in, kFirstArgument + 1, type);
  const Object z = context.object(in, kFirstArgument + 2, type);

  ir::Builder& builder = context.builder;
  context.define(in, type, [&](uint32_t i) {
    const Value least = builder.emit(order.min, x[i], y[i]);
    if (function < AMD_shader_trinary_minmaxFMax3AMD) return builder.emit(order.min, least, z[i]);
    const Value greatest = builder.emit(order.max, x[i], y[i]);
    if (function < AMD_shader_trinary_minmaxFMid3AMD) return builder.emit(order.max, greatest, z[i]);
    return builder.emit(order.max, least, builder.emit(order.min, greatest, z[i]));
  });
}

}  // namespace wavecc::spirv

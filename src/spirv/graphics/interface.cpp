#include "spirv/graphics/interface.h"

#include <algorithm>
#include <numeric>

#include "spirv/graphics/stage_built_ins.h"
#include "spirv/instructions/scalar_math.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using ir::Stage;
using Interpolation = ir::Varying::Interpolation;

constexpr uint32_t kTriangleVertices = 3;

bool declaresCapability(const Module& module, spv::Capability capability) {
  return std::ranges::any_of(module.settings, [&](uint32_t offset) {
    const Instruction in = module.at(offset);
    return in.opcode() == spv::Op::OpCapability && spv::Capability(in[1]) == capability;
  });
}

}  // namespace

Weights weightsOf(ir::Builder& builder, ir::SystemValue which) {
  const Value pair = builder.systemValue(which);
  return {builder.extract(ir::Type::B32, pair), builder.extract(ir::Type::B32, pair, 4)};
}

Interface::Interface(Context& context, const Instruction& entryPoint, bool captures)
    : context_(context),
      builder_(context.builder),
      stage_(context.shader.stage),
      layout_(layOutInterface(context, entryPoint, captures)) {
  builder_.setOrigin(entryPoint.origin());
  bool initialised = false;
  for (const InterfaceVariable& variable : layout_.variables) {
    if (!variable.isOutput) continue;
    if (!isAddressed(variable))
      for (InterfaceScalar& scalar : layout_.scalarsOf(variable)) scalar.home = builder_.declare(scalar.type);
    const Instruction definition = context.module.definition(entryPoint, variable.id);
    if (definition.size() <= 4) continue;
    initialise(definition);
    initialised = true;
  }
  using enum ir::Barrier::Ordering;
  if (initialised && stage_ == Stage::TessellationControl)
    builder_.barrier({ir::Reach::Workgroup, ir::Reach::Workgroup, {Acquire, Release, SharedMemory}});
  // Here every lane of each quad still runs, wherever the code that needs these lies.
  if (stage_ == Stage::Fragment && declaresCapability(context.module, spv::Capability::InterpolationFunction))
    gradients_ = {gradientsOf(false), gradientsOf(true)};
}

void Interface::initialise(const Instruction& variable) {
  const Pointer pointer = place(variable);
  store(variable, pointer, context_.object(variable, 4, *pointer.pointee).values);
}

bool Interface::isAddressed(const InterfaceVariable& variable) const {
  if (variable.isOutput) return stage_ == Stage::TessellationControl;
  return stage_ != Stage::Vertex && stage_ != Stage::Fragment && variable.count &&
         layout_.scalars[variable.first].isVarying();
}

Pointer Interface::place(const Instruction& variable) const {
  const auto* found = std::ranges::find(layout_.variables, variable.result(), &InterfaceVariable::id);
  if (found == layout_.variables.end()) variable.invalid("the entry point does not list %{}", variable.result());
  return {.pointee = &context_.types.pointee(variable, variable[1]),
          .kind = Pointer::Kind::Interface,
          .resource = uint32_t(found - layout_.variables.begin()),
          .base = found->vertices ? Value() : builder_.word(0),
          .immediate = found->first,
          .alignment = 0};
}

bool Interface::stepInside(Pointer& pointer, const Type& array, Value index) {
  index = resize(builder_, index, ir::Type::B32);
  if (!pointer.base) {
    pointer.base = index;
    return true;
  }
  if (builder_.constantOf(index)) return false;
  if (array.length == 1) return true;

  uint32_t stride = array.element->scalarCount;
  if (isAddressed(variableOf(pointer))) {
    const std::span<InterfaceScalar> scalars = layout_.scalars.slice(pointer.immediate, array.scalarCount);
    for (InterfaceScalar& scalar : scalars) scalar.varying.indexed = true;
    stride = scalars[stride].varying.place - scalars[0].varying.place;
  } else {
    pointer.choiceCount += (array.length - 1) * stride;
    pointer.alignment = std::gcd(pointer.alignment, stride);
  }
  const Value product = builder_.emit(Op::Mul, index, builder_.word(stride));
  pointer.offset = pointer.offset ? builder_.emit(Op::Add, pointer.offset, product) : product;
  return true;
}

// Reads the row that the pointer's offset chooses.
template <typename Read>
Value Interface::choose(const Pointer& pointer, uint32_t row, Read read) {
  Value value = read(layout_.scalars[row]);
  for (uint32_t step = pointer.alignment; pointer.offset && step < pointer.choiceCount; step += pointer.alignment)
    if (const InterfaceScalar& other = layout_.scalars[row + step]; other.type == layout_.scalars[row].type)
      value = replaceIfChosen(builder_, pointer.offset, step, read(other), value);
  return value;
}

void Interface::load(const Instruction& in, const Pointer& pointer, Value* values) {
  const InterfaceVariable& variable = variableOf(pointer);
  context_.spend(in, pointer.pointee->scalarCount * pointer.choiceCount);
  for (uint32_t i = 0; i < pointer.pointee->scalarCount; ++i)
    values[i] = pointer.base
                    ? loadScalar(in, pointer, pointer.immediate + i, pointer.base)
                    : loadScalar(in, pointer, variable.first + i % variable.count, builder_.word(i / variable.count));
}

Value Interface::loadScalar(const Instruction& in, const Pointer& pointer, uint32_t row, Value vertex) {
  const InterfaceVariable& variable = variableOf(pointer);
  if (isAddressed(variable) && layout_.scalars[row].isVarying())
    return loadVarying(variable.isOutput ? Op::ReadOutput : Op::Input, layout_.scalars[row], vertex,
                       pointer.offset ? pointer.offset : builder_.word(0));
  if (isAddressed(variable) && pointer.offset) in.unsupported("this built-in cannot have a dynamic index");
  return choose(pointer, row, [&](const InterfaceScalar& scalar) {
    if (variable.isOutput && !scalar.isVarying())
      in.unsupported("the built-in {} is not supported as an output", nameOf(scalar.builtIn));
    if (variable.isOutput) return builder_.read(scalar.home);
    if (!scalar.isVarying()) return readStageBuiltIn(context_, in, scalar, nullptr);
    if (stage_ == Stage::Fragment) return loadFragmentInput(scalar, vertex, nullptr);
    return loadVarying(Op::Input, scalar, vertex, builder_.word(0));
  });
}

Value Interface::loadVarying(Op op, const InterfaceScalar& scalar, Value vertex, Value offset) {
  const auto dword = [&](ir::Type type, uint32_t index) {
    return builder_.emit(
        {.op = op, .type = type, .operands = {vertex, offset}, .immediate = scalar.varying.place + index});
  };
  if (scalar.type != ir::Type::B64) return dword(scalar.type, 0);
  const Value low = dword(ir::Type::B32, 0);
  return builder_.collect(low, dword(ir::Type::B32, 1));
}

Value Interface::loadFragmentInput(const InterfaceScalar& scalar, Value vertex, const std::array<Weights, 2>* weights) {
  const Value zero = builder_.word(0);
  if (scalar.varying.interpolation == Interpolation::Smooth) {
    const Weights chosen = weights ? (*weights)[scalar.isLinear()] : weightsOf(builder_, scalar.weights);
    return builder_.emit({.op = Op::Interpolate,
                          .type = scalar.type,
                          .operands = {chosen[0], chosen[1]},
                          .immediate = scalar.varying.place});
  }
  Value value = loadVarying(Op::Input, scalar, zero, zero);
  // The instruction names its vertex.
  for (uint32_t i = 1; scalar.varying.interpolation == Interpolation::PerVertex && i < kTriangleVertices; ++i)
    value = replaceIfChosen(builder_, vertex, i, loadVarying(Op::Input, scalar, builder_.word(i), zero), value);
  return value;
}

void Interface::interpolate(const Instruction& in, const Pointer& pointer, const std::array<Weights, 2>& weights,
                            Value* values) {
  if (variableOf(pointer).isOutput || !pointer.base) in.invalid("it must point to an input of one vertex");
  context_.spend(in, pointer.pointee->scalarCount * pointer.choiceCount);
  for (uint32_t i = 0; i < pointer.pointee->scalarCount; ++i) {
    values[i] = choose(pointer, pointer.immediate + i, [&](const InterfaceScalar& scalar) {
      return scalar.isVarying() ? loadFragmentInput(scalar, pointer.base, &weights)
                                : readStageBuiltIn(context_, in, scalar, &weights);
    });
  }
}

Interface::Gradients Interface::gradientsOf(bool linear) {
  const Weights centre =
      weightsOf(builder_, linear ? ir::SystemValue::LinearCenter : ir::SystemValue::PerspectiveCenter);
  Gradients gradients;
  for (unsigned axis = 0; axis < 2; ++axis)
    for (unsigned i = 0; i < 2; ++i)
      gradients[axis][i] = builder_.emit({.op = Op::Derivative,
                                          .type = ir::Type::B32,
                                          .operands = {centre[i]},
                                          .immediate = uint32_t(ir::Derivative::FineX) + axis});
  return gradients;
}

std::array<Weights, 2> Interface::weightsAtOffset(Value x, Value y) {
  std::array weights = {weightsOf(builder_, ir::SystemValue::PerspectiveCenter),
                        weightsOf(builder_, ir::SystemValue::LinearCenter)};
  for (const bool linear : {false, true}) {
    const auto [alongX, alongY] = gradients_ ? (*gradients_)[linear] : gradientsOf(linear);
    for (unsigned i = 0; i < 2; ++i)
      weights[linear][i] =
          builder_.emit(Op::Fma, alongY[i], y, builder_.emit(Op::Fma, alongX[i], x, weights[linear][i]));
  }
  return weights;
}

void Interface::store(const Instruction& in, const Pointer& pointer, const Value* values) {
  const InterfaceVariable& variable = variableOf(pointer);
  if (!variable.isOutput) in.invalid("it writes to an input");
  context_.spend(in, pointer.pointee->scalarCount * pointer.choiceCount);
  for (uint32_t i = 0; i < pointer.pointee->scalarCount; ++i) {
    const uint32_t row = pointer.base ? pointer.immediate + i : variable.first + i % variable.count;
    if (const InterfaceScalar& scalar = layout_.scalars[row]; !scalar.isVarying())
      in.unsupported("the built-in {} is not supported as an output", nameOf(scalar.builtIn));
    storeScalar(pointer, row, pointer.base ? pointer.base : builder_.word(i / variable.count), values[i]);
  }
}

void Interface::storeScalar(const Pointer& pointer, uint32_t row, Value vertex, Value value) {
  const InterfaceScalar& first = layout_.scalars[row];
  if (isAddressed(variableOf(pointer)))
    return storeVarying(first, vertex, pointer.offset ? pointer.offset : builder_.word(0), value);
  if (!pointer.offset) return builder_.write(first.home, value);
  for (uint32_t step = 0; step < pointer.choiceCount; step += pointer.alignment)
    if (const InterfaceScalar& other = layout_.scalars[row + step]; other.type == first.type)
      builder_.write(other.home, replaceIfChosen(builder_, pointer.offset, step, value, builder_.read(other.home)));
}

void Interface::storeVarying(const InterfaceScalar& scalar, Value vertex, Value offset, Value value) {
  if (builder_[value].op == Op::Undef) return;
  for (uint32_t i = 0; i < ir::dwordsOf(scalar.type); ++i) {
    const Value dword = scalar.type == ir::Type::B64 ? builder_.extract(ir::Type::B32, value, 4 * i) : value;
    builder_.emit({.op = Op::Output, .operands = {vertex, offset, dword}, .immediate = scalar.varying.place + i});
  }
}

void Interface::emitOutputs(uint32_t stream) {
  if (!builder_.reachable()) return;
  const Value zero = builder_.word(0);
  for (const InterfaceScalar& scalar : layout_.scalars)
    if (scalar.home && scalar.isVarying() && scalar.varying.stream == stream)
      storeVarying(scalar, zero, zero, builder_.read(scalar.home));
}

void Interface::finish() {
  if (stage_ != Stage::Geometry) emitOutputs(0);
  listVaryings(layout_, *context_.shader.graphics);
}

}  // namespace wavecc::spirv

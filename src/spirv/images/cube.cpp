#include "spirv/images/cube.h"

namespace wavecc::spirv {
namespace {

using ir::Op;

constexpr double kFaceCentre = 1.5;
constexpr double kLayerStep = 8;

}  // namespace

CubeProjection::CubeProjection(FloatMath math, const Dwords& direction) : math_(math) {
  const auto project = [&](Op op) { return math.emit(op, direction[0], direction[1], direction[2]); };
  face_ = project(Op::CubeFace);
  major_ = project(Op::CubeMajor);
  scale_ = math.emit(Op::FRcp, math.absolute(major_));
  s_ = math.multiply(project(Op::CubeS), scale_);
  t_ = math.multiply(project(Op::CubeT), scale_);
}

Dwords CubeProjection::coordinates(Value layer) const {
  const Value slice = layer ? math_.add(math_.multiply(layer, kLayerStep), face_) : face_;
  return {math_.add(s_, kFaceCentre), math_.add(t_, kFaceCentre), slice};
}

// The quotient rule, on the components that the face selects (Vulkan, "Cube Map Derivative Transformation").
Dwords CubeProjection::gradient(const Dwords& change) const {
  const Value isX = math_.less(face_, 2);
  const Value isXOrY = math_.less(face_, 4);
  const auto byAxis = [&](Value ofX, Value ofY, Value ofZ) {
    return math_.select(isX, ofX, math_.select(isXOrY, ofY, ofZ));
  };
  // The factors do not depend on the change, so both gradients share them.
  const Value outwards = math_.emit(Op::FRcp, major_);
  const Value inwards = math_.negate(outwards);
  const Value downwards = math_.negate(scale_);
  const Value factorOfS = byAxis(inwards, scale_, outwards);
  const Value factorOfT = byAxis(downwards, outwards, downwards);
  const Value factorOfMajor = math_.multiply(inwards, 2);

  const auto [x, y, z, unused] = change;
  const Value shrinking = math_.multiply(byAxis(x, y, z), factorOfMajor);
  const Value ofS = math_.multiply(math_.select(isX, z, x), factorOfS);
  const Value ofT = math_.multiply(byAxis(y, z, y), factorOfT);
  return {math_.multiplyAdd(s_, shrinking, ofS), math_.multiplyAdd(t_, shrinking, ofT)};
}

}  // namespace wavecc::spirv

#include "llvm/text/held_coordinates.h"

#include "backend/lane_patterns.h"

namespace wavecc::llvm {
namespace {

using ir::Op;
using ir::Value;
using Part = ir::ImageAccess::Part;

constexpr unsigned kScreenAxes = 2;

Term gradientOf(Value retain, unsigned screenAxis) {
  return {"float", fmt::format("%gradient{}.{}", retain.index(), screenAxis)};
}

unsigned firstCoordinate(ir::ImageAccess access) {
  return access.addressDwords() - infoOf(access.dimension).coordinates - access.parts.has(Part::MinLod);
}

// The coordinates that have gradients, or none if they are not held. The constant axis of a 1D image need not be.
std::span<const Value> heldCoordinates(const ir::Function& function, const ir::Instruction& sample) {
  if (!ir::usesSampler(sample.op)) return {};
  const ir::ImageAccess access = ir::imageAccessOf(sample);
  const ir::Instruction& address = function[ir::imageAddressOf(sample)];
  if (address.op == Op::Retain) return std::span(sample.operands).last(1);
  if (address.op != Op::Collect || function.operands(address).size() != ir::dwordsOf(address.type)) return {};
  const auto parts = function.operands(address).subspan(firstCoordinate(access), infoOf(access.dimension).axes);
  return function[parts[0]].op == Op::Retain ? parts : std::span<const Value>();
}

bool takesGradients(const ir::Instruction& sample) {
  return sample.op == Op::ImageSample && ir::imageAccessOf(sample).dimension != ir::Dimension::Cube;
}

}  // namespace

Term translateRetain(Translation& to, Value retain) {
  const Value operand = to.ir[retain].operands[0];
  Term held = to.use(operand);
  if (to.joinedAt) return held;
  if (to.ir[operand].op != Op::Retain) {
    for (unsigned axis = 0; axis < kScreenAxes; ++axis) {
      const auto [minuend, subtrahend] = backend::kDifferences[axis];
      const Term first = to.as(swizzleQuad(to, held, minuend), "float");
      const Term difference = to.binary("fsub", first, to.as(swizzleQuad(to, held, subtrahend), "float"));
      to.add("{} = call float @llvm.amdgcn.wqm({})", gradientOf(retain, axis).name, difference);
    }
    held = to.call("i32", "amdgcn.wqm", {held});
  }
  // The best that can be done for the other accesses: the value is made before the branch, and lives through it.
  to.add(R"(call void asm sideeffect "", "v"({}))", held);
  return held;
}

void giveGradients(Translation& to, const ir::Instruction& sample, ir::ImageAccess& access, Terms& address) {
  const std::span<const Value> coordinates = heldCoordinates(to.ir, sample);
  if (coordinates.empty() || !takesGradients(sample)) return;
  Term scale;
  if (access.parts.has(Part::Bias)) {
    const auto bias = address.begin() + access.parts.has(Part::Offset);
    scale = to.call("float", "amdgcn.exp2", {to.as(*bias, "float")});
    address.erase(bias);
  }
  access.parts = access.parts - ir::ImageAccess::Parts{Part::Bias, Part::Implicit};

  Terms gradients;
  for (unsigned axis = 0; axis < kScreenAxes; ++axis) {
    for (const Value coordinate : coordinates) {
      const Term plain = to.ir[coordinate].op == Op::Retain ? gradientOf(coordinate, axis) : Term{"float", "0.0"};
      gradients.push_back(scale ? to.binary("fmul", plain, scale) : plain);
    }
  }
  address.insert(address.begin() + firstCoordinate(access), gradients.begin(), gradients.end());
  access.parts |= Part::Gradients;
}

bool readsInactiveLanes(const ir::Function& function, const ir::Instruction& instruction) {
  return !heldCoordinates(function, instruction).empty() && !takesGradients(instruction);
}

}  // namespace wavecc::llvm

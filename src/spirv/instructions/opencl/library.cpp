// Calls into libclc, by the Itanium mangling of a function's name.
#include <string>

#include "spirv/instructions/opencl/formulas.h"
#include "spirv/kernel/calls.h"
#include "spirv/kernel/memory/access.h"

namespace wavecc::spirv::opencl {
namespace {

char codeOf(Real x) { return x.isDouble() ? 'd' : 'f'; }

Real call(std::string_view name, Real x, std::string_view secondType = {}, Argument second = {}) {
  const auto& [context, in] = *x.site;
  const std::string mangled = fmt::format("_Z{}{}{}{}", name.size(), name, codeOf(x), secondType);
  const std::array<Argument, 2> arguments = {Argument{{&x.value, 1}}, second};
  const std::span<const Value> result =
      callLibrary(context, in, mangled, {arguments.data(), secondType.empty() ? 1U : 2U});
  if (result.size() != 1 || x.builder().typeOf(result[0]) != x.type())
    in.invalid("the maths library's {} has the wrong type", mangled);
  return Real({x.site, result[0]});
}

}  // namespace

Real library(std::string_view name, Real x) { return call(name, x); }
Real library(std::string_view name, Real x, Real y) { return call(name, x, y.isDouble() ? "d" : "f", {{&y.value, 1}}); }
Real library(std::string_view name, Real x, Bits n) { return call(name, x, "i", {{&n.value, 1}}); }

Real oddLibrary(std::string_view name, Real x) {
  return x.isDouble() ? select(x == 0.0, x, call(name, x)) : call(name, x);
}

Results logGamma(Real x) {
  const auto& [context, in] = *x.site;
  const Pointer sign = makeLocal(context, in, sizeof(int32_t), alignof(int32_t));
  const Real logarithm = call("lgamma_r", x, "Pi", {.pointer = &sign});
  // Near zero, where gamma is 1 / x, libclc's function of floats goes astray.
  const Real mended = x.isDouble() ? logarithm : select(fabs(x) < 0x1p-30, -log(fabs(x)), logarithm);
  return {mended, {x.site, loadScalarAt(context, in, sign, 0, ir::Type::B32)}};
}

}  // namespace wavecc::spirv::opencl

// OpenCL's functions of floats, one component at a time, to its precision. math.cpp's table says which widths each
// takes.
#pragma once

#include "spirv/instructions/opencl/terms.h"

namespace wavecc::spirv::opencl {

// A function with a second result, which OpenCL stores through a pointer.
struct Results {
  Real first;
  Term second;
};

// library.cpp: libclc's function of that name, for floats or doubles.
Real library(std::string_view name, Real x);
Real library(std::string_view name, Real x, Real y);
Real library(std::string_view name, Real x, Bits n);
Real oddLibrary(std::string_view name, Real x);  // For a function whose -0 it would lose.
Results logGamma(Real x);

// basic_math.cpp
Real round(Real x);
Real positiveDifference(Real x, Real y);
Real largerMagnitude(Real x, Real y);
Real smallerMagnitude(Real x, Real y);
Real nextAfter(Real x, Real y);
Real quietNan(Bits payload);
Real logb(Real x);
Bits ilogb(Real x);
Real sign(Real x);
Real smoothStep(Real low, Real high, Real x);
Results fract(Real x);
Results modf(Real x);
Real fmod(Real x, Real y);
Results remquo(Real x, Real y);

// exponentials.cpp. Here and below, halves must come widened.
Real sqrt(Real x);
Real rsqrt(Real x);
Real cbrt(Real x);
Real exp(Real x);
Real exp2(Real x);
Real exp10(Real x);
Real log(Real x);
Real log2(Real x);
Real log10(Real x);
Real pow(Real x, Real y);
Real powr(Real x, Real y);
Real pown(Real x, Bits n);
Real rootn(Real x, Bits n);

// trigonometry.cpp
Real nativeSin(Real x);
Real nativeCos(Real x);
Real nativeTan(Real x);
Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
Real sinPi(Real x);
Real cosPi(Real x);
Real tanPi(Real x);
Results sinCos(Real x);

// gamma.cpp, of a double.
Real gamma(Real x);

// geometry.cpp
Real hypot(Real x, Real y);

}  // namespace wavecc::spirv::opencl

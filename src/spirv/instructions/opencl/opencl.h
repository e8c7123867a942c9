// The families of OpenCL.std, and the way that those which work component by component take their operands.
#pragma once

#include <spirv/unified1/OpenCL.std.h>

#include "spirv/instructions/opencl/terms.h"

namespace wavecc::spirv::opencl {

using Function = OpenCLLIB::Entrypoints;

// The word of an OpExtInst that holds its first argument.
constexpr uint32_t kFirstArgument = 5;

inline Function functionOf(const Instruction& in) { return Function(in[4]); }

// An argument with one term for each of `count` components. clang leaves a scalar where OpenCL C allows one beside
// vectors, and that stands for all of them.
class Operand {
 public:
  Operand() = default;
  Operand(const Site& site, uint32_t index, Category category, uint32_t count, unsigned width);

  Term operator[](uint32_t component) const { return {site_, object_[object_.size() == 1 ? 0 : component]}; }
  const Type& type() const { return *object_.type; }

 private:
  const Site* site_ = nullptr;
  Object object_ = {};
};

void readMath(const Site& site);
void readInteger(const Site& site);
void readGeometry(const Site& site);
void readSelect(const Site& site);
void readShuffle(const Site& site);
void readVectorAccess(const Site& site);
void readPrintf(const Site& site);

// Core instructions.
void readConversion(const Site& site);
void readAsyncCopy(const Site& site);

// A call of a conversion to floats, which clang-22 leaves for halves and for a type to itself.
void readConversionCall(const Site& site, std::string_view name, std::string_view parameters);

// conversions.cpp: to a narrower float.
Real narrow(Real x, ir::Type type, spv::FPRoundingMode mode);

}  // namespace wavecc::spirv::opencl

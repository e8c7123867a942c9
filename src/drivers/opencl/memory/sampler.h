// A sampler, with the hardware's descriptor for it.
#pragma once

#include "drivers/opencl/device/context.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::opencl {

struct Sampler : Object<Sampler, cl_sampler, CL_INVALID_SAMPLER> {
  Sampler(Context& owner, cl_ulong normalisedCoordinates, cl_ulong addressingMode, cl_ulong filterMode);

  const Ref<Context> context;
  const bool isNormalised;
  const cl_addressing_mode addressing;
  const cl_filter_mode filter;
  Properties<cl_sampler_properties> properties;
  wavecc_kernel_sampler argument{};
};

}  // namespace wavecc::opencl

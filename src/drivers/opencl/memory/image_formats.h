// OpenCL's image formats, each as one of the hardware's formats and a swizzle.
#pragma once

#include <CL/cl.h>

#include <vector>

#include "target/formats/texel.h"

namespace wavecc::opencl {

struct TexelFormat {
  size_t bytes() const { return target::info(format).bytes(); }

  target::Format format;
  target::Swizzle swizzle;
  uint32_t hsaOrder;
  uint32_t hsaType;
};

// Fails with one error for a format that OpenCL does not define, and with another for one that the device lacks.
TexelFormat texelFormatOf(const cl_image_format* format, cl_mem_object_type imageType);

// Kernels can read and write all of them.
std::vector<cl_image_format> supportedFormats(cl_mem_object_type imageType);

}  // namespace wavecc::opencl

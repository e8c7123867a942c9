// A program that the application gives as SPIR-V.
//
// Specialisation constants are written into the module as their defaults. The C API takes one list for all that it
// links, whereas in OpenCL each program has ids of its own.
#pragma once

#include "drivers/opencl/programs/unit.h"

namespace wavecc::opencl {

// Fails unless the bytes are whole instructions of SPIR-V, in either byte order.
Module moduleFrom(std::span<const std::byte> bytes);

// Fails if no constant has that id, or if the value is not of the constant's size.
void specialise(Module& module, uint32_t id, std::span<const std::byte> value);

}  // namespace wavecc::opencl

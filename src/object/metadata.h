// The MessagePack note in which a code object lists its kernels and their arguments.
#pragma once

#include <string>
#include <vector>

#include "object/byte_reader.h"
#include "object/code_object.h"

namespace wavecc::object {

struct KernelMetadata {
  Kernel kernel;  // Without its descriptor and addresses.
  std::string descriptorSymbol;
};

std::vector<KernelMetadata> readMetadata(ByteReader note);

}  // namespace wavecc::object

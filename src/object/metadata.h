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

struct Metadata {
  std::vector<KernelMetadata> kernels;
  std::vector<std::string> printfFormats;
};

Metadata readMetadata(ByteReader note);

}  // namespace wavecc::object

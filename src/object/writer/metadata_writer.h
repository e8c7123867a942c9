// The MessagePack document that describes a code object's kernels to a runtime.
#pragma once

#include "object/writer/writer.h"

namespace wavecc::object {

// The end of a descriptor's symbol, after the name of its kernel.
constexpr std::string_view kDescriptorSuffix = ".kd";

Vector<std::byte> writeMetadata(const Contents& contents, Arena& arena);

}  // namespace wavecc::object

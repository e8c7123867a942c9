// A recorded shader stage: its module, and how it is to be compiled.
#pragma once

#include "formats/fossilize/archive.h"
#include "runner/compiler.h"

namespace wavecc::formats::fossilize {

// Whether accesses to buffers are robust, by an object's own extension, or else as `inherited`.
bool isRobust(const Json& object, bool inherited);

// The result points into `words`, which gets the module.
runner::Stage readStage(const Archive& archive, const Json& stage, bool robust, std::vector<uint32_t>& words);

}  // namespace wavecc::formats::fossilize

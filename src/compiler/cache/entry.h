// Turns a pipeline into a key, and a result into the bytes of an entry and back.
//
// An entry is a checksum of the rest, its key, and the result. It has no version, as the key covers the build.
#pragma once

#include "compiler/cache/pointers.h"
#include "support/cache/disk_cache.h"

namespace wavecc::compiler {

static_assert(sizeof(Digest) == WAVECC_KEY_BYTES);

using CallersStages = std::span<const wavecc_stage* const>;

// It must have passed adoptRequest or adoptKernelRequest.
Digest keyOf(const wavecc_pipeline& pipeline, Arena& arena);
Digest keyOf(const wavecc_program& program, Arena& arena);

// Empty if it would be too large.
Bytes packEntry(const Digest& key, const Result& result, CallersStages stages, Arena& arena);

// Null unless `entry` is whole and has that key. The result points into `entry`, which must lie in the arena.
const Result* unpackEntry(Bytes entry, const Digest& key, CallersStages stages, Arena& arena);

}  // namespace wavecc::compiler

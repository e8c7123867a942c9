#include "compiler/cache/slot.h"

#include "compiler/cache/entry.h"
#include "compiler/kernels/kernel_request.h"
#include "compiler/kernels/maths_library.h"
#include "compiler/records.h"

namespace wavecc::compiler {

CacheSlot::CacheSlot(const wavecc_pipeline& pipeline, const Request& request, const wavecc_callbacks& callbacks,
                     const DiskCache* disk, Arena& arena)
    : callbacks_(callbacks), stages_(pipeline.stages, pipeline.stage_count), disk_(disk), arena_(arena) {
  if (!isUsable(request.validate)) return;

  // Everything goes into the key, but for what is known here not to change the result.
  wavecc_pipeline keyed = pipeline;
  keyed.flags &= ~uint32_t{WAVECC_PIPELINE_CACHED_ONLY};
  keyed.chip = lendText(arena, request.chip->name);
  key_ = keyOf(keyed, arena);
}

CacheSlot::CacheSlot(const wavecc_program& program, const KernelRequest& request, const wavecc_callbacks& callbacks,
                     const DiskCache* disk, Arena& arena)
    : callbacks_(callbacks), disk_(disk), arena_(arena) {
  if (!isUsable(request.backend.validate)) return;
  wavecc_program keyed = program;
  keyed.flags &= ~uint32_t{WAVECC_PROGRAM_CACHED_ONLY};
  keyed.chip = lendText(arena, request.chip->name);
  keyed.maths_library_folder = lendText(arena, MathsLibraries::identify(request.mathsFolder));
  key_ = keyOf(keyed, arena);
}

// Whoever asks for validation, a trace or timing wants to see the compiler work.
bool CacheSlot::isUsable(bool validates) const {
  return !validates && !callbacks_.trace && !callbacks_.timing && (disk_ || callbacks_.lookup || callbacks_.store);
}

wavecc_cache_entry CacheSlot::describe(Bytes bytes) const {
  wavecc_cache_entry entry{.size = sizeof entry, .data = bytes.data(), .bytes = bytes.size()};
  std::memcpy(entry.key, key_->data(), sizeof entry.key);
  return entry;
}

Bytes CacheSlot::askEmbedder() const {
  if (!callbacks_.lookup) return {};
  wavecc_cache_entry entry = describe({});
  callbacks_.lookup(callbacks_.user, &entry);
  if (!entry.data || entry.bytes == 0 || entry.bytes > kLargestEntry) return {};
  auto* copy = arena_.allocate<std::byte>(entry.bytes);
  std::memcpy(copy, entry.data, entry.bytes);
  return {copy, entry.bytes};
}

const Result* CacheSlot::find() {
  if (!key_) return nullptr;
  const auto unpack = [&](Bytes entry) {
    const Result* result = unpackEntry(entry, *key_, stages_, arena_);
    const bool isForKernels = stages_.empty();
    return result && (isForKernels ? result->codeObject != nullptr : result->executableCount != 0) ? result : nullptr;
  };
  if (const Result* result = unpack(askEmbedder())) {
    holder_ = Holder::Embedder;
    return result;
  }
  if (disk_) entry_ = disk_->load(*key_, arena_);
  const Result* result = unpack(entry_);
  if (result) holder_ = Holder::Disk;
  return result;
}

wavecc_status CacheSlot::keep(const Result& result) {
  if (!key_ || holder_ == Holder::Embedder) return WAVECC_OK;
  if (holder_ == Holder::Neither) {
    entry_ = packEntry(*key_, result, stages_, arena_);
    if (entry_.empty()) return WAVECC_OK;
    if (disk_) disk_->store(*key_, entry_);
  }
  if (!callbacks_.store) return WAVECC_OK;
  const wavecc_cache_entry entry = describe(entry_);
  return callbacks_.store(callbacks_.user, &entry);
}

}  // namespace wavecc::compiler

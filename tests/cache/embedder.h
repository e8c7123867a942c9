// An embedder of the bare C API, with a cache folder of its own, that writes down all that it hears.
#pragma once

#include <gtest/gtest.h>

#include <map>

#include "harness/scratch_folder.h"
#include "runner/compiler.h"

namespace wavecc {

using Entries = std::map<std::string, std::string>;  // By key.

// It starts with a small pipeline in IR text, for a test to change, and points into itself.
struct Embedder {
  Embedder();
  Embedder(const Embedder&) = delete;
  Embedder& operator=(const Embedder&) = delete;

  // Each number gives other code.
  void useNumber(uint32_t number);
  // SPIR-V with source lines, whose compile warns twice, and every output.
  void useShaderThatWarns();

  // These three use a new compiler each time, as a new process would. They give the status and all that was heard.
  std::string compile();
  std::string compileWithoutCaches();
  bool isCached();

  // Has the library use `entries` through the callbacks.
  void keepEntries();

  std::string module;
  wavecc_module moduleRecord{.size = sizeof moduleRecord};
  wavecc_specialisation constant{.size = sizeof constant, .id = 1, .bits = 5};
  const wavecc_specialisation* constants[1] = {&constant};
  wavecc_stage stage{.size = sizeof stage, .module = &moduleRecord, .specialisations = constants};
  const wavecc_stage* stages[1] = {&stage};
  wavecc_binding binding{.size = sizeof binding};
  wavecc_binding spare{.size = sizeof spare, .binding = 1, .offset = 256};
  const wavecc_binding* bindings[2] = {&binding, &spare};
  wavecc_layout layout{sizeof layout, 2, bindings};
  wavecc_pipeline pipeline{
      .size = sizeof pipeline, .chip = "gfx1030", .stages = stages, .stage_count = 1, .layout = &layout};
  wavecc_callbacks callbacks{.size = sizeof callbacks, .user = this};
  wavecc_compiler_options options{.size = sizeof options};

  wavecc_status status = WAVECC_OK;
  std::string heard;
  Entries entries;
  int stores = 0;
};

// The disk cache is on, in a folder that does not exist yet.
class OnDisk : public testing::Test, protected Embedder {
 protected:
  OnDisk();

  // Relative to `scratch`.
  std::vector<std::string> entryFiles() const;
  // Of all files but the ledger.
  uint64_t bytesOnDisk() const;

  harness::ScratchFolder scratch;
  std::string folder = scratch.pathOf("deep/cache");
};

std::string keyOf(const wavecc_cache_entry& entry);

}  // namespace wavecc

// One call of the C API: its memory and its callbacks, and the boundary that no exception crosses.
#pragma once

#include "compiler/arena_pool.h"
#include "compiler/cache/pointers.h"
#include "compiler/job.h"
#include "compiler/kernels/maths_library.h"
#include "compiler/locator.h"
#include "support/cache/disk_cache.h"

// What a compiler's calls share.
struct wavecc_compiler {
  std::optional<wavecc::DiskCache> disk;
  wavecc::compiler::ArenaPool arenas;
  wavecc::compiler::MathsLibraries maths;
};

namespace wavecc::compiler {

class CacheSlot;
struct KernelRequest;

class Call final : private Observer {
 public:
  // A null compiler is reported.
  explicit Call(wavecc_compiler* compiler) : compiler_(compiler) {}

  // One of these, once.
  wavecc_status compile(const wavecc_pipeline* theirs, const wavecc_callbacks* callbacks) noexcept;
  wavecc_status compilePart(const wavecc_part* theirs, const wavecc_callbacks* callbacks) noexcept;
  wavecc_status compileKernels(const wavecc_program* theirs, const wavecc_callbacks* callbacks,
                               wavecc_code_object_callback receive) noexcept;
  wavecc_status buildTrapHandler(const char* chip, const wavecc_callbacks* callbacks) noexcept;
  wavecc_status inspect(const wavecc_module* theirs, const wavecc_callbacks* callbacks) noexcept;

 private:
  template <typename Work>
  wavecc_status guard(const wavecc_callbacks* callbacks, Work work) noexcept;
  const Result* compileAnew(const Request& request, std::span<const wavecc_stage* const> stages, Arena& arena);
  const Result* compileKernelsAnew(const KernelRequest& request, Arena& arena);
  // Null on a miss. A hit reports its warnings again.
  const Result* recall(CacheSlot& slot) const;
  wavecc_status fail(wavecc_status status, Origin origin, const char* message) noexcept;
  void report(const wavecc_diagnostic& diagnostic) const;

  void keepWarning(wavecc_level level, Origin origin, const std::string& message);

  void warn(Origin origin, const std::string& message) override {
    keepWarning(WAVECC_LEVEL_PERFORMANCE, origin, message);
  }
  void object(Origin origin, const std::string& message) override {
    keepWarning(WAVECC_LEVEL_WARNING, origin, message);
  }
  bool wantsTrace() const override { return callbacks_.trace; }
  void trace(const char* pass, const std::string& text) override;
  void endPass(const char* name) override;
  void attend(uint32_t index, EnumSet<ir::Stage> stages) override;

  wavecc_compiler* compiler_;
  wavecc_callbacks callbacks_{};
  std::optional<ArenaPool::Lease> lease_;
  std::optional<ArenaPool::Lease> kernelLease_;
  const ir::Shader* shaders_ = nullptr;  // By the index of the stage.
  const ir::Shader* shader_ = nullptr;   // The one being worked on.
  EnumSet<ir::Stage> stages_;            // Those that it is merged with too, once that is known.
  Locator locator_;
  uint64_t passStart_ = 0;
  std::optional<Vector<const wavecc_diagnostic*>> warnings_;
};

}  // namespace wavecc::compiler

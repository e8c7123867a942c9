// One call of the C API: its memory and its callbacks, and the boundary that no exception crosses.
#pragma once

#include "compiler/arena_pool.h"
#include "compiler/job.h"
#include "compiler/locator.h"

namespace wavecc::compiler {

class Call final : private Observer {
 public:
  // A null pool is reported as a null compiler.
  explicit Call(ArenaPool* pool) : pool_(pool) {}

  // One of these, once.
  wavecc_status compile(const wavecc_pipeline* theirs, const wavecc_callbacks* callbacks) noexcept;
  wavecc_status inspect(const wavecc_module* theirs, const wavecc_callbacks* callbacks) noexcept;

 private:
  template <typename Work>
  wavecc_status guard(const wavecc_callbacks* callbacks, Work work) noexcept;
  wavecc_status fail(wavecc_status status, Origin origin, const char* message) noexcept;
  void report(wavecc_level level, Origin origin, const char* message);

  void warn(Origin origin, const std::string& message) override;
  bool wantsTrace() const override { return callbacks_.trace; }
  void trace(const char* pass, const std::string& text) override;

  ArenaPool* pool_;
  wavecc_callbacks callbacks_{};
  std::optional<ArenaPool::Lease> lease_;
  std::optional<ir::Shader> shader_;
  Locator locator_;
};

}  // namespace wavecc::compiler

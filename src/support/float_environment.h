// Constant folding and the emulator compute on the host, where the embedder may have set its thread to flush denormals,
// round another way or trap.
#pragma once

#include <cfenv>

namespace wavecc {

// Gives the thread the default floating-point environment for as long as it lives.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

}  // namespace wavecc

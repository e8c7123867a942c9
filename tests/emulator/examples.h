// Tables of short programs, with the value that each must give or the fault that it must cause.
#pragma once

#include <vector>

#include "test_program.h"

namespace wavecc::emulator {

constexpr uint32_t kOld = 0xaaaabbbb, kOne = 0x3f800000, kMinusZero = 0x80000000, kQuietNan = 0x7fc00000;

// The assembly finds the inputs in v1 to v3 and s21 to s23, and kOld in v4, where it leaves its result for lane 5.
// 32-bit denormals are flushed and IEEE mode is off.
struct Example {
  std::string assembly;
  std::array<uint32_t, 3> inputs;
  uint32_t expected;
};

void expectResults(const Configuration& configuration, const std::vector<Example>& examples);

inline std::string scalarResult(const std::string& assembly) { return assembly + "\n v_mov_b32 v4, s24"; }
inline std::string sccResult(const std::string& assembly) {
  return scalarResult(assembly + "\n s_cselect_b32 s24, 1, 0");
}

struct Case {
  std::string assembly;
  std::optional<Fault::Kind> fault;
};

void expectOutcomes(const Configuration& configuration, std::initializer_list<Case> cases);

}  // namespace wavecc::emulator

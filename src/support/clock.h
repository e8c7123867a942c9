// The clock by which compiles are timed.
#pragma once

#include <cstdint>
#include <ctime>

namespace wavecc {

// The calling thread's CPU time, which leaves out what other threads and programs do.
inline uint64_t threadNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

}  // namespace wavecc

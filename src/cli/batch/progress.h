// A line at the foot of a terminal that counts finished work. Where standard error is no terminal, there is none.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace wavecc::cli {

class Progress {
 public:
  explicit Progress(size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Counts one piece of work, and prints its diagnostics above the line. A piece that has any has failed.
  void finishOne(std::string_view diagnostics);

 private:
  bool visible_;
  size_t total_;
  size_t finished_ = 0;
  size_t failed_ = 0;
  std::chrono::steady_clock::time_point lastDrawn_;
};

}  // namespace wavecc::cli

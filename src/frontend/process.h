// Runs an outside tool, with no shell in between. Any thread may do so.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::frontend {

// An empty file with a name of its own, which goes when this object does.
class TemporaryFile {
 public:
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  const std::string& path() const { return path_; }
  std::string read() const;
  void write(std::string_view bytes) const;

 private:
  std::string path_;
};

struct Invocation {
  std::string program;  // A path.
  std::vector<std::string> arguments;
  std::string input;
  std::string folder;  // Where it runs. Empty is the current one.
};

struct Outcome {
  int status = 0;  // As a shell gives it: 128 and the number of the signal, if one ended the program.
  std::string output;
  std::string errors;
};

// The absolute path of the first program of that name on PATH.
std::optional<std::string> findProgram(std::string_view name);

// Waits for the program to end. Throws an Error if it cannot start.
Outcome runProgram(const Invocation& invocation);

}  // namespace wavecc::frontend

#include "frontend/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "frontend/input.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace wavecc::frontend {
namespace {

[[noreturn]] void failSystem(std::string_view action, std::string_view object, int error) {
  failUnsupported(Origin::Unknown, "cannot {} {}: {}", action, object, std::generic_category().message(error));
}

}  // namespace

TemporaryFile::TemporaryFile() {
  const char* setting = std::getenv("TMPDIR");
  const std::filesystem::path folder = std::filesystem::absolute(setting && *setting ? setting : "/tmp");
  path_ = folder / "wavecc-XXXXXX";
  const int descriptor = mkostemp(path_.data(), O_CLOEXEC);
  if (descriptor < 0) failSystem("make a temporary file in", folder.native(), errno);
  close(descriptor);
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

std::string TemporaryFile::read() const { return readInput(path_).bytes; }

void TemporaryFile::write(std::string_view bytes) const {
  FILE* file = std::fopen(path_.c_str(), "wbe");
  if (!file) failSystem("write", path_, errno);
  const bool whole = bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1;
  if (std::fclose(file) != 0 || !whole) failSystem("write", path_, errno);
}

std::optional<std::string> findProgram(std::string_view name) {
  const char* setting = std::getenv("PATH");
  for (std::string_view rest = setting ? setting : "/usr/bin"; !rest.empty();) {
    const std::filesystem::path program = std::filesystem::path(popUntil(rest, ':')) / name;
    if (access(program.c_str(), X_OK) == 0 && is_regular_file(program)) return absolute(program);
  }
  return std::nullopt;
}

Outcome runProgram(const Invocation& invocation) {
  // Files, unlike pipes, never fill up while nobody reads them.
  const TemporaryFile input;
  const TemporaryFile output;
  const TemporaryFile errors;
  input.write(invocation.input);

  std::vector<char*> arguments = {const_cast<char*>(invocation.program.c_str())};
  for (const std::string& argument : invocation.arguments) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.path().c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.path().c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.path().c_str(), O_WRONLY, 0);
  if (!invocation.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, invocation.folder.c_str());
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) failSystem("run", invocation.program, error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) failSystem("wait for", invocation.program, errno);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.read(), errors.read()};
}

}  // namespace wavecc::frontend

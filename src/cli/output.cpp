#include "cli/output.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <set>

#include "cli/failure.h"
#include "cli/options.h"
#include "frontend/process.h"

namespace wavecc::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failToWrite(std::string_view path, int error) {
  throw Failure(diagnosticLine(path, "error", "cannot write: " + std::generic_category().message(error)));
}

// These two leave the reason for a failure in errno.
bool put(FILE* stream, std::string_view bytes) {
  return (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, stream) == 1) && std::fflush(stream) == 0;
}

using Writer = std::function<bool(FILE*)>;

bool store(FILE* file, const Writer& write) {
  if (!file) return false;
  const bool whole = write(file);
  return std::fclose(file) == 0 && whole;
}

// Containers that share a folder may have the same thread ids, so only a name that is new will do.
FILE* createDraft(const fs::path& folder, fs::path& draft) {
  for (unsigned attempt = 0;; ++attempt) {
    draft = folder / fmt::format(".wavecc-{}-{}", gettid(), attempt);
    FILE* file = std::fopen(draft.c_str(), "wbex");
    if (file || errno != EEXIST) return file;
  }
}

void replace(const std::string& path, const fs::file_status& old, const Writer& write) {
  const fs::path target = exists(old) ? fs::canonical(path) : fs::path(path);  // A link stays one.
  if (exists(old) && access(target.c_str(), W_OK) != 0) failToWrite(path, errno);
  fs::path draft;
  FILE* file = createDraft(target.parent_path(), draft);
  if (!file) failToWrite(path, errno);
  std::error_code ignored;
  if (exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (store(file, write) && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const int error = errno;
  fs::remove(draft, ignored);
  failToWrite(path, error);
}

void writeWhole(const std::string& path, const Writer& write) {
  std::error_code ignored;
  // By another name, it may be a file that the shell has opened for appending.
  if (path == "-" || fs::equivalent(path, "/dev/stdout", ignored)) {
    if (!write(stdout)) failToWrite("standard output", errno);
    return;
  }
  const fs::file_status old = fs::status(path, ignored);
  if (exists(old) ? is_regular_file(old) : !fs::is_symlink(path, ignored)) return replace(path, old, write);
  // A device, a pipe, or a link to a file that is yet to be.
  if (!store(std::fopen(path.c_str(), "wbe"), write)) failToWrite(path, errno);
}

void requireUsableOutput(const std::string& output, const Options& options) {
  std::error_code ignored;
  if (output.empty()) failUsage("the name of an output file is empty");
  refuseToReplace(output, options.inputs);
  if (options.compiler.stateFile) refuseToReplace(output, {&*options.compiler.stateFile, 1});
  // As in `-o a.vert a.frag`, where the output's name was left out. wavecc writes no file of these kinds.
  if (frontend::kindOfName(output) != frontend::InputKind::Unknown && fs::is_regular_file(output, ignored))
    failUsage("the output {} would replace a file whose name is that of an input; give another name", output);
  if (fs::is_directory(output, ignored)) failToWrite(output, EISDIR);
  if (!fs::is_directory(fs::absolute(output).parent_path(), ignored)) failToWrite(output, ENOENT);
}

}  // namespace

void printResult(std::string_view text) { writeFile("-", text); }

void printDiagnostics(std::string_view text) { put(stderr, text); }

void writeFile(const std::string& path, std::string_view bytes) {
  writeWhole(path, [&](FILE* file) { return put(file, bytes); });
}

void makeFolder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) failToWrite(path, error.value());
}

Spool::Spool() : file_(std::fopen(frontend::TemporaryFile().path().c_str(), "w+be"), &std::fclose) {
  if (!file_) failToWrite("a temporary file", errno);
}

void Spool::append(std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), file_.get()); }

void Spool::saveAs(const std::string& path) {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0 || std::ferror(file_.get())) failToWrite("a temporary file", errno);
  writeWhole(path, [&](FILE* file) {
    std::array<char, 65536> block;
    while (const size_t count = std::fread(block.data(), 1, block.size(), file_.get()))
      if (!put(file, {block.data(), count})) return false;
    return !std::ferror(file_.get());
  });
}

void requireUsableOutputs(std::span<const std::string> outputs, const Options& options) {
  std::set<fs::path> files;
  for (const std::string& output : outputs) {
    if (output == "-") continue;
    requireUsableOutput(output, options);
    std::error_code error;
    if (outputs.size() == 1 || fs::is_other(output, error)) continue;
    const fs::path file = fs::weakly_canonical(fs::absolute(output), error);
    if (!error && !files.insert(file).second) failUsage("two outputs would go to the file {}", output);
  }
}

void refuseToReplace(const std::string& output, std::span<const std::string> inputs) {
  std::error_code ignored;
  if (output == "-" || !fs::is_regular_file(output, ignored)) return;
  for (const std::string& input : inputs)
    if (fs::equivalent(output, frontend::isStandardInput(input) ? "/dev/stdin" : input, ignored))
      failUsage("the output {} would replace the input", output);
}

}  // namespace wavecc::cli

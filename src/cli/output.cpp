#include "cli/output.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>

#include "cli/failure.h"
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

bool store(const std::string& path, const Writer& write) {
  FILE* file = std::fopen(path.c_str(), "wbe");
  if (!file) return false;
  const bool whole = write(file);
  return std::fclose(file) == 0 && whole;
}

void writeWhole(const std::string& path, const Writer& write) {
  if (path == "-") {
    if (!write(stdout)) failToWrite("standard output", errno);
    return;
  }

  // A device or a pipe must not be replaced,
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (exists && !fs::is_regular_file(path, ignored)) {
    if (!store(path, write)) failToWrite(path, errno);
    return;
  }

  // nor must a link.
  const fs::path target = exists ? fs::canonical(path) : fs::path(path);
  const fs::path draft = target.parent_path() / fmt::format(".wavecc-{}", gettid());
  if (!store(draft, write) || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    fs::remove(draft, ignored);
    failToWrite(path, error);
  }
}

}  // namespace

void printResult(std::string_view text) { writeFile("-", text); }

void printDiagnostics(std::string_view text) { put(stderr, text); }

void writeFile(const std::string& path, std::string_view bytes) {
  writeWhole(path, [&](FILE* file) { return put(file, bytes); });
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

void requireUsableOutput(const std::string& output, const std::string& input) {
  std::error_code ignored;
  if (output.empty()) failUsage("the name of an output file is empty");
  if (fs::equivalent(output, input, ignored)) failUsage("the output {} would replace the input", output);
  if (!fs::is_directory(fs::absolute(output).parent_path(), ignored)) failToWrite(output, ENOENT);
}

}  // namespace wavecc::cli

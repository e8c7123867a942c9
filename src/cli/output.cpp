#include "cli/output.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "cli/failure.h"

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

bool store(const std::string& path, std::string_view bytes) {
  FILE* file = std::fopen(path.c_str(), "wbe");
  if (!file) return false;
  const bool whole = put(file, bytes);
  return std::fclose(file) == 0 && whole;
}

}  // namespace

void printResult(std::string_view text) {
  if (!put(stdout, text)) failToWrite("standard output", errno);
}

void printDiagnostics(std::string_view text) { put(stderr, text); }

void writeFile(const std::string& path, std::string_view bytes) {
  if (path == "-") return printResult(bytes);

  // A device or a pipe must not be replaced,
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (exists && !fs::is_regular_file(path, ignored)) {
    if (!store(path, bytes)) failToWrite(path, errno);
    return;
  }

  // nor must a link.
  const fs::path target = exists ? fs::canonical(path) : fs::path(path);
  const fs::path draft = target.parent_path() / fmt::format(".wavecc-{}", gettid());
  if (!store(draft, bytes) || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    fs::remove(draft, ignored);
    failToWrite(path, error);
  }
}

void requireUsableOutput(const std::string& output, const std::string& input) {
  std::error_code ignored;
  if (output.empty()) failUsage("the name of an output file is empty");
  if (fs::equivalent(output, input, ignored)) failUsage("the output {} would replace the input", output);
  if (!fs::is_directory(fs::absolute(output).parent_path(), ignored)) failToWrite(output, ENOENT);
}

}  // namespace wavecc::cli

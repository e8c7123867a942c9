// Where results and diagnostics go. A result that cannot be written is a Failure.
#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace wavecc::cli {

struct Options;

void printResult(std::string_view text);
void printDiagnostics(std::string_view text);

// The file appears whole or not at all, and until then an older one stays as it is. That one's permissions are
// kept. "-" is standard output.
void writeFile(const std::string& path, std::string_view bytes);

// With those on the way to it. It may be there already.
void makeFolder(const std::string& path);

// A long result, kept in a file without a name until it is whole.
class Spool {
 public:
  Spool();
  void append(std::string_view bytes);
  // As writeFile does. It also reports what `append` could not write.
  void saveAs(const std::string& path);

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
};

// Fails before any long work is done if one cannot be a file, or would replace another of them, a file that the
// options name as input, or a file whose name is a shader's.
void requireUsableOutputs(std::span<const std::string> outputs, const Options& options);

// For inputs that only come to light later.
void refuseToReplace(const std::string& output, std::span<const std::string> inputs);

}  // namespace wavecc::cli

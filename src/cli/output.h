// Where results and diagnostics go. A result that cannot be written is a Failure.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace wavecc::cli {

void printResult(std::string_view text);
void printDiagnostics(std::string_view text);

// The file appears whole or not at all, and until then an older one stays as it is. "-" is standard output.
void writeFile(const std::string& path, std::string_view bytes);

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

// Fails before any long work is done if `output` has no folder, or would replace `input`.
void requireUsableOutput(const std::string& output, const std::string& input);

}  // namespace wavecc::cli

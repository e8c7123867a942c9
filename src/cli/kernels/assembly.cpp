#include "cli/kernels/assembly.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace wavecc::cli {
namespace {

// In quotes, unless it is plainly a symbol.
std::string symbolFor(std::string name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; })) return name;
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }, '_');
  return '"' + name + '"';
}

}  // namespace

std::string assemblyOf(const runner::KernelCompilation& compilation) {
  std::string text;
  for (const runner::Kernel& kernel : compilation.kernels)
    text += fmt::format("{}.p2align 8\n{}:\n{}", text.empty() ? "" : "\n", symbolFor(kernel.name), kernel.disassembly);
  return text;
}

}  // namespace wavecc::cli

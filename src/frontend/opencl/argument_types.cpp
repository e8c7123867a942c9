#include "frontend/opencl/argument_types.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <string>

#include "support/text.h"

namespace wavecc::frontend {
namespace {

constexpr size_t kBoundWord = 3;
constexpr size_t kHeaderWords = 5;
constexpr size_t kLongestInstruction = 0xffff;
constexpr uint32_t kOpString = 7;
// OpExtension, OpExtInstImport, OpMemoryModel, OpEntryPoint, OpExecutionMode, OpCapability and OpExecutionModeId.
constexpr uint32_t kBeforeStrings[] = {10, 11, 14, 15, 16, 17, 331};

// What lies between `mark` and the next `end`. Empty if there is no such mark.
std::string_view after(std::string_view text, std::string_view mark, char end) {
  const size_t place = text.find(mark);
  if (place == std::string_view::npos) return {};
  text.remove_prefix(place + mark.size());
  return popUntil(text, end);
}

// From `!{!"float*", !"int"}` to `float*,int,`.
std::string joinStrings(std::string_view node) {
  std::string joined;
  for (popUntil(node, '"'); !node.empty(); popUntil(node, '"')) {
    std::string each(popUntil(node, '"'));
    std::ranges::replace(each, ',', ' ');
    joined += each + ',';
  }
  return joined;
}

void appendString(std::vector<uint32_t>& words, uint32_t id, std::string_view text) {
  const size_t start = words.size();
  const size_t count = 2 + text.size() / 4 + 1;
  if (count > kLongestInstruction) return;
  words.resize(start + count);
  words[start] = uint32_t(count) << 16 | kOpString;
  words[start + 1] = id;
  std::memcpy(&words[start + 2], text.data(), text.size());
}

}  // namespace

void addArgumentTypes(std::vector<uint32_t>& module, std::string_view llvmIr) {
  if (module.size() < kHeaderWords) return;
  std::vector<std::string_view> kernels;
  std::map<std::string_view, std::string_view> nodes;
  while (!llvmIr.empty()) {
    std::string_view line = popUntil(llvmIr, '\n');
    if (line.starts_with("define ") && line.find(" spir_kernel ") != std::string_view::npos) kernels.push_back(line);
    if (!line.starts_with('!')) continue;
    const std::string_view name = popUntil(line, ' ');
    nodes[name] = line;
  }

  std::vector<uint32_t> strings;
  for (const std::string_view kernel : kernels) {
    for (const std::string kind : {"kernel_arg_type", "kernel_arg_type_qual"}) {
      const auto node = nodes.find(after(kernel, '!' + kind + ' ', ' '));
      if (node == nodes.end()) continue;
      appendString(strings, module[kBoundWord]++,
                   kind + '.' + std::string(after(kernel, " @", '(')) + '.' + joinStrings(node->second));
    }
  }

  size_t at = kHeaderWords;
  while (at < module.size() && std::ranges::count(kBeforeStrings, module[at] & 0xffff))
    at += std::max(module[at] >> 16, 1U);
  module.insert(module.begin() + std::ptrdiff_t(std::min(at, module.size())), strings.begin(), strings.end());
}

}  // namespace wavecc::frontend

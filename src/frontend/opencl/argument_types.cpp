#include "frontend/opencl/argument_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>

#include "frontend/spirv_words.h"
#include "support/text.h"

namespace wavecc::frontend {
namespace {

constexpr size_t kBoundWord = 3;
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
    const auto nodeOf = [&](const std::string& kind) { return nodes.find(after(kernel, '!' + kind + ' ', ' ')); };
    const auto add = [&](const std::string& kind, const std::string& value) {
      const uint32_t id = module[kBoundWord]++;
      const std::string text = fmt::format("{}.{}.{}", kind, after(kernel, " @", '('), value);
      if (text.size() <= kMostTextBytes) appendWithText(strings, kOpString, {&id, 1}, text);
    };
    for (const std::string kind : {"kernel_arg_type", "kernel_arg_type_qual"})
      if (const auto node = nodeOf(kind); node != nodes.end()) add(kind, joinStrings(node->second));
    // The hint's last field says whether its type is a signed integer.
    if (const auto hint = nodeOf("vec_type_hint"); hint != nodes.end() && hint->second.ends_with("i32 0}"))
      add("kernel_hint_unsigned", "");
  }

  Words rest = Words(module).subspan(kHeaderWords);
  while (!rest.empty() && std::ranges::count(kBeforeStrings, opcodeOf(rest))) popInstruction(rest);
  module.insert(module.end() - std::ssize(rest), strings.begin(), strings.end());
}

}  // namespace wavecc::frontend

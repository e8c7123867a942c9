#include "cli/embedding/kernel_header.h"

#include <fmt/core.h>

#include "cli/embedding/c_text.h"

namespace wavecc::cli {
namespace {

constexpr size_t kBytesPerLine = 24;

// In the order of wavecc_parameter_kind.
constexpr std::string_view kKinds[] = {"VALUE", "GLOBAL", "CONSTANT", "LOCAL", "IMAGE", "SAMPLER"};

constexpr std::string_view kTypes = R"(#ifndef WAVECC_EMBEDDED_TYPES
#define WAVECC_EMBEDDED_TYPES

enum wavecc_embedded_kind {
  WAVECC_EMBEDDED_VALUE,
  WAVECC_EMBEDDED_GLOBAL,
  WAVECC_EMBEDDED_CONSTANT,
  WAVECC_EMBEDDED_LOCAL,
  WAVECC_EMBEDDED_IMAGE,
  WAVECC_EMBEDDED_SAMPLER
};

struct wavecc_embedded_argument {
  const char* name;
  const char* type_name;
  enum wavecc_embedded_kind kind;
  unsigned offset, bytes;
};

struct wavecc_embedded_kernel {
  const char* name;
  const struct wavecc_embedded_argument* arguments;
  unsigned argument_count;
  unsigned argument_bytes;             /* With the hidden arguments. */
  unsigned required_workgroup_size[3]; /* Zeros if the launch may choose. */
  unsigned workgroup_limit, wave_size, lds_bytes, scratch_bytes_per_lane;
};

#endif
)";

std::string argumentTable(const runner::Kernel& kernel, const std::string& name) {
  std::string text = fmt::format("\nstatic const struct wavecc_embedded_argument {}[] = {{\n", name);
  for (const runner::KernelParameter& each : kernel.parameters) {
    text += fmt::format("  {{{}, {}, WAVECC_EMBEDDED_{}, {}, {}}},\n", literalOf(each.name), literalOf(each.typeName),
                        kKinds[each.kind], each.offset, each.bytes);
  }
  return text + "};\n";
}

std::string kernelTables(const std::vector<runner::Kernel>& kernels, const std::string& prefix) {
  std::string arguments;
  std::string rows;
  for (size_t index = 0; index < kernels.size(); ++index) {
    const runner::Kernel& kernel = kernels[index];
    const std::string table = kernel.parameters.empty() ? "0" : fmt::format("{}_arguments_{}", prefix, index);
    if (!kernel.parameters.empty()) arguments += argumentTable(kernel, table);
    const auto [x, y, z] = kernel.requiredWorkgroupSize;
    rows += fmt::format("  {{{}, {}, {}, {}, {{{}, {}, {}}}, {}, {}, {}, {}}},\n", literalOf(kernel.name), table,
                        kernel.parameters.size(), kernel.argumentBytes, x, y, z, kernel.workgroupLimit, kernel.waveSize,
                        kernel.ldsBytes, kernel.scratchBytesPerLane);
  }
  return fmt::format(
      "{0}\nenum {{ {1}_kernel_count = {2} }};\n\n"
      "/* A row of zeros ends it. */\nstatic const struct wavecc_embedded_kernel {1}_kernels[] = {{\n"
      "{3}  {{0, 0, 0, 0, {{0, 0, 0}}, 0, 0, 0, 0}}\n}};\n",
      arguments, prefix, kernels.size(), rows);
}

}  // namespace

std::string makeKernelHeader(const runner::KernelCompilation& compilation, const std::string& path) {
  const std::string prefix = namePrefixOf(path, "kernels_");
  std::string text = fmt::format(
      "/* Made by wavecc: an AMDHSA code object for {0}, and its kernels. */\n"
      "#ifndef WAVECC_EMBEDDED_{1}_H\n#define WAVECC_EMBEDDED_{1}_H\n\n{2}{3}\n"
      "static const unsigned char {1}_code_object[{4}] __attribute__((aligned(8))) = {{",
      compilation.chip, prefix, kTypes, kernelTables(compilation.kernels, prefix), compilation.codeObject.size());
  for (size_t i = 0; i < compilation.codeObject.size(); ++i)
    text += fmt::format("{}{},", i % kBytesPerLine ? " " : "\n  ", unsigned(compilation.codeObject[i]));
  return text + "\n};\n\n#endif\n";
}

}  // namespace wavecc::cli

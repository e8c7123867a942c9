#include "cli/shaders/specialisations.h"

#include <algorithm>

#include "cli/failure.h"
#include "cli/line/assignment.h"
#include "cli/line/scalar.h"
#include "support/nearest.h"

namespace wavecc::cli {
namespace {

struct Constant {
  uint32_t id;
  std::string name;
  ScalarType type;
};

ScalarType typeOf(const wavecc_constant& constant) {
  using enum ScalarType::Kind;
  switch (constant.kind) {
    case WAVECC_SCALAR_BOOL: return {Boolean, constant.width};
    case WAVECC_SCALAR_SIGNED: return {Signed, constant.width};
    case WAVECC_SCALAR_FLOAT: return {Float, constant.width};
    default: return {Unsigned, constant.width};
  }
}

// A module that cannot be read has none, and compiling it tells why.
std::vector<Constant> constantsOf(std::span<const std::span<const std::byte>> modules,
                                  const runner::Compiler& compiler) {
  const auto collect = [](void* user, const wavecc_module_summary* summary) -> wavecc_status {
    for (const wavecc_constant* constant : std::span(summary->constants, summary->constant_count)) {
      static_cast<std::vector<Constant>*>(user)->push_back({constant->id, constant->name, typeOf(*constant)});
    }
    return WAVECC_OK;
  };
  std::vector<Constant> constants;
  const wavecc_callbacks callbacks{.size = sizeof callbacks, .user = &constants, .summary = collect};
  for (const std::span<const std::byte> bytes : modules) {
    const wavecc_module module{sizeof module, WAVECC_FORMAT_SPIRV, bytes.data(), bytes.size()};
    wavecc_inspect(compiler.handle(), &module, &callbacks);
  }
  return constants;
}

}  // namespace

Specialisations parseSpecialisations(const std::vector<std::string>& settings,
                                     std::span<const std::span<const std::byte>> modules, std::string_view path,
                                     const runner::Compiler& compiler) {
  Specialisations result;
  if (settings.empty()) return result;
  const std::vector<Constant> constants = constantsOf(modules, compiler);
  for (const std::string& text : settings) {
    const Assignment setting = Assignment::parse(text, "--spec takes ID=VALUE");
    const auto constant = std::ranges::find_if(constants, [&](const Constant& each) {
      return each.name == setting.key || each.id == parseCount(setting.key);
    });
    if (constant == constants.end()) {
      NearestName nearest(setting.key);
      for (const Constant& each : constants) nearest.consider(each.name);
      result.warnings += diagnosticLine(
          path, "warning", fmt::format("there is no specialisation constant {}{}", setting.key, nearest.hint()));
      continue;
    }
    const std::optional<uint64_t> bits = constant->type.parse(setting.value);
    if (!bits) failUsage("--spec {}: '{}' is not a value of type {}", text, setting.value, constant->type.name());
    // The last setting of a constant counts.
    std::erase_if(result.values, [&](const auto& earlier) { return earlier.id == constant->id; });
    result.values.push_back({constant->id, *bits});
  }
  return result;
}

}  // namespace wavecc::cli

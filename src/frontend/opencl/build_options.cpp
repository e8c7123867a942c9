// The options of clBuildProgram, and the optional parts of the language.
#include <algorithm>
#include <cctype>

#include "frontend/opencl.h"
#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

enum class Effect : uint8_t { ForClang, Ignored, NoOptimisation, FlushDenormals, RelaxedMaths, Unsupported };

struct Option {
  std::string_view text;
  Effect effect;
};

// clang-format off
constexpr Option kOptions[] = {
    {"-cl-std=CL1.0",                          Effect::ForClang},
    {"-cl-std=CL1.1",                          Effect::ForClang},
    {"-cl-std=CL1.2",                          Effect::ForClang},
    {"-cl-std=CL2.0",                          Effect::ForClang},
    {"-cl-std=CL3.0",                          Effect::ForClang},
    {"-w",                                     Effect::ForClang},
    {"-Werror",                                Effect::ForClang},
    {"-cl-single-precision-constant",          Effect::ForClang},
    {"-cl-fp32-correctly-rounded-divide-sqrt", Effect::Unsupported},
    {"-cl-mad-enable",                         Effect::ForClang},
    {"-cl-no-signed-zeros",                    Effect::ForClang},
    {"-cl-unsafe-math-optimizations",          Effect::ForClang},
    {"-cl-finite-math-only",                   Effect::ForClang},
    {"-cl-fast-relaxed-math",                  Effect::RelaxedMaths},
    {"-cl-denorms-are-zero",                   Effect::FlushDenormals},
    {"-cl-opt-disable",                        Effect::NoOptimisation},
    {"-cl-kernel-arg-info",                    Effect::Ignored},  // It is always kept.
    {"-cl-uniform-work-group-size",            Effect::Ignored},  // It always holds.
    {"-cl-strict-aliasing",                    Effect::Ignored},
    {"-cl-no-subgroup-ifp",                    Effect::Ignored},
    {"-g",                                     Effect::Ignored},
};
// clang-format on

std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    if (c == '\\' && i + 1 < text.size() && (text[i + 1] == '"' || text[i + 1] == ' ')) {
      words.back() += text[++i];
    } else if (c == quote || (!quote && c == '"')) {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (quote) failInvalid(Origin::Unknown, "a quote in the build options is not closed");
  return words;
}

void apply(const std::string& word, BuildOptions& options) {
  const Option* option = std::ranges::find(kOptions, word, &Option::text);
  if (option == std::end(kOptions)) failInvalid(Origin::Unknown, "'{}' is not one of OpenCL's build options", word);
  if (option->effect == Effect::Unsupported) failUnsupported(Origin::Unknown, "{} is not supported", word);
  if (option->effect == Effect::NoOptimisation) options.optimise = false;
  if (option->effect == Effect::FlushDenormals) options.flushDenormals = true;
  if (option->effect == Effect::RelaxedMaths) options.relaxedMaths = true;
  if (option->effect == Effect::ForClang || option->effect == Effect::RelaxedMaths)
    options.clangArguments.push_back(word);
}

}  // namespace

const std::vector<OpenClCapability>& openClCapabilities() {
  static const std::vector<OpenClCapability> capabilities = {
      {"cl_khr_byte_addressable_store"},
      {"cl_khr_global_int32_base_atomics"},
      {"cl_khr_global_int32_extended_atomics"},
      {"cl_khr_local_int32_base_atomics"},
      {"cl_khr_local_int32_extended_atomics"},
      {"cl_khr_int64_base_atomics"},
      {"cl_khr_int64_extended_atomics"},
      {"cl_khr_fp16"},
      {"cl_khr_fp64"},
      {"cl_khr_3d_image_writes"},
      {"__opencl_c_int64"},
      {"__opencl_c_fp64"},
      {"__opencl_c_images"},
      {"__opencl_c_3d_image_writes"},
  };
  return capabilities;
}

BuildOptions parseBuildOptions(std::string_view text) {
  BuildOptions options;
  const std::vector<std::string> words = splitWords(text);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("-D") && !word->starts_with("-I") && !word->starts_with("-U")) {
      apply(*word, options);
      continue;
    }
    std::string joined = *word;
    if (joined.size() == 2 && word + 1 != words.end()) joined += *++word;
    if (joined.size() == 2) failInvalid(Origin::Unknown, "the build option {} needs a value", joined);
    options.clangArguments.push_back(joined);
  }
  return options;
}

}  // namespace wavecc::frontend

#include "formats/fossilize/layout.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "runner/vulkan_state.h"
#include "support/diagnostic.h"

namespace wavecc::formats::fossilize {
namespace {

constexpr size_t kMostSets = 32;
constexpr size_t kMostSamplers = 4096;  // Different ones, in one pipeline's layout.

// No shader that compiles reads an acceleration structure or the like, but the layout of one may have them.
constexpr uint32_t kOtherDescriptorBytes = 16;

class LayoutReader {
 public:
  LayoutReader(const Archive& archive, std::deque<wavecc_ycbcr_conversion>& conversions)
      : archive_(archive), conversions_(conversions) {}

  void addSet(uint32_t set, std::vector<Json> given) {
    std::ranges::sort(given, {}, [](const Json& binding) { return binding["binding"].number(); });
    uint64_t bytes = 0;
    for (const Json& binding : given) {
      const uint32_t count = binding["descriptorCount"].number();
      const runner::DescriptorType* type = runner::findDescriptorType(binding["descriptorType"].number());
      const bool isCombined = type && type->compilerType == WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
      const wavecc_ycbcr_conversion* conversion = isCombined ? conversionOf(binding) : nullptr;
      if (conversion) type = &runner::kConvertingDescriptor;

      uint64_t& end = type && type->dynamic ? dynamicBytes_ : bytes;
      const bool isInline = type && type->compilerType == WAVECC_DESCRIPTOR_INLINE_UNIFORM_BLOCK;
      if (type && count)
        bindings.push_back({.set = set,
                            .binding = binding["binding"].number(),
                            .type = type->compilerType,
                            .count = isInline ? count / 4 : count,
                            .offset = uint32_t(end),
                            .conversion = conversion});
      end += uint64_t{count} * (type ? type->stride : kOtherDescriptorBytes) + runner::kBindingAlignment - 1;
      end -= end % runner::kBindingAlignment;
      if (end > INT32_MAX) failUnsupported(Origin::Unknown, "a descriptor set takes more than 2 GiB");
    }
  }

  std::vector<wavecc_binding> bindings;

 private:
  // Of size zero for none.
  wavecc_ycbcr_conversion conversionOfSampler(uint64_t hash) {
    if (!hash) return {};
    if (++samplersRead_ > kMostSamplers)
      failUnsupported(Origin::Unknown, "the layout has more than {} immutable samplers", kMostSamplers);
    const Json given =
        extensionOf(archive_.readJson(Kind::Sampler, hash), VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO);
    if (!given) return {};
    wavecc_ycbcr_conversion conversion{
        sizeof conversion,
        runner::conversionFlags(given["ycbcrRange"].number(), given["xChromaOffset"].number(),
                                given["yChromaOffset"].number()),
        given["format"].number(), given["ycbcrModel"].number()};
    const std::vector<Json> components = given["components"].list();
    for (size_t i = 0; i < std::min(components.size(), std::size(conversion.components)); ++i)
      conversion.components[i] = components[i].number();
    return conversion;
  }

  // The rest of an immutable sampler is in its descriptor, and makes no difference to the code.
  const wavecc_ycbcr_conversion* conversionOf(const Json& binding) {
    std::set<uint64_t> samplers;
    for (const Json& reference : binding["immutableSamplers"].list()) samplers.insert(hashOf(reference));
    wavecc_ycbcr_conversion shared{};
    for (const uint64_t sampler : samplers) {
      const wavecc_ycbcr_conversion own = conversionOfSampler(sampler);
      if (sampler != *samplers.begin() && std::memcmp(&own, &shared, sizeof own) != 0)
        failUnsupported(Origin::Unknown, "the samplers of one binding have different Y'CbCr conversions");
      shared = own;
    }
    return shared.size ? &conversions_.emplace_back(shared) : nullptr;
  }

  const Archive& archive_;
  std::deque<wavecc_ycbcr_conversion>& conversions_;
  uint64_t dynamicBytes_ = 0;
  size_t samplersRead_ = 0;
};

}  // namespace

std::vector<wavecc_binding> readLayout(const Archive& archive, std::span<const uint64_t> pipelineLayouts,
                                       std::deque<wavecc_ycbcr_conversion>& conversions) {
  std::array<std::vector<Json>, kMostSets> sets;
  for (const uint64_t layout : pipelineLayouts) {
    const std::vector<Json> references = archive.readJson(Kind::PipelineLayout, layout)["setLayouts"].list();
    if (references.size() > kMostSets) failUnsupported(Origin::Unknown, "the layout has more than {} sets", kMostSets);
    for (size_t set = 0; set < references.size(); ++set)
      if (const uint64_t hash = hashOf(references[set]); hash && sets[set].empty())
        sets[set] = archive.readJson(Kind::SetLayout, hash)["bindings"].list();
  }
  LayoutReader reader(archive, conversions);
  for (uint32_t set = 0; set < kMostSets; ++set) reader.addSet(set, std::move(sets[set]));
  return std::move(reader.bindings);
}

}  // namespace wavecc::formats::fossilize

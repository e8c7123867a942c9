#include "formats/fossilize/stage.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "support/diagnostic.h"

namespace wavecc::formats::fossilize {
namespace {

std::string decodeBase64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  unsigned count = 0;
  for (const char c : text.substr(0, text.find('='))) {
    const size_t digit = kDigits.find(c);
    if (digit == std::string_view::npos) failInvalid(Origin::Unknown, "some data is not in base 64");
    bits = bits << 6 | uint32_t(digit);
    count += 6;
    if (count >= 8) bytes += char(bits >> (count -= 8));
  }
  return bytes;
}

// Seven bits to a byte, the lowest first. The top bit says that more follow.
std::vector<uint32_t> decodeVarints(std::string_view bytes) {
  std::vector<uint32_t> words;
  words.reserve(bytes.size());
  uint32_t word = 0;
  unsigned shift = 0;
  for (const unsigned char byte : bytes) {
    if (shift >= 32) failInvalid(Origin::Unknown, "a shader module has a word of more than 32 bits");
    word |= uint32_t(byte & 0x7f) << shift;
    shift += 7;
    if (byte & 0x80) continue;
    words.push_back(word);
    word = shift = 0;
  }
  return words;
}

std::vector<uint32_t> readModule(const Archive& archive, uint64_t hash) {
  const auto [json, binary] = archive.read(Kind::Module, hash);
  std::vector<uint32_t> words;
  if (json["varintSize"]) {
    const size_t offset = std::min(json["varintOffset"].wideNumber(), binary.size());
    words = decodeVarints(std::string_view(binary).substr(offset, json["varintSize"].wideNumber()));
  } else {
    const std::string bytes = decodeBase64(json["code"].text());
    words.resize(bytes.size() / 4);
    bytes.copy(reinterpret_cast<char*>(words.data()), 4 * words.size());
  }
  if (4 * words.size() != json["codeSize"].wideNumber())
    failInvalid(Origin::Unknown, "the shader module {:016x} is not of the size that it states", hash);
  return words;
}

std::vector<runner::Specialisation> readSpecialisations(const Json& info) {
  if (!info) return {};
  const std::string data = decodeBase64(info["data"].text());
  std::vector<runner::Specialisation> values;
  for (const Json& entry : info["mapEntries"].list()) {
    const uint32_t offset = entry["offset"].number();
    const uint32_t size = entry["size"].number();
    runner::Specialisation& value = values.emplace_back(runner::Specialisation{entry["constantID"].number(), 0});
    if (uint64_t{offset} + size > data.size())
      failInvalid(Origin::Unknown, "the specialisation constant {} lies outside its data", value.id);
    data.copy(reinterpret_cast<char*>(&value.bits), std::min<size_t>(size, sizeof value.bits), offset);
  }
  return values;
}

}  // namespace

bool isRobust(const Json& object, bool inherited) {
  const Json given = extensionOf(object, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
  return std::ranges::any_of(std::array{"storageBuffers", "uniformBuffers"}, [&](const char* buffers) {
    const uint32_t behaviour = given[buffers].numberOr(VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT);
    if (behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT) return inherited;
    return behaviour != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
  });
}

runner::Stage readStage(const Archive& archive, const Json& stage, bool robust, std::vector<uint32_t>& words) {
  const uint32_t kind = stage["stage"].number();
  if (kind & ~uint32_t{VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT})
    failUnsupported(Origin::Unknown, "mesh and task shaders are not supported");
  words = readModule(archive, hashOf(stage["module"]));
  const Json waves = extensionOf(stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  runner::Stage result{.module = std::as_bytes(std::span(words)),
                       .entryPoint = std::string(stage["name"].text()),
                       .specialisations = readSpecialisations(stage["specializationInfo"]),
                       // Both list the stages in one order.
                       .stageFlags = (kind & VK_SHADER_STAGE_ALL_GRAPHICS) * WAVECC_STAGE_VERTEX,
                       .requiredWaveSize = waves["requiredSubgroupSize"].numberOr(0)};
  if (waves && result.requiredWaveSize != 32 && result.requiredWaveSize != 64)
    failUnsupported(Origin::Unknown, "it requires subgroups of {}", result.requiredWaveSize);
  if (isRobust(stage, robust)) result.stageFlags |= WAVECC_STAGE_ROBUST_BUFFERS;
  return result;
}

}  // namespace wavecc::formats::fossilize

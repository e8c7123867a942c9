// Launches a compute shader with the buffers, images and push constants that the command line gives.
#include <map>

#include "cli/bytes.h"
#include "cli/line/assignment.h"
#include "cli/run/data.h"
#include "cli/run/images.h"
#include "cli/run/launch.h"
#include "support/text.h"

namespace wavecc::cli {
namespace {

// A key that starts with no digit is the name of a buffer that only its address reaches.
std::optional<runner::Slot> slotOf(std::string_view key) {
  if (key.find_first_of("0123456789") != 0) return std::nullopt;
  std::vector<uint32_t> numbers;
  bool valid = true;
  for (std::string_view rest = key; valid && !rest.empty();) {
    const std::optional<uint64_t> number = parseCount(popUntil(rest, ':'));
    valid = number && *number <= UINT32_MAX;
    numbers.push_back(number.value_or(0));
  }
  if (!valid || numbers.size() < 2 || numbers.size() > 3) {
    failUsage("a shader's buffer is SET:BINDING, SET:BINDING:ELEMENT or a name, not '{}'", key);
  }
  numbers.resize(3);
  return runner::Slot{numbers[0], numbers[1], numbers[2]};
}

class Buffers {
 public:
  explicit Buffers(runner::Launch& launch) : launch_(launch) {}

  void add(const Assignment& buffer) {
    const std::string name = nameOf(buffer.key);
    if (buffers_.contains(name)) failUsage("--buffer {} is given twice", name);
    const std::string data = loadData(buffer.value);
    const std::optional<runner::Slot> slot = slotOf(buffer.key);
    buffers_[name] = slot ? launch_.bind(*slot, bytesOf(data)) : launch_.createBuffer(name, bytesOf(data));
  }

  runner::Buffer find(std::string_view key) const {
    const auto entry = buffers_.find(nameOf(key));
    if (entry == buffers_.end()) failUsage("no --buffer makes the buffer {}", key);
    return entry->second;
  }

 private:
  static std::string nameOf(std::string_view key) {
    const std::optional<runner::Slot> slot = slotOf(key);
    return slot ? slot->text() : std::string(key);
  }

  runner::Launch& launch_;
  std::map<std::string, runner::Buffer> buffers_;
};

std::pair<runner::Slot, std::string> slotAndValueOf(const std::string& text, std::string_view usage) {
  const Assignment assignment = Assignment::parse(text, usage);
  const std::optional<runner::Slot> slot = slotOf(assignment.key);
  if (!slot) failUsage("{}, not '{}'", usage, text);
  return {*slot, assignment.value};
}

std::span<const std::byte> bytesAt(const std::string& key, const runner::Launch& launch, const Buffers& buffers,
                                   const Images& images) {
  if (const std::optional<runner::Slot> slot = slotOf(key))
    if (const auto texels = images.texelsAt(*slot)) return *texels;
  return launch.contents(buffers.find(key));
}

Results resultsOf(const Options& options, const runner::Launch& launch, const Buffers& buffers, const Images& images) {
  const auto findBytes = [&](const std::string& key) { return bytesAt(key, launch, buffers, images); };
  const auto findEncoder = [&](const std::string& key, const std::string& path) -> Results::Encoder {
    if (!isPngPath(path)) return {};
    const std::optional<runner::Slot> slot = slotOf(key);
    if (!slot || launch.bufferAt(*slot)) failUsage("--save {}: only an image can become a PNG file", key);
    return [&images, slot = *slot] { return images.pngAt(slot); };
  };
  return {options, findBytes, findEncoder};
}

std::string pushConstantsOf(const std::vector<std::string>& parts, const Buffers& buffers) {
  constexpr std::string_view kAddress = "address:";
  std::string bytes;
  for (const std::string& part : parts) {
    const bool isAddress = part.starts_with(kAddress);
    bytes += loadData(isAddress ? fmt::format("u64:{}", buffers.find(part.substr(kAddress.size())).address) : part);
  }
  return bytes;
}

}  // namespace

std::vector<Contents> runShader(runner::Executable executable, const Options& options) {
  runner::Launch launch(std::move(executable));
  Buffers buffers(launch);
  for (const std::string& text : options.run.buffers) {
    buffers.add(Assignment::parse(text, "--buffer takes SET:BINDING=DATA"));
  }
  Images images(launch);
  for (const std::string& text : options.run.images) {
    const auto [slot, image] = slotAndValueOf(text, "--image takes SET:BINDING=IMAGE");
    images.add(slot, image);
  }
  for (const std::string& text : options.run.samplers) {
    const auto [slot, words] = slotAndValueOf(text, "--sampler takes SET:BINDING=WORDS");
    images.addSampler(slot, words);
  }
  launch.setPushConstants(bytesOf(pushConstantsOf(options.run.pushConstants, buffers)));
  const Results results = resultsOf(options, launch, buffers, images);

  const runner::Outcome outcome = launch.run(extentOf(options.run.groups, "--groups"), emulatorSettings(options));
  images.fetch();
  results.deliver(outcome.instructions, outcome.fault, outcome.location.text());

  std::vector<Contents> contents;
  if (!options.run.compares) return contents;
  for (const auto& list : {options.run.buffers, options.run.images}) {
    for (const std::string& text : list) {
      const std::string key = Assignment::parse(text, "").key;
      contents.push_back({key, std::string(charactersOf(bytesAt(key, launch, buffers, images)))});
    }
  }
  return contents;
}

}  // namespace wavecc::cli

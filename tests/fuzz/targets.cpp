#include "fuzz/targets.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "formats/fossilize/pipeline.h"
#include "formats/state_file.h"
#include "fuzz/compile.h"
#include "fuzz/spirv_input.h"
#include "object/code_object.h"
#include "object/container.h"
#include "runner/callbacks.h"
#include "runner/request.h"
#include "support/diagnostic.h"

namespace wavecc::fuzz {
namespace {

std::string_view textOf(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
Bytes bytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

void require(bool holds, const char* promise) {
  if (!holds) throw Fault(promise);
}

bool isKernelModule(const Words& words) {
  constexpr uint32_t kCapabilityKernel[] = {2 << 16 | 17, 6};
  return !std::ranges::search(words, kCapabilityKernel).empty();
}

Refusal feedSpirv(Bytes input) {
  std::vector<Words> modules = splitModules(input);
  const auto settings = std::bit_cast<Settings>(modules[0].size() > kSettingsWord ? modules[0][kSettingsWord] : 0);
  const wavecc_module whole{sizeof whole, WAVECC_FORMAT_SPIRV, input.data(), input.size()};
  require(wavecc_inspect(sharedCompiler().handle(), &whole, nullptr) != WAVECC_INTERNAL_ERROR, "inspecting fails");
  if (isKernelModule(modules[0])) return compileKernels(std::move(modules), settings);
  std::vector<Bytes> stages;
  stages.reserve(modules.size());
  for (const Words& module : modules) stages.push_back(std::as_bytes(std::span(module)));
  return compileStages(stages, WAVECC_FORMAT_SPIRV, settings);
}

// Each stage starts with a comment of this form, and the first one's number is the Settings.
Refusal feedIrText(Bytes input) {
  constexpr std::string_view kStart = "// settings 0x";
  std::string_view text = textOf(input);
  uint32_t settings = 0;
  if (text.starts_with(kStart)) std::from_chars(text.begin() + kStart.size(), text.end(), settings, 16);
  std::vector<Bytes> stages;
  do {
    stages.push_back(bytesOf(text.substr(0, text.find(kStart, 1))));
    text.remove_prefix(stages.back().size());
  } while (!text.empty());
  return compileStages(stages, WAVECC_FORMAT_IR_TEXT, std::bit_cast<Settings>(settings));
}

Refusal feedCodeObject(Bytes input) {
  object::CodeObject object = object::readCodeObject(input);
  object::relocate(object, object.image, uint64_t{1} << 40);
  for (const object::Kernel& kernel : object.kernels)
    require(kernel.codeAddress < object.image.size(), "a kernel starts outside the image");
  if (!object.symbols.empty()) object.codeOf(object.symbols.back());
  return {};
}

// This and the next mend the checksum, which would otherwise stop every change at the door.
Refusal feedContainer(Bytes input) {
  std::string file(textOf(input));
  if (file.size() >= sizeof(uint64_t)) {
    const uint64_t checksum = XXH3_64bits(file.data(), file.size() - sizeof checksum);
    std::memcpy(file.data() + file.size() - sizeof checksum, &checksum, sizeof checksum);
  }
  const std::string written = object::writeContainer(object::readContainer(bytesOf(file)));
  require(file.starts_with(written.substr(0, written.size() - sizeof(uint64_t))), "a container is written differently");
  return {};
}

Refusal feedCacheEntry(Bytes input) {
  struct Embedder : runner::Compilation {
    std::string entry;
  } embedder{{}, std::string(textOf(input))};
  embedder.entry.resize(std::max(input.size(), 2 * sizeof(Digest)));
  wavecc_callbacks callbacks = runner::callbacksInto(embedder, false, false);
  callbacks.lookup = [](void* user, wavecc_cache_entry* wanted) {
    std::string& entry = static_cast<Embedder*>(static_cast<runner::Compilation*>(user))->entry;
    std::memcpy(entry.data() + sizeof(Digest), wanted->key, sizeof(Digest));
    std::memcpy(entry.data(), digestOf(bytesOf(entry).subspan(sizeof(Digest))).data(), sizeof(Digest));
    wanted->data = entry.data();
    wanted->bytes = entry.size();
  };

  const wavecc_module module{sizeof module, WAVECC_FORMAT_IR_TEXT, "\n", 1};
  const wavecc_stage stage{.size = sizeof stage, .module = &module};
  const wavecc_stage* stages = embedder.firstStage = &stage;
  const wavecc_pipeline pipeline{sizeof pipeline, WAVECC_PIPELINE_CACHED_ONLY, "gfx1030", &stages, 1};
  const wavecc_status status = wavecc_compile(sharedCompiler().handle(), &pipeline, &callbacks);
  if (status == WAVECC_NOT_CACHED) return "it is a miss";
  require(status == WAVECC_OK && !embedder.executables.empty(), "an entry is neither a hit nor a miss");
  return {};
}

Refusal feedArchive(Bytes input) {
  namespace fossilize = formats::fossilize;
  fossilize::Archive archive;
  archive.addBytes(std::string(textOf(input)));
  const bool robust = fossilize::hasRobustDevice(archive);
  Refusal refusal = "no pipeline compiles";
  for (const fossilize::Entry& entry : fossilize::pipelinesOf(archive)) {
    try {
      if (compile(fossilize::RecordedPipeline(archive, entry, robust).request()).empty()) refusal.clear();
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::Internal) throw;
    }
  }
  return refusal;
}

// They use an attribute and a target, so that code is made for both.
constexpr std::string_view kStagesForState[] = {
    "stage Vertex\ninput 0 Float 32\noutput 256 Float 32\n%x:b32 = Input 0, 0\nOutput 0, 0, %x at 256\n",
    "stage Fragment\noutput 0 Float 32\nOutput 0, 0, 0x3f800000\n"};

Refusal feedState(Bytes input) {
  const formats::State state = formats::parseState(textOf(input));
  const std::string printed = formats::printState(state);
  try {
    require(formats::printState(formats::parseState(printed)) == printed, "a printed state is read differently");
  } catch (const Error& error) {
    throw Fault(fmt::format("a printed state is refused: {}", error.what()));
  }
  const std::span<const target::Chip> chips = target::chips();
  runner::Request request{
      .chip = std::string(chips[input.size() % chips.size()].name), .layout = state.layout, .graphics = state.graphics};
  for (const std::string_view& text : kStagesForState)
    runner::addStage(request, {bytesOf(text), WAVECC_FORMAT_IR_TEXT}, &text == kStagesForState);
  return compile(std::move(request));
}

constexpr Target kTargets[] = {{"spirv", feedSpirv},         {"ir", feedIrText},        {"object", feedCodeObject},
                               {"container", feedContainer}, {"cache", feedCacheEntry}, {"archive", feedArchive},
                               {"state", feedState}};

}  // namespace

Refusal Target::run(Bytes input) const {
  try {
    return feed(input);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::Internal) throw Fault(error.what());
    return error.what();
  }
}

std::span<const Target> targets() { return kTargets; }

const Target* findTarget(std::string_view name) {
  const Target* found = std::ranges::find(kTargets, name, &Target::name);
  return found == std::end(kTargets) ? nullptr : found;
}

}  // namespace wavecc::fuzz

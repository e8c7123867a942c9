#include "ir/text/header.h"

#include <charconv>

#include "ir/limits.h"
#include "ir/text/graphics_header.h"
#include "ir/text/spellings.h"
#include "support/bits.h"

namespace wavecc::ir::text {
namespace {

constexpr uint32_t kMostBytes = 1U << 24;  // Of each space.
constexpr std::string_view kTruths[] = {"false", "true"};
constexpr std::string_view kWaveSizes[] = {"32", "64"};

void parseWorkgroup(Line& line, Shader& shader) {
  shader.workgroupSize = {line.takeNumber(1, limits::kWorkgroupLanes), 1, 1};
  for (unsigned axis = 1; axis < 3 && !line.peek().empty(); ++axis)
    shader.workgroupSize[axis] = line.takeNumber(1, limits::kWorkgroupLanes / shader.workgroupLanes());
}

void parseBinding(Line& line, Shader& shader) {
  Binding binding = {.set = line.takeNumber(), .binding = line.takeNumber(), .origin = line.origin()};
  binding.kind = Binding::Kind(line.takeOneOf(kBindingKinds, "a kind of descriptor"));
  binding.count = line.accept("count") ? line.takeNumber() : 1;
  shader.bindings.push(binding);
}

void parseData(Line& line, Shader& shader) {
  for (; !line.peek().empty(); line.take()) {
    const std::string_view digits = line.peek();
    if (shader.constantData.size() + digits.size() / 2 > kMostBytes)
      failUnsupported(line.origin(), "the data takes more than {} bytes", kMostBytes);
    for (size_t i = 0; i < digits.size(); i += 2) {
      const char* pair = &digits[i];
      if (digits.size() % 2 || std::from_chars(pair, pair + 2, shader.constantData.push(0), 16).ptr != pair + 2)
        line.failExpecting("pairs of hexadecimal digits");
    }
  }
}

bool parseSetting(Line& line, Shader& shader) {
  for (const auto& [keyword, member] : kSizes) {
    if (!line.accept(keyword)) continue;
    shader.*member = line.takeNumber(0, kMostBytes);
    return true;
  }
  for (const auto& [keyword, member] : kFloatModes) {
    if (!line.accept(keyword)) continue;
    shader.floatMode.*member = line.takeOneOf(kTruths, "true or false");
    return true;
  }
  return false;
}

}  // namespace

bool parseHeaderLine(Line& line, Shader& shader) {
  if (line.accept("stage")) {
    shader.stage = Stage(line.takeOneOf(kStages, "a stage"));
    shader.graphics =
        shader.stage > Stage::Kernel ? new (shader.arena->allocate<Graphics>(1)) Graphics(*shader.arena) : nullptr;
  } else if (line.accept("wave")) {
    shader.waveSize = 32U << line.takeOneOf(kWaveSizes, "32 or 64");
  } else if (line.accept("workgroup")) {
    parseWorkgroup(line, shader);
  } else if (line.accept("robust_buffers")) {
    shader.robustBuffers = line.takeOneOf(kTruths, "true or false");
  } else if (line.accept("binding")) {
    parseBinding(line, shader);
  } else if (line.accept("local")) {
    shader.locals.push({line.takeNumber(1, kMostBytes), line.accept("align") ? line.takeAlignment() : 4});
  } else if (line.accept("data")) {
    parseData(line, shader);
  } else {
    return parseSetting(line, shader) || (shader.graphics && parseGraphicsLine(line, *shader.graphics));
  }
  return true;
}

void checkHeader(const Shader& shader) {
  uint64_t localBytes = 0;
  for (const Local& local : shader.locals) localBytes += roundUp(local.bytes, local.alignment);
  if (localBytes > kMostBytes) failUnsupported(Origin::Unknown, "the locals take more than {} bytes", kMostBytes);
  if (shader.launchLimit && shader.stage != Stage::Kernel)
    failInvalid(Origin::Unknown, "only a kernel has a launch_limit");
}

}  // namespace wavecc::ir::text

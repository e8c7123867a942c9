// Runs a frame on each driver, and says where the results differ.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <tuple>

#include "graphics/support/frame.h"
#include "harness/chips.h"
#include "target/formats/api_formats.h"

namespace wavecc::vulkan {
namespace {

using Channels = std::array<double, 4>;

constexpr size_t kConfigurationsOfAFrame = 4;

struct Configuration {
  std::string gpu, wave, debug;
};

// Lavapipe is the first. Each chip has one with parts and one without, and so have its legacy stages beside NGG.
const std::vector<Configuration>& configurations() {
  static const std::vector<Configuration> all = [] {
    std::vector<Configuration> found = {{"gfx1030", "64", ""}};
    for (const std::string& name : harness::chipNames()) {
      const target::Chip& chip = *target::findChip(name);
      const bool hasBoth = chip.has(target::Feature::Ngg) && chip.has(target::Feature::LegacyStages);
      for (const std::string debug : {"validate", "validate,nongg"}) {
        if (debug != "validate" && !hasBoth) continue;
        const char* narrow = chip.has(target::Feature::Wave32) ? "32" : "64";
        const bool isEven = found.size() / 2 % 2 == 0;
        found.push_back({name, isEven ? "64" : narrow, debug});
        found.push_back({name, isEven ? narrow : "64", debug + ",parts"});
      }
    }
    return found;
  }();
  return all;
}

// All of ours, in an order whose first few lie far apart.
std::vector<size_t> orderFor(std::string_view test) {
  const size_t count = configurations().size() - 1, start = std::accumulate(test.begin(), test.end(), size_t{0});
  size_t step = std::max<size_t>(count / kConfigurationsOfAFrame, 1);
  while (std::gcd(step, count) != 1) ++step;
  std::vector<size_t> order(count);
  for (size_t i = 0; i < count; ++i) order[i] = 1 + (start + i * step) % count;
  return order;
}

std::string_view testName() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

std::string withComma(const char* words) { return words && *words ? std::string(",") + words : ""; }

// Opening a device takes longer than most scenes, so they stay open until the tests end.
class Sessions : public testing::Environment {
 public:
  Session& at(size_t index, const std::string& moreDebug) {
    const Configuration& chosen = configurations()[index];
    const std::string debug = chosen.debug + moreDebug + askedDebug_;
    // The validation layer sees the same calls each time, so once is enough.
    const SessionOptions options = {.gpu = chosen.gpu.c_str(),
                                    .wave = chosen.wave.c_str(),
                                    .debug = debug.c_str(),
                                    .validate = index == orderFor(testName())[0],
                                    .lavapipe = index == 0};
    return open_.try_emplace({index, options.validate, options.lavapipe ? "" : moreDebug}, options).first->second;
  }

  void TearDown() override { open_.clear(); }

 private:
  // So that WAVECC_DEBUG=asm shows a scene's code.
  const std::string askedDebug_ = withComma(std::getenv("WAVECC_DEBUG"));
  std::map<std::tuple<size_t, bool, std::string>, Session> open_;
};

Sessions& sessions = *static_cast<Sessions*>(testing::AddGlobalTestEnvironment(new Sessions));

Channels channelsOf(const Outcome& outcome, size_t pixel) {
  if (outcome.format == VK_FORMAT_X8_D24_UNORM_PACK32) return {(outcome.after[pixel] & 0xffffff) / double{0xffffff}};
  const target::ApiFormat& format = *target::findApiFormat(outcome.format);
  const auto* bytes = reinterpret_cast<const std::byte*>(outcome.after.data()) + pixel * format.bytes();
  const target::Texel texel =
      target::swizzled(format.hardware, format.swizzle, target::unpackTexel(format.hardware, bytes));
  Channels channels;
  for (unsigned i = 0; i < 4; ++i)
    channels[i] = info(format.hardware).isInteger() ? double(int32_t(texel[i])) : std::bit_cast<float>(texel[i]);
  return channels;
}

bool isNear(double got, double expected, double tolerance) {
  return got == expected || (std::isnan(got) && std::isnan(expected)) ||
         (std::isfinite(expected) && std::abs(got - expected) <= tolerance * std::max(1.0, std::abs(expected)));
}

void comparePictures(const Outcome& got, const Outcome& expected, const Tolerance& tolerance) {
  const target::ApiFormat& format = *target::findApiFormat(got.format);
  const double allowed = info(format.hardware).isInteger() ? 0 : tolerance.channel;
  uint32_t wrong = 0;
  std::string examples;
  std::string map;
  for (size_t pixel = 0; pixel < 4 * got.after.size() / format.bytes(); ++pixel) {
    const Channels ours = channelsOf(got, pixel), theirs = channelsOf(expected, pixel);
    bool near = true;
    for (unsigned i = 0; i < 4; ++i) near &= isNear(ours[i], theirs[i], allowed);
    if (!near && ++wrong <= 3)
      examples += fmt::format("({}, {}) of layer {} is {:.8g}, not {:.8g}\n", pixel % kSide, pixel / kSide % kSide,
                              pixel / kSide / kSide, fmt::join(ours, " "), fmt::join(theirs, " "));
    map += !near ? 'X' : theirs == channelsOf(expected, 0) ? '.' : '+';
    if (pixel % kSide == kSide - 1) map += '\n';
  }
  EXPECT_LE(wrong, tolerance.outliers) << examples << map;
}

void compareBuffers(const Words& got, const Words& expected, double tolerance) {
  uint32_t wrong = 0;
  std::string examples;
  for (size_t i = 0; i < got.size(); ++i) {
    const auto ours = std::bit_cast<float>(got[i]), theirs = std::bit_cast<float>(expected[i]);
    if (got[i] != expected[i] && !(tolerance != 0 && isNear(ours, theirs, tolerance)) && ++wrong <= 8)
      examples += fmt::format("word {} is {:#x} ({}), not {:#x} ({})\n", i, got[i], ours, expected[i], theirs);
  }
  EXPECT_EQ(wrong, 0U) << examples;
}

// Empty if it failed.
std::vector<Outcome> outcomesOn(size_t configuration, const std::function<void(Frame&)>& render, const char* debug) {
  Session& session = sessions.at(configuration, withComma(debug));
  std::vector<Outcome> outcomes;
  const VkResult result = resultOf([&] {
    Frame frame(session, configuration == 0);
    render(frame);
    outcomes = frame.outcomes();
  });
  const std::vector<std::string> messages = std::exchange(session.messages, {});
  EXPECT_EQ(result, VK_SUCCESS) << fmt::format("{}", fmt::join(messages, "\n"));
  if (result == VK_ERROR_DEVICE_LOST) {
    session.closeDevice();
    session.openDevice(nullptr);
  }
  for (const std::string& objection : std::exchange(session.objections, {})) ADD_FAILURE() << objection;
  return outcomes;
}

}  // namespace

void expectSameFrames(const std::function<void(Frame&)>& render, const Tolerance& tolerance, const char* debug,
                      Needs needs) {
  const std::vector<Outcome> expected = outcomesOn(0, render, debug);
  ASSERT_TRUE(std::ranges::any_of(expected, [](const Outcome& each) { return each.after != each.before; }))
      << "lavapipe draws nothing, so there is nothing to compare";
  const auto failures = [] {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
  };
  const int failuresBefore = failures();
  size_t left = std::getenv("WAVECC_TEST_CHIPS") ? configurations().size() : kConfigurationsOfAFrame;
  for (const size_t index : orderFor(testName())) {
    if (left == 0 || failures() != failuresBefore) break;
    const Configuration& options = configurations()[index];
    Needs offered = offeredBy(sessions.at(index, withComma(debug)));
    if (options.wave == "32" && options.debug.find("nongg") != std::string::npos) offered -= Need::GeometryShader;
    if (!(needs - offered).empty()) continue;
    --left;
    SCOPED_TRACE(fmt::format("WAVECC_GPU={} WAVECC_WAVE={} WAVECC_DEBUG={}", options.gpu, options.wave, options.debug));
    const std::vector<Outcome> got = outcomesOn(index, render, debug);
    ASSERT_EQ(got.size(), expected.size());
    for (size_t i = 0; i < got.size(); ++i) {
      SCOPED_TRACE(fmt::format("result {}: {}", i, got[i].name));
      ASSERT_EQ(got[i].after.size(), expected[i].after.size());
      if (got[i].format == VK_FORMAT_UNDEFINED) {
        compareBuffers(got[i].after, expected[i].after, tolerance.bufferFloats);
      } else {
        comparePictures(got[i], expected[i], tolerance);
      }
    }
  }
}

}  // namespace wavecc::vulkan

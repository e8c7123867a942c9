// Scores another compiler's code with the model behind wavecc's own statistics. For each listing that time-pipelines
// wrote, it prints the estimated cycles and those of the busiest unit, summed over the hardware shaders.
#include <fmt/core.h>

#include <charconv>

#include "analysis/cycles.h"
#include "analysis/program.h"
#include "frontend/input.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace wavecc::bench {
namespace {

struct Shader {
  unsigned waveSize;
  std::vector<uint32_t> words;
};

uint32_t numberAfter(std::string_view text, std::string_view prefix) {
  return std::stoul(std::string(text.substr(text.find(prefix) + prefix.size())));
}

// They stand in the line's comment.
std::vector<uint32_t> wordsOf(std::string_view line) {
  std::vector<uint32_t> words;
  popUntil(line, ';');
  while (!line.empty()) {
    const std::string_view field = popUntil(line, ' ');
    uint32_t word = 0;
    if (field.size() == 8 && std::from_chars(field.begin(), field.end(), word, 16).ptr == field.end())
      words.push_back(word);
  }
  return words;
}

std::vector<Shader> shadersOf(std::string_view listing) {
  constexpr std::string_view kHeading = "### wave";
  constexpr std::string_view kRepeats = "then repeated ";
  std::vector<Shader> shaders;
  std::vector<uint32_t> last;
  while (!listing.empty()) {
    const std::string_view line = popUntil(listing, '\n');
    if (line.starts_with(kHeading)) shaders.push_back({numberAfter(line, kHeading)});
    if (shaders.empty()) failInvalid(Origin::Unknown, "the listing has no heading");
    const bool repeats = line.find(kRepeats) != std::string_view::npos;
    if (!repeats) last = wordsOf(line);
    for (uint32_t count = repeats ? numberAfter(line, kRepeats) : 1; count > 0; --count)
      shaders.back().words.insert(shaders.back().words.end(), last.begin(), last.end());
  }
  return shaders;
}

// Code that cannot be followed to its end would score too low, so it gets no score: zero.
void score(const target::Chip& chip, std::string_view listing) {
  uint64_t latency = 0;
  uint64_t busiest = 0;
  bool isWhole = true;
  for (const Shader& shader : shadersOf(listing)) {
    const analysis::Program program(chip, shader.waveSize, shader.words);
    isWhole &= program.escapes().empty();
    const analysis::CycleEstimate estimate = analysis::estimateCycles(program);
    latency += estimate.latency;
    busiest += estimate.busiestCycles();
  }
  fmt::print("{} {}\n", isWhole ? latency : 0, isWhole ? busiest : 0);
}

}  // namespace
}  // namespace wavecc::bench

int main(int argumentCount, char** arguments) {
  using namespace wavecc;
  try {
    const target::Chip* chip = argumentCount > 1 ? target::findChip(arguments[1]) : nullptr;
    if (!chip) {
      std::fputs("usage: score-listings GPU LISTING...\n", stderr);
      return 2;
    }
    for (int i = 2; i < argumentCount; ++i) bench::score(*chip, frontend::readInput(arguments[i]).bytes);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "score-listings: %s\n", error.what());
    return 1;
  }
}

#include "drivers/settings.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/text.h"

namespace wavecc::drivers {
namespace {

// In the order of Debug.
constexpr std::string_view kDebugWords[] = {"messages", "validate", "stats", "ir",    "asm",  "parts",
                                            "demote",   "zeronan",  "traps", "nongg", "spill"};

std::string_view variable(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value && *value ? value : otherwise;
}

[[noreturn]] void reject(const char* name, const char* expected) {
  std::fprintf(stderr, "wavecc: error: %s is '%s', but must be %s\n", name, std::string(variable(name)).c_str(),
               expected);
  throw BadSetting();
}

wavecc_stage_kind stagesForLlvm() {
  // In the order of the bits of a wavecc_stage_kind.
  constexpr std::string_view kStages[] = {"comp", "kernel", "vert", "tesc", "tese", "geom", "frag"};
  constexpr std::string_view kPrefix = "llvm:";
  const std::string_view value = variable("WAVECC_BACKEND", "native");
  if (value == "native" || value == "llvm") return value == "llvm" ? UINT32_MAX : 0;
  wavecc_stage_kind stages = 0;
  std::string_view rest = value.starts_with(kPrefix) ? value.substr(kPrefix.size()) : "";
  do {
    const auto* found = std::ranges::find(kStages, popUntil(rest, ','));
    if (found == std::end(kStages))
      reject("WAVECC_BACKEND", "native, llvm, or llvm: and some of vert, tesc, tese, geom, frag, comp and kernel");
    stages |= 1U << (found - kStages);
  } while (!rest.empty());
  return stages;
}

EnumSet<Debug> debugWords() {
  EnumSet<Debug> words;
  for (std::string_view rest = variable("WAVECC_DEBUG"); !rest.empty();) {
    const auto* found = std::ranges::find(kDebugWords, popUntil(rest, ','));
    if (found == std::end(kDebugWords))
      reject("WAVECC_DEBUG",
             "some of messages, validate, stats, ir, asm, parts, demote, zeronan, traps, nongg and spill, with "
             "commas between");
    words |= Debug(found - kDebugWords);
  }
  return words;
}

}  // namespace

Settings Settings::fromEnvironment(uint32_t preferredWaveSize) {
  const target::Chip* chip = target::findChip(variable("WAVECC_GPU", "gfx1030"));
  if (!chip) reject("WAVECC_GPU", "one that `wavecc gpus` lists");
  const bool hasWave32 = chip->has(target::Feature::Wave32);
  const std::string_view wave = variable("WAVECC_WAVE", preferredWaveSize == 32 && hasWave32 ? "32" : "64");
  if (wave != "64" && (wave != "32" || !hasWave32)) reject("WAVECC_WAVE", "64, or 32 on a GPU that has wave32");
  const EnumSet<Debug> debug = debugWords();
  if (debug.has(Debug::Traps) && !chip->has(target::Feature::TrapHandlers))
    reject("WAVECC_DEBUG", "without traps on a GPU before gfx8");
  return {.chip = chip,
          .waveSize = wave == "32" ? 32U : 64U,
          .llvmStages = stagesForLlvm(),
          .diskCache = variable("WAVECC_NO_CACHE") != "1",
          .debug = debug};
}

}  // namespace wavecc::drivers

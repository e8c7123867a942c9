// The long run of random programs. docs/testing.md is its manual.
#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "random/generator.h"
#include "random/host.h"
#include "random/shrink.h"

namespace wavecc::random {
namespace {

constexpr const char* kUsage = R"(usage: random-programs [OPTION...]
  --first SEED    the first seed (0)
  --count N       how many programs to run (2000)
  --save FOLDER   where each failing program gets a folder (random-failures)
  --shrink        cut a failing program down before saving it
  --print         print each program's GLSL, and run nothing
)";

constexpr option kOptions[] = {
    {"first", required_argument, nullptr, 'f'}, {"count", required_argument, nullptr, 'c'},
    {"save", required_argument, nullptr, 's'},  {"shrink", no_argument, nullptr, 'k'},
    {"print", no_argument, nullptr, 'p'},       {},
};

struct Options {
  uint32_t first = 0;
  uint32_t count = 2000;
  std::filesystem::path folder = "random-failures";
  bool shrinks = false;
  bool prints = false;
};

std::optional<Options> parseOptions(int count, char** arguments) {
  Options options;
  for (int letter = 0; (letter = getopt_long(count, arguments, "", kOptions, nullptr)) != -1;) {
    switch (letter) {
      case 'f': options.first = std::stoul(optarg); break;
      case 'c': options.count = std::stoul(optarg); break;
      case 's': options.folder = optarg; break;
      case 'k': options.shrinks = true; break;
      case 'p': options.prints = true; break;
      default: return std::nullopt;
    }
  }
  return optind == count ? std::optional(options) : std::nullopt;
}

void save(const Program& program, const Failure& failure, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  const auto write = [&](const char* name, const auto& elements) {
    std::ofstream(folder / name, std::ios::binary)
        .write(reinterpret_cast<const char*>(elements.data()), std::streamsize(std::span(elements).size_bytes()));
  };
  const harness::Job job = jobFor(program);
  write("program.comp", printGlsl(program));
  write("program.c", printCPrelude() + printC(program));
  write("program.spv", job.module);
  write("inputs.bin", job.buffers.begin()->second);
  write("outputs.bin", job.buffers.rbegin()->second);
  write("push.bin", job.push);
  write("expected.bin", runOnHost({&program, 1})[0]);
  write("repeat.sh",
        fmt::format("wavecc run program.spv {} --groups {} --buffer 0:0=inputs.bin --buffer 0:1=outputs.bin "
                    "--push push.bin --save 0:1=found.bin \"$@\" && cmp found.bin expected.bin\n",
                    failure.configuration.name(), program.groups));
}

void report(uint32_t seed, const Failure& failure, const Options& options) {
  fmt::print("seed {}, {}: {}\n", seed, failure.configuration.name(), failure.message);
  std::fflush(stdout);
  Program program = generate(seed);
  if (options.shrinks) program = shrink(program, [&](const Program& part) { return failsAlike(part, failure); });
  save(program, failure, options.folder / std::to_string(seed));
}

int run(const Options& options) {
  if (options.prints) {
    for (uint32_t i = 0; i < options.count; ++i) fmt::print("{}", printGlsl(generate(options.first + i)));
    return 0;
  }
  constexpr uint32_t kBatch = 25;
  Tally tally;
  for (uint32_t done = 0; done < options.count; done += kBatch) {
    trySeeds(options.first + done, std::min(kBatch, options.count - done), tally);
    for (auto found = tally.failures.lower_bound(options.first + done); found != tally.failures.end(); ++found) {
      report(found->first, found->second, options);
    }
  }
  fmt::print("{} programs, {} runs, {} failed; {} programs spilled SGPRs and {} spilled VGPRs\n", tally.programs,
             tally.runs, tally.failures.size(), tally.spilledSgprs, tally.spilledVgprs);
  return tally.failures.empty() ? 0 : 1;
}

}  // namespace
}  // namespace wavecc::random

int main(int count, char** arguments) {
  try {
    const auto options = wavecc::random::parseOptions(count, arguments);
    if (options) return wavecc::random::run(*options);
    std::fputs(wavecc::random::kUsage, stderr);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "random-programs: %s\n", error.what());
    return 1;
  }
}

#include "random/trial.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "frontend/process.h"
#include "harness/glsl.h"
#include "random/generator.h"
#include "random/host.h"
#include "random/storage.h"

namespace wavecc::random {
namespace {

constexpr harness::Slot kInputSlot{0, 0};
constexpr harness::Slot kOutputSlot{0, 1};
constexpr unsigned kSecondsPerRun = 120;

// What the child leaves for its parent, in memory that they share.
struct Report {
  size_t configuration;
  bool spilledSgprs;
  bool spilledVgprs;
  char message[2000];
};

std::vector<uint32_t> optimised(std::vector<uint32_t> module) {
  const frontend::Outcome outcome =
      frontend::runProgram({frontend::findProgram("spirv-opt").value(),
                            {"--skip-validation", "--preserve-bindings", "-O", "-", "-o", "-"},
                            {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(uint32_t)}});
  if (outcome.status != 0) throw std::runtime_error("spirv-opt failed: " + outcome.errors);
  module.resize(outcome.output.size() / sizeof(uint32_t));
  std::memcpy(module.data(), outcome.output.data(), outcome.output.size());
  return module;
}

std::string difference(const harness::Bytes& found, const harness::Bytes& expected) {
  if (found == expected) return "";
  const size_t offset = std::ranges::mismatch(found, expected).in1 - found.begin();
  const auto word = [&](const harness::Bytes& bytes) {
    uint32_t value = 0;
    std::memcpy(&value, &bytes[offset & ~size_t{3}], sizeof value);
    return value;
  };
  return fmt::format("wrong value: the word that holds {} is {:#x}, and {:#x} on the host", describeOutput(offset),
                     word(found), word(expected));
}

std::string runOnce(const harness::Job& job, const harness::Bytes& expected,
                    const harness::Configuration& configuration, Report& report) {
  try {
    harness::Run run = harness::run(job, configuration);
    report.spilledSgprs |= run.statistics["Spilled SGPRs"] > 0;
    report.spilledVgprs |= run.statistics["Spilled VGPRs"] > 0;
    return run.failure.empty() ? difference(run.buffers.at(kOutputSlot), expected) : run.failure;
  } catch (const std::exception& error) {
    return fmt::format("exception: {}", error.what());
  }
}

}  // namespace

std::vector<harness::Configuration> configurationsFor(const Program& program) {
  const std::vector<harness::Configuration> plain = harness::configurations();
  std::vector<harness::Configuration> all = plain;
  if (plain[0].isPeer()) return all;
  for (const harness::Configuration& configuration : plain) all.emplace_back(configuration).fewestRegisters = true;
  if (program.seed % 3 == 0) {
    harness::Configuration unoptimised = all[program.seed / 3 % all.size()];
    unoptimised.optimise = false;
    all.push_back(unoptimised);
  }
  return all;
}

harness::Job jobFor(const Program& program) {
  const Memory memory = initialMemory(program);
  const std::vector<uint32_t> module = harness::compileGlsl(printGlsl(program));
  return {.module = program.seed % 4 == 3 ? optimised(module) : module,
          .groups = {program.groups, 1, 1},
          .buffers = {{kInputSlot, memory.inputs}, {kOutputSlot, memory.outputs}},
          .push = memory.push,
          .instructionBudget = 10'000'000};
}

Trial attempt(const harness::Job& job, const harness::Bytes& expected,
              std::span<const harness::Configuration> configurations) {
  static auto* const report =
      static_cast<Report*>(mmap(nullptr, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *report = {};
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot fork");
  if (child == 0) {
    for (size_t i = 0; i < configurations.size() && report->message[0] == '\0'; ++i) {
      alarm(kSecondsPerRun);
      report->configuration = i;
      runOnce(job, expected, configurations[i], *report).copy(report->message, sizeof report->message - 1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  std::string message = report->message;
  if (status != 0) message = fmt::format("crash: {}", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
  Trial trial{std::nullopt, report->spilledSgprs, report->spilledVgprs};
  if (!message.empty()) trial.failure = {configurations[report->configuration], message};
  return trial;
}

void trySeeds(uint32_t first, uint32_t count, Tally& tally) {
  std::vector<Program> programs;
  programs.reserve(count);
  for (uint32_t i = 0; i < count; ++i) programs.push_back(generate(first + i));
  const std::vector<harness::Bytes> expected = runOnHost(programs);
  for (uint32_t i = 0; i < count; ++i) {
    const std::vector<harness::Configuration> configurations = configurationsFor(programs[i]);
    const Trial trial = attempt(jobFor(programs[i]), expected[i], configurations);
    ++tally.programs;
    tally.runs += configurations.size();
    tally.spilledSgprs += trial.spilledSgprs;
    tally.spilledVgprs += trial.spilledVgprs;
    if (trial.failure) tally.failures[first + i] = *trial.failure;
  }
}

}  // namespace wavecc::random

// Runs a program in each of its configurations, and compares its output with the host's.
#pragma once

#include <optional>
#include <span>

#include "harness/job.h"
#include "random/program.h"

namespace wavecc::random {

// Every chip and wave size, with and without the lowest register limits. The seed adds one at -O0.
std::vector<harness::Configuration> configurationsFor(const Program& program);

// Every fourth seed goes through `spirv-opt -O`, which turns variables into OpPhi. Throws if the GLSL is invalid.
harness::Job jobFor(const Program& program);

struct Failure {
  harness::Configuration configuration;
  std::string message;
};

struct Trial {
  std::optional<Failure> failure;  // The first.
  bool spilledSgprs = false;
  bool spilledVgprs = false;
};

// This happens in a child process, so a crash or a hang is a failure like any other.
Trial attempt(const harness::Job& job, const harness::Bytes& expected,
              std::span<const harness::Configuration> configurations);

struct Tally {
  uint32_t programs = 0;
  uint32_t runs = 0;
  uint32_t spilledSgprs = 0;  // Programs that did so in some configuration.
  uint32_t spilledVgprs = 0;
  std::map<uint32_t, Failure> failures;  // By seed.
};

void trySeeds(uint32_t first, uint32_t count, Tally& tally);

}  // namespace wavecc::random

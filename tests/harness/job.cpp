#include "harness/job.h"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <stdexcept>

#include "check/check.h"
#include "frontend/process.h"
#include "harness/chips.h"
#include "harness/glsl.h"
#include "runner/compiler.h"
#include "runner/image.h"
#include "runner/launch.h"

namespace wavecc::harness {
namespace {

const char* peerProgram() { return std::getenv("WAVECC_PEER"); }

Run runOnPeer(const Job& job) {
  std::deque<frontend::TemporaryFile> files;
  const auto store = [&](const auto& elements) {
    files.emplace_back().write({reinterpret_cast<const char*>(elements.data()), std::span(elements).size_bytes()});
    return files.back().path();
  };
  const auto assign = [](Slot slot, const auto& value) {
    return fmt::format("{}:{}:{}={}", slot[0], slot[1], slot[2], value);
  };
  frontend::Invocation peer{peerProgram()};
  const auto option = [&](const char* name, const std::string& value) {
    peer.arguments.insert(peer.arguments.end(), {name, value});
  };
  for (const auto& [slot, bytes] : job.buffers) {
    option("--buffer", assign(slot, store(bytes)));
    option("--save", assign(slot, files.back().path()));
  }
  for (const auto& [offset, slot] : job.addresses) option("--address", assign(slot, offset));
  for (const auto& [id, bits] : job.constants) option("--spec", fmt::format("{}={:#x}", id, bits));
  option("--groups", fmt::format("{},{},{}", job.groups[0], job.groups[1], job.groups[2]));
  option("--push", store(job.push));
  peer.arguments.push_back(store(job.module));

  const frontend::Outcome outcome = frontend::runProgram(peer);
  if (outcome.status != 0) return {fmt::format("the peer ended with status {}: {}", outcome.status, outcome.errors)};
  Run result;
  for (auto file = files.begin(); const auto& [slot, bytes] : job.buffers) {
    const std::string saved = (file++)->read();
    result.buffers[slot].assign(saved.begin(), saved.end());
  }
  return result;
}

uint32_t peerWaveSize() {
  Run probe = runOnPeer({.module = compileGlsl(R"(#version 450
    #extension GL_KHR_shader_subgroup_basic : require
    layout(binding = 0) buffer Answer { uint size; };
    void main() { size = gl_SubgroupSize; })"),
                         .buffers = {{Slot{}, Bytes(4)}}});
  if (!probe.failure.empty()) throw std::runtime_error(probe.failure);
  return probe.buffers[Slot{}][0];
}

runner::Compilation compile(const Job& job, const Configuration& configuration) {
  static const runner::Compiler compiler;
  runner::Request request{.module = std::as_bytes(std::span(job.module)),
                          .usesLlvm = configuration.usesLlvm,
                          .chip = configuration.chip,
                          .waveSize = configuration.waveSize,
                          .optimise = configuration.optimise,
                          .validate = true,
                          .outputs = WAVECC_OUTPUT_STATISTICS};
  if (configuration.fewestRegisters) {
    request.sgprLimit = WAVECC_FEWEST_SGPRS;
    request.vgprLimit = WAVECC_FEWEST_VGPRS;
  }
  for (const auto& [id, bits] : job.constants) request.specialisations.push_back({id, bits});
  return compiler.compile(request);
}

std::string firstFinding(const runner::Executable& executable, bool isStrict) {
  const std::vector<check::Finding> findings =
      check::checkCode(*target::findChip(executable.chip), executable.waveSize, executable.code, {.strict = isStrict});
  return findings.empty() ? "" : check::toString(findings[0]);
}

// Gives the whole image.
target::ImageDescription bindImage(runner::Launch& launch, runner::Slot slot, const Image& image, const Bytes& texels) {
  const target::ImageDescription whole = launch.createImage(
      slot.text(), runner::wholeImage(image.type, image.shape, image.layers), std::as_bytes(std::span(texels)));
  target::ImageDescription view = whole;
  view.levelCount -= view.firstLevel = image.firstLevel;
  view.layerCount -= view.firstLayer = image.firstLayer;
  launch.bind(slot, view);
  return whole;
}

Run emulate(const Job& job, const runner::Executable& executable) {
  runner::Launch launch(executable);
  std::map<Slot, runner::Buffer> buffers;
  std::map<Slot, target::ImageDescription> images;
  for (const auto& [slot, sampler] : job.samplers) launch.bind({slot[0], slot[1], slot[2]}, sampler);
  for (const auto& [slot, bytes] : job.buffers) {
    const runner::Slot place{slot[0], slot[1], slot[2]};
    if (job.images.contains(slot)) {
      images[slot] = bindImage(launch, place, job.images.at(slot), bytes);
      continue;
    }
    buffers[slot] = launch.createBuffer(place.text(), std::as_bytes(std::span(bytes)));
    if (job.texelFormats.contains(slot)) {
      launch.bind(place, buffers[slot], job.texelFormats.at(slot));
      continue;
    }
    for (const wavecc_binding& binding : executable.bindings) {
      if (binding.set == place.set && binding.binding == place.binding) launch.bind(place, buffers[slot]);
    }
  }
  Bytes push = job.push;
  for (const auto& [offset, slot] : job.addresses) {
    if (push.size() < offset + sizeof(uint64_t)) push.resize(offset + sizeof(uint64_t));
    std::memcpy(&push[offset], &buffers.at(slot).address, sizeof(uint64_t));
  }
  launch.setPushConstants(std::as_bytes(std::span(push)));

  Run result{launch.run(job.groups, {.instructionBudget = job.instructionBudget, .threads = 1}).message()};
  for (const auto& [slot, buffer] : buffers) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(launch.contents(buffer).data());
    result.buffers[slot].assign(bytes, bytes + buffer.size);
  }
  for (const auto& [slot, image] : images)
    for (const std::byte byte : launch.texels(image)) result.buffers[slot].push_back(uint8_t(byte));
  for (const runner::Statistic& statistic : executable.statistics) result.statistics[statistic.name] = statistic.value;
  return result;
}

}  // namespace

std::string Configuration::name() const {
  if (isPeer()) return "the peer";
  std::string text = fmt::format("--gpu {} --wave {}{}", chip, waveSize, optimise ? "" : " -O0");
  if (usesLlvm) text += " --backend llvm";
  if (fewestRegisters)
    text += fmt::format(" --max-sgprs {} --max-vgprs {}", +WAVECC_FEWEST_SGPRS, +WAVECC_FEWEST_VGPRS);
  return text;
}

std::vector<Configuration> configurations() {
  if (peerProgram() != nullptr) {
    static const uint32_t waveSize = peerWaveSize();
    return {{"", waveSize}};
  }
  std::vector<Configuration> all;
  for (const Mode& mode : modes())
    all.push_back({.chip = mode.chip, .waveSize = mode.waveSize, .usesLlvm = testsLlvm()});
  return all;
}

Run run(const Job& job, const Configuration& configuration) {
  if (configuration.isPeer()) return runOnPeer(job);
  const runner::Compilation compilation = compile(job, configuration);
  if (compilation.status != WAVECC_OK) return {"the compiler failed: " + compilation.log()};
  const runner::Executable& executable = compilation.executables.at(0);
  if (std::string finding = firstFinding(executable, !configuration.usesLlvm); !finding.empty())
    return {"the checker found: " + finding};
  Run result = emulate(job, executable);
  result.warnings = compilation.log();
  return result;
}

}  // namespace wavecc::harness

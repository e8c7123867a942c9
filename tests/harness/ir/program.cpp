#include "harness/ir/program.h"

#include <cstring>
#include <stdexcept>

#include "harness/chips.h"

namespace wavecc::harness {

runner::Request requestFor(std::string_view text) {
  return {.module = std::as_bytes(std::span(text)), .format = WAVECC_FORMAT_IR_TEXT, .validate = true};
}

std::vector<runner::Request> requestsFor(std::string_view text) {
  std::vector<runner::Request> requests;
  for (const Mode& mode : modes()) {
    for (const bool optimise : {true, false}) {
      runner::Request& request = requests.emplace_back(requestFor(text));
      request.chip = mode.chip;
      request.waveSize = mode.waveSize;
      request.optimise = optimise;
    }
  }
  return requests;
}

std::string nameOf(const runner::Request& request) {
  return request.chip + " wave" + std::to_string(request.waveSize) + (request.optimise ? "" : " -O0");
}

runner::Executable executableOf(const runner::Request& request) {
  runner::Compilation compilation = runner::Compiler().compile(request);
  if (compilation.status != WAVECC_OK) throw std::runtime_error(nameOf(request) + ": " + compilation.log());
  return std::move(compilation.executables.at(0));
}

runner::Buffer bindWords(runner::Launch& launch, runner::Slot slot, const std::vector<uint32_t>& words) {
  return launch.bind(slot, std::as_bytes(std::span(words)));
}

std::vector<uint32_t> wordsOf(const runner::Launch& launch, runner::Buffer buffer) {
  std::vector<uint32_t> words(buffer.size / 4);
  std::memcpy(words.data(), launch.contents(buffer).data(), 4 * words.size());
  return words;
}

}  // namespace wavecc::harness

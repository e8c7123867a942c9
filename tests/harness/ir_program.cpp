#include "harness/ir_program.h"

#include <cstring>
#include <stdexcept>

namespace wavecc::harness {

runner::Request requestFor(std::string_view text) {
  return {.module = std::as_bytes(std::span(text)), .format = WAVECC_FORMAT_IR_TEXT, .validate = true};
}

std::vector<runner::Request> requestsFor(std::string_view text) {
  std::vector<runner::Request> requests(8, requestFor(text));
  for (size_t index = 0; index < requests.size(); ++index) {
    requests[index].chip = index & 4 ? "gfx1100" : "gfx1030";
    requests[index].waveSize = index & 2 ? 32 : 64;
    requests[index].optimise = !(index & 1);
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

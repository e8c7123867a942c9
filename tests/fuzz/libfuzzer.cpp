// libFuzzer's entry points. The environment names the target, since libFuzzer's own child processes inherit that.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fuzz/ir_input.h"
#include "fuzz/spirv_input.h"
#include "fuzz/targets.h"

namespace {

using namespace wavecc::fuzz;

const Target* target = nullptr;

wavecc::Bytes bytesOf(const uint8_t* data, size_t size) { return std::as_bytes(std::span(data, size)); }

size_t deliver(const auto& mutant, uint8_t* data, size_t room) {
  const size_t size = std::min(std::span(mutant).size_bytes(), room);
  if (size) std::memcpy(data, mutant.data(), size);
  return size;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

int LLVMFuzzerInitialize(int*, char***) {
  const char* name = std::getenv("WAVECC_FUZZ_TARGET");
  target = findTarget(name ? name : "");
  if (target) return 0;
  std::fputs("WAVECC_FUZZ_TARGET must name a target\n", stderr);
  std::exit(2);
}

// A Fault is not caught, so it ends the process with its message.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target->run(bytesOf(data, size));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (target->name == "ir" && seed % 4 != 0)
    return deliver(mutateIrText({reinterpret_cast<const char*>(data), size}, seed), data, room);
  if (target->name != "spirv" || seed % 16 == 0) return LLVMFuzzerMutate(data, size, room);
  return deliver(mutateSpirv(bytesOf(data, size), seed), data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other, size_t otherSize,
                                 uint8_t* result, size_t room, unsigned seed) {
  // Zero passes the turn to the mutator. Most pairs of modules make no pipeline.
  if (target->name != "spirv" || seed % 16 != 0) return 0;
  return deliver(crossSpirv(bytesOf(data, size), bytesOf(other, otherSize), seed), result, room);
}
}
// NOLINTEND(readability-identifier-naming)

// Code that nobody has checked may fault, but never reaches the host's memory.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>

#include "isa/decode.h"
#include "isa/legality.h"
#include "target/registers.h"
#include "test_program.h"

namespace wavecc::emulator {
namespace {

constexpr size_t kMargin = 4096, kBytes = 100;
constexpr std::byte kUntouched{0xa5};

uint32_t fewBits(std::mt19937& random) {
  const uint32_t mask = random();
  return mask & random();
}

// Past the top bits, which choose the opcode, most bits are clear, so that operands are registers that hold something.
std::vector<uint32_t> randomInstruction(const Dispatch& dispatch, std::mt19937& random) {
  const auto sparse = [&] { return uint32_t(fewBits(random) & (random() % 2 ? random() : 0x07070707)); };
  constexpr uint32_t kLongEncodings = 0xc0000000, kNoScalarOffset = 0x80000000;
  const bool mustStore = random() % 2;
  while (true) {
    std::vector<uint32_t> words = {uint32_t(random() << 14) | (sparse() & 0x3fff), sparse(), sparse()};
    if (mustStore) words[0] |= kLongEncodings;
    if (random() % 2) words[1] = (words[1] & 0x00410100) | (random() % 2 ? kNoScalarOffset : 0);
    const auto decoded = isa::decode(*dispatch.chip, words);
    if (!decoded || isa::whyIllegal(*dispatch.chip, dispatch.waveSize, decoded->slots[0])) continue;
    if (mustStore && !isa::info(decoded->slots[0].opcode).has(isa::Trait::Store)) continue;
    words.resize(decoded->words);
    return words;
  }
}

TEST(RandomWords, NoInstructionWritesOutsideItsRegion) {
  const char* wanted = std::getenv("WAVECC_RANDOM_WORDS");
  const int rounds = wanted ? std::stoi(wanted) : 500;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  unsigned writes = 0, strays = 0;
  for (const Configuration& configuration : kEveryGeneration) {
    TestProgram program(configuration, "");
    Dispatch& dispatch = program.dispatch;
    uint32_t end = 0;
    std::memcpy(&end, program.memory.view(dispatch.codeAddress, sizeof end).data(), sizeof end);
    std::vector<std::byte> host(2 * kMargin + kBytes);
    const uint64_t data = program.memory.map("data", std::span(host).subspan(kMargin, kBytes));
    program.settings.instructionBudget = 16;

    for (int round = 0; round < rounds; ++round) {
      std::ranges::fill(host, kUntouched);
      // The descriptor claims more than there is, and half of them have other fields wrong too.
      auto descriptor = target::rawBufferDescriptor(*dispatch.chip, data + random() % 10 * 4, kMargin);
      if (random() % 2) descriptor[1 + random() % 3] ^= fewBits(random) << 16;
      for (size_t i = 0; i < TestProgram::kUserSgprs; ++i) dispatch.userData[i] = descriptor[i % descriptor.size()];
      std::vector<uint32_t> code = randomInstruction(dispatch, random);
      code.push_back(end);
      dispatch.codeAddress = program.memory.upload("code", std::as_bytes(std::span(code)));
      const Result result = program.run();
      program.memory.release(dispatch.codeAddress);

      strays += result.fault && result.fault->kind == Fault::Kind::Access;
      writes += !std::ranges::all_of(std::span(host).subspan(kMargin, kBytes), [](auto b) { return b == kUntouched; });
      static const std::vector<std::byte> margin(kMargin, kUntouched);
      ASSERT_TRUE(std::memcmp(host.data(), margin.data(), kMargin) == 0 &&
                  std::memcmp(&host[kMargin + kBytes], margin.data(), kMargin) == 0)
          << dispatch.chip->name << ' ' << std::hex << code[0] << ' ' << code[1];
    }
  }
  EXPECT_GT(writes, 10U);
  EXPECT_GT(strays, 10U);
}

}  // namespace
}  // namespace wavecc::emulator

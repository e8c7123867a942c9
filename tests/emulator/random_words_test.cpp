// Code that nobody has checked may fault, but never reaches the host's memory.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>

#include "guarded_bytes.h"
#include "isa/encoding/decode.h"
#include "isa/legality.h"
#include "target/image_descriptors.h"
#include "target/registers.h"
#include "test_program.h"

namespace wavecc::emulator {
namespace {

int rounds() {
  const char* wanted = std::getenv("WAVECC_RANDOM_WORDS");
  return wanted ? std::stoi(wanted) : 500;
}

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

// Runs the words, and then the end of the program that `program` was made with.
Result runWords(TestProgram& program, std::vector<uint32_t> code) {
  Dispatch dispatch = program.dispatch;
  std::memcpy(&code.emplace_back(), program.memory.view(dispatch.codeAddress, 4).data(), 4);
  dispatch.codeAddress = program.memory.upload("code", std::as_bytes(std::span(code)));
  Result result = run(program.memory, dispatch, {.instructionBudget = 16, .threads = 1});
  program.memory.release(dispatch.codeAddress);
  return result;
}

TEST(RandomWords, NoInstructionWritesOutsideItsRegion) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  unsigned writes = 0, strays = 0;
  for (const Configuration& configuration : kEveryGeneration) {
    TestProgram program(configuration, "");
    Dispatch& dispatch = program.dispatch;
    GuardedBytes data(program.memory, 102);
    for (int round = rounds(); round > 0; --round) {
      // The descriptor claims more than there is, and half of them have other fields wrong too.
      auto descriptor =
          target::rawBufferDescriptor(*dispatch.chip, data.address() + random() % 10 * 4, GuardedBytes::kMargin);
      if (random() % 2) descriptor[1 + random() % 3] ^= fewBits(random) << 16;
      for (size_t i = 0; i < TestProgram::kUserSgprs; ++i) dispatch.userData[i] = descriptor[i % descriptor.size()];
      const std::vector<uint32_t> code = randomInstruction(dispatch, random);
      const Result result = runWords(program, code);
      strays += result.fault && result.fault->kind == Fault::Kind::Access;
      writes += data.takeWrites();
      ASSERT_TRUE(data.marginsAreWhole()) << configuration.name() << testing::PrintToString(code);
    }
  }
  EXPECT_GT(writes, 10U);
  EXPECT_GT(strays, 10U);
}

// These need not be legal, nor even decode. Where a chip can, half of them run while M0 moves their registers.
TEST(RandomWords, AnyWordsEndOrFault) {
  constexpr uint32_t kStartIndexing = 0xbf110f81;  // s_set_gpr_idx_on 1, with all four operands.
  std::mt19937 random(2);                          // NOLINT(bugprone-random-generator-seed)
  for (const Configuration& configuration : kEveryGeneration) {
    TestProgram program(configuration, "");
    program.dispatch.rsrc1 |= target::rsrc1::kVgprBlocks.put(configuration.waveSize - 1);
    const bool canIndex = isa::hasOpcode(configuration.chip(), isa::Opcode::s_set_gpr_idx_on);
    int faults = 0;
    for (int round = rounds(); round > 0; --round) {
      std::vector<uint32_t> code = {uint32_t(random()), fewBits(random)};
      if (canIndex && random() % 2) code.insert(code.begin(), kStartIndexing);
      const Result result = runWords(program, code);
      faults += result.fault.has_value();
      ASSERT_TRUE(!result.fault || !result.fault->instruction.empty()) << testing::PrintToString(code);
    }
    EXPECT_GT(faults, 0) << configuration.name();
    EXPECT_LT(faults, rounds()) << configuration.name();
  }
}

// s[0:7] is the image and s[8:11] the sampler, with a few bits wrong. The rest of the address is s12 and s13.
TEST(RandomWords, NoImageDescriptorReachesOutsideItsRegion) {
  using namespace target;
  constexpr const char* kAccesses[] = {"image_store v[8:11], v[1:2], s[0:7] dmask:15",
                                       "image_load_mip v[8:11], v[1:3], s[0:7] dmask:15",
                                       "image_sample_b v[8:11], v[1:3], s[0:7], s[8:11] dmask:15",
                                       "image_gather4_l v[8:11], v[1:3], s[0:7], s[8:11] dmask:1"};
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  unsigned writes = 0, strays = 0;
  for (const Configuration& configuration : {kGcn3, kRdna2Wave32, kRdna4Wave32}) {
    const Chip& chip = configuration.chip();
    for (std::string access : kAccesses) {
      if (chip.has(Feature::ScatteredAddresses)) access += " dim:2D";
      if (chip.has(Feature::SplitCounters))
        access.replace(access.find("v[1:"), 6,
                       access.find("v[1:2]") == std::string::npos ? "[v1, v2, v3]" : "[v1, v2]");
      TestProgram program(configuration, "v_mov_b32 v1, v0\n v_mov_b32 v2, s12\n v_mov_b32 v3, s13\n" + access);
      Dispatch& dispatch = program.dispatch;
      dispatch.rsrc2 = rsrc2::kUserSgprs.put(14);
      const ImageShape shape = {Format::Rgba8Unorm, {4, 4, 1}, 2};
      GuardedBytes data(program.memory, layerPitch(shape));
      for (int round = rounds(); round > 0; --round) {
        std::ranges::copy(imageDescriptor(chip, {.address = data.address(), .shape = shape, .levelCount = 2}),
                          dispatch.userData.begin());
        std::ranges::copy(samplerDescriptor(chip, {.minFilter = Filter::Linear}), &dispatch.userData[8]);
        for (int i = 0; i < 4; ++i) {
          const uint32_t bit = 32 + random() % (11 * 32);
          dispatch.userData[bit / 32] ^= 1U << bit % 32;
        }
        for (const size_t i : {12, 13}) dispatch.userData[i] = random() % 2 ? random() % 8 : random();
        const Result result = program.run();
        strays += result.fault && result.fault->kind == Fault::Kind::Access;
        writes += data.takeWrites();
        ASSERT_TRUE(data.marginsAreWhole()) << configuration.name() << testing::PrintToString(dispatch.userData);
      }
    }
  }
  EXPECT_GT(writes, 10U);
  EXPECT_GT(strays, 10U);
}

}  // namespace
}  // namespace wavecc::emulator

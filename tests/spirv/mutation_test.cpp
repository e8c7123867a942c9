// Whatever is done to a module, the reader gives a diagnostic or IR that passes the verifier.
// For a longer run, set WAVECC_MUTATIONS to the number of mutants for each module.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "frontend/opencl.h"
#include "frontend/translate.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

constexpr uint32_t kHeaderWords = 5;

// Most changes keep the word counts, so that the mutant gets past the index.
void mutate(Words& words, const Words& starts, std::mt19937& random) {
  const uint32_t start = starts[random() % starts.size()];
  const uint32_t other = starts[random() % starts.size()];
  const uint32_t size = std::max(words[start] >> 16, 2U);
  uint32_t& operand = words[std::min<size_t>(start + 1 + random() % (size - 1), words.size() - 1)];
  switch (random() % 8) {
    case 0: words[start] = (words[start] & 0xffff0000) | (words[other] & 0xffff); break;
    case 1: words[start] = (words[start] & 0xffff0000) | random() % 404; break;
    case 2: words[start] += random() % 7 - 3; break;
    case 3: operand ^= 1U << random() % 32; break;
    case 4: operand = random() % 82; break;
    case 5: operand = random() % words[3]; break;
    case 6: operand += random() % 7 - 3; break;
    default: words[random() % words.size()] ^= 1U << random() % 32;
  }
}

std::optional<Error> readShader(const Words& words, unsigned long seed) {
  return errorOf(words, {.effort = ir::Effort(seed % 2), .discardDemotes = seed % 4 < 2});
}

std::optional<Error> readKernels(const Words& words, unsigned long seed) {
  return errorOfKernels({words}, ir::Effort(seed % 2));
}

void checkMutants(const Words& original, decltype(readShader) read = readShader) {
  ASSERT_FALSE(read(original, 1)) << read(original, 1)->what();
  Words starts;
  for (uint32_t offset = kHeaderWords; offset < original.size(); offset += original[offset] >> 16)
    starts.push_back(offset);

  const char* setting = std::getenv("WAVECC_MUTATIONS");
  const unsigned long count = setting ? std::stoul(setting) : 5000;
  unsigned long accepted = 0;
  for (unsigned long seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    Words words = original;
    for (unsigned changes = 1 + seed % 3; changes > 0; --changes) mutate(words, starts, random);
    const std::optional<Error> error = read(words, seed);
    ASSERT_TRUE(!error || error->kind() != Error::Kind::Internal) << "seed " << seed << ": " << error->what();
    accepted += !error;
  }
  // Both outcomes must be common, or the test reaches little.
  EXPECT_GT(accepted, count / 50);
  EXPECT_LT(accepted, count - count / 50);
}

TEST(Mutation, OfManyFeatures) {
  checkMutants(frontend::compileGlsl(readShaderFile("many_features.comp"), {.lineInformation = true}));
}

TEST(Mutation, OfImages) { checkMutants(frontend::compileGlsl(readShaderFile("images.comp"))); }

TEST(Mutation, OfGraphicsStages) {
  for (const char* name : {"interface.frag", "interface.tesc"})
    checkMutants(frontend::compileGlsl(readShaderFile(name), {}, name));
}

TEST(Mutation, OfKernels) {
  for (const bool optimise : {false, true}) {
    const frontend::OpenClModule module = frontend::compileOpenCl({.text = readShaderFile("many_features.cl"),
                                                                   .options = {{"-cl-std=CL2.0"}, optimise},
                                                                   .pointerBits = optimise ? 64U : 32U,
                                                                   .useCache = false});
    ASSERT_FALSE(module.words.empty()) << module.log;
    checkMutants(module.words, readKernels);
  }
}

TEST(Mutation, OfControlFlow) { checkMutants(assemble({readShaderFile("exits.spvasm"), "%ulong = OpTypeInt 64 0"})); }

}  // namespace
}  // namespace wavecc::spirv

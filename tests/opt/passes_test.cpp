// Each pass must keep the behaviour of random functions, and must give the code that cases/<pass>.ir expects.
//
// WAVECC_REFRESH=1 rewrites the expectations, and WAVECC_SEEDS=<count> makes the random runs longer.
#include "opt/passes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "ir/image.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/hoisting.h"
#include "opt/lower.h"
#include "opt/random_function.h"

namespace wavecc::opt {
namespace {

using namespace ir;

struct Warnings : WarningSink {
  void warn(Origin origin, const std::string& message) override {
    text += "warning: line " + std::to_string(uint32_t(origin)) + ": " + message + "\n";
  }
  std::string text;
};

struct Pass {
  std::string_view name;
  Function (*run)(const Function&, Warnings&);
};

void PrintTo(const Pass& pass, std::ostream* stream) { *stream << pass.name; }

Function merge(const Function& function, bool unaligned) {
  target::Chip chip = *target::findChip("gfx1030");
  if (!unaligned) chip.features -= target::Feature::UnalignedBufferAccess;
  return mergeAccesses(function, chip);
}

constexpr Pass kPasses[] = {
    {"sink_stores", [](const Function& f, Warnings&) { return sinkStores(f); }},
    {"unroll_loops", [](const Function& f, Warnings&) { return unrollLoops(f); }},
    {"promote_locals", [](const Function& f, Warnings& w) { return promoteLocals(f, Effort::Simplify, w); }},
    {"promote_locals_unoptimised",
     [](const Function& f, Warnings& w) { return promoteLocals(f, Effort::FoldConstants, w); }},
    {"flatten_branches", [](const Function& f, Warnings&) { return flattenBranches(f); }},
    {"hoisting", [](const Function& f, Warnings&) { return HoistingRebuilder(f, Effort::Simplify).run(); }},
    {"merge_accesses",
     [](const Function& f, Warnings& w) { return merge(promoteLocals(f, Effort::Simplify, w), true); }},
    {"merge_accesses_aligned",
     [](const Function& f, Warnings& w) { return merge(promoteLocals(f, Effort::FoldConstants, w), false); }},
    {"pipeline",
     [](const Function& f, Warnings& w) {
       const Function unrolled = unrollLoops(flattenBranches(sinkStores(f)));
       const Function flat = flattenBranches(promoteLocals(unrolled, Effort::Simplify, w));
       const Function merged = merge(HoistingRebuilder(flat, Effort::Simplify).run(), true);
       return lower(merged, *target::findChip("gfx1030"), Effort::Simplify);
     }},
};

// Random functions have no images and few halves, so only the cases exercise these.
constexpr Pass kRarePasses[] = {
    {"pack_values", [](const Function& f, Warnings&) { return packValues(f, *target::findChip("gfx1030")); }},
    {"trim_images", [](const Function& f, Warnings&) { return trimImages(f); }},
};

testing::AssertionResult behaveAlike(const Function& before, const Function& after, uint32_t seed) {
  try {
    verify(after);
    for (uint32_t run = 0; run < 4; ++run) {
      harness::IrMachine expected = randomMachine(*before.shader, 4 * seed + run);
      harness::IrMachine actual = expected;
      harness::interpret(before, expected);
      harness::interpret(after, actual);
      if (expected != actual) throw std::runtime_error("memory differs");
    }
  } catch (const std::runtime_error& error) {
    return testing::AssertionFailure() << error.what() << "\n" << print(before) << "\nbecame\n" << print(after);
  }
  return testing::AssertionSuccess();
}

// Without the facts that every case shares.
std::string printCode(const Function& function) {
  std::istringstream lines(print(function));
  std::string text;
  for (std::string line; std::getline(lines, line);)
    if (!line.empty() && (!std::islower(line[0]) || line.starts_with("data") || line.starts_with("scratch")))
      text += line + "\n";
  return text;
}

class Passes : public testing::TestWithParam<Pass> {};
class PassCases : public Passes {};

TEST_P(Passes, KeepTheBehaviourOfRandomFunctions) {
  const char* setting = std::getenv("WAVECC_SEEDS");
  const uint32_t seeds = setting ? std::stoul(setting) : 400;
  uint32_t changed = 0;
  Arena arena;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    arena.reset();
    Shader shader(arena);
    Warnings warnings;
    const Function before = randomFunction(shader, seed);
    const Function after = GetParam().run(before, warnings);
    ASSERT_TRUE(behaveAlike(before, after, seed)) << "seed " << seed;
    changed += after.size() != before.size() || after.spaces != before.spaces;
  }
  EXPECT_GT(changed, seeds / 10) << "the random functions no longer exercise this pass";
}

// A case is a "=== " line that says what it pins, its input, a "---" line, and the expected output.
TEST_P(PassCases, GiveTheExpectedCode) {
  const std::string path = "cases/" + std::string(GetParam().name) + ".ir";
  const std::string file = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  ASSERT_TRUE(file.starts_with("=== ")) << path;
  const bool refresh = std::getenv("WAVECC_REFRESH") != nullptr;
  std::string refreshed;
  for (size_t title = 0; title < file.size();) {
    const size_t input = file.find('\n', title) + 1;
    const size_t output = file.find("\n---\n", title) + 5;
    const size_t next = std::min(file.find("\n=== ", output - 1), file.size());
    SCOPED_TRACE(file.substr(title, input - title));

    Arena arena;
    Shader shader(arena);
    Warnings warnings;
    const Function before = parse(file.substr(input, output - 4 - input), shader, Effort::Simplify);
    const Function after = GetParam().run(before, warnings);
    // The interpreter has no texture unit.
    if (std::ranges::none_of(before.instructions, isImageAccess, &Instruction::op)) {
      EXPECT_TRUE(behaveAlike(before, after, 0));
    }
    const std::string actual = warnings.text + printCode(after);
    refreshed += (title ? "\n" : "") + file.substr(title, output - title) + actual;
    if (!refresh) {
      EXPECT_EQ(actual, file.substr(output, next - output));
    }
    title = next + 1;
  }
  if (refresh) std::ofstream(path) << refreshed;
}

TEST(Promotion, RefusesMegabytesOfLocalsThatAreBarelyUsed) {
  const auto promote = [](unsigned count) {
    std::string locals, code;
    for (unsigned i = 0; i < count; ++i) {
      locals += "local 16384 align 4\n";
      code += fmt::format("%v{0}:b32 = Load Local {0}[0]\nStore Shared[0], %v{0}\n", i);
    }
    Arena arena;
    Shader shader(arena);
    Warnings warnings;
    const Function before = parse(locals + code, shader, Effort::Simplify);
    try {
      return std::string(promoteLocals(before, Effort::Simplify, warnings).spaces.has(Space::Local) ? "kept" : "gone");
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  EXPECT_EQ(promote(2), "gone");
  EXPECT_NE(promote(600).find("would become values"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Each, Passes, testing::ValuesIn(kPasses), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Each, PassCases, testing::ValuesIn(kPasses), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Rare, PassCases, testing::ValuesIn(kRarePasses), testing::PrintToStringParamName());

}  // namespace
}  // namespace wavecc::opt

// The search for ordinary values that LLVM's allocator moves while all lanes are on.
#include "llvm/whole_wave.h"

#include <gmock/gmock.h>

#include "harness/assembler.h"
#include "isa/encoding/decode.h"
#include "random/generator.h"
#include "random/host.h"
#include "random/trial.h"

namespace wavecc {
namespace {

// `ordinary` runs with the shader's lanes, and then `wholeWave` with all.
bool isFaulty(const std::string& ordinary, const std::string& wholeWave) {
  const target::Chip& chip = *target::findChip("gfx1100");
  const std::vector<uint32_t> words = harness::assemble(
      chip, 64,
      ordinary + "\ns_or_saveexec_b64 s[0:1], -1\n" + wholeWave + "\ns_mov_b64 exec, s[0:1]\nv_mov_b32 v9, 0");
  std::vector<isa::Instruction> code;
  for (std::span rest(words); !rest.empty();) {
    const std::optional<isa::Decoded> decoded = isa::decode(chip, rest);
    if (!decoded) throw std::runtime_error("an unknown instruction");
    code.push_back(decoded->slots[0]);
    rest = rest.subspan(decoded->words);
  }
  return llvm::movesValuesOfInactiveLanes(code, 64);
}

TEST(WholeWave, CopiesSpillsAndReloadsOfOrdinaryRegistersAreFaults) {
  EXPECT_TRUE(isFaulty("v_mov_b32 v1, 1", "v_mov_b32 v1, v2"));
  EXPECT_TRUE(isFaulty("v_mov_b32 v1, 1", "scratch_load_b64 v[0:1], off, s2"));
  EXPECT_TRUE(isFaulty("v_mov_b32 v1, 1", "scratch_store_b32 off, v1, s2"));
  EXPECT_TRUE(isFaulty("", "v_mov_b32 v9, v2"));
}

TEST(WholeWave, RegistersOfItsOwnAndThoseOfSpilledSgprsAreNoFault) {
  EXPECT_FALSE(isFaulty("v_mov_b32 v1, 1", "v_cndmask_b32 v2, 0, v1, s[0:1]"));
  EXPECT_FALSE(isFaulty("v_writelane_b32 v1, s4, 0", "scratch_store_b32 off, v1, s2"));
}

// At the lowest limits, LLVM 22 reloads a VGPR of this program within a scan, under a divergent branch.
TEST(WholeWave, AFaultUnderALimitLiftsTheLimit) {
  const random::Program program = random::generate(14);
  const harness::Job job = random::jobFor(program);
  const harness::Configuration configuration{
      .chip = "gfx1100", .waveSize = 64, .fewestRegisters = true, .usesLlvm = true};
  const random::Trial trial = random::attempt(job, random::runOnHost({&program, 1})[0], {&configuration, 1});
  if (trial.failure) ADD_FAILURE() << trial.failure->message;
  EXPECT_THAT(harness::run(job, configuration).warnings, testing::HasSubstr("left aside"));
}

}  // namespace
}  // namespace wavecc

// The emulator and the checker share no code that judges waits, so each is a witness for the other.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "check/check.h"
#include "clang_kernels.h"
#include "isa/encoding/decode.h"
#include "isa/waitcnt.h"

namespace wavecc::emulator {
namespace {

bool checkerObjects(const object::CodeObject& object, const object::Symbol& code, uint32_t waveSize) {
  return std::ranges::count(check::checkCode(*object.chip, waveSize, object.codeOf(code)),
                            check::Finding::Kind::MissingWait, &check::Finding::kind) > 0;
}

bool emulatorObjects(const object::CodeObject& object, const std::string& kernel) {
  const std::optional<Fault> fault = runOnEmulator(object, kernel, {.threads = 1}).result.fault;
  return fault && fault->kind == Fault::Kind::MissingWait;
}

TEST(CutWait, MakesTheEmulatorAndTheCheckerBothObject) {
  constexpr uint32_t kNop = 0xbf800000;
  for (const Configuration& configuration : kEveryGeneration) {
    object::CodeObject object = readKernels(configuration);
    uint32_t cuts = 0;
    // These have no branches and no fences, so each of their waits is needed.
    for (const std::string kernel : {"unalignedAccess", "constantTables", "products"}) {
      SCOPED_TRACE(configuration.name() + " " + kernel);
      const object::Symbol& code = *std::ranges::find(object.symbols, kernel, &object::Symbol::name);
      EXPECT_FALSE(checkerObjects(object, code, configuration.waveSize));

      const Words words = object.codeOf(code);
      for (size_t at = 0; at < words.size();) {
        const isa::Decoded decoded = isa::decode(*object.chip, std::span(words).subspan(at)).value();
        if (const std::optional<isa::Wait> wait = isa::waitOf(*object.chip, decoded.slots[0])) {
          std::memcpy(&object.image[code.address + 4 * at], &kNop, 4);
          const bool objects = emulatorObjects(object, kernel);
          // On gfx6, clang waits for a store's data even when the whole store has finished.
          EXPECT_TRUE(objects || (*wait)[isa::Counter::Exp] != isa::Wait::kNoWait) << 4 * at;
          EXPECT_EQ(checkerObjects(object, code, configuration.waveSize), objects) << 4 * at;
          std::memcpy(&object.image[code.address + 4 * at], &words[at], 4);
          cuts += objects;
        }
        at += decoded.words;
      }
    }
    EXPECT_GE(cuts, 10U);
  }
}

}  // namespace
}  // namespace wavecc::emulator

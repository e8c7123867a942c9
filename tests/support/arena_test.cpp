#include "support/arena.h"

#include <gtest/gtest.h>

#include "support/diagnostic.h"

namespace wavecc {
namespace {

TEST(Arena, RefusesToPassAGibibyteAndWorksAfterAReset) {
  constexpr size_t kQuarter = size_t{256} << 20;
  Arena arena;
  for (int i = 0; i < 2; ++i) arena.allocate<char>(kQuarter);
  EXPECT_THROW(arena.allocate<char>(2 * kQuarter + 1), Error);
  arena.reset();
  EXPECT_NO_THROW(arena.allocate<char>(2 * kQuarter + 1));
}

#ifndef __SANITIZE_ADDRESS__  // There it keeps nothing, so that stale pointers are caught.
TEST(Arena, ReusesItsMemoryAfterAReset) {
  Arena arena;
  const auto fill = [&] {
    for (int i = 0; i < 5; ++i) arena.allocate<char>(700'000);
  };
  fill();
  const size_t reserved = arena.bytesReserved();
  for (int round = 0; round < 10; ++round) {
    arena.reset();
    fill();
  }
  EXPECT_EQ(arena.bytesReserved(), reserved);
}

TEST(Arena, KeepsTheSamePartOfTooMuchMemory) {
  constexpr size_t kHuge = size_t{80} << 20;
  Arena arena;
  arena.allocate<char>(kHuge);
  arena.reset();
  const size_t kept = arena.bytesReserved();
  EXPECT_LT(kept, kHuge);
  char* const first = arena.allocate<char>(kept);
  first[kept / 2] = 'x';
  arena.allocate<char>(kHuge);
  arena.reset();
  EXPECT_EQ(arena.bytesReserved(), kept);
  // Memory that had gone back to the system would be blank.
  EXPECT_EQ(arena.allocate<char>(kept)[kept / 2], 'x');
}
#endif

}  // namespace
}  // namespace wavecc

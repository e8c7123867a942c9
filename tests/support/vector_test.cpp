#include "support/vector.h"

#include <gtest/gtest.h>

namespace wavecc {
namespace {

TEST(Vector, KeepsItsElementsWhileItGrows) {
  Arena arena;
  Vector<uint32_t> numbers(arena);
  for (uint32_t i = 0; i < 1'000'000; ++i) numbers.push(3 * i);
  ASSERT_EQ(numbers.size(), 1'000'000U);
  for (uint32_t i = 0; i < numbers.size(); i += 997) EXPECT_EQ(numbers[i], 3 * i);
}

TEST(Vector, MayPushItsOwnElement) {
  Arena arena;
  Vector<uint32_t> numbers(arena, 4, 7);
  numbers.push(numbers[0]);
  EXPECT_EQ(numbers.back(), 7U);
}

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

}  // namespace
}  // namespace wavecc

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

}  // namespace
}  // namespace wavecc

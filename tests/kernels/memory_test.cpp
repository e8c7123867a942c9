#include <gtest/gtest.h>

#include "lanes.h"

namespace wavecc::test {
namespace {

TEST(Memory, PointersBehaveAsOnTheHost) { expectSameAsHost({readSource("pointers.cl")}); }

TEST(Memory, LayoutsAndVariablesAreAsOnTheHost) { expectSameAsHost({readSource("layout.cl")}); }

TEST(Memory, CopiesAreAsOnTheHost) { expectSameAsHost({readSource("copies.cl")}); }

}  // namespace
}  // namespace wavecc::test

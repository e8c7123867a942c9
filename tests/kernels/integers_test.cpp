#include <gtest/gtest.h>

#include "lanes.h"

namespace wavecc::test {
namespace {

TEST(Integers, ConversionsAreAsOnTheHost) { expectSameAsHost({readSource("integers.cl")}); }

}  // namespace
}  // namespace wavecc::test

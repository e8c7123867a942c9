// Formats come from a code object, and records from a kernel, so neither can be trusted.
#include "runner/printf.h"

#include <gtest/gtest.h>

#include <vector>

#include "support/diagnostic.h"

namespace wavecc::runner {
namespace {

// So many calls, each with the argument 1.
std::string printed(const std::string& format, uint32_t calls) {
  std::vector<uint32_t> buffer(2 + 2 * calls, 1);
  buffer[0] = buffer[1] = 8 * calls;
  const std::string formats[] = {"1:1:4:" + format};
  return readPrintfBuffer(std::as_bytes(std::span(buffer)), formats);
}

TEST(Printf, RefusesAHugeWidthOrPrecision) {
  EXPECT_EQ(printed("%4.2d", 2), "  01  01");
  for (const char* format : {"%2000000000d", "%.2000000000f", "%99999999999d"})
    EXPECT_THROW(printed(format, 1), Error) << format;
}

TEST(Printf, RefusesHugeText) { EXPECT_THROW(printed(std::string(1 << 16, '.'), 5000), Error); }

}  // namespace
}  // namespace wavecc::runner

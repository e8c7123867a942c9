// Random graphs of gotos, most of them irreducible. WAVECC_GOTO_PROGRAMS sets how many sources are tried.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "lanes.h"

namespace wavecc::test {
namespace {

constexpr uint32_t kKernelsPerSource = 24;

class GraphWriter {
 public:
  explicit GraphWriter(uint32_t seed) : random_(seed) {}

  // `u` is the same in all lanes for as long as they stay together. Every branch back costs fuel, so each graph ends.
  std::string kernel(uint32_t index) {
    blockCount_ = 2 + below(14);
    std::string text = fmt::format(
        "KERNEL(graph{}) {{\n  uint a = IN[0], b = IN[1], c = IN[2], u = allIn[{}], fuel = 8, w[2] = {{1, 2}};\n"
        "  uint* p = w;\n",
        index, index);
    for (block_ = 0; block_ < blockCount_; ++block_) {
      text += fmt::format("L{}:\n", block_);
      for (uint32_t count = below(3); count > 0; --count) text += statement();
      text += terminator();
    }
    return text +
           fmt::format("L{}:\n  OUT[0] = a; OUT[1] = b; OUT[2] = c; OUT[3] = u; OUT[4] = *p + w[1];\n}}\n", block_);
  }

 private:
  uint32_t below(uint32_t limit) { return uint32_t(random_() % limit); }
  char variable() { return "abcu"[below(4)]; }

  std::string statement() {
    const uint32_t number = below(1000);
    const char source = variable();
    switch (below(7)) {
      case 0: return fmt::format("  u = u * 2654435761u + {};\n", number);
      case 1: return fmt::format("  OUT[{}] += {};\n", 5 + number % 11, source);
      case 2: return "  { uint t = a; a = b; b = t; }\n";
      case 3: return fmt::format("  *p += {}; p = &w[{}];\n", source, number % 2);
      default: return fmt::format("  {0} = ({0} ^ {1} >> 3) * 747796405u + {2};\n", "abc"[below(3)], source, number);
    }
  }

  std::string jump() {
    const uint32_t target = below(3) ? block_ + 1 + below(std::min(4U, blockCount_ - block_)) : below(blockCount_ + 1);
    if (target > block_) return fmt::format("goto L{};", target);
    return fmt::format("{{ if (fuel) {{ --fuel; goto L{}; }} }}", target);
  }

  std::string terminator() {
    const char tested = variable();
    const uint32_t shift = 8 + below(16);
    switch (below(8)) {
      case 0: return "";
      case 1: return fmt::format("  if (({} >> {} & 7) == 0) {{ OUT[0] = c | 1; return; }}\n", tested, shift);
      case 2: {
        std::string text = fmt::format("  switch ({} >> {} & 7) {{\n", tested, shift);
        for (const char* label : {"case 0: case 5:", "case 1:", "case 2: a += 3; case 7:"})
          text += fmt::format("    {} {}\n", label, jump());
        return text + "  }\n";
      }
      default: return fmt::format("  if ({} >> {} & 1) {}\n", tested, shift, jump());
    }
  }

  std::mt19937 random_;
  uint32_t blockCount_ = 0;
  uint32_t block_ = 0;
};

TEST(Gotos, RandomGraphsGiveTheHostsResults) {
  const char* setting = std::getenv("WAVECC_GOTO_PROGRAMS");
  const auto count = uint32_t(setting ? std::stoul(setting) : 1);
  for (uint32_t seed = 1; seed <= count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    GraphWriter writer(seed);
    std::string source;
    for (uint32_t i = 0; i < kKernelsPerSource; ++i) source += writer.kernel(i);
    // llvm-spirv refuses the narrow integers that the optimiser makes of these switches.
    expectSameAsHost({source}, 3);
    if (HasFailure()) FAIL() << source;
  }
}

}  // namespace
}  // namespace wavecc::test

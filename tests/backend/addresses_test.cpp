// Accesses whose immediates lie at the ends of their range.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "lane_program.h"

namespace wavecc::backend {
namespace {

TEST(Addresses, TheLastPartOfAGlobalAccessMayLiePastTwoGibibytes) {
  struct Case {
    const char* load;
    unsigned dword;
  };
  // The back end splits the first two, and lowering the others.
  constexpr Case kCases[] = {{"b96 = Load Global %base[0 + 0x7ffffffc] ReadOnly", 2},
                             {"b256 = Load Global %base[%none + 0x7ffffffc] ReadOnly", 7},
                             {"b256 = Load Global %base[%none + 0x7ffffffc] Volatile", 7},
                             {"b64 = Load Global %base[%none + 0x7ffffffc] align 2 Volatile", 1}};
  for (const harness::Mode& mode : harness::modes()) {
    if (mode.waveSize != 64) continue;  // A second wave would read what the first has written.
    for (const Case& each : kCases) {
      // The compiler cannot tell that %zero and %none are 0.
      const std::string body = fmt::format(R"(
        %low:b32 = Extract %buffer
        %flagged:b32 = Extract %buffer at 4
        %high = And %flagged, 0xffff
        %start = Collect %low, %high
        %same = Eq %u, %w
        %back = Select %same, 0:b64, 0x7ffffffc:b64
        %zero = Select %same, 4, 0
        %none = And %zero, %at
        %base = Sub %start, %back
        %wide:{}
        %first:b32 = Extract %wide
        %last:b32 = Extract %wide at {}
        %result = Sub %last, %first)",
                                           each.load, 4 * each.dword);
      expectLikeHost(mode, body, [&](const LaneInputs& in) { return in.wave[each.dword] - in.wave[0]; });
    }
  }
}

}  // namespace
}  // namespace wavecc::backend

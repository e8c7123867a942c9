#include <gmock/gmock.h>

#include "formats/state_file.h"
#include "support/diagnostic.h"

namespace wavecc::formats {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(StateFile, MayRepeatAFieldOnlyInAnotherObject) {
  const State state = parseState(R"({"version": 1, "layout": [{"binding": 3, "type": "sampler", "offset": 0},
                                                             {"binding": 4, "type": "sampler", "offset": 16}]})");
  EXPECT_EQ(state.layout.value().at(1).binding, 4U);
  EXPECT_THAT([] { parseState(R"({"version": 1, "graphics": {"samples": 2, "targets": [{}], "samples": 4}})"); },
              ThrowsMessage<Error>(HasSubstr("the field samples twice")));
}

TEST(StateFile, ThatNestsDeeplyIsRefusedLikeAnyOther) {
  const std::string text = R"({"version": 1, "layout": )" + std::string(200'000, '[') + std::string(200'000, ']') + '}';
  EXPECT_THAT([&] { parseState(text); }, ThrowsMessage<Error>(HasSubstr("layout[0] must be an object")));
}

}  // namespace
}  // namespace wavecc::formats

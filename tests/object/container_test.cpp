#include "object/container.h"

#include <gtest/gtest.h>

#include "support/diagnostic.h"

namespace wavecc::object {
namespace {

StoredShader sample() {
  return {.chip = target::findChip("gfx1100"),
          .waveSize = 32,
          .workgroupSize = {8, 4, 2},
          .addressWindow = 0xffff'8000'0000'0000,
          .executableBytes = 4,
          .constantDataOffset = 8,
          .registers = {.rsrc2 = 0x84, .scratchBytesPerWave = 256},
          .arguments = {{.kind = 1, .registerCount = 1}},
          .bindings = {{.binding = 1}, {.binding = 7, .stride = 16}},
          .code = {0xbfb00000, 0xbf9f0000, 42},
          .name = "Fragment Shader",
          .registerValues = {0xb028, 7},
          .partKey = "key"};
}

Container read(const std::string& file) { return readContainer(std::as_bytes(std::span(file))); }

TEST(Container, KeepsEveryField) {
  const std::string file = writeContainer({sample(), sample()});
  const Container both = read(file);
  const StoredShader& copy = both.at(1);
  EXPECT_EQ(copy.chip->name, "gfx1100");
  EXPECT_EQ(copy.bindings.at(1).binding, 7U);
  EXPECT_EQ(copy.code, sample().code);
  EXPECT_EQ(copy.name, "Fragment Shader");
  EXPECT_EQ(copy.registerValues, sample().registerValues);
  EXPECT_EQ(writeContainer(both), file);
}

TEST(Container, IsRefusedIfAnyByteIsChangedOrMissing) {
  const std::string file = writeContainer({sample()});
  for (size_t at = 0; at < file.size(); ++at) {
    std::string changed = file;
    changed[at] ^= 1;
    EXPECT_THROW(read(changed), Error) << at;
    EXPECT_THROW(read(file.substr(0, at)), Error) << at;
  }
}

TEST(Container, IsRefusedIfItsCodeIsShorterThanItClaims) {
  Container container = {sample()};
  container[0].code.resize(1);
  EXPECT_THROW(read(writeContainer(container)), Error);
}

}  // namespace
}  // namespace wavecc::object

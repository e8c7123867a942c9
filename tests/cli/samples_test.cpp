// Files as released versions wrote them, which every later one must read. Never write one again: add another.
#include "command.h"
#include "frontend/input.h"

namespace wavecc::cli {
namespace {

class Samples : public Command {
 protected:
  std::string take(const std::string& name) const {
    folder.write(name, frontend::readInput("samples/" + name).bytes);
    return folder.read(name);
  }
};

// It is scale.comp for gfx1100, with a bias of 0.5.
TEST_F(Samples, AComputeContainerOfVersion3Runs) {
  std::string bytes = take("scale-3.bin");
  EXPECT_EQ(succeed("run scale-3.bin --push f32:3 --buffer 0:0=f32:1,2 --buffer 0:1=zeros:8 --print 0:1=f32"),
            "3.5\n6.5\n");
  bytes[4] = 99;
  folder.write("future.bin", bytes);
  expectRefusal("run future.bin", 1, "has version 99");
}

TEST_F(Samples, AGraphicsContainerOfVersion3HasBothOfItsShaders) {
  take("triangle-3.bin");
  const std::string text = succeed("disasm triangle-3.bin --gpu gfx1030 --wave 64");
  for (const char* part : {"geometry:", "exp pos0 v0, v1, v2, v3 done", "pixel:", "exp mrt0 v1, v1, v0, v0"})
    EXPECT_PRED2(contains, text, part);
}

TEST_F(Samples, AStateOfVersion1KeepsEveryField) {
  const std::vector<std::string> lines = split(take("state-1.json"), '\n');
  for (const std::string name : {"triangle.vert", "triangle.frag"})
    folder.write(name, frontend::readInput("../../examples/" + name).bytes);
  const std::string printed = succeed("compile triangle.vert triangle.frag --state state-1.json --print-state");
  // A later version may have more fields among them.
  size_t place = 0;
  for (const std::string& line : lines) {
    if (contains(line, "\"version\"")) continue;
    place = printed.find(line.substr(0, line.find(',')), place);
    ASSERT_NE(place, std::string::npos) << line;
  }
  folder.write("future.json", R"({"version": 99})");
  expectRefusal("compile scale.comp --state future.json", 1, "version is 99");
}

TEST_F(Samples, StatisticsKeepTheirNamesAndMatchTodays) {
  take("statistics-1.json");
  const std::vector<std::string> columns = split(split(take("statistics.csv"), '\n').at(0), ',');
  const std::string same = succeed("diff statistics-1.json statistics.csv --fail-above 0%");
  EXPECT_PRED2(contains, same, "1 shader compared, of which 0 changed");
  EXPECT_PRED2(contains, same, "Estimated cycles  385  385");

  const std::string today = succeed("compile scale.comp --stats=json");
  EXPECT_PRED2(contains, wavecc("diff statistics-1.json -", today).output, "1 shader compared");
  for (const std::string& column : columns)
    EXPECT_EQ(contains(today, '"' + column + "\":"), column != "Microseconds") << column;
}

}  // namespace
}  // namespace wavecc::cli

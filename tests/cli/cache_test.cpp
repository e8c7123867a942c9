#include <cstdlib>
#include <filesystem>

#include "command.h"

namespace wavecc::cli {
namespace {

namespace fs = std::filesystem;

class Cache : public Command {
 protected:
  Cache() { tool("glslangValidator --target-env vulkan1.3 scale.comp -o scale.spv"); }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> found;
    for (const fs::path& file : fs::directory_iterator(cacheHome.pathOf("wavecc")))
      if (file.extension() == ".wavecc") found.push_back(file);
    return found;
  }
};

TEST_F(Cache, IsUsedByDefault) {
  const std::string expected = succeed("compile scale.spv -S --stats --no-cache");
  EXPECT_EQ(succeed("compile scale.spv -S --stats"), expected);
  ASSERT_EQ(entries().size(), 1U);
  // A compile would put a new file in its place.
  fs::create_hard_link(entries()[0], cacheHome.pathOf("link"));
  EXPECT_EQ(succeed("compile scale.spv -S --stats"), expected);
  EXPECT_EQ(fs::hard_link_count(entries().at(0)), 2U);

  EXPECT_NE(succeed("compile scale.spv -S --stats --spec 7=2"), expected);
  EXPECT_EQ(entries().size(), 2U);
  EXPECT_PRED2(contains, wavecc("batch .").errors, "with the cache");
  EXPECT_GT(entries().size(), 2U);
}

TEST_F(Cache, IsLeftAloneOnRequestAndByValidationAndTraces) {
  for (const char* line : {"compile scale.spv --no-cache", "compile scale.spv --validate",
                           "compile scale.spv --print-ir=all", "batch . --no-cache --repeat 2", "batch . --validate"}) {
    EXPECT_EQ(wavecc(line).status, 0) << line;
    ASSERT_TRUE(cacheHome.names().empty()) << line;
  }
  setenv("WAVECC_NO_CACHE", "1", 1);
  succeed("check scale.spv");
  EXPECT_TRUE(cacheHome.names().empty());
}

TEST_F(Cache, NoticesAHeaderThatChangesOrHidesAnother) {
  folder.write("k.cl", "#include \"k.h\"\nkernel void k(global int* p) { *p = K; }\n");
  int value = 0;
  for (const char* header : {"far/k.h", "far/k.h", "near/k.h", "k.h"}) {
    const std::string text = std::to_string(++value) + '\n';
    folder.write(header, "#define K " + text);
    EXPECT_EQ(succeed("run k.cl -I near -I far --global 1 --arg zeros:4 --print 0=i32"), text) << header;
  }
}

}  // namespace
}  // namespace wavecc::cli

// Slips in naming an output, none of which may cost a file.
#include <filesystem>

#include "command.h"

namespace wavecc::cli {
namespace {

namespace fs = std::filesystem;

class Output : public Command {
 protected:
  frontend::Outcome shell(const std::string& line) const {
    return frontend::runProgram({.program = frontend::findProgram("sh").value(),
                                 .arguments = {"-c", "\"$0\" " + line, WAVECC_COMMAND},
                                 .folder = folder.path()});
  }
};

TEST_F(Output, NeverReplacesAnInput) {
  folder.write("state.json", R"({"version": 1})");
  folder.write("blur.h", "void main() {}\n");
  folder.write("blur.comp", "#version 450\n#include \"blur.h\"\n");
  folder.write("list.txt", "module module.bin\n");
  tool("glslangValidator --target-env vulkan1.3 scale.comp -o module.bin");
  const struct {
    const char *line, *file;
    int status;
  } rows[] = {
      {"compile scale.comp --state state.json -o state.json", "state.json", 2},
      {"report scale.comp --state state.json -o state.json", "state.json", 2},
      {"compile blur.comp --header blur.h", "blur.h", 2},
      {"compile -o blur.comp scale.comp", "blur.comp", 2},
      {"compile - -o module.bin < module.bin", "module.bin", 2},
      {"batch list.txt --csv module.bin", "module.bin", 2},
      {"batch list.txt --dump .", "module.bin", 1},
  };
  for (const auto& [line, file, status] : rows) {
    const std::string before = folder.read(file);
    const frontend::Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_PRED2(contains, outcome.errors, "would replace") << line;
    EXPECT_EQ(folder.read(file), before) << line;
  }
}

TEST_F(Output, ThatIsNamedTwiceOrCannotBeWrittenIsRefused) {
  const std::vector<std::string> before = folder.names();
  expectRefusal("compile scale.comp -o a --header ./a", 2, "two outputs");
  expectRefusal("compile scale.comp -o a --depfile a", 2, "two outputs");
  expectRefusal("run scale.comp --buffer 0:0=zeros:8 --buffer 0:1=zeros:8 --save 0:0=a --save 0:1=a", 2, "two outputs");
  expectRefusal("batch scale.comp --csv .", 1, "Is a directory");
  expectRefusal("batch scale.comp --dump scale.comp", 1, "scale.comp: error: cannot write");
  expectRefusal("compile scale.comp -o /dev/full", 1, "No space left");
  succeed("compile scale.comp -o /dev/null --header /dev/null");
  EXPECT_EQ(folder.names(), before);
}

TEST_F(Output, KeepsPermissionsLinksAndWhatALogHolds) {
  const std::string assembly = succeed("compile scale.comp -S");
  const fs::perms owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("private.s", "old"), owner);
  succeed("compile scale.comp -S -o private.s");
  EXPECT_EQ(folder.read("private.s"), assembly);
  EXPECT_EQ(fs::status(folder.pathOf("private.s")).permissions(), owner);

  fs::create_symlink("target.s", folder.pathOf("link.s"));
  succeed("compile scale.comp -S -o link.s");
  EXPECT_EQ(folder.read("target.s"), assembly);

  folder.write("log", "old\n");
  EXPECT_EQ(shell("compile scale.comp -S -o /dev/stdout >> log").status, 0);
  EXPECT_EQ(folder.read("log"), "old\n" + assembly);
}

}  // namespace
}  // namespace wavecc::cli

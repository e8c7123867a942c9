// What keeps start-up short: commands that load on demand, and options that are declared on demand.
#include <filesystem>

#include "command.h"

namespace wavecc::cli {
namespace {

namespace fs = std::filesystem;

// A copy of the program and the library, without the module.
class WithoutModule : public Command {
 protected:
  WithoutModule() {
    fs::create_directory(root_ / "bin");
    fs::create_directory(root_ / "lib");
    fs::copy_file(WAVECC_COMMAND, root_ / "bin/wavecc");
    const fs::path libraries = fs::path(WAVECC_COMMAND).parent_path() / "../lib";
    for (const fs::path& file : fs::directory_iterator(libraries))
      if (file.filename().string().starts_with("libwavecc.so.")) fs::copy_file(file, root_ / "lib" / file.filename());
  }

  frontend::Outcome copy(std::string_view line) const {
    return frontend::runProgram({.program = root_ / "bin/wavecc", .arguments = split(line, ' '), .folder = root_});
  }

  void putInPlaceOfModule(const fs::path& file) const {
    fs::copy_file(root_ / file, root_ / "lib/libwavecc-commands.so");
  }

 private:
  fs::path root_ = folder.path();
};

TEST_F(WithoutModule, CompileStillWorks) {
  const frontend::Outcome outcome = copy("compile scale.comp -S");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_TRUE(contains(outcome.output, "s_endpgm"));
}

TEST_F(WithoutModule, OtherCommandsNameWhatIsMissing) {
  const frontend::Outcome outcome = copy("disasm scale.comp");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors, "lib/libwavecc-commands.so: cannot open")) << outcome.errors;
}

TEST_F(WithoutModule, AnotherLibraryInItsPlaceIsRefused) {
  putInPlaceOfModule("lib/libwavecc.so.0");
  const frontend::Outcome outcome = copy("disasm scale.comp");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors, "is not the module of this version")) << outcome.errors;
}

TEST_F(Command, TakesOptionsThatNoWordOfTheLineStartsWith) {
  succeed("compile scale.comp -S --output=apart.s --gpu=gfx900");
  succeed("compile scale.comp --gpu gfx900 -So joined.s");
  EXPECT_TRUE(contains(folder.read("joined.s"), "s_endpgm"));
  EXPECT_EQ(folder.read("joined.s"), folder.read("apart.s"));
  EXPECT_TRUE(contains(succeed("compile --help"), "--address-window"));
}

TEST_F(Command, StartsWithoutTheLibraryForImages) {
  const std::string libraries = tool("ldd " WAVECC_COMMAND).output;
  EXPECT_TRUE(contains(libraries, "libwavecc.so"));
  EXPECT_FALSE(contains(libraries, "libpng"));
}

}  // namespace
}  // namespace wavecc::cli

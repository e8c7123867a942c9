// The command as a step of someone's build.
#include <filesystem>

#include "command.h"
#include "frontend/input.h"

namespace wavecc::cli {
namespace {

class InABuild : public Command {
 protected:
  InABuild() {
    folder.write("a b/my $#.h", "#include \"deep.h\"\n");
    folder.write("a b/deep.h", "#define VALUE 1234\n");
    folder.write("src/fill.comp", R"(#version 450
      #include "../a b/my $#.h"
      layout(binding = 0) buffer Out { uint result; };
      void main() { result = VALUE; })");
    folder.write("src/fill.cl", "#include \"../a b/my $#.h\"\nkernel void fill(global int* p) { *p = VALUE; }\n");
  }

  // `build` makes out.s from a source that has VALUE.
  void expectRebuilds(const std::string& build) const {
    folder.write("a b/deep.h", "#define VALUE 0x1234\n");
    tool("rm -f out.s");
    tool(build);
    EXPECT_PRED2(contains, folder.read("out.s"), "0x1234");
    EXPECT_FALSE(contains(tool(build).output, "--depfile"));
    tool("touch -d yesterday out.s src/fill.comp src/fill.cl");
    folder.write("a b/deep.h", "#define VALUE 0x4321\n");
    tool(build);
    EXPECT_PRED2(contains, folder.read("out.s"), "0x4321");
  }
};

TEST_F(InABuild, MakeAndNinjaCompileAgainWhenAnIncludedFileChanges) {
  for (const std::string source : {"src/fill.comp", "src/fill.cl"}) {
    const std::string command = "'" WAVECC_COMMAND "' compile " + source + " -S -o out.s --depfile out.d\n";
    folder.write("Makefile", "out.s:\n\t" + command + "-include out.d\n");
    folder.write("build.ninja", "rule wavecc\n  depfile = out.d\n  command = " + command + "build out.s: wavecc\n");
    expectRebuilds("make");
    expectRebuilds("ninja");
  }
}

TEST_F(InABuild, ADependencyFileHasEveryInputAndComesOnlyWithItsTarget) {
  folder.write("state.json", R"({"version": 1})");
  succeed("compile src/fill.comp --state state.json -o out.bin --header out.h --depfile out.d");
  const std::string deep = R"(src/../a\ b/deep.h)";
  const std::string odd = R"(src/../a\ b/my\ $$\#.h)";
  EXPECT_EQ(folder.read("out.d"),
            "out.bin out.h: src/fill.comp state.json " + deep + ' ' + odd + '\n' + deep + ":\n" + odd + ":\n");
  expectRefusal("compile scale.comp --depfile new.d", 2, "give -o or --header");
  expectRefusal("compile scale.comp -o out.bin --depfile scale.comp", 2, "would replace the input");
  const std::vector<std::string> before = folder.names();
  expectRefusal("compile scale.comp --entry other -o new.bin --depfile new.d", 1, "other");
  EXPECT_EQ(folder.names(), before);
}

TEST_F(InABuild, InputsMayComeFromStandardInput) {
  tool("glslangValidator --target-env vulkan1.3 scale.comp -o scale.spv");
  succeed("compile scale.comp -o scale.bin");
  const std::string expected = succeed("disasm scale.comp");
  for (const std::string& bytes : {folder.read("scale.comp"), folder.read("scale.spv"), folder.read("scale.bin"),
                                   tool("spirv-dis scale.spv").output})
    EXPECT_EQ(wavecc("disasm -", bytes).output, expected);
  for (const std::string name : {"src/fill.comp", "src/fill.cl"})
    EXPECT_EQ(wavecc("disasm stdin:" + name, folder.read(name)).output, succeed("disasm " + name));
  EXPECT_PRED2(contains, wavecc("batch - --csv -", "piped scale.spv\n").output, "\npiped,Compute Shader,");
  EXPECT_PRED2(contains, wavecc("compile -", "kernel void k() {}").errors, "such as stdin:a.cl");
}

TEST_F(InABuild, AHeaderHoldsWhatTheLibraryGivesACallback) {
  folder.write("lit.vert", frontend::readInput("../../examples/triangle.vert").bytes);
  folder.write("lit.frag", frontend::readInput("../../examples/triangle.frag").bytes);
  succeed("compile scale.comp --wave 32 --header 2x.h");
  succeed("compile lit.vert lit.frag --gpu gfx1100 --header lit.h");
  folder.write("use.c", R"(#include <stdio.h>
#include "2x.h"
#include "lit.h"
int main(void) {
  const wavecc_executable* scale = shader_2x_executables[0];
  const wavecc_executable* pixel = lit_executables[lit_executable_count - 1];
  printf("%s %u %u %u %u %u|", scale->chip, scale->wave_size, scale->workgroup_size[0], scale->push_constant_bytes,
         scale->layout->bindings[1]->offset, (scale->registers->rsrc2 >> 1 & 31) - scale->registers->user_sgprs);
  printf("%d %s %d %u %u|", lit_executable_count, pixel->chip, pixel->graphics->stage == WAVECC_HARDWARE_PIXEL,
         pixel->graphics->parameter_count, pixel->graphics->state->attributes[1]->offset);
  return fwrite(scale->code, scale->executable_bytes, 1, stdout) != 1;
})");
  const std::string code = assemble(succeed("disasm scale.comp --wave 32"), "gfx1030", 32);
  setenv("CPATH", std::filesystem::absolute("../../include").c_str(), 1);
  for (const std::string compiler : {"gcc -std=c99", "g++ -std=c++11 -xc++"}) {
    tool(compiler + " -Wall -Wextra -Wpedantic -Werror use.c -o use");
    const std::string output = tool("env ./use").output;
    const std::string facts = "gfx1030 32 2 4 16 0|2 gfx1100 1 1 16|";
    EXPECT_EQ(output.substr(0, facts.size()), facts);
    EXPECT_EQ(output.substr(facts.size()), code.substr(0, std::max<size_t>(output.size() - facts.size(), 32)));
  }
}

}  // namespace
}  // namespace wavecc::cli

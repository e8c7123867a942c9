#include <algorithm>

#include "command.h"

namespace wavecc::cli {
namespace {

using Names = std::vector<std::string>;

class Usage : public Command {};
class Compile : public Command {};
class Inspect : public Command {};

TEST_F(Usage, ListsGpusAndHelp) {
  EXPECT_PRED2(contains, succeed("gpus"), "gfx1100  navi31");
  EXPECT_PRED2(contains, succeed("--help"), "batch");
  EXPECT_PRED2(contains, succeed("run --help"), "--buffer");
}

TEST_F(Usage, ThatIsWrongGivesStatusTwo) {
  const std::pair<const char*, const char*> rows[] = {
      {"", "a command is needed"},
      {"build", "build"},
      {"compile", "input is required"},
      {"compile scale.comp --fast", "--fast"},
      {"compile scale.comp --gpu gfx9999", "'wavecc gpus' lists"},
      {"compile scale.comp --wave 16", "--wave"},
      {"compile scale.comp --stats=xml", "--stats"},
      {"compile scale.comp --max-vgprs 2", "--max-vgprs"},
      {"compile scale.comp --backend gcc", "no back end 'gcc'"},
      {"compile scale.comp --backend native,", "no back end ''"},
      {"compile scale.comp --address-window 0x1000", "multiple of 4 GiB"},
      {"compile scale.comp --spec 7", "ID=VALUE"},
      {"compile scale.comp --spec 7=1,5", "not a value of type f32"},
      {"compile scale.comp -o scale.comp", "would replace the input"},
      {"check scale.comp --raw", "--gpu"},
      {"batch . -j 0", "--jobs"},
  };
  for (const auto& [line, cause] : rows) expectRefusal(line, 2, cause);
}

TEST_F(Usage, ReadsNumbersWithLeadingZerosAsDecimal) {
  EXPECT_PRED2(contains, succeed("compile scale.comp --wave 032 --stats=json"), "\"Wave size\": 32");
  const std::string run = "run scale.comp --push f32:1 --buffer 0:0=zeros:80 --buffer 0:1=zeros:80 --stats --groups ";
  EXPECT_EQ(wavecc(run + "010,09").errors, wavecc(run + "10,9").errors);
}

TEST_F(Usage, IsAlsoShownByTheWordHelp) {
  EXPECT_EQ(succeed("help"), succeed("--help"));
  EXPECT_EQ(succeed("help report"), succeed("report --help"));
}

TEST_F(Usage, ThatPartsAnOptionalValueFromItsOptionIsExplained) {
  expectRefusal("compile scale.comp --stats json", 2, "write --stats=json");
  expectRefusal("report scale.comp --live sgpr", 2, "write --live=sgpr");
  EXPECT_PRED2(contains, succeed("compile --stats scale.comp"), "Instructions");
}

TEST_F(Usage, ThatIsMisspeltGetsTheNearestName) {
  folder.write("k.cl", "kernel void saxpy() {} kernel void gemm() {}");
  succeed("compile k.cl -o k.hsaco");
  const struct {
    const char* line;
    int status;
    std::string meant;
  } rows[] = {
      {"complie scale.comp", 2, "compile"},
      {"compile scale.comp --gpu nvai21", 2, "navi21"},
      {"compile scale.comp --gpu gfx1300", 2, "gfx1030"},
      {"compile scale.comp --stast=json", 2, "--stats"},
      {"compile scale.comp --max-vgpr 32", 2, "--max-vgprs"},
      {"diff a.csv b.csv --fail-above VGRPs=1%", 2, "VGPRs"},
      {"compile scale.comp --entry mian", 1, "main"},
      {"compile k.cl --entry sapxy", 1, "saxpy"},
      {"disasm k.hsaco --entry gem", 1, "gemm"},
  };
  for (const auto& row : rows) expectRefusal(row.line, row.status, "did you mean '" + row.meant + "'?");
  EXPECT_PRED2(contains, wavecc("compile scale.comp --spec bais=1").errors, "did you mean 'bias'?");
  EXPECT_FALSE(contains(wavecc("compile scale.comp --gpu voodoo").errors, "did you mean"));
  expectRefusal("--gpu gfx1100 compile scale.comp", 2, "must come after the command");
}

TEST_F(Compile, TimesItsPassesEvenIfTheResultIsCached) {
  const std::string statistics = succeed("compile scale.comp");
  const frontend::Outcome outcome = wavecc("compile scale.comp --time-passes");
  EXPECT_EQ(outcome.output, statistics);
  for (const char* pass : {"\nread ", "\nallocate "}) EXPECT_PRED2(contains, outcome.errors, pass);
}

TEST_F(Compile, GivesAssemblyThatLlvmTurnsIntoTheBytesOfTheContainer) {
  for (const std::string gpu : {"gfx1030", "gfx1100"}) {
    for (const int wave : {32, 64}) {
      const std::string line = "compile scale.comp --gpu " + gpu + " --wave " + std::to_string(wave);
      const std::string text = succeed(line + " -S --stats --no-cache --backend native");
      EXPECT_PRED2(contains, text, "; scale.comp:9");
      EXPECT_PRED2(contains, text, "; Instructions");
      EXPECT_EQ(succeed(line + " --validate -o scale.bin"), "");
      const std::string code = assemble(text, gpu, wave);
      EXPECT_GT(code.size(), 32U);
      EXPECT_PRED2(contains, folder.read("scale.bin"), code);
      EXPECT_EQ(assemble(succeed("disasm scale.bin"), gpu, wave), code);
      EXPECT_EQ(succeed("check scale.bin --strict"), "");
    }
  }
}

TEST_F(Compile, GivesTheSameCodeForEveryFormOfAShader) {
  tool("glslangValidator --target-env vulkan1.3 scale.comp -o scale.spv");
  tool("spirv-dis scale.spv -o scale.SPVASM");
  std::string windows = "\xff\xfe";
  for (const char c : std::string_view(kScaleShader))
    windows += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, 0};
  folder.write("échelle.GLSL", windows);
  folder.write("no-extension", folder.read("scale.spv"));

  std::string swapped = folder.read("scale.spv");
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  folder.write("big.comp.SPV", swapped);

  const std::string expected = succeed("disasm scale.comp --gpu NAVI31");
  for (const std::string file : {"scale.spv", "scale.SPVASM", "échelle.GLSL", "no-extension", "big.comp.SPV"}) {
    EXPECT_EQ(succeed("disasm --gpu gfx1100 " + file), expected) << file;
  }
}

TEST_F(Compile, PrintsStatisticsInEachForm) {
  EXPECT_PRED2(contains, succeed("compile scale.comp"), "\nSubgroups per SIMD");
  EXPECT_PRED2(contains, succeed("compile scale.comp --wave 32 --stats=json"), "\"Wave size\": 32");
  EXPECT_PRED2(contains, succeed("compile scale.comp --stats=csv"), "\nscale.comp,Compute Shader,");
}

TEST_F(Compile, PrintsTheIrAfterEachPassAndReadsItBack) {
  const std::string all = succeed("compile scale.comp --print-ir=all");
  EXPECT_PRED2(contains, all, succeed("compile scale.comp --print-ir"));
  folder.write("scale.ir", all.substr(0, all.find("// ---- after", 1)));
  EXPECT_EQ(succeed("run scale.ir --push f32:3 --buffer 0:0=f32:1,2 --buffer 0:1=zeros:8 --print 0:1=f32"), "3\n6\n");
}

TEST_F(Compile, TakesTheWaveSizeThatIrTextStates) {
  folder.write("narrow.ir", "wave 32\n");
  EXPECT_PRED2(contains, succeed("compile narrow.ir --stats=json"), "\"Wave size\": 32");
  expectRefusal("compile narrow.ir --wave 64", 1, "is for wave32");
}

TEST_F(Compile, KeepsToARegisterLimitAndWarnsOfTheSpill) {
  folder.write("wide.comp", R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) volatile buffer Data { mat4 m[]; };
    void main() { uint i = gl_LocalInvocationIndex; m[i] = m[i + 64] * m[i + 128]; })");
  EXPECT_PRED2(contains, succeed("compile wide.comp --stats=json"), "\"Spilled VGPRs\": 0,");
  const frontend::Outcome outcome = wavecc("compile wide.comp --max-vgprs 16 --max-sgprs 32 --stats=json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_PRED2(contains, outcome.output, "\"VGPRs\": 16,");
  EXPECT_PRED2(contains, outcome.errors, "wide.comp: warning:");
}

TEST_F(Compile, WarnsOfAConstantThatTheShaderLacks) {
  const frontend::Outcome outcome = wavecc("compile scale.comp --spec 8=1 -S");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "scale.comp: warning: there is no specialisation constant 8\n");
}

TEST_F(Compile, NamesTheFileAndTheCauseOfBadInputAndWritesNothing) {
  tool("glslangValidator --target-env vulkan1.3 scale.comp -o whole.spv");
  const std::string module = folder.read("whole.spv");
  const struct {
    std::string name, bytes, cause;
  } rows[] = {
      {"empty.spv", "", "empty.spv: error: the file is empty"},
      {"cut.spv", module.substr(0, module.size() - 16), "SPIR-V word"},
      {"odd.spv", module.substr(0, 101), "(SPIR-V word 25)"},
      {"text.spv", std::string(64, 'a'), "text.spv: error:"},
      {"typo.comp", "#version 450\nvoid main() { x = 1; }", "typo.comp:2: 'x'"},
      {"typo.spvasm", "OpNothing", "OpNothing"},
      {"typo.ir", "\n\nnothing", "line 3"},
      {"empty.ir", "", "the file is empty"},
      {"empty.cl", "", "the file is empty"},
      {"notes.txt", "a", "is not SPIR-V"},
      {"lit.mesh",
       "#version 450\n#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) "
       "out;\nvoid main() {}",
       "MeshEXT is not supported"},
      {"saxpy.cl", "kernel void k() { x; }", "undeclared identifier"},
      {"game.foz", "a", "batch takes it"},
  };
  for (const auto& row : rows) folder.write(row.name, row.bytes);
  folder.write("old.bin", "old");
  const Names before = folder.names();
  for (const auto& row : rows) expectRefusal("compile -o old.bin " + row.name, 1, row.cause);
  expectRefusal("compile missing.spv -o new.bin", 1, "missing.spv: error: cannot read the file: No such file");
  expectRefusal("compile whole.spv --entry other -o new.bin", 1, "other");
  expectRefusal("compile whole.spv -o missing/new.bin", 1, "missing/new.bin: error: cannot write");
  expectRefusal("compile whole.spv -o .", 1, "cannot write");
  EXPECT_EQ(folder.names(), before);
  EXPECT_EQ(folder.read("old.bin"), "old");
}

TEST_F(Compile, WritesThroughALink) {
  folder.write("target.s", "old");
  tool("ln -s target.s link.s");
  succeed("compile scale.comp -S -o link.s");
  EXPECT_EQ(folder.read("target.s"), succeed("compile scale.comp -S"));
}

TEST_F(Inspect, RefusesAContainerThatIsDamagedOrForAnotherTarget) {
  succeed("compile scale.comp -o scale.bin");
  folder.write("cut.bin", folder.read("scale.bin").substr(0, 100));
  expectRefusal("disasm cut.bin", 1, "checksum");
  expectRefusal("check scale.bin --gpu gfx1100", 1, "the code is for gfx1030");
  expectRefusal("run scale.bin --wave 32", 1, "the code is for wave64");
  expectRefusal("run scale.bin --spec 7=1", 1, "compiled already");
  expectRefusal("compile scale.bin", 1, "machine code already");
}

TEST_F(Inspect, FindsAMissingWaitInRawWords) {
  const std::string load = "  global_load_dword v1, v0, s[0:1]\n";
  const std::string use = "  v_mov_b32_e32 v2, v1\n  s_endpgm\n";
  folder.write("good.bin", assemble(load + "s_waitcnt vmcnt(0)\n" + use, "gfx1030", 64));
  folder.write("bad.bin", assemble(load + use, "gfx1030", 64));
  folder.write("odd.bin", "12345");
  EXPECT_EQ(succeed("check good.bin --raw --gpu gfx1030 --wave 64"), "");
  EXPECT_EQ(succeed("disasm bad.bin --raw --gpu gfx1030 --wave 64"), load + use);
  expectRefusal("check bad.bin --raw --gpu gfx1030 --wave 64", 1, "bad.bin: error: 0x8: v_mov_b32");
  expectRefusal("check good.bin --raw --gpu gfx900 --wave 32", 1, "gfx900 has no wave32");
  expectRefusal("check good.bin", 1, "need --raw");
  expectRefusal("check odd.bin --raw --gpu gfx1030", 1, "not whole words");
}

}  // namespace
}  // namespace wavecc::cli

#include "command.h"

namespace wavecc::cli {
namespace {

using Fields = std::vector<std::string>;

class Batch : public Command {
 protected:
  Batch() { tool("glslangValidator --target-env vulkan1.3 scale.comp -o scale.spv"); }

  Fields column(const std::string& file, const std::string& name) const {
    const Fields lines = split(folder.read(file), '\n');
    const Fields header = split(lines.at(0), ',');
    size_t index = 0;
    while (header.at(index) != name) ++index;
    Fields values;
    for (size_t line = 1; line < lines.size(); ++line) values.push_back(split(lines[line], ',').at(index));
    return values;
  }
};

TEST_F(Batch, WritesItsRowsInTheOrderOfTheManifest) {
  Fields names;
  std::string manifest;
  for (int number = 40; number > 0; --number) {
    manifest += names.emplace_back(std::to_string(number)) + " ../scale.spv\r\n\r\n";
  }
  folder.write("lists/all.txt", manifest);
  const frontend::Outcome outcome = wavecc("batch lists/all.txt --wave 32 -j 4 --no-cache --repeat 2 --csv new.csv");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.errors.starts_with("40 of 40 pipelines")) << outcome.errors;
  EXPECT_TRUE(folder.read("new.csv").starts_with("Pipeline,Executable,Microseconds,"));
  EXPECT_EQ(column("new.csv", "Pipeline"), names);
  EXPECT_EQ(column("new.csv", "Wave size"), Fields(40, "32"));

  folder.write("one.csv", succeed("compile scale.spv --wave 32 --stats=csv"));
  for (const char* name :
       {"Instructions", "Code size", "SGPRs", "VGPRs", "Spilled SGPRs", "Spilled VGPRs", "LDS size", "Scratch size",
        "Subgroups per SIMD", "Copies", "Branches", "VALU", "SALU", "VMEM", "SMEM"}) {
    EXPECT_EQ(column("new.csv", name), Fields(40, column("one.csv", name).at(0))) << name;
  }
}

TEST_F(Batch, GoesOnPastFailuresAndThenGivesStatusOne) {
  folder.write("cut.spv", folder.read("scale.spv").substr(0, 200));
  folder.write("all.txt", "a scale.spv\nb cut.spv\nc missing.spv\nd scale.spv scale.spv\ne scale.comp\n");
  const frontend::Outcome outcome = wavecc("batch all.txt --check --csv new.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(column("new.csv", "Pipeline"), (Fields{"a", "e"}));
  for (const char* part : {"cut.spv: error:", "missing.spv: error:", "must be alone", "3 failed"}) {
    EXPECT_PRED2(contains, outcome.errors, part);
  }
}

TEST_F(Batch, TakesAFolderAndDumpsTextThatAssemblesToTheWords) {
  folder.write("deep/again.spv", folder.read("scale.spv"));
  const frontend::Outcome outcome = wavecc("batch . --dump out --repeat 0");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(split(outcome.output, '\n').size(), 4U);
  EXPECT_EQ(assemble(folder.read("out/deep/again.spv.s"), "gfx1030", 64), folder.read("out/deep/again.spv.bin"));
}

TEST_F(Batch, TakesSeveralShadersWhoseNamesDiffer) {
  folder.write("deep/scale.spv", folder.read("scale.spv"));
  EXPECT_EQ(wavecc("batch scale.comp deep/scale.spv --csv new.csv").status, 0);
  EXPECT_EQ(column("new.csv", "Pipeline"), (Fields{"scale.comp", "scale.spv"}));
  expectRefusal("batch scale.spv deep/scale.spv", 2, "two inputs are called scale.spv");
  expectRefusal("batch scale.comp deep", 2, "must be the only input");
}

TEST_F(Batch, GivesEachPipelineToOneShard) {
  folder.write("all.txt", "a scale.spv\nb scale.spv\nc scale.spv\nd scale.spv\ne scale.spv\n");
  const std::pair<std::string, Fields> rows[] = {
      {"1/3", {"a", "d"}}, {"2/3", {"b", "e"}}, {"3/3", {"c"}}, {"5/6", {"e"}}, {"6/6", {}}};
  for (const auto& [shard, names] : rows) {
    EXPECT_EQ(wavecc("batch all.txt --csv part.csv --shard " + shard).status, 0) << shard;
    EXPECT_EQ(column("part.csv", "Pipeline"), names) << shard;
  }
  for (const std::string shard : {"0/3", "4/3", "1", "1/0", "a/b"}) expectRefusal("batch . --shard " + shard, 2, "I/N");
}

TEST_F(Batch, WithoutTimesWritesWhatCompileDoes) {
  EXPECT_EQ(wavecc("batch scale.spv --no-times --csv -").output, succeed("compile scale.spv --stats=csv"));
}

TEST_F(Batch, ShowsProgressOnATerminal) {
  const frontend::Outcome outcome = frontend::runProgram({.program = frontend::findProgram("script").value(),
                                                          .arguments = {"-qec", "'" WAVECC_COMMAND "' batch .", "log"},
                                                          .folder = folder.path()});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_PRED2(contains, outcome.output, "[1/2] 50%");
}

TEST_F(Batch, RefusesWhatItCannotDoAtAll) {
  folder.write("empty.txt", "\n");
  expectRefusal("batch empty.txt", 1, "no shaders");
  expectRefusal("batch missing.txt", 1, "missing.txt: error: cannot read");
  expectRefusal("batch . --csv missing/new.csv", 1, "cannot write");
  folder.write("outside.txt", "../a scale.spv\n");
  expectRefusal("batch outside.txt --dump out --csv new.csv", 1, "inside the folder");
}

}  // namespace
}  // namespace wavecc::cli

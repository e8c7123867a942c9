#include <gmock/gmock.h>

#include "formats/manifest.h"
#include "formats/table.h"
#include "harness/scratch_folder.h"
#include "support/diagnostic.h"

namespace wavecc::formats {
namespace {

using harness::ScratchFolder;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Pipelines = std::vector<Pipeline>;

TEST(Manifest, GivesNamesAndFilesInOrder) {
  const char* text = "# A comment\n\n  z\tone.spv  \n \t\na x\\two.vert /three.frag\n\"b c\" \"d e.spv\"\nalone.comp";
  EXPECT_EQ(parseManifest(text, "in"), (Pipelines{{"z", {"in/one.spv"}},
                                                  {"a", {"in/x/two.vert", "/three.frag"}},
                                                  {"b c", {"in/d e.spv"}},
                                                  {"alone.comp", {"in/alone.comp"}}}));
}

TEST(Manifest, NamesTheLineThatIsWrong) {
  EXPECT_THAT([] { parseManifest("a a.spv\n\nb \"b.spv", ""); }, ThrowsMessage<Error>(HasSubstr("line 3")));
  EXPECT_THAT([] { parseManifest("a a.spv\na b.spv", ""); }, ThrowsMessage<Error>(HasSubstr("lines 1 and 2")));
}

TEST(Manifest, MayComeFromWindowsAndLeaveOneFileUnquoted) {
  const ScratchFolder folder;
  const std::string shader = folder.write("flou à gauche.spv", "");
  const std::string manifest = folder.write("list.txt", "\xef\xbb\xbfleft flou à gauche.spv\r\n\r\n");
  EXPECT_EQ(findPipelines(manifest), (Pipelines{{"left", {shader}}}));
}

TEST(Manifest, DoesNotTakeAStageForAName) {
  const ScratchFolder folder;
  const std::string spaced = folder.write("my blur.comp", "");
  folder.write("a.vert", "");
  const auto parse = [&](const char* text) { return parseManifest(text, folder.path()); };
  EXPECT_THAT([&] { parse("\na.vert a.frag"); },
              ThrowsMessage<Error>(HasSubstr("line 2 starts with the shader a.vert")));
  EXPECT_EQ(parse("\"a.vert\" a.frag"), (Pipelines{{"a.vert", {folder.pathOf("a.frag")}}}));
  EXPECT_EQ(parse("a.vert out/a.vert.spv"), (Pipelines{{"a.vert", {folder.pathOf("out/a.vert.spv")}}}));
  EXPECT_EQ(parse("my blur.comp"), (Pipelines{{"my blur.comp", {spaced}}}));
}

TEST(Manifest, OfAFolderHasItsShadersByName) {
  const ScratchFolder folder;
  for (const char* name : {"z.SPV", "sub/a.comp", "b.comp.glsl", "included.glsl", "notes.txt", "sub/._a.comp"})
    folder.write(name, "");
  Pipelines expected;
  for (const char* name : {"b.comp.glsl", "sub/a.comp", "z.SPV"}) expected.push_back({name, {folder.pathOf(name)}});
  EXPECT_EQ(findPipelines(folder.path()), expected);
  EXPECT_EQ(findPipelines(folder.pathOf("z.SPV")), Pipelines{expected[2]});
}

const Table kTable = {{"Name", "VGPRs"}, {{"blur", uint64_t{8}}, {"a,\"b\"", uint64_t{256}}}};

TEST(Table, AlignsTextLeftAndNumbersRight) {
  EXPECT_EQ(toText(kTable), "Name   VGPRs\nblur       8\na,\"b\"    256\n");
  EXPECT_EQ(toTransposedText(kTable), "Name   blur  a,\"b\"\nVGPRs     8    256\n");
}

TEST(Table, QuotesCsvAndNeverWritesAFormula) {
  EXPECT_EQ(toCsv(kTable), "Name,VGPRs\nblur,8\n\"a,\"\"b\"\"\",256\n");
  EXPECT_EQ(toCsv({{"Name"}, {{"=1+1"}, {"a-b"}}}), "Name\n'=1+1\na-b\n");
}

TEST(Table, KeepsTheOrderOfColumnsInJson) {
  EXPECT_EQ(toJson({{"Name", "Copies"}, {{"\"\xff", uint64_t{3}}}}),
            "{\n  \"version\": 1,\n  \"rows\": [\n    {\n      \"Name\": \"\\\"\xef\xbf\xbd\",\n      \"Copies\": 3\n"
            "    }\n  ]\n}\n");
}

TEST(Table, KeepsTextAsTextInMarkdown) {
  EXPECT_EQ(toMarkdown({{"Name", "Change"}, {{"a|<b>\n*c*", Change{200, 201}}}}),
            "| Name | Change |\n| --- | ---: |\n| a\\|\\<b\\> \\*c\\* | +0.50% |\n");
}

}  // namespace
}  // namespace wavecc::formats

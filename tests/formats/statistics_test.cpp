#include <gmock/gmock.h>

#include "formats/csv.h"
#include "formats/statistics_file.h"
#include "support/diagnostic.h"

namespace wavecc::formats {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Names = std::vector<std::string>;

Table read(std::string_view text) {
  return parseStatistics(text, Names{"Pipeline", "Executable"}, Names{"Code size", "VGPRs"});
}

TEST(Csv, GivesBackAnyNameAndStartsNoFieldWithAFormula) {
  for (const std::string name :
       {"=1+1", "+a", "-a", "@a", " =a", "'=a", "'a", "a;=b", "a\t=b", "\"a\", b", "a\nb", " a "}) {
    const std::string field = csvField(name);
    EXPECT_EQ(parseCsv(field + ",1\n", ',').at(0).fields, (Names{name, "1"})) << field;
    EXPECT_EQ(parseCsv(field + ";1\n", ';').at(0).fields, (Names{name, "1"})) << field;
    EXPECT_NE(field.find_first_not_of("\" "), field.find_first_of("=+-@")) << field;
  }
}

TEST(Statistics, AreTheSameHoweverASpreadsheetSavedThem) {
  const Table expected = {{"Pipeline", "Code size", "VGPRs"}, {{"a, b", uint64_t{12000}, uint64_t{8}}}};
  for (const std::string& text : Names{
           toCsv(expected),
           toJson(expected),
           "VGPRs;Note;Pipeline;Code size\n8;;a, b;12000",
           "sep=;\nPipeline;Code size;VGPRs\na, b;12.000;8,00\n",
           "Pipeline;Code size;VGPRs\na, b;12\u202f000;8\n",
           "Pipeline\tCode size\tVGPRs\na, b\t12000\t8\n",
           "\"pipeline\", \"code_size\", \"vgprs\"\n\"a, b\", \"12,000\", \"8.0\"\n",
           "Our budget,,\n\nPipeline,Code size,VGPRs,\n,,,\n\"a, b\",12000,8,\n,12000,8,\n",
           "Pipeline,Code size,VGPRs\nPipeline,Code size,VGPRs\n\"a, b\",12000,8\n",
       }) {
    const Table table = read(text);
    EXPECT_EQ(table.columns, expected.columns) << text;
    EXPECT_EQ(table.rows, expected.rows) << text;
  }
}

TEST(Statistics, ThatAreUnclearAreRefusedWithTheirLine) {
  const std::pair<const char*, const char*> rows[] = {
      {"Pipeline,VGPRs\n\na,8.5\n", "line 3 has '8.5' under VGPRs"},
      {"Pipeline,VGPRs\na,1.234\n", "'1.234'"},
      {"Pipeline\tVGPRs\na\t1,000\n", "'1,000'"},
      {"Pipeline,VGPRs\na,1E+05\n", "'1E+05'"},
      {"Pipeline,VGPRs\na,-1\n", "'-1'"},
      {"Pipeline,VGPRs\na,99999999999999999999\n", "not plainly a whole number"},
      {"Pipeline,VGPRs\na,1,000\n", "line 2 has 3 fields"},
      {"Pipeline,Code size,VGPRs\na,1", "line 2 has 2 fields"},
      {"Pipeline,VGPRs\n\"a,1\n", "line 2 has a quote"},
      {"Pipeline,VGPRs,vgprs\n", "VGPRs twice"},
      {"Name,VGPRs\n", "the column Pipeline"},
      {R"({"version": 2})", "version 2"},
      {R"({"version": 1, "rows": [{"Pipeline": "a", "VGPRs": "8"}]})", "VGPRs must be a whole number"},
      {R"({"version": 1, "layout": []})", "no field rows"},
      {"{", "not JSON"},
  };
  for (const auto& row : rows) EXPECT_THAT([&] { read(row.first); }, ThrowsMessage<Error>(HasSubstr(row.second)));
}

}  // namespace
}  // namespace wavecc::formats

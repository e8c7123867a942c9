#include "command.h"

namespace wavecc::cli {
namespace {

const std::string kHeader =
    "Pipeline,Executable,Microseconds,Instructions,VGPRs,Spilled SGPRs,Spilled VGPRs,Estimated cycles,Subgroups per "
    "SIMD\n";

class Diff : public Command {
 protected:
  Diff() { folder.write("old.csv", kHeader + "a,CS,50,1000,32,0,0,5000,16\nb,CS,50,200,64,0,0,900,8\n"); }

  // With these figures for the shader a.
  int statusWith(const std::string& figures, const std::string& options) const {
    return wavecc("diff old.csv - " + options, kHeader + "b,CS,9,200,64,0,0,900,8\na,CS," + figures).status;
  }
};

TEST_F(Diff, GivesTotalsRegressionsAndWhatCameAndWent) {
  folder.write("old.csv", folder.read("old.csv") + "gone,CS,1,1,1,1,1,1,1\n");
  folder.write("new.csv", kHeader + "b,CS,7,250,48,0,0,900,10\nfresh,PS,1,1,1,1,1,1,1\na,CS,99,1010,32,0,2,5000,16\n");
  EXPECT_EQ(succeed("diff old.csv new.csv --top 2"), R"(2 shaders compared, of which 2 changed; 1 added, 1 removed

Totals:
Statistic            Old   New   Change  Helped  Hurt
Instructions        1200  1260   +5.00%       0     2
VGPRs                 96    80  -16.67%       1     0
Spilled SGPRs          0     0    0.00%       0     0
Spilled VGPRs          0     2   from 0       0     1
Subgroups per SIMD    24    26   +8.33%       1     0
Estimated cycles    5900  5900    0.00%       0     0

Worst regressions:
Shader  Statistic      Old  New   Change
a (CS)  Spilled VGPRs    0    2   from 0
b (CS)  Instructions   200  250  +25.00%
... and 1 more

Added:
Shader
fresh (PS)

Removed:
Shader
gone (CS)
)");
  const frontend::Outcome outcome = wavecc("diff old.csv new.csv --markdown --fail-above 1%");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.errors, "wavecc: error: 2 shaders went over the budget\n");
  EXPECT_PRED2(contains, outcome.output, "\n| b (CS) | Instructions | 200 | 250 | +25.00% | 1% |\n");
  EXPECT_PRED2(contains, outcome.output, "\n### Over the budget\n");
}

TEST_F(Diff, HoldsEachShaderToTheBudget) {
  const struct {
    const char *figures, *limits;
    int status;
  } rows[] = {
      {"999,1010,32,0,0,5050,16", "1%", 0},
      {"50,1007,32,0,0,5000,16", "0.7%", 0},
      {"50,1011,32,0,0,5000,16", "1%", 1},
      {"50,1000,40,0,0,5000,16", "1%", 1},
      {"50,1000,32,1,0,5000,16", "1000%", 1},
      {"50,1000,32,0,1,5000,16", "1000%", 1},
      {"50,1000,32,0,0,5051,16", "1%", 1},
      {"50,10,8,0,0,50,8", "0%", 0},
      {"50,1000,40,0,0,5000,16", "vgprs=25% --fail-above 1%", 0},
      {"50,2000,32,0,0,5000,20", "subgroups-per-simd=0%", 0},
      {"50,1000,32,0,0,5000,12", "subgroups-per-simd=0%", 1},
      {"60,1000,32,0,0,5000,16", "Microseconds=10%", 1},
      {"50,1000,32,0,0,5000,16", "1,5%", 2},
      {"50,1000,32,0,0,5000,16", "VGPRs=-1%", 2},
  };
  for (const auto& [figures, limits, status] : rows)
    EXPECT_EQ(statusWith(figures, std::string("--fail-above ") + limits), status) << figures << ' ' << limits;
  EXPECT_EQ(statusWith("50,9000,256,9,9,90000,1", ""), 0);
}

TEST_F(Diff, FailsABudgetThatChecksNothing) {
  const std::pair<const char*, const char*> rows[] = {{"Pipeline,VGPRs\nc,8\n", "no shader in common"},
                                                      {"Pipeline,VALU\na,8\n", "checks nothing"}};
  for (const auto& [text, cause] : rows) {
    const frontend::Outcome outcome = wavecc("diff old.csv - --fail-above 1%", text);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_PRED2(contains, outcome.errors, cause);
  }
  EXPECT_EQ(statusWith("50,1000,32,0,0,5000,16", "--fail-above 1% --fail-above VALU=1%"), 1);
  expectRefusal("diff old.csv", 2, "and then the new");
  expectRefusal("diff old.csv scale.comp", 1, "scale.comp: error: the file is not statistics");
}

TEST_F(Diff, ReadsABudgetThatWindowsSavedAgain) {
  folder.write("new.csv", "Pipeline,Executable,VGPRs\n'=é,CS,40\n");
  folder.write("old.csv", "\xef\xbb\xbfVGPRs;Executable;Pipeline\r\n32;CS;'=é\r\n32;;Total\r\n");
  EXPECT_PRED2(contains, succeed("diff old.csv new.csv"), "=é (CS)   VGPRs       32   40  +25.00%");
  EXPECT_PRED2(contains, succeed("diff old.csv new.csv"), "0 added, 0 removed");
  EXPECT_PRED2(contains, wavecc("diff - new.csv", "Pipeline;VGPRs\n'=\xe9;32\n").errors, "warning: it is not UTF-8");
  EXPECT_PRED2(contains, wavecc("diff - new.csv", "Pipeline;VGPRs\na;8\na;8\n").errors, "needs the column Executable");
}

TEST_F(Diff, TakesShardsTogetherAndNoticesOneThatIsMissingOrRepeated) {
  folder.write("all.txt", "a scale.comp\n=b scale.comp\nc scale.comp\n");
  folder.write("parts/notes.txt", "");
  for (const std::string part : {"all.csv", "parts/1.csv --shard 1/2", "parts/2.CSV --shard 2/2"})
    ASSERT_EQ(wavecc("batch all.txt --csv " + part).status, 0);
  const std::string budget = "diff --fail-above 0% --fail-unmatched all.csv ";
  for (const char* parts : {"parts", "parts/2.CSV parts/1.csv"})
    EXPECT_PRED2(contains, succeed(budget + parts), "3 shaders compared, of which 0 changed; 0 added, 0 removed");
  EXPECT_EQ(wavecc(budget + "parts/1.csv").status, 1);
  expectRefusal(budget + "parts parts/1.csv", 1, "has a row already");
}

}  // namespace
}  // namespace wavecc::cli

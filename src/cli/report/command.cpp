// wavecc report
#include <algorithm>
#include <filesystem>

#include "cli/failure.h"
#include "cli/output.h"
#include "cli/report/subjects.h"
#include "report/page/page.h"
#include "report/statistics.h"
#include "report/text/forms.h"

namespace wavecc::cli {
namespace {

using report::Study;

std::vector<std::string> sourceFolders(const Options& options) {
  std::vector<std::string> folders = options.compiler.source.includeFolders;
  for (const std::string& path : options.inputs) folders.push_back(std::filesystem::absolute(path).parent_path());
  return folders;
}

// A path in every column would make the table too wide, so one that all share is its title.
std::string tableText(formats::Table table) {
  const formats::Cell pipeline = table.rows[0][0];
  if (std::ranges::any_of(table.rows, [&](const formats::Row& row) { return row[0] != pipeline; }))
    return toTransposedText(table);
  table.columns.erase(table.columns.begin());
  for (formats::Row& row : table.rows) row.erase(row.begin());
  return report::printable(textOf(pipeline)) + '\n' + toTransposedText(table);
}

std::string formatStatistics(std::span<const Study> studies, std::string_view form) {
  if (form == "rga") return toCsv(rgaStatisticsOf(studies));
  const formats::Table table = statisticsOf(studies);
  return form == "json" ? toJson(table) : form == "csv" ? toCsv(table) : tableText(table);
}

std::string textFor(const Study& study, const ReportOptions& wanted) {
  if (wanted.assembly) return listAssembly(study);
  if (wanted.controlFlow) return drawGraph(study);
  if (wanted.liveRegisters.empty()) return summarise(study);
  return listLiveRegisters(study, wanted.liveRegisters == "sgpr" ? analysis::Bank::Scalar : analysis::Bank::Vector);
}

std::string textFor(std::span<const Study> studies, const ReportOptions& wanted) {
  if (!wanted.statistics.empty()) return formatStatistics(studies, wanted.statistics);
  std::string text;
  for (const Study& study : studies) text += (text.empty() ? "" : "\n") + textFor(study, wanted);
  return text;
}

}  // namespace

Status reportCommand(const Options& options) {
  const ReportOptions& wanted = options.report;
  const int forms = wanted.assembly + wanted.controlFlow + !wanted.liveRegisters.empty() + !wanted.statistics.empty();
  const bool wantsPage = wanted.output && forms == 0;
  if (forms > 1) failUsage("give only one of -S, --live, --cfg and --stats");
  if (wanted.passes && !wantsPage) failUsage("--passes is for the page; compile --print-ir=all prints the same");
  if (wanted.output) requireUsableOutputs({&*wanted.output, 1}, options);

  const frontend::Input first = frontend::readInput(options.input);
  report::Sources sources(sourceFolders(options));
  std::vector<Study> studies;
  for (report::Subject& subject :
       (isCompiled(first, options) ? readSubjects : compileSubjects)(first, options, sources))
    studies.emplace_back(std::move(subject), sources);
  if (studies.empty()) failInvalid(Origin::Unknown, "there is no kernel to report on");
  writeFile(wanted.output.value_or("-"), wantsPage ? makePage(studies) : textFor(studies, wanted));
  return Status::Done;
}

}  // namespace wavecc::cli

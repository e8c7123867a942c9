#include "report/page/data.h"

#include <nlohmann/json.hpp>

#include "report/statistics.h"
#include "report/verdicts.h"

namespace wavecc::report {
namespace {

using Json = nlohmann::json;

// kNone becomes -1.
int32_t indexOf(uint32_t index) { return int32_t(index); }

Json rowsOf(const Study& study) {
  Json offsets, texts, files, lines, cycles, marks;
  for (const Row& row : study.rows) {
    offsets.push_back(row.byteOffset);
    texts.push_back(row.text);
    files.push_back(row.source.file);
    lines.push_back(row.source.number);
    cycles.push_back(row.cycles);
    marks.push_back(nameOf(row.mark));
  }
  return {{"offset", std::move(offsets)}, {"text", std::move(texts)},    {"file", std::move(files)},
          {"line", std::move(lines)},     {"cycles", std::move(cycles)}, {"mark", std::move(marks)}};
}

Json blocksOf(const Study& study) {
  Json blocks;
  for (const Node& node : study.nodes) {
    blocks.push_back({{"name", node.name},
                      {"first", node.first},
                      {"end", node.end},
                      {"next", indexOf(node.fallThrough)},
                      {"target", indexOf(node.target)},
                      {"runs", node.runs}});
  }
  return blocks;
}

Json bankOf(const analysis::Liveness& liveness, uint64_t inUse) {
  Json live;
  for (const analysis::RegisterUse& use : liveness.byInstruction) live.push_back(use.live.count());
  Json ranges = Json::array();
  for (const analysis::LiveRange& range : liveness.ranges)
    for (const uint32_t field : {range.number, range.first, range.end, range.writer}) ranges.push_back(indexOf(field));
  return {{"live", std::move(live)},
          {"ranges", std::move(ranges)},
          {"peak", liveness.peak},
          {"peakRow", liveness.peakInstruction},
          {"inUse", inUse}};
}

Json studyOf(const Study& study, const formats::Row& statistics) {
  const Subject& subject = study.subject;
  Json units, cells, passes = Json::array();
  for (unsigned unit = 0; unit < analysis::kUnitCount; ++unit)
    units.push_back({{"name", nameOf(analysis::Unit(unit))}, {"cycles", study.cycles.busy[unit]}});
  for (const formats::Cell& cell : statistics) {
    const uint64_t* number = std::get_if<uint64_t>(&cell);
    cells.push_back(number ? Json(*number) : Json(std::get<std::string>(cell)));
  }
  for (const PassText& pass : subject.passes) passes.push_back({{"name", pass.pass}, {"text", pass.text}});
  return {{"name", subject.name},
          {"target", study.target()},
          {"products", subject.chip->products},
          {"statistics", std::move(cells)},
          {"mostWaves", subject.chip->limits.wavesPerSimd},
          {"nextWaves", study.occupancy.nextWaves},
          {"advice", adviceFor(study)},
          {"spills", describeSpills(study)},
          {"units", std::move(units)},
          {"rows", rowsOf(study)},
          {"blocks", blocksOf(study)},
          {"vgprs", bankOf(study.vgprs, study.counts.vgprs)},
          {"sgprs", bankOf(study.sgprs, study.sgprsInUse())},
          {"passes", std::move(passes)}};
}

}  // namespace

std::string pageData(std::span<const Study> studies) {
  const formats::Table table = statisticsOf(studies);
  Json data = {{"title", studies[0].subject.pipeline}, {"columns", table.columns}, {"files", Json::array()}};
  for (const SourceFile& file : studies[0].sources->files())
    data["files"].push_back({{"name", file.name}, {"lines", file.lines}});
  for (size_t i = 0; i < studies.size(); ++i) data["studies"].push_back(studyOf(studies[i], table.rows[i]));
  // Sources and names need not be UTF-8.
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace wavecc::report

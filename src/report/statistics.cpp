#include "report/statistics.h"

#include "report/verdicts.h"

namespace wavecc::report {
namespace {

using formats::Cell;

struct Column {
  const char* name;
  Cell (*value)(const Study& study, const Subject& subject);
};

Cell known(std::optional<uint64_t> value, const char* otherwise = "") { return value ? Cell(*value) : Cell(otherwise); }

Cell side(const Subject& subject, unsigned axis) {
  return subject.workgroupSize[axis] ? Cell(uint64_t{subject.workgroupSize[axis]}) : Cell("N/A");
}

// clang-format off
#define CELL(expression) []([[maybe_unused]] const Study& study, [[maybe_unused]] const Subject& subject) { return Cell(expression); }
#define NUMBER(expression) CELL(uint64_t(expression))
constexpr Column kColumns[] = {
    {"Pipeline",             CELL(subject.pipeline)},
    {"Executable",           CELL(subject.name)},
    {"GPU",                  CELL(std::string(subject.chip->name))},
    {"Back end",             CELL(subject.backEnd)},
    {"Instructions",         NUMBER(study.counts.instructions)},
    {"Code size",            NUMBER(4 * subject.words.size())},
    {"SGPRs",                NUMBER(study.sgprsInUse())},
    {"VGPRs",                NUMBER(subject.vgprs)},
    {"Spilled SGPRs",        CELL(known(subject.spilledSgprs))},
    {"Spilled VGPRs",        CELL(known(subject.spilledVgprs))},
    {"LDS size",             NUMBER(subject.resources.ldsBytes)},
    {"Scratch size",         NUMBER(subject.scratchBytesPerWave)},
    {"Subgroups per SIMD",   NUMBER(study.occupancy.waves)},
    {"Copies",               CELL(known(subject.copies))},
    {"Branches",             NUMBER(study.counts.branches)},
    {"VALU",                 NUMBER(study.counts.valu)},
    {"SALU",                 NUMBER(study.counts.salu)},
    {"VMEM",                 NUMBER(study.counts.vmem)},
    {"SMEM",                 NUMBER(study.counts.smem)},
    {"Wave size",            NUMBER(subject.resources.waveSize)},
    {"Estimated cycles",     NUMBER(study.cycles.latency)},
    {"Busiest unit",         NUMBER(study.cycles.busiestCycles())},
    {"Live SGPRs",           NUMBER(study.sgprs.peak)},
    {"Live VGPRs",           NUMBER(study.vgprs.peak)},
    {"Limited by",           CELL(limitOf(study))},
    {"VGPRs for more waves", CELL(known(study.vgprGoal()))},
};

constexpr Column kRgaColumns[] = {
    {"DEVICE",                   CELL(std::string(subject.chip->name))},
    {"SCRATCH_MEM",              NUMBER(subject.scratchBytesPerWave / subject.resources.waveSize)},
    {"THREADS_PER_WORKGROUP",    CELL(subject.workgroupSize[0] ? Cell(uint64_t{subject.resources.workgroupSize}) : Cell("N/A"))},
    {"WAVEFRONT_SIZE",           NUMBER(subject.resources.waveSize)},
    {"AVAILABLE_LDS_BYTES",      NUMBER(subject.chip->limits.ldsPerWorkgroup)},
    {"USED_LDS_BYTES",           NUMBER(subject.resources.ldsBytes)},
    {"AVAILABLE_SGPRs",          NUMBER(subject.chip->limits.sgprs)},
    {"USED_SGPRs",               NUMBER(study.sgprsInUse())},
    {"SGPR_SPILLS",              CELL(known(subject.spilledSgprs, "N/A"))},
    {"AVAILABLE_VGPRs",          NUMBER(subject.chip->limits.vgprs)},
    {"USED_VGPRs",               NUMBER(study.counts.vgprs)},
    {"VGPR_SPILLS",              CELL(known(subject.spilledVgprs, "N/A"))},
    {"CL_WORKGROUP_X_DIMENSION", CELL(side(subject, 0))},
    {"CL_WORKGROUP_Y_DIMENSION", CELL(side(subject, 1))},
    {"CL_WORKGROUP_Z_DIMENSION", CELL(side(subject, 2))},
    {"ISA_SIZE",                 NUMBER(4 * subject.words.size())},
};
#undef NUMBER
#undef CELL
// clang-format on

formats::Table tabulate(std::span<const Column> columns, std::span<const Study> studies) {
  formats::Table table;
  for (const Column& column : columns) table.columns.emplace_back(column.name);
  for (const Study& study : studies) {
    formats::Row& row = table.rows.emplace_back();
    for (const Column& column : columns) row.push_back(column.value(study, study.subject));
  }
  return table;
}

}  // namespace

formats::Table statisticsOf(std::span<const Study> studies) { return tabulate(kColumns, studies); }

formats::Table rgaStatisticsOf(std::span<const Study> studies) { return tabulate(kRgaColumns, studies); }

}  // namespace wavecc::report

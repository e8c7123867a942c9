#include "compiler/results/statistics.h"

#include "analysis/cycles.h"
#include "analysis/program.h"
#include "analysis/statistics.h"
#include "compiler/records.h"
#include "target/occupancy.h"

namespace wavecc::compiler {
namespace {

struct Facts {
  const backend::Program& program;
  const abi::ProgramRegisters& registers;
  analysis::Statistics counts;
  uint32_t waveSize;
  uint32_t wavesPerSimd;
  analysis::CycleEstimate cycles;
};

struct Row {
  const char* name;
  const char* description;
  uint64_t (*value)(const Facts& facts);
};

// Scripts rely on these names and their order, so a new row goes last.
// clang-format off
#define VALUE(expression) [](const Facts& facts) -> uint64_t { return facts.expression; }
constexpr Row kRows[] = {
    {"Instructions",       "Instructions; a dual-issue pair is one",      VALUE(counts.instructions)},
    {"Code size",          "Bytes of instructions",                       VALUE(program.executableWords * 4)},
    {"SGPRs",              "Scalar registers in use, apart from VCC",     VALUE(program.sgprs)},
    {"VGPRs",              "Vector registers, as allocated",              VALUE(registers.vgprs)},
    {"Spilled SGPRs",      "Scalar registers kept in vector lanes",       VALUE(program.spilledSgprs)},
    {"Spilled VGPRs",      "Vector registers kept in scratch memory",     VALUE(program.spilledVgprs)},
    {"LDS size",           "Bytes of LDS per workgroup, as allocated",    VALUE(registers.ldsBytes)},
    {"Scratch size",       "Bytes of scratch memory per wave",            VALUE(registers.scratchBytesPerWave)},
    {"Subgroups per SIMD", "The most waves that a SIMD can hold at once", VALUE(wavesPerSimd)},
    {"Copies",             "Instructions that only move a register",      VALUE(program.copies)},
    {"Branches",           "Branch instructions",                         VALUE(counts.branches)},
    {"VALU",               "Vector ALU instructions",                     VALUE(counts.valu)},
    {"SALU",               "Scalar ALU instructions",                     VALUE(counts.salu)},
    {"VMEM",               "Vector memory instructions, apart from LDS",  VALUE(counts.vmem)},
    {"SMEM",               "Scalar memory instructions",                  VALUE(counts.smem)},
    {"Wave size",          "Lanes in a wave",                             VALUE(waveSize)},
    {"Estimated cycles",   "An estimate for one wave alone on its SIMD",  VALUE(cycles.latency)},
    {"Busiest unit",       "The cycles for which that wave occupies it",  VALUE(cycles.busiestCycles())},
};
#undef VALUE
// clang-format on

}  // namespace

const char* statisticName(uint32_t index) { return index < std::size(kRows) ? kRows[index].name : nullptr; }

Vector<const wavecc_statistic*> describeStatistics(const Compiled& compiled, const target::Chip& chip) {
  const ir::Shader& shader = *compiled.function.shader;
  // A shared VGPR takes half the room of a private one.
  const target::WaveResources resources{shader.waveSize, shader.workgroupLanes(),
                                        compiled.registers.vgprs + compiled.registers.sharedVgprs / 2,
                                        compiled.registers.ldsBytes, compiled.registers.allocatedSgprs};
  const analysis::Program code(chip, shader.waveSize,
                               {compiled.program.words.data(), compiled.program.executableWords});
  const Facts facts{compiled.program,
                    compiled.registers,
                    analysis::statisticsOf(compiled.program.instructions, shader.waveSize),
                    shader.waveSize,
                    target::wavesPerSimd(chip, resources),
                    analysis::estimateCycles(code)};

  Vector<const wavecc_statistic*> list(*shader.arena);
  list.reserve(std::size(kRows));
  for (const Row& row : kRows)
    list.push(
        lend(*shader.arena,
             wavecc_statistic{
                 .index = list.size(), .name = row.name, .description = row.description, .value = row.value(facts)}));
  return list;
}

}  // namespace wavecc::compiler

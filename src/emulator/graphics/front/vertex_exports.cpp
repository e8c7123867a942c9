#include "emulator/graphics/front/vertex_exports.h"

#include <bit>

#include "emulator/wave/junk.h"
#include "isa/graphics.h"
#include "support/diagnostic.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using isa::ExportControl;

uint32_t countPositions(const RegisterFile& registers) {
  using namespace pa_cl_vs_out_cntl;
  const uint32_t outputs = registers.get(kAddress);
  const uint32_t count = 1 + kMiscellaneousVector.get(outputs) + std::popcount(kDistanceVectors.get(outputs));
  requireState(registers.get(spi_shader_pos_format::kAddress) ==
                   (0x1111 * spi_shader_pos_format::kFourComponents & lowBits(4 * count)),
               "SPI_SHADER_POS_FORMAT disagrees with the vectors in PA_CL_VS_OUT_CNTL");
  const bool needsBus = distancesNeedSideBus(registers.chip()) ? count > 1 : kMiscellaneousVector.get(outputs);
  requireState(!needsBus || kSideBus.get(outputs), "several position exports need the side bus");
  return count;
}

uint32_t countParameters(const RegisterFile& registers) {
  const spi_vs_out_config::Fields fields = spi_vs_out_config::fieldsOn(registers.chip());
  const uint32_t configuration = registers.get(spi_vs_out_config::kAddress);
  if (fields.primitiveParameters.get(configuration))
    failUnsupported(Origin::Unknown, "the emulator lacks per-primitive parameters");
  return fields.noParameters.get(configuration) ? 0 : fields.parameters.get(configuration) + 1;
}

}  // namespace

void checkExporter(const Wave& wave, const isa::Instruction& instruction, uint32_t lanes) {
  requireExport(wave.exec() != 0, "an export with no active lane can hang the chip");
  requireExport(!isa::exportControl(instruction).compressed, "only the pixel stage can compress an export");
  requireExport(groupLane(wave, std::bit_width(wave.exec())) <= lanes, "a lane past the workgroup's {} exports", lanes);
}

Dwords4 exportedBy(Wave& wave, const isa::Instruction& instruction, uint32_t lane) {
  Dwords4 values;
  for (uint32_t i = 0; i < values.size(); ++i)
    values[i] = instruction.sources[i] == isa::Operand::None ? junkWord(i) : wave.lane(instruction.sources[i], lane);
  return values;
}

VertexExports::VertexExports(const DrawContext& context)
    : chip_(context.chip),
      positionCount_(countPositions(context.registers)),
      parameterCount_(countParameters(context.registers)),
      vertices_(kMostStageLanes),
      parameters_(size_t{kMostStageLanes} * parameterCount_) {
  for (size_t i = 0; i < kMostStageLanes; ++i)
    vertices_[i].parameters = std::span(parameters_).subspan(i * parameterCount_, parameterCount_);
}

void VertexExports::begin(uint32_t waves, uint32_t lanes) {
  waves_.assign(waves, {});
  hasPosition_ = {};
  isVertex_ = {};
  markUnwritten(std::as_writable_bytes(std::span(parameters_).first(size_t{lanes} * parameterCount_)));
}

void VertexExports::add(Wave& wave, const isa::Instruction& instruction) {
  const uint32_t target = isa::exportControl(instruction).target;
  for (const uint32_t lane : wave.activeLanes()) isVertex_.set(groupLane(wave, lane));
  if (target < ExportControl::kParameter0) return addPosition(wave, instruction, target - ExportControl::kPosition0);
  const uint32_t index = target - ExportControl::kParameter0;
  requireExport(index < parameterCount_, "SPI_VS_OUT_CONFIG has room for only {} parameters", parameterCount_);
  for (const uint32_t lane : wave.activeLanes())
    parameter(groupLane(wave, lane), index) = exportedBy(wave, instruction, lane);
}

void VertexExports::addPosition(Wave& wave, const isa::Instruction& instruction, uint32_t index) {
  WaveProgress& progress = waves_[wave.number];
  requireExport(index < positionCount_, "the target is none of the {} positions that SPI_SHADER_POS_FORMAT has",
                positionCount_);
  requireExport(!progress.positionsAreDone, "a position is exported after the one with `done`");
  progress = {.hasPositions = true, .positionsAreDone = isa::exportControl(instruction).done};
  if (progress.positionsAreDone && chip_.has(Erratum::LateAttributeStores)) wave.scoreboard.checkAttributeStores();
  for (const uint32_t lane : wave.activeLanes()) {
    hasPosition_[index].set(groupLane(wave, lane));
    vertices_[groupLane(wave, lane)].positions[index] = exportedBy(wave, instruction, lane);
  }
}

void VertexExports::endWave(const Wave& wave) const {
  const WaveProgress& progress = waves_[wave.number];
  requireExport(progress.positionsAreDone == progress.hasPositions, "the wave's last position export lacks `done`");
  if (progress.hasPositions && chip_.has(Erratum::LateAttributeStores)) wave.scoreboard.checkAttributeStores();
}

void VertexExports::checkComplete(uint32_t vertices) const {
  for (uint32_t i = 0; i < positionCount_; ++i) {
    requireExport(hasPosition_[i].count() == vertices, "the workgroup ends with position {} of only {} of {} vertices",
                  i, hasPosition_[i].count(), vertices);
  }
}

}  // namespace wavecc::emulator

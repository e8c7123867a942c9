#include "target/graphics_registers.h"

#include "target/state_registers.h"

namespace wavecc::target {
namespace {

using enum Generation;

struct ProgramRow {
  Generation since;
  ProgramKind kind;
  ProgramRegisters registers;
};

// The columns are those of ProgramRegisters. The last row that fits a chip holds.
// clang-format off
constexpr ProgramRow kPrograms[] = {
    {Gfx6,  ProgramKind::Local,    {0xb520, 0xb528, 0xb52c, 0xb530,      {}, 0xb524,      0, 16,      {},  {7, 9},  256}},
    {Gfx6,  ProgramKind::Hull,     {0xb420, 0xb428, 0xb42c, 0xb430,      {}, 0xb424,      0, 16,      {},      {},  256}},
    {Gfx6,  ProgramKind::Export,   {0xb320, 0xb328, 0xb32c, 0xb330,      {}, 0xb324,      0, 16,      {},      {},  256}},
    {Gfx6,  ProgramKind::Geometry, {0xb220, 0xb228, 0xb22c, 0xb230,      {}, 0xb224,      0, 16,      {},      {},  256}},
    {Gfx6,  ProgramKind::Vertex,   {0xb120, 0xb128, 0xb12c, 0xb130,      {}, 0xb124,      0, 16,      {},      {},  256}},
    {Gfx6,  ProgramKind::Pixel,    {0xb020, 0xb028, 0xb02c, 0xb030,      {}, 0xb024,      0, 16,      {},  {8, 8},  256}},
    {Gfx7,  ProgramKind::Local,    {0xb520, 0xb528, 0xb52c, 0xb530,      {}, 0xb524,      0, 16,      {},  {7, 9},  512}},
    {Gfx7,  ProgramKind::Pixel,    {0xb020, 0xb028, 0xb02c, 0xb030,      {}, 0xb024,      0, 16,      {},  {8, 8},  512}},
    {Gfx9,  ProgramKind::Hull,     {0xb410, 0xb428, 0xb42c, 0xb430,      {}, 0xb414, 0xb408, 32, {28, 1}, {16, 9},  512}},
    {Gfx9,  ProgramKind::Geometry, {0xb210, 0xb228, 0xb22c, 0xb330,      {}, 0xb214, 0xb208, 32, {28, 1}, {19, 8},  512}},
    {Gfx9,  ProgramKind::Vertex,   {0xb120, 0xb128, 0xb12c, 0xb130,      {}, 0xb124,      0, 32, {28, 1},      {},  512}},
    {Gfx9,  ProgramKind::Pixel,    {0xb020, 0xb028, 0xb02c, 0xb030,      {}, 0xb024,      0, 32, {28, 1},  {8, 8},  512}},
    {Gfx10, ProgramKind::Hull,     {0xb520, 0xb428, 0xb42c, 0xb430, {24, 1}, 0xb524, 0xb408, 32, {27, 1}, {18, 9},  512}},
    {Gfx10, ProgramKind::Geometry, {0xb320, 0xb228, 0xb22c, 0xb230, {25, 1}, 0xb324, 0xb208, 32, {27, 1}, {19, 8},  512}},
    {Gfx10, ProgramKind::Vertex,   {0xb120, 0xb128, 0xb12c, 0xb130, {27, 1}, 0xb124,      0, 32, {27, 1},      {},  512}},
    {Gfx10, ProgramKind::Pixel,    {0xb020, 0xb028, 0xb02c, 0xb030, {25, 1}, 0xb024,      0, 32, {27, 1},  {8, 8},  512}},
    {Gfx11, ProgramKind::Hull,     {0xb520, 0xb428, 0xb42c, 0xb430, {24, 1}, 0xb524, 0xb420, 32, {27, 1}, {18, 9},  512}},
    {Gfx11, ProgramKind::Geometry, {0xb320, 0xb228, 0xb22c, 0xb230, {25, 1}, 0xb324, 0xb220, 32, {27, 1}, {19, 8},  512}},
    {Gfx11, ProgramKind::Pixel,    {0xb020, 0xb028, 0xb02c, 0xb030, {25, 1}, 0xb024,      0, 32, {27, 1},  {8, 8}, 1024}},
    {Gfx12, ProgramKind::Hull,     {0xb424, 0xb428, 0xb42c, 0xb430,      {}, 0xb418, 0xb410, 32, {27, 1}, {18, 9},  512}},
    {Gfx12, ProgramKind::Geometry, {0xb224, 0xb228, 0xb22c, 0xb230,      {}, 0xb218, 0xb210, 32, {27, 1}, {19, 8},  512}},
    {Gfx12, ProgramKind::Pixel,    {0xb020, 0xb028, 0xb02c, 0xb030,      {}, 0xb024,      0, 32, {27, 1},  {8, 8}, 1024}},
};
// clang-format on

// A run of registers that some generations have elsewhere.
struct Move {
  Generation first;
  Generation last;
  uint32_t name;
  uint32_t address;
  uint32_t count = 1;
};

constexpr Move kMoves[] = {
    {Gfx6, Gfx6, kVgtPrimitiveType, 0x8958},
    {Gfx6, Gfx6, kVgtEsgsRingSize, 0x88c8, 2},
    {Gfx6, Gfx6, kVgtTfRingSize, 0x8988},
    {Gfx6, Gfx6, vgt_hs_offchip_param::kAddress, 0x89b0},
    {Gfx6, Gfx6, kVgtTfMemoryBase, 0x89b8},
    {Gfx6, Gfx6, kVgtIndexType, 0x895c},
    {Gfx6, Gfx8, kGeMultiPrimIbResetEn, 0x28a94},
    {Gfx9, Gfx9, kVgtTfMemoryBaseHi, 0x30944},
    {Gfx11, Gfx12, kVgtGsOutPrimType, 0x30998},
    {Gfx12, Gfx12, vgt_shader_stages_en::kAddress, 0x28a98},
    {Gfx12, Gfx12, vgt_tf_param::kAddress, 0x28aa4},
    {Gfx12, Gfx12, vgt_gs_instance_cnt::kAddress, 0x28b3c},
    {Gfx12, Gfx12, vgt_primitiveid_en::kAddress, 0x30988},
    {Gfx12, Gfx12, spi_vs_out_config::kAddress, 0xb0c4},
    {Gfx12, Gfx12, pa_cl_vs_out_cntl::kAddress, 0x28818},
    {Gfx12, Gfx12, spi_ps_in_control::kAddress, 0x28640},
    {Gfx12, Gfx12, spi_shader_idx_format::kAddress, 0x28648, 4},  // And the formats of positions, depth and colours.
    {Gfx12, Gfx12, spi_baryc_cntl::kAddress, 0x28658},
    {Gfx12, Gfx12, kSpiPsInputEna, 0x2865c, 2},
    {Gfx12, Gfx12, spi_ps_input_cntl::kAddress, 0x28664, 32},
    {Gfx12, Gfx12, kCbTargetMask, 0x28850, 2},
    {Gfx12, Gfx12, db_shader_control::kAddress, 0x2806c},
    {Gfx12, Gfx12, kVgtTfMemoryBaseHi, 0x3099c},
    {Gfx12, Gfx12, scissor::kScreen, 0x28180, 2},
    {Gfx12, Gfx12, pa_su_sc_mode_cntl::kAddress, 0x2881c},
    {Gfx12, Gfx12, spi_interp_control::kAddress, 0x28644},
    {Gfx12, Gfx12, kDbDepthBoundsMin, 0x28050, 2},
    {Gfx12, Gfx12, db_depth_control::kAddress, 0x28070},
    {Gfx12, Gfx12, db_stencil_control::kAddress, 0x28074},
    {Gfx12, Gfx12, kDbAlphaToMask, 0x2807c},
    {Gfx12, Gfx12, cb_color_control::kAddress, 0x28858},
};

}  // namespace

uint32_t addressOn(const Chip& chip, uint32_t name) {
  for (const Move& move : kMoves) {
    if (chip.generation < move.first) break;
    if (chip.generation <= move.last && name - move.name < 4 * move.count) return move.address + (name - move.name);
  }
  return name;
}

const ProgramRegisters& programRegisters(const Chip& chip, ProgramKind program) {
  const ProgramRow* row = std::end(kPrograms) - 1;
  while (row->kind != program || row->since > chip.generation) --row;
  return row->registers;
}

BitField memoryViolationEnable(const Chip& chip, ProgramKind program) {
  constexpr uint8_t kShifts[] = {24, 17, 16, 15, 21, 24};  // By ProgramKind.
  const bool isMoved = program == ProgramKind::Hull && chip.generation == Gfx9;
  return {isMoved ? kShifts[unsigned(ProgramKind::Geometry)] : kShifts[unsigned(program)], 1};
}

}  // namespace wavecc::target

#include "test_draw.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>
#include <stdexcept>

#include "harness/assembler.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

using namespace target;

// v20 is the lane's number in the workgroup. s[8:11] describes the vertices, and s[12:15] the attribute ring.
constexpr std::string_view kGeometry = R"(
  s_mov_b64 exec, -1
  v_mbcnt_lo_u32_b32 v20, -1, 0
  v_mbcnt_hi_u32_b32 v20, -1, v20
  s_bfe_u32 s20, s3, 0x40018
  v_mad_u32_u24 v20, s20, {0}, v20
  s_cmp_lg_u32 s20, 0
  s_cbranch_scc1 primitives
  s_bfe_u32 s21, s2, 0x9000c
  s_bfe_u32 s22, s2, 0x90016
  s_lshl_b32 s22, s22, 12
  s_or_b32 m0, s21, s22
  s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
primitives:
  s_bfe_u32 s21, s3, 0x80008
  s_lshl_b32 s21, s21, 16
  s_bfe_u64 exec, -1, s21
  s_cbranch_execz vertices
  v_lshrrev_b32 v21, 16, v0
  v_and_b32 v22, 0xffff, v0
  v_lshl_or_b32 v21, v21, 10, v22
  v_lshl_or_b32 v21, v1, 20, v21
  exp prim v21, off, off, off done
vertices:
  s_lshl_b32 s21, s3, 16
  s_bfe_u64 exec, -1, s21
  s_cbranch_execz finish
  tbuffer_load_format_xyzw v[24:27], v5, s[8:11], 0 format:[BUF_FMT_32_32_32_32_FLOAT] idxen
  buffer_load_dwordx4 v[28:31], v5, s[8:11], 0 idxen offset:16
  buffer_load_dwordx4 v[32:35], v5, s[8:11], 0 idxen offset:32
  s_waitcnt vmcnt(0)
  ; shade
  {1}
  exp pos0 v24, v25, v26, v27 done
finish:
)";

constexpr std::string_view kStoreParameter = R"(s_and_b32 s21, s5, 0x7fff
  s_lshl_b32 s21, s21, 9
  buffer_store_b128 v[28:31], v20, s[12:15], s21 idxen
  s_waitcnt_vscnt null, 0)";

// s[0:3] describes the vertices.
constexpr std::string_view kVertex = R"(
  buffer_load_dwordx4 v[24:27], v0, s[0:3], 0 idxen
  buffer_load_dwordx4 v[28:31], v0, s[0:3], 0 idxen offset:16
  buffer_load_dwordx4 v[32:35], v0, s[0:3], 0 idxen offset:32
  s_waitcnt vmcnt(0)
  ; shade
  exp pos0 v24, v25, v26, v27 done
  exp param0 v28, v29, v30, v31
)";

// Where gfx12 differs from gfx11.
constexpr std::pair<std::string_view, std::string_view> kRdna4Edits[] = {
    {"v_lshrrev_b32 v21, 16, v0", "v_bfe_u32 v21, v0, 9, 8\n v_bfe_u32 v1, v0, 18, 8"},
    {"v22, 0xffff, v0", "v22, 0xff, v0"},
    {"v21, 10, v22", "v21, 9, v22"},
    {"v1, 20, v21", "v1, 18, v21"},
    {"v5, s[8:11], 0", "v3, s[8:11], null"},
    {"v5, s[8:11], 0", "v3, s[8:11], null"},
    {"v5, s[8:11], 0", "v3, s[8:11], null"},
    {"s_waitcnt vmcnt(0)", "s_wait_loadcnt 0"},
    {"s_waitcnt_vscnt null, 0", ""},
};

std::string pixelProgram(bool isRdna3) {
  std::string text = "s_mov_b32 m0, s0\n";
  for (uint32_t i = 0; i < 4; ++i) {
    text += fmt::format(fmt::runtime(isRdna3 ? "lds_param_load v24, attr0.{1}\n"
                                               "v_interp_p10_f32 v{0}, v24, v0, v24 wait_exp:0\n"
                                               "v_interp_p2_f32 v{0}, v24, v1, v{0} wait_exp:7\n"
                                             : "v_interp_p1_f32 v{0}, v0, attr0.{1}\n"
                                               "v_interp_p2_f32 v{0}, v1, attr0.{1}\n"),
                        20 + i, "xyzw"[i]);
  }
  return text + "; colour\n exp mrt0 v20, v21, v22, v23 done" + (isRdna3 ? "\n" : " vm\n");
}

// Vulkan's standard positions of four samples.
constexpr uint32_t kFourSamples = 0x622ae6ae;

}  // namespace

TestDraw::TestDraw(const Configuration& configuration, uint32_t samples)
    : chip(configuration.chip()),
      waveSize(configuration.waveSize),
      isRdna3(chip.has(Feature::AttributeRing)),
      registers(chip) {
  const auto image = [&](Format format) {
    const ImageShape shape = {format, {kSide, kSide, 1}, 1, samples};
    return ImageDescription{memory.allocate("target", 2 * layerPitch(shape)), ImageType::D2Array, shape, 0, 1, 0, 2};
  };
  colour = image(Format::Rgba32Float);
  depth = image(Format::R32Float);
  stencil = image(Format::R8Uint);
  draw = {.registers = &registers, .globalDataShare = std::as_writable_bytes(std::span(globalShare))};
  pixel = pixelProgram(isRdna3);
  setPrograms();
  setState(samples);
  chip.has(Feature::Ngg) ? useNgg() : useLegacyStages();
}

void TestDraw::setPrograms() {
  const uint32_t narrow = waveSize == 32;
  for (uint32_t kind = 0; kind <= uint32_t(ProgramKind::Pixel); ++kind) {
    registers.set(program(ProgramKind(kind)).rsrc1, rsrc1::kVgprBlocks.put(narrow ? 4 : 9) | rsrc1::kSgprBlocks.put(3));
    registers.set(program(ProgramKind(kind)).rsrc2, 0);
  }
  const std::pair<uint32_t, uint32_t> values[] = {
      {vgt_primitiveid_en::kAddress, 0},
      {spi_shader_pos_format::kAddress, 4},
      {spi_vs_out_config::kAddress, spi_vs_out_config::fieldsOn(chip).pixelParameters.put(1)},
      {pa_cl_vs_out_cntl::kAddress, 0},
      {kSpiPsInputEna, 2},
      {kSpiPsInputAddr, 2},
      {spi_ps_in_control::kAddress, 1 | spi_ps_in_control::kWave32.put(narrow)},
      {spi_ps_input_cntl::kAddress, 0},
      {spi_baryc_cntl::kAddress, 0},
      {kSpiShaderZFormat, 0},
      {kSpiShaderColFormat, uint32_t(ExportFormat::Abgr32)},
      {kCbShaderMask, 15},
      {db_shader_control::kAddress, db_shader_control::kOrder.put(db_shader_control::kEarlyThenLate)},
  };
  for (const auto& [address, value] : values) registers.set(address, value);
}

void TestDraw::useLegacyStages() {
  geometry.clear();
  vertex = kVertex;
  registers.set(vgt_shader_stages_en::kAddress, vgt_shader_stages_en::kVertexWave32.put(waveSize == 32));
  registers.set(vgt_gs_mode::kAddress, vgt_gs_mode::kOff);
  registers.set(vgt_strmout_config::kAddress, 0);
  registers.set(program(ProgramKind::Vertex).rsrc2, rsrc2::kUserSgprs.put(8));
}

void TestDraw::useNgg() {
  using namespace vgt_shader_stages_en;
  geometry = fmt::format(kGeometry, waveSize, isRdna3 ? kStoreParameter : "exp param0 v28, v29, v30, v31");
  if (waveSize == 32) edit("v_mbcnt_hi_u32_b32 v20, -1, v20", "");
  if (packsStageInputs(chip))
    for (const auto& [from, to] : kRdna4Edits) edit(from, to);
  const uint32_t narrow = waveSize == 32, roles = isReduced(chip) ? 0 : kNgg.put(1) | kEs.put(kEsIsVertex);
  const std::pair<uint32_t, uint32_t> values[] = {
      {kAddress, roles | kGeometryWave32.put(narrow) | kHullWave32.put(narrow)},
      {program(ProgramKind::Hull).rsrc2, rsrc2::kUserSgprs.put(2)},
      {program(ProgramKind::Geometry).rsrc2, rsrc2::kUserSgprs.put(8) | rsrc2_gs::kVertexVgprs.put(3)},
      {ge_cntl::kAddress, ge_cntl::kPrimitives.put(128) | ge_cntl::kVertices.put(128)},
      {vgt_gs_onchip_cntl::kAddress, 128 | 128 << 11 | 128 << 22},
      {kGeMaxOutputPerSubgroup, 128},
      {kVgtEsgsRingItemsize, 1},
      {spi_shader_idx_format::kAddress, 1},
  };
  for (const auto& [address, value] : values) registers.set(address, value);
  addBits(program(ProgramKind::Geometry).rsrc1, rsrc1_gs::kPrimitiveVgprs.put(3));

  constexpr uint32_t kGranule = spi_attribute_ring::kGranule;
  const uint64_t ring = (memory.allocate("attributes", 2 * kGranule) / kGranule + 1) * kGranule;
  registers.set(spi_attribute_ring::kBase, ring / kGranule);
  registers.set(spi_attribute_ring::kSize, 0);
  // Elements of 16 bytes, of 32 vertices side by side.
  setUserData(ProgramKind::Geometry, 4,
              {uint32_t(ring), uint32_t(ring >> 32) | 16 << 16 | 3U << 30, kGranule, 0x43ffac});
}

void TestDraw::setUserData(ProgramKind kind, uint32_t first, const std::array<uint32_t, 4>& descriptor) {
  for (uint32_t i = 0; i < 4; ++i) registers.set(program(kind).userData + 4 * (first + i), descriptor[i]);
}

void TestDraw::setState(uint32_t samples) {
  const std::pair<uint32_t, uint32_t> values[] = {
      {pa_cl_clip_cntl::kAddress, pa_cl_clip_cntl::kDepthFromZero.put(1)},
      {pa_su_sc_mode_cntl::kAddress, pa_su_sc_mode_cntl::kClockwiseIsFront.put(1)},
      {pa_sc_aa_config::kAddress, std::countr_zero(samples)},
      {kPaScAaMask, ~0U},
      {kPaScAaMask + 4, ~0U},
      {kDbAlphaToMask, 0},
      {db_depth_control::kAddress, 0},
      {kCbTargetMask, 15},
      {cb_color_control::kAddress, 0xcc0010},
      {cb_blend_control::kAddress, 0},
      {spi_interp_control::kAddress, spi_interp_control::kForVulkan},
      {kPaSuPointSize, 8 | 8 << 16},
      {kPaSuPointMinmax, 0xffff0000},
      {kPaSuLineCntl, 8},
      {pa_sc_line_cntl::kAddress, 0},
  };
  for (const auto& [address, value] : values) registers.set(address, value);
  for (uint32_t i = 0; i < 4; ++i) {
    registers.setFloat(viewportFloat(chip, 0, i), kSide / 2.0F);
    registers.setFloat(viewportFloat(chip, 0, 4 + i), i % 3 == 0);
    registers.set(paScAaSampleLocs(i, 0), kFourSamples);
    registers.setFloat(kCbBlendRed + 4 * i, 0.25);
  }
  for (const uint32_t name : {scissor::kScreen, scissor::ofViewport(0)})
    scissor::set(registers, name, {0, 0, kSide, kSide});
  registers.set(shadedSamplesLog2(chip), 0);
  setTopology(Topology::Triangles, OutputPrimitive::Triangles);
}

Vertex TestDraw::at(float x, float y, Floats colour, float depth, float w) {
  return {{(2 * x / kSide - 1) * w, (2 * y / kSide - 1) * w, depth * w, w}, colour};
}

void TestDraw::cover(Floats value, float z) {
  vertices.insert(vertices.end(), {at(0, 0, value, z), at(2 * kSide, 0, value, z), at(0, 2 * kSide, value, z)});
}

void TestDraw::edit(std::string_view from, std::string_view to) {
  for (std::string* text : {&local, &hull, &exported, &geometry, &vertex, &pixel}) {
    if (const size_t place = text->find(from); place != std::string::npos) {
      text->replace(place, from.size(), to);
      return;
    }
  }
  throw std::invalid_argument(fmt::format("no program has `{}`", from));
}

void TestDraw::setTopology(Topology topology, OutputPrimitive primitive) {
  registers.set(kVgtPrimitiveType, uint32_t(topology));
  registers.set(kVgtGsOutPrimType, uint32_t(primitive));
}

void TestDraw::exportExtra(uint32_t outputs) {
  edit("v27 done", "v27\n exp pos1 v32, v33, v34, v35 done");
  registers.set(spi_shader_pos_format::kAddress, 0x44);
  registers.set(pa_cl_vs_out_cntl::kAddress, outputs | pa_cl_vs_out_cntl::kSideBus.put(1));
}

void TestDraw::blend(BlendFactor source, BlendFactor stored, BlendOperation operation) {
  using namespace cb_blend_control;
  registers.set(kAddress, kEnable.put(1) | kSourceFactor[0].put(blendFactorNumber(chip, source)) |
                              kTargetFactor[0].put(blendFactorNumber(chip, stored)) |
                              kOperation[0].put(uint32_t(operation)));
}

std::string TestDraw::loadParameter(uint32_t vgpr, char channel, uint32_t corner) const {
  constexpr const char* kNames[] = {"p0", "p10", "p20"};
  if (!isRdna3) return fmt::format("v_interp_mov_f32 v{}, {}, attr0.{}\n", vgpr, kNames[corner], channel);
  return fmt::format(
      "lds_param_load v{0}, attr0.{1}\n s_waitcnt expcnt(0)\n v_mov_b32 v{0}, v{0} quad_perm:[{2},{2},{2},{2}] fi:1\n",
      vgpr, channel, corner);
}

void TestDraw::load(ProgramKind kind, const std::string& text) {
  if (text.empty()) return;
  static std::map<std::string, std::vector<uint32_t>> assembled;
  std::vector<uint32_t>& code = assembled[fmt::format("{} {} {}", chip.name, waveSize, text)];
  if (code.empty()) code = harness::assemble(chip, waveSize, text + "\ns_endpgm\n");
  registers.setPointer({program(kind).code}, {program(kind).codeHigh},
                       memory.upload("code", std::as_bytes(std::span(code))));
}

DrawResult TestDraw::run() {
  for (uint32_t kind = 0; const std::string* text : {&local, &hull, &exported, &geometry, &vertex, &pixel})
    load(ProgramKind(kind++), *text);
  if (!vertices.empty()) {
    std::array<uint32_t, 4> descriptor = typedBufferDescriptor(
        chip, memory.upload("vertices", std::as_bytes(std::span(vertices))), vertices.size(), Format::R32Uint);
    descriptor[1] = uint16_t(descriptor[1]) | buffer_descriptor::kWord1Stride.put(sizeof(Vertex));
    if (chip.has(Erratum::RecordsInBytes)) descriptor[2] = vertices.size() * sizeof(Vertex);
    setUserData(vertex.empty() ? ProgramKind::Geometry : ProgramKind::Vertex, 0, descriptor);
  }
  setColourTarget(registers, 0, colour);
  setDepthStencilTarget(registers, {depth, stencil});
  Draw packet = draw;
  if (packet.count == 0) packet.count = vertices.size();
  return emulator::run(memory, packet, {.instructionBudget = 100'000, .threads = 2});
}

std::string TestDraw::fault() {
  const std::optional<Fault> found = run().fault;
  return found ? found->message() : "";
}

std::string TestDraw::picture(uint32_t layer) {
  std::string text;
  for (uint32_t y = 0; y < kSide; ++y) {
    if (y > 0) text += ' ';
    for (uint32_t x = 0; x < kSide; ++x) {
      const float red = texel<Floats>(colour, x, y, 0, layer)[0];
      text += red == 0 ? '.' : char('0' + std::lround(red));
    }
  }
  return text;
}

}  // namespace wavecc::emulator

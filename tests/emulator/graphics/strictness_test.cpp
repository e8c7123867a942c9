// Programs and registers with which the hardware would hang or draw junk.
#include <gmock/gmock.h>

#include "support/diagnostic.h"
#include "test_draw.h"

namespace wavecc::emulator {
namespace {

using namespace target;
using testing::HasSubstr;

struct Mistake {
  Configuration configuration;
  const char *from, *to, *message;
};

constexpr Mistake kMistakes[] = {
    {kRdna2Wave32, "s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)", "", "ends without having asked for export space (`s_endpgm`"},
    {kRdna2Wave32, "s_cmp_lg_u32",
     "v_mov_b32 v9, 0\n s_mov_b32 exec_lo, 1\n exp prim v9, off, off, off done\n s_cmp_lg_u32",
     "asks for export space after it has exported (`s_sendmsg"},
    {kRdna2Wave32, "s_or_b32 m0, s21, s22", "s_or_b32 m0, 2, s22", "more is exported than the 2 vertices"},
    {kRdna2Wave32, "s_or_b32 m0, s21, s22", "s_or_b32 m0, 200, s22", "the registers allow this workgroup 3 and 1"},
    {kRdna2Wave32, "exp prim v21, off, off, off done", "", "ends with only 0 of 1 primitives"},
    {kRdna2Wave32, "exp prim v21, off, off, off done", "exp prim v21, off, off, off", "primitive lacks `done`"},
    {kRdna2Wave32, "v_and_b32 v22, 0xffff, v0", "v_mov_b32 v22, 9", "primitive 0 names vertex 9 of 3"},
    {kRdna2Wave32, "v27 done", "v27", "last position export lacks `done`"},
    {kRdna2Wave32, "exp pos0", "exp pos1", "none of the 1 positions"},
    {kRdna2Wave32, "exp param0", "exp param1", "room for only 1 parameters"},
    {kRdna2Wave32, "; shade", "s_mov_b32 exec_lo, 0", "an export with no active lane"},
    {kRdna2Wave32, "exp pos0", "v_mov_b32 v29, 0\n exp pos0", "v29 is overwritten while the export"},
    {kRdna2Wave32, "exp param0 v28, v29, v30, v31", "", "has not written what SPI_PS_INPUT_CNTL_0 names (`v_interp_p1"},
    {kRdna2Wave32, "_FLOAT] idxen", "_FLOAT] idxen offset:2", "not aligned to 4 bytes"},
    {kRdna2Wave32, "; shade", "ds_ordered_count v9, v9 gds", "does not ask for ordered ids"},
    {kRdna2Wave32, "; shade", "s_mov_b32 m0, 4\n v_mov_b32 v9, 4\n ds_add_u32 v9, v9 gds",
     "past the 4 bytes that M0 allows"},
    {kRdna2Wave32, "; shade", "v_interp_mov_f32 v9, p0, attr0.x", "this stage has no parameters"},
    {kRdna2Wave32, "s_mov_b32 m0, s0", "", "M0 is not the wave's primitive mask"},
    {kRdna2Wave32, "attr0.y", "attr1.y", "has only 1 parameters"},
    {kRdna2Wave32, "done vm", "vm", "ends without an export with `done`"},
    {kRdna2Wave32, "done vm", "done", "ends without an export with `vm`"},
    {kRdna2Wave32, "v20, v21, v22, v23 done", "v20, v20, v21, v21 done compr", "disagrees with format 9"},
    {kRdna2Wave32, "exp mrt0 v20, v21, v22, v23", "exp null off, off, off, off", "a pixel has not exported mrt0"},
    {kRdna2Wave32, "; colour", "exp mrtz v20, off, off, off", "disagrees with format 0"},
    {kRdna2Wave32, "; colour", "exp null off, off, off, off done vm", "exports after its export with `done`"},
    {kRdna2Wave64, "; colour", "s_mov_b32 exec_hi, 0", "pixels are killed, and DB_SHADER_CONTROL does not allow that"},
    {kRdna3Wave32, "s_waitcnt_vscnt null, 0", "", "a wait for vscnt is missing (`exp pos0"},
    {kRdna3Wave32, "s[12:15], s21", "s[12:15], 0", "has not written what SPI_PS_INPUT_CNTL_0 names (`lds_param_load"},
    {kRdna3Wave32, "wait_exp:0", "wait_exp:1", "a wait for expcnt is missing (`v_interp_p10_f32"},
    {kRdna3Wave32, "exp mrt0", "exp dual_src_blend0", "the dual-source targets are for a blend of two sources"},
};

TEST(GraphicsStrictness, AMistakeInAProgramIsAFaultThatNamesItsInstruction) {
  for (const Mistake& mistake : kMistakes) {
    TestDraw test(mistake.configuration);
    test.cover();
    test.edit(mistake.from, mistake.to);
    EXPECT_THAT(test.fault(), HasSubstr(mistake.message));
  }
}

TEST(GraphicsStrictness, AnOrderedCounterIsAligned) {
  TestDraw test(kRdna2Wave32);
  test.cover();
  test.addBits(vgt_shader_stages_en::kAddress, vgt_shader_stages_en::kOrderedIds.put(1));
  test.edit("; shade", "s_mov_b32 m0, 0x10000\n ds_ordered_count v9, v9 offset:0x300 gds");
  EXPECT_THAT(test.fault(), HasSubstr("not aligned to 4 bytes"));
}

// The size of a view whose last layer came before its first would wrap round to nothing.
TEST(GraphicsStrictness, ATargetNeedsALayer) {
  TestDraw test(kRdna2Wave32);
  test.cover();
  test.colour.address -= uint64_t{1} << 32;
  test.colour.shape.size = {kLargestImageSide, kLargestImageSide, 1};
  test.colour.firstLayer = 1;
  test.colour.layerCount = 0;
  EXPECT_THAT([&] { test.run(); }, testing::ThrowsMessage<Error>(HasSubstr("has no layers")));
}

TEST(GraphicsStrictness, RegistersThatAreMissingOrDisagreeAreAnError) {
  const std::tuple<uint32_t, uint32_t, const char*> rows[] = {
      {kVgtPrimitiveType, uint32_t(Topology::Patches), "patches and tessellation need each other"},
      {spi_shader_pos_format::kAddress, 0x44, "SPI_SHADER_POS_FORMAT disagrees"},
      {pa_cl_vs_out_cntl::kAddress, 1, "whose vector it does not enable"},
      {vgt_gs_onchip_cntl::kAddress, 128 | 64 << 11, "disagrees with the number of invocations"},
      {kSpiPsInputEna, 0, "needs some interpolation input"},
      {kSpiPsInputAddr, 1, "that SPI_PS_INPUT_ADDR lacks"},
      {kSpiShaderColFormat, uint32_t(ExportFormat::Uint16), "another kind of number"},
      {kCbShaderMask, 0xff, "CB_SHADER_MASK more targets"},
      {db_shader_control::kAddress, 1, "SPI_SHADER_Z_FORMAT lacks a value"},
      {pa_sc_aa_config::kAddress, 1, "another number of samples"},
      {db_depth_control::kAddress, 1, "register 0x2842c is needed, but has never been set"},
  };
  for (const auto& [address, value, message] : rows) {
    TestDraw test(kRdna2Wave32);
    test.cover();
    test.registers.set(address, value);
    EXPECT_THAT([&] { test.run(); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace wavecc::emulator

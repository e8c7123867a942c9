// Layouts, the choice of arguments and program registers, with no back end.
#include <gtest/gtest.h>

#include "abi/compute_arguments.h"
#include "abi/layout.h"
#include "abi/program_registers.h"

namespace wavecc::abi {
namespace {

using ir::SystemValue;
using Kind = ir::Binding::Kind;

class Interface : public testing::Test {
 protected:
  // Such as "s0=scratch0 v0=local0".
  std::string chosen(std::string_view chip) const {
    constexpr const char* kNames[] = {"scratch", "set",   "table", "pointer", "push",  "dynamic",
                                      "count",   "group", "info",  "offset",  "local", "packed"};
    std::string text;
    for (const Argument& each : chooseComputeArguments(shader, usage, *target::findChip(chip)))
      text += fmt::format(" {}{}={}{}", each.isVgpr() ? 'v' : 's', each.firstRegister, kNames[unsigned(each.kind)],
                          each.index);
    return text.empty() ? text : text.substr(1);
  }

  ProgramRegisters registers(std::string_view name, const Demand& demand) const {
    const target::Chip& chip = *target::findChip(name);
    return computeProgramRegisters(shader, chooseComputeArguments(shader, usage, chip), demand, chip);
  }

  Arena arena;
  ir::Shader shader{arena};
  Usage usage{.places = Vector<const BindingLayout*>(arena)};
};

TEST_F(Interface, AShaderThatUsesNothingGetsOnlyWhatSpillingMayNeed) {
  EXPECT_EQ(chosen("gfx1030"), "s0=scratch0 s2=offset0");
  EXPECT_EQ(chosen("gfx1100"), "");
}

TEST_F(Interface, ArgumentsComeInTheOrderThatTheHardwareFillsThem) {
  shader.workgroupSize = {16, 8, 2};
  usage.systemValues = {SystemValue::WorkgroupIdX, SystemValue::WorkgroupIdZ, SystemValue::WorkgroupCountY,
                        SystemValue::SubgroupId, SystemValue::LocalIdY};
  usage.sets = 0b101;
  usage.pushConstantDwords = 0b10010;
  EXPECT_EQ(chosen("gfx1030"),
            "s0=scratch0 s2=set0 s3=set2 s4=push1 s5=push4 s6=count1 s7=group0 s8=group2 s9=info0 s10=offset0 "
            "v0=local0 v1=local1");
  EXPECT_EQ(chosen("gfx1100"), "s0=set0 s1=set2 s2=push1 s3=push4 s4=count1 s5=group0 s6=group2 s7=info0 v0=packed1");
}

TEST_F(Interface, ValuesThatCanOnlyBeZeroTakeNoRegister) {
  shader.workgroupSize = {64, 1, 1};
  usage.systemValues = {SystemValue::SubgroupId, SystemValue::LocalIdY, SystemValue::LocalIdZ};
  EXPECT_EQ(chosen("gfx1100"), "");
  shader.waveSize = 32;
  EXPECT_EQ(chosen("gfx1030"), "s0=scratch0 s2=info0 s3=offset0");
}

// As llc does for this chip.
TEST_F(Interface, Wave32OnGfx1100StartsWithSixteenSgprs) {
  shader.waveSize = 32;
  usage.sets = 1;
  usage.systemValues = {SystemValue::WorkgroupIdX, SystemValue::WorkgroupIdY, SystemValue::WorkgroupIdZ};
  EXPECT_EQ(chosen("gfx1100"), "s0=set0 s13=group0 s14=group1 s15=group2");
}

TEST_F(Interface, PushConstantsGetAPointerOnlyWhenSomeAreLeftOver) {
  usage.pushConstantDwords = 0xffff;
  EXPECT_TRUE(chosen("gfx1100").starts_with("s0=push0 "));
  EXPECT_TRUE(chosen("gfx1100").ends_with(" s15=push15"));
  usage.pushConstantDwords = 0x1ffff;
  EXPECT_TRUE(chosen("gfx1100").starts_with("s0=pointer0 s1=push0 "));
  EXPECT_TRUE(chosen("gfx1100").ends_with(" s15=push14"));
}

TEST_F(Interface, SetsGiveWayToATableWhenTheyDoNotFit) {
  usage.sets = 0xffff;
  EXPECT_TRUE(chosen("gfx1100").ends_with(" s15=set15"));
  usage.pushConstantDwords = 1;
  EXPECT_EQ(chosen("gfx1100"), "s0=table0 s1=push0");
}

// The words are those of the kernel descriptors that llvm-mc makes for the same settings, plus the LDS size.
TEST_F(Interface, ProgramRegistersHoldTheDemand) {
  shader.workgroupSize = {16, 8, 1};
  shader.sharedBytes = 1025;
  usage.systemValues = {SystemValue::WorkgroupIdX, SystemValue::WorkgroupIdZ, SystemValue::SubgroupId,
                        SystemValue::LocalIndex};
  usage.sets = 1;
  const ProgramRegisters rdna2 = registers("gfx1030", {8, 33, 3, 20, 1000});
  EXPECT_EQ(rdna2.rsrc1, 0x402c0009U);
  EXPECT_EQ(rdna2.rsrc2, 0x00020e87U);
  EXPECT_EQ(rdna2.rsrc3, 1U);
  EXPECT_EQ(rdna2.vgprs, 40U);
  EXPECT_EQ(rdna2.ldsBytes, 2048U);
  EXPECT_EQ(rdna2.scratchBytesPerWave, 2048U);

  shader.waveSize = 32;
  shader.floatMode = {.keepDenormals32 = true, .keepDenormals16And64 = false};
  const ProgramRegisters rdna3 = registers("gfx1100", {8, 33, 0, 20, 1000});
  EXPECT_EQ(rdna3.rsrc1, 0x40230005U);
  EXPECT_EQ(rdna3.rsrc2, 0x00020e9bU);
  EXPECT_EQ(rdna3.rsrc3, 0x80U);
  EXPECT_EQ(rdna3.scratchBytesPerWave, 768U);

  const ProgramRegisters largest = registers("gfx1100", {8, 250, 0, 0, 100'000});
  EXPECT_EQ(largest.vgprs, 256U);
  EXPECT_EQ(largest.rsrc1 & 63, 31U);
  EXPECT_EQ(largest.rsrc3, 0x3f0U);
}

TEST_F(Interface, ADemandThatCannotLaunchIsAnError) {
  EXPECT_THROW(registers("gfx1030", {8, 8, 0, 1 << 17, 4}), Error);
  EXPECT_THROW(registers("gfx1030", {8, 256, 8, 0, 4}), Error);
  shader.workgroupSize = {1024, 1, 1};
  EXPECT_EQ(registers("gfx1030", {8, 64, 0, 0, 4}).vgprs, 64U);
  EXPECT_THROW(registers("gfx1030", {8, 65, 0, 0, 4}), Error);
}

TEST_F(Interface, AnInferredLayoutPacksEachSetInBindingOrder) {
  shader.bindings.append(std::initializer_list<ir::Binding>{{1, 4, 1, Kind::StorageBuffer},
                                                            {0, 9, 1, Kind::UniformBuffer},
                                                            {0, 2, 0, Kind::StorageBuffer},
                                                            {0, 1, 2, Kind::StorageBuffer},
                                                            {0, 1, 3, Kind::StorageBuffer}});
  const Layout layout = Layout::infer(shader);
  std::string text;
  for (const BindingLayout& each : layout.bindings())
    text += fmt::format("{}:{}[{}]@{} ", each.set, each.binding, each.count, each.offset);
  EXPECT_EQ(text, "0:1[3]@0 0:2[64]@48 0:9[1]@1072 1:4[1]@0 ");
}

}  // namespace
}  // namespace wavecc::abi

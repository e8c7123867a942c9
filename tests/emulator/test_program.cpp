#include "test_program.h"

#include <cstring>
#include <numeric>

#include "harness/assembler.h"
#include "target/registers.h"

namespace wavecc::emulator {

TestProgram::TestProgram(const Configuration& configuration, std::string_view assembly)
    : output_(memory.allocate("output", 1 << 16)) {
  using namespace target;
  const Chip& chip = configuration.chip();
  const uint32_t waveSize = configuration.waveSize;
  const std::vector<uint32_t> code = harness::assemble(chip, waveSize, std::string(assembly) + "\ns_endpgm\n");
  std::array<uint8_t, kDataBytes> bytes{};
  std::iota(bytes.begin(), bytes.end(), 0);
  const uint64_t data = memory.upload("data", std::as_bytes(std::span(bytes)), Placement::Window);
  const uint64_t scratch = memory.allocate("scratch", 1 << 20);
  const std::array<uint32_t, 4> buffer = rawBufferDescriptor(chip, data, kBufferBytes);

  dispatch = {.chip = &chip,
              .codeAddress = memory.upload("code", std::as_bytes(std::span(code))),
              .rsrc1 = rsrc1::kVgprBlocks.put(waveSize / 16 - 1) | rsrc1::kDenormals16And64.put(3) |
                       rsrc1::kDx10Clamp.put(chip.has(Feature::IeeeModeBit)) |
                       rsrc1::kSgprBlocks.put(chip.has(Feature::AllocatedSgprs) ? 7 : 0),
              .rsrc2 = rsrc2::kUserSgprs.put(kUserSgprs) | rsrc2::kLdsBlocks.put(512 / rsrc2::ldsBlockBytes(chip)) |
                       rsrc2::kScratchEnable.put(1) | rsrc2::kWorkgroupIdEnable.put(1) |
                       rsrc2::kWorkgroupInfoEnable.put(1),
              .waveSize = waveSize,
              .workgroupSize = {waveSize, 1, 1},
              .userData = {uint32_t(scratch), uint32_t(scratch >> 32), uint32_t(data), uint32_t(data >> 32), buffer[0],
                           buffer[1], buffer[2], buffer[3], uint32_t(output_), uint32_t(output_ >> 32)},
              .scratchAddress = scratch,
              .scratchBytesPerWave = kScratchBytesPerLane * waveSize};
}

Result TestProgram::run() { return emulator::run(memory, dispatch, settings); }

uint32_t TestProgram::output(uint32_t index) const {
  uint32_t word = 0;
  std::memcpy(&word, memory.view(output_ + 4 * index, 4).data(), 4);
  return word;
}

std::string scratchPrologue(const Configuration& configuration) {
  if (configuration.chip().has(target::Feature::ArchitectedScratch)) return "";
  if (configuration.chip().has(target::Feature::AllocatedSgprs))
    return "s_add_u32 flat_scratch_lo, s0, s12\n s_addc_u32 flat_scratch_hi, s1, 0\n";
  return "s_add_u32 s0, s0, s12\n s_addc_u32 s1, s1, 0\n"
         "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0\n s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s1\n";
}

}  // namespace wavecc::emulator

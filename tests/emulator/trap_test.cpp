// Handlers written by hand, which find their memory and their state as the Linux kernel's do.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>

#include "harness/assembler.h"
#include "target/registers.h"
#include "test_program.h"

namespace wavecc::emulator {
namespace {

using namespace target::rsrc2;

struct Machine {
  Configuration configuration;
  const char* findMemory;  // Leaves TMA in ttmp[2:3].
  const char* violation;   // The field that says that there was one.
  uint32_t idShift;
};

constexpr const char* kByRegister =
    "s_getreg_b32 ttmp2, hwreg(HW_REG_TMA_LO)\n s_getreg_b32 ttmp3, hwreg(HW_REG_TMA_HI)\n"
    "s_lshl_b64 ttmp[2:3], ttmp[2:3], 8";
constexpr const char* kByMessage =
    "s_sendmsg_rtn_b64 ttmp[2:3], sendmsg(MSG_RTN_GET_TMA)\n s_waitcnt 0\n s_lshl_b64 ttmp[2:3], ttmp[2:3], 8";

constexpr Machine kMachines[] = {{kGcn3, "s_mov_b64 ttmp[2:3], tma", "HW_REG_TRAPSTS, 8, 1", 16},
                                 {kGcn5, kByRegister, "HW_REG_TRAPSTS, 8, 1", 16},
                                 {kRdna2Wave32, kByRegister, "HW_REG_TRAPSTS, 8, 1", 16},
                                 {kRdna3Wave64, kByMessage, "HW_REG_TRAPSTS, 8, 1", 16},
                                 {kRdna4Wave32, kByMessage, "17, 4, 1", 28}};

struct Saved {
  uint64_t address;
  uint32_t violation, status;
};

// The handler saves its state, and then goes on as `ending` says.
class Trapping : public TestProgram {
 public:
  Trapping(const Machine& machine, const std::string& assembly, const std::string& ending)
      : TestProgram(machine.configuration, assembly) {
    const std::string text = fmt::format(R"({}
        s_getreg_b32 ttmp4, hwreg({})
        s_getreg_b32 ttmp5, hwreg(HW_REG_STATUS)
        v_mov_b32 v8, ttmp0
        v_mov_b32 v9, ttmp1
        v_mov_b32 v10, ttmp4
        v_mov_b32 v11, ttmp5
        v_mov_b32 v12, ttmp2
        v_mov_b32 v13, ttmp3
        flat_store_dwordx4 v[12:13], v[8:11]
        {})",
                                         machine.findMemory, machine.violation, ending);
    const std::vector<uint32_t> code = harness::assemble(*dispatch.chip, dispatch.waveSize, text);
    settings.trapHandler = {memory.upload("handler", std::as_bytes(std::span(code))), memory.allocate("saved", 16)};
    if (needsEnabling()) dispatch.rsrc2 |= kTrapPresent.put(1) | kMemoryViolationEnable.put(1);
  }

  bool needsEnabling() const { return dispatch.chip->generation < target::Generation::Gfx12; }
  Saved saved() const {
    Saved state;
    std::memcpy(&state, memory.view(settings.trapHandler.memory, sizeof state).data(), sizeof state);
    return state;
  }
};

const std::string kBadLoad = "s_nop 0\n s_load_dword s20, s[2:3], 0x100\n s_trap 1";
const std::string kSkipOneWord = "s_add_u32 ttmp0, ttmp0, 4\n s_and_b32 ttmp1, ttmp1, 0xffff\n s_rfe_b64 ttmp[0:1]";

TEST(Traps, ABadAccessEntersTheHandlerIfThatIsEnabled) {
  constexpr uint32_t kPrivilegedAndEnabled = 0x60;
  for (const Machine& machine : kMachines) {
    SCOPED_TRACE(machine.configuration.name());
    Trapping program(machine, kBadLoad, "s_endpgm");
    const Result result = program.run();
    ASSERT_FALSE(result.fault) << result.fault->message();
    EXPECT_EQ(program.saved().address, program.dispatch.codeAddress + 4);
    EXPECT_EQ(program.saved().violation, 1U);
    EXPECT_EQ(program.saved().status & kPrivilegedAndEnabled, kPrivilegedAndEnabled);

    const uint32_t enabled = program.dispatch.rsrc2;
    for (const BitField bit : {kTrapPresent, kMemoryViolationEnable}) {
      program.dispatch.rsrc2 = enabled & ~bit.put(1);
      EXPECT_EQ(program.run().fault.has_value(), program.needsEnabling());
    }
  }
}

TEST(Traps, AHandlerReturnsPastATrapInstruction) {
  for (const Machine& machine : kMachines) {
    SCOPED_TRACE(machine.configuration.name());
    Trapping program(machine, "s_trap 3\n s_mov_b32 ttmp0, 0", kSkipOneWord);
    EXPECT_EQ(program.run().fault.value().instruction, "s_mov_b32 ttmp0, 0");
    EXPECT_EQ(program.saved().address, program.dispatch.codeAddress | uint64_t{3} << (32 + machine.idShift));
    EXPECT_EQ(program.saved().violation, 0U);
  }
}

TEST(Traps, AHandlerCanGoWrongToo) {
  const auto outcome = [](const std::string& assembly, const std::string& ending) {
    return Trapping(kMachines[1], assembly, ending).run().fault.value().kind;
  };
  EXPECT_EQ(outcome(kBadLoad, kBadLoad), Fault::Kind::Access);
  EXPECT_EQ(outcome(kBadLoad, "s_rfe_b64 ttmp[0:1]"), Fault::Kind::Budget);
  EXPECT_EQ(outcome("s_trap 2", "s_sethalt 1\n" + kSkipOneWord), Fault::Kind::Trap);
  EXPECT_EQ(outcome("s_rfe_b64 s[0:1]", ""), Fault::Kind::Instruction);
}

}  // namespace
}  // namespace wavecc::emulator

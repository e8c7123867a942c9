// The state of one wave, and its view of memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "emulator/dispatch.h"
#include "emulator/wave/scoreboard.h"
#include "emulator/wave/wave_fault.h"
#include "support/bits.h"

namespace wavecc::emulator {

// Vector instructions work on 32 lanes at a time, as the hardware does: a wave64 has two halves.
constexpr unsigned kRowLanes = 32;
struct alignas(32) Row : std::array<uint32_t, kRowLanes> {};

// The MODE register. In a denormal field, bit 0 keeps inputs and bit 1 keeps results.
namespace mode {
constexpr BitField kRound{0, 4};
constexpr BitField kRound32{0, 2};
constexpr BitField kRound16And64{2, 2};
constexpr BitField kDenormals{4, 4};
constexpr BitField kDenormals32{4, 2};
constexpr BitField kDenormals16And64{6, 2};
constexpr BitField kFloatMode{0, 8};
constexpr BitField kDx10Clamp{8, 1};
constexpr BitField kIeee{9, 1};
constexpr BitField kMemoryViolationEnable{20, 1};
constexpr BitField kIndexesVgprs{27, 1};  // Set by s_set_gpr_idx_on.
}  // namespace mode

// Of M0, with Feature::LdsBoundInM0.
constexpr BitField kLdsBound{0, 17};
// Of M0, after s_set_gpr_idx_on. There is a bit for each source, and then one for the result.
constexpr BitField kVgprIndex{0, 8}, kIndexedOperands{12, 4};

struct VgprCounts {
  uint32_t own = 0;
  uint32_t shared = 0;  // Numbered after the wave's own. Lanes i and i + 32 are the same storage.

  uint32_t total() const { return own + shared; }
};

VgprCounts declaredVgprs(const Dispatch& dispatch);

// With Feature::AllocatedSgprs, this counts VCC and FLAT_SCRATCH too.
uint32_t declaredSgprs(const Dispatch& dispatch);

// Faults unless the program has declared all these registers.
void checkDeclared(isa::RegisterRange range, const target::Chip& chip, VgprCounts vgprs);

// The lanes whose bits are set, in rising order.
struct LanesOf {
  uint64_t mask;

  LanesOf begin() const { return *this; }
  static LanesOf end() { return {0}; }
  uint32_t operator*() const { return __builtin_ctzll(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LanesOf&) const = default;
};

struct TrapState {
  TrapHandler handler;
  bool isEnabled = false;
  bool isInside = false;
  bool isHalted = false;
  bool sawViolation = false;
};

class StagePort;

struct Wave {
  enum class State : uint8_t { Running, Sleeping, AtBarrier, Ended };

  State state = State::Ended;
  const target::Chip* chip = nullptr;
  uint32_t size = 0;
  uint32_t number = 0;  // In its workgroup.
  uint64_t pc = 0;      // While an instruction runs, the address after it.
  uint32_t mode = 0;
  bool scc = false;
  bool polled = false;  // It has read memory in a way that could see another workgroup's progress.
  uint64_t clock = 0;   // Instructions executed.
  uint32_t barriersSignalled = 0;
  uint32_t barriersPassed = 0;
  uint64_t flatScratch = 0;  // With FlatScratch::AddressInHardware.
  std::array<uint32_t, unsigned(isa::Operand::Zero)> scalars{};
  VgprCounts vgprCounts;
  std::vector<Row> vgprs;
  Scoreboard scoreboard;
  TrapState trap;

  const Memory* memory = nullptr;
  std::span<std::byte> lds;
  std::span<std::byte> scratch;
  uint64_t scratchAddress = 0;
  uint32_t scratchOffset = 0;  // From the start of the dispatch's.
  std::span<std::byte> globalShare;
  StagePort* port = nullptr;  // Of a graphics stage.

  uint32_t& scalar(isa::Operand operand) { return scalars[unsigned(operand)]; }
  uint64_t readScalar(isa::Operand first, unsigned dwords) const {
    return scalars[unsigned(first)] | (dwords == 2 ? uint64_t{scalars[unsigned(first) + 1]} << 32 : 0);
  }
  void writeScalar(isa::Operand first, unsigned dwords, uint64_t value) {
    if (first == isa::Operand::Null) return;
    scalar(first) = uint32_t(value);
    if (dwords == 2) scalar(first + 1) = uint32_t(value >> 32);
  }

  unsigned halves() const { return size / kRowLanes; }
  uint64_t exec() const { return readScalar(isa::Operand::ExecLo, halves()); }
  uint64_t vcc() const { return readScalar(isa::Operand::VccLo, halves()); }
  LanesOf activeLanes() const { return {exec()}; }

  Row& row(isa::Operand vgpr, unsigned half) {
    const unsigned index = isa::vgprIndex(vgpr);
    return vgprs[half && index < vgprCounts.own ? index + vgprCounts.total() : index];
  }
  uint32_t& lane(isa::Operand vgpr, unsigned index) { return row(vgpr, index / kRowLanes)[index % kRowLanes]; }
  uint64_t readLane(isa::Operand first, unsigned dwords, unsigned index) {
    return lane(first, index) | (dwords == 2 ? uint64_t{lane(first + 1, index)} << 32 : 0);
  }
};

}  // namespace wavecc::emulator

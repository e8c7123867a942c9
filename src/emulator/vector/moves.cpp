// Moves that leave the usual pattern: between lanes, between the two register files, or to a register that M0 picks.
#include <algorithm>
#include <bit>

#include "emulator/wave/action.h"

namespace wavecc::emulator {
namespace {

using enum isa::Opcode;
using isa::Operand;

// Either kind of source, read lane by lane.
class AnySource {
 public:
  AnySource(const Site& site, unsigned index) : operand_(site.instruction.sources[index]) {
    if (!isa::isVgpr(operand_)) scalar_ = ScalarSource(site, index);
  }
  uint32_t read(Wave& wave, uint32_t lane) const {
    return isa::isVgpr(operand_) ? wave.lane(operand_, lane) : uint32_t(scalar_.read(wave));
  }

 private:
  Operand operand_;
  ScalarSource scalar_;
};

std::array<uint32_t, 64> snapshot(Wave& wave, const AnySource& source) {
  std::array<uint32_t, 64> values{};
  for (uint32_t lane = 0; lane < wave.size; ++lane) values[lane] = source.read(wave, lane);
  return values;
}

// Each lane picks one of 16, in its own row or in the other row of its half.
Action permuteRows(const Site& site, uint32_t otherRow) {
  const isa::Modifiers& modifiers = site.instruction.modifiers;
  return [source = AnySource(site, 0), low = ScalarSource(site, 1), high = ScalarSource(site, 2), otherRow,
          result = site.instruction.results[0], fetchesInactive = (modifiers.opsel & 1) != 0,
          zeroesMissing = (modifiers.opsel & 2) != 0](Wave& wave) {
    const std::array<uint32_t, 64> values = snapshot(wave, source);
    const uint64_t selects = low.read(wave) | high.read(wave) << 32;
    for (const uint32_t lane : wave.activeLanes()) {
      const uint32_t from = ((lane & ~15U) ^ otherRow) | (selects >> 4 * (lane & 15) & 15);
      const bool present = fetchesInactive || (wave.exec() >> from & 1);
      if (present || zeroesMissing) wave.lane(result, lane) = present ? values[from] : 0;
    }
  };
}

Action swapHalves(const Site& site) {
  if (site.dispatch.waveSize == 32) return [](Wave&) {};
  return [source = AnySource(site, 0), result = site.instruction.results[0]](Wave& wave) {
    const std::array<uint32_t, 64> values = snapshot(wave, source);
    for (const uint32_t lane : wave.activeLanes()) wave.lane(result, lane) = values[lane ^ 32];
  };
}

Action swapRegisters(const Site& site) {
  const auto fieldOf = [&](unsigned opselBit) {
    const uint8_t shift = site.instruction.modifiers.opsel >> opselBit & 1 ? 16 : 0;
    return isa::is16Bit(site.info().results[0]) ? BitField{shift, 16} : BitField{0, 32};
  };
  return [first = site.instruction.results[0], second = site.instruction.sources[0], firstField = fieldOf(3),
          secondField = fieldOf(0)](Wave& wave) {
    for (const uint32_t lane : wave.activeLanes()) {
      const uint32_t difference = firstField.get(wave.lane(first, lane)) ^ secondField.get(wave.lane(second, lane));
      wave.lane(first, lane) ^= firstField.put(difference);
      wave.lane(second, lane) ^= secondField.put(difference);
    }
  };
}

// The fields of M0 that are added to the numbers of the source and the result.
struct RelativeFields {
  BitField source;
  BitField result;
};

constexpr BitField kNothing{0, 0}, kAll{0, 32};

constexpr Rule<RelativeFields> kRelativeMoves[] = {
    {{s_movrels_b32, s_movrels_b64, v_movrels_b32}, {kAll, kNothing}},
    {{s_movreld_b32, s_movreld_b64, v_movreld_b32}, {kNothing, kAll}},
    {{v_movrelsd_b32}, {kAll, kAll}},
    {{s_movrelsd_2_b32, v_movrelsd_2_b32}, {{0, 10}, {16, 10}}},
};

Operand displace(const Wave& wave, const Dispatch& dispatch, isa::RegisterRange range, uint32_t distance) {
  if (distance == 0) return range.first;
  const Operand end = isa::isVgpr(range.first)
                          ? isa::vgpr(wave.vgprCounts.total())
                          : isa::sgpr(std::min<uint32_t>(declaredSgprs(dispatch), dispatch.chip->limits.sgprs));
  if (unsigned(range.end()) + uint64_t{distance} > unsigned(end))
    fault(Fault::Kind::Register, kWholeWave, "M0 moves a register by {}, beyond those that the program has", distance);
  return range.first + distance;
}

void runDisplaced(const Site& site, Wave& wave) {
  wave.scoreboard.check(site.instruction, wave.size, wave.exec());
  prepare(site)(wave);
}

// Runs as the plain move that it comes to, so that the scoreboard sees the real registers.
Action moveRelative(const Site& site, RelativeFields fields) {
  return [&dispatch = site.dispatch, &settings = site.settings, original = site.instruction, fields,
          dwords = uint16_t(site.resultDwords())](Wave& wave) {
    const uint32_t m0 = wave.scalar(Operand::M0);
    isa::Instruction move = original;
    move.results[0] = displace(wave, dispatch, {move.results[0], dwords}, fields.result.get(m0));
    move.sources[0] = displace(wave, dispatch, {move.sources[0], dwords}, fields.source.get(m0));
    const bool isVector = isa::isVgpr(move.results[0]);
    move.opcode = isVector ? v_mov_b32 : (dwords == 2 ? s_mov_b64 : s_mov_b32);
    runDisplaced({dispatch, settings, move, 0}, wave);
  };
}

}  // namespace

void runIndexed(const Site& site, Wave& wave) {
  const uint32_t m0 = wave.scalar(Operand::M0);
  isa::Instruction moved = site.instruction;
  const auto move = [&](Operand& operand, unsigned dwords, unsigned bit) {
    if (!isa::isVgpr(operand)) return;
    checkDeclared({operand, uint16_t(dwords)}, site.chip(), wave.vgprCounts);
    if (kIndexedOperands.get(m0) >> bit & 1)
      operand = displace(wave, site.dispatch, {operand, uint16_t(dwords)}, kVgprIndex.get(m0));
  };
  for (unsigned i = 0; i < 3; ++i) move(moved.sources[i], isa::sourceDwords(moved, i, wave.size), i);
  move(moved.results[0], site.resultDwords(), 3);
  runDisplaced({site.dispatch, site.settings, moved, site.offset}, wave);
}

Action prepareMove(const Site& site) {
  const Operand result = site.instruction.results[0];
  if (const RelativeFields* fields = findRule(kRelativeMoves, site.instruction.opcode))
    return moveRelative(site, *fields);

  switch (site.instruction.opcode) {
    case v_readfirstlane_b32:
      return [=, source = AnySource(site, 0)](Wave& wave) {
        wave.writeScalar(result, 1, source.read(wave, wave.exec() ? std::countr_zero(wave.exec()) : 0));
      };
    case v_readlane_b32:
      return [=, source = AnySource(site, 0), lane = ScalarSource(site, 1)](Wave& wave) {
        wave.writeScalar(result, 1, source.read(wave, lane.read(wave) % wave.size));
      };
    case v_writelane_b32:
      return [=, value = ScalarSource(site, 0), lane = ScalarSource(site, 1)](Wave& wave) {
        wave.lane(result, lane.read(wave) % wave.size) = value.read(wave);
      };
    case v_swap_b32:
    case v_swap_b16: return swapRegisters(site);
    case v_permlane16_b32: return permuteRows(site, 0);
    case v_permlanex16_b32: return permuteRows(site, 16);
    case v_permlane64_b32: return swapHalves(site);
    default: return {};
  }
}

}  // namespace wavecc::emulator

// Reductions and scans: steps within rows of 16 lanes, then across rows, then across the halves of a wave64.
#include "backend/select/lanes/lane_moves.h"
#include "backend/select/lanes/lanes.h"
#include "backend/select/lanes/whole_wave.h"
#include "ir/evaluate.h"
#include "isa/dpp.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;
using ir::Op;
using target::Feature;
namespace dpp = isa::dpp;

// Each brings a lane the total of the cluster beside its own, for clusters of 1, 2, 4 and 8.
constexpr int32_t kNeighbours[] = {dpp::quadPermute(1, 0, 3, 2), dpp::quadPermute(2, 3, 0, 1), dpp::kRowHalfMirror,
                                   dpp::kRowMirror};
constexpr LaneMove kLastOfOtherRow = {LaneMove::Way::FromOtherRow, UINT64_MAX};

// The lanes in whose number each bit is set.
constexpr uint64_t kLanesWithBit[] = {0xaaaaaaaa'aaaaaaaa, 0xcccccccc'cccccccc, 0xf0f0f0f0'f0f0f0f0,
                                      0xff00ff00'ff00ff00, 0xffff0000'ffff0000};
constexpr unsigned kRowBit = 4;

// A lane with no source, or outside `rows`, is not written.
constexpr isa::Modifiers partialMove(int32_t control, uint8_t rows = 0b1111) {
  return isa::Modifiers{.immediate = control, .extension = isa::Extension::Dpp16, .rowMask = rows};
}
constexpr isa::Modifiers kBroadcasts[] = {partialMove(dpp::kRowBroadcast15, 0b1010),
                                          partialMove(dpp::kRowBroadcast31, 0b1100)};

class Combiner {
 public:
  Combiner(Selection& selection, const ir::Instruction& instruction)
      : selection_(selection),
        chip_(selection.function.chip),
        waveSize_(selection.function.waveSize),
        wave_(selection),
        opcode_(binaryVectorOpcode(instruction.reduction().op, instruction.type)),
        size_(ir::dwordsOf(instruction.type)),
        identity_(Source::constant(ir::identityOf(instruction.reduction().op, instruction.type), size_)),
        // With every lane active, a reduction can work on ordinary values.
        isInPlace_(instruction.op != Op::Reduce || !selection.execCopy.isConstant()) {
    if (opcode_ == Count) failToSelect(instruction);
    const Source input = selection.use(instruction.operands[0]);
    if (!isInPlace_) {
      total_ = selection.inVgprs(input);
      return;
    }
    total_ = selection.wholeWaveVgprs(0, size_);
    other_ = selection.wholeWaveVgprs(size_, size_);
    wave_.activate(UINT64_MAX);
    wave_.move(total_, identity_);
    wave_.restore();
    wave_.move(total_, input);
    wave_.activate(UINT64_MAX);
  }

  Source reduce(unsigned clusterSize) {
    for (unsigned bit = 0; bit < kRowBit && 1U << bit < clusterSize; ++bit) {
      if (chip_.has(Feature::Dpp)) {
        combineFrom(LaneMove{LaneMove::Way::Dpp16, uint64_t(kNeighbours[bit])}.modifiers());
      } else {
        combine(moved(flippingBits(1 << bit)));
      }
    }
    // Broadcasts leave the total in the last row alone.
    if (clusterSize == waveSize_ && chip_.has(Feature::RowBroadcasts)) {
      for (const isa::Modifiers broadcast : kBroadcasts) combineFrom(broadcast);
    } else {
      if (clusterSize > 16)
        combine(moved(isa::hasOpcode(chip_, v_permlanex16_b32) ? kLastOfOtherRow : flippingBits(16)));
      if (clusterSize > 32) combine(readLane(total_, 0));
    }
    if (clusterSize < waveSize_) return finish();
    const Operand result = readLane(total_, waveSize_ - 1);
    if (isInPlace_) wave_.restore();
    return result;
  }

  Source scan(bool isExclusive) {
    if (!chip_.has(Feature::Dpp)) return scanBySwizzles(isExclusive);
    if (isExclusive) shiftByOneLane();
    for (int32_t distance = 1; distance < 16; distance *= 2) gather(partialMove(dpp::kRowShiftRight + distance));
    if (chip_.has(Feature::RowBroadcasts)) {
      for (const isa::Modifiers broadcast : kBroadcasts) gather(broadcast);
      return finish();
    }
    const Operand rowBefore = moved(kLastOfOtherRow);
    wave_.activate(kLanesWithBit[kRowBit]);
    combine(rowBefore);
    if (waveSize_ == 64) {
      wave_.activate(~kLowHalf);
      combine(readLane(total_, 31));
    }
    return finish();
  }

 private:
  // A 16-bit instruction with DPP might not reach the register, and one with a carry would need VCC.
  bool takesDpp() const {
    const isa::OpcodeInfo& facts = isa::info(opcode_);
    return size_ == 1 && isa::hasOpcode(chip_, opcode_) && facts.encoding == isa::Encoding::Vop2 &&
           !(isa::is16Bit(facts.results[0]) && chip_.has(Feature::True16));
  }

  void combine(Operand value, isa::Modifiers modifiers = kNoModifiers) {
    total_ = selection_.vector(opcode_, {value, total_}, modifiers, isInPlace_ ? total_ : Operand());
  }

  // What a lane gets if the move does not write it is unknown.
  void combineFrom(isa::Modifiers move) {
    if (takesDpp()) return combine(total_, move);
    combine(eachDword([&](Operand in, Operand out) { return selection_.vector(v_mov_b32, {in}, move, out); }));
  }

  // Here such a lane keeps its total.
  void gather(isa::Modifiers move) {
    if (!takesDpp()) wave_.move(other_, identity_);
    combineFrom(move);
  }

  template <typename Move>
  Operand eachDword(Move move) {
    std::array<Source, 2> parts;
    for (unsigned i = 0; i < size_; ++i) parts[i] = move(total_.slice(i), isInPlace_ ? other_.slice(i) : Operand());
    return isInPlace_ ? other_ : joined(Bank::Vector, parts);
  }

  Operand joined(Bank bank, const std::array<Source, 2>& parts) {
    return size_ == 1 ? parts[0].operand : selection_.copy(bank, parts);
  }

  Operand moved(LaneMove move) {
    return eachDword([&](Operand in, Operand out) { return moveLanes(selection_, move, in, out); });
  }

  Operand readLane(Operand from, unsigned lane) {
    std::array<Source, 2> parts;
    for (unsigned i = 0; i < size_; ++i) parts[i] = selection_.vector(v_readlane_b32, {from.slice(i), constant(lane)});
    return joined(Bank::Scalar, parts);
  }

  void shiftByOneLane() {
    const bool crossesRows = chip_.has(Feature::RowBroadcasts);
    wave_.move(other_, identity_);
    wave_.move(other_, total_, partialMove(crossesRows ? dpp::kWaveShiftRight : dpp::kRowShiftRight + 1));
    for (unsigned lane = 16; lane < waveSize_ && !crossesRows; lane += 16) {
      const Operand before = readLane(total_, lane - 1);
      for (unsigned i = 0; i < size_; ++i)
        selection_.vector(v_writelane_b32, {before.slice(i), constant(lane)}, kNoModifiers, other_.slice(i));
    }
    std::swap(total_, other_);
  }

  // A swizzle cannot shift. So clusters double as in a reduction, and the upper one adds the lower's total to its
  // prefix.
  Source scanBySwizzles(bool isExclusive) {
    const Operand prefix = selection_.wholeWaveVgprs(2 * size_, size_);
    const auto extendPrefix = [&](uint64_t lanes, Operand value) {
      wave_.activate(lanes);
      selection_.vector(opcode_, {value, prefix}, kNoModifiers, prefix);
    };
    wave_.move(prefix, isExclusive ? identity_ : total_);
    for (unsigned bit = 0; bit <= kRowBit; ++bit) {
      if (bit) wave_.activate(UINT64_MAX);
      combine(moved(flippingBits(1 << bit)));
      extendPrefix(kLanesWithBit[bit], other_);
    }
    extendPrefix(~kLowHalf, readLane(total_, 0));
    total_ = prefix;
    return finish();
  }

  Source finish() {
    if (!isInPlace_) return total_;
    wave_.restore();
    std::array<Source, 2> parts;
    for (unsigned i = 0; i < size_; ++i) parts[i] = selection_.vector(v_mov_b32, {total_.slice(i)});
    return joined(Bank::Vector, parts);
  }

  Selection& selection_;
  const target::Chip& chip_;
  unsigned waveSize_;
  WholeWave wave_;
  isa::Opcode opcode_;
  unsigned size_;
  Source identity_;
  bool isInPlace_;
  Operand total_, other_;
};

}  // namespace

Source selectReduction(Selection& selection, const ir::Instruction& instruction) {
  Combiner combiner(selection, instruction);
  if (instruction.op == Op::Reduce) return combiner.reduce(instruction.reduction().clusterSize);
  return combiner.scan(instruction.op == Op::ExclusiveScan);
}

}  // namespace wavecc::backend

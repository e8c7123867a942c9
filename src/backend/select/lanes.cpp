// Operations across the lanes of a wave.
#include "backend/select/selection.h"
#include "ir/evaluate.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

// DPP controls. A row is 16 lanes.
constexpr int32_t kRowShiftRight = 0x110;
constexpr int32_t kRowXor = 0x160;
// ds_swizzle_b32: keep all five bits of the lane, then flip those from bit 10 of the immediate.
constexpr int32_t kSwizzleKeep = 0x1f;
constexpr unsigned kSwizzleXorShift = 10;

constexpr uint64_t kLowHalf = 0x00000000'ffffffff;
constexpr uint64_t kOddRows = 0xffff0000'ffff0000;

isa::Modifiers dpp(int32_t control) {
  isa::Modifiers modifiers;
  modifiers.extension = isa::Extension::Dpp16;
  modifiers.immediate = control;
  return modifiers;
}

uint64_t identityOf(Op op, Type type) {
  switch (op) {
    case Op::Mul: return 1;
    case Op::And:
    case Op::UMin: return UINT32_MAX;
    case Op::SMin: return INT32_MAX;
    case Op::SMax: return uint32_t(INT32_MIN);
    case Op::FMul: return ir::floatBits(type, 1.0);
    case Op::FMin: return ir::floatBits(type, __builtin_inf());
    case Op::FMax: return ir::floatBits(type, -__builtin_inf());
    default: return 0;
  }
}

// Code that runs in every lane, whichever were active. It writes only whole-wave VGPRs, since in any other an inactive
// lane may hold a value that it needs later.
class WholeWave {
 public:
  explicit WholeWave(Selection& selection)
      : selection_(selection),
        saved_(selection.execCopy ? selection.execCopy : selection.scalar(selection.masks.move, {selection.exec()})) {}

  void activate(uint64_t lanes) {
    if (lanes == UINT64_MAX) {
      selection_.scalar(selection_.masks.move, {selection_.allLanes()}, selection_.exec());
      return;
    }
    for (unsigned half = 0; half < selection_.function.maskSize(); ++half)
      selection_.scalar(s_mov_b32, {constant(uint32_t(lanes >> (32 * half)))}, selection_.exec().slice(half));
  }

  void restore() { selection_.scalar(selection_.masks.move, {saved_}, selection_.exec()); }

  void move(Operand target, Source source, isa::Modifiers modifiers = kNoModifiers) {
    for (unsigned i = 0; i < target.size; ++i)
      selection_.vector(v_mov_b32, {source.slice(i)}, modifiers, target.slice(i));
  }

 private:
  Selection& selection_;
  Source saved_;
};

// Reductions and scans: steps within rows through DPP, then across rows, then across the halves of a wave64.
class Combiner {
 public:
  Combiner(Selection& selection, const ir::Instruction& instruction)
      : selection_(selection),
        wave_(selection),
        opcode_(binaryVectorOpcode(instruction.reduction().op, instruction.type)),
        size_(ir::dwordsOf(instruction.type)),
        identity_(Source::constant(identityOf(instruction.reduction().op, instruction.type), size_)),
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
    for (unsigned distance = 1; distance < clusterSize && distance < 16; distance *= 2) {
      const isa::Modifiers flip = dpp(kRowXor + int32_t(distance));
      if (takesDpp()) {
        total_ = selection_.vector(opcode_, {total_, total_}, flip, isInPlace_ ? total_ : Operand());
      } else {
        combine(eachDword([&](Source in, Operand out) { return selection_.vector(v_mov_b32, {in}, flip, out); }));
      }
    }
    if (clusterSize > 16) combine(lastOfOtherRow());
    if (clusterSize > 32) combine(readLane(32));
    if (clusterSize < selection_.function.waveSize) return finish();
    const Operand result = readLane(0);
    if (isInPlace_) wave_.restore();
    return result;
  }

  Source scan(bool isExclusive) {
    const unsigned waveSize = selection_.function.waveSize;
    if (isExclusive) {
      shiftRows(1);
      for (unsigned lane = 16; lane < waveSize; lane += 16) {
        const Operand before = readLane(lane - 1);
        for (unsigned i = 0; i < size_; ++i)
          selection_.vector(v_writelane_b32, {before.slice(i), constant(lane)}, kNoModifiers, other_.slice(i));
      }
      std::swap(total_, other_);
    }
    for (unsigned distance = 1; distance < 16; distance *= 2) {
      if (takesDpp()) {
        // A lane with no source in its row is not written, and so keeps its total.
        selection_.vector(opcode_, {total_, total_}, dpp(kRowShiftRight + int32_t(distance)), total_);
      } else {
        combine(shiftRows(distance));
      }
    }
    const Operand rowBefore = lastOfOtherRow();
    wave_.activate(kOddRows);
    combine(rowBefore);
    if (waveSize == 64) {
      wave_.activate(~kLowHalf);
      combine(readLane(31));
    }
    return finish();
  }

 private:
  bool takesDpp() const {
    return isa::info(opcode_).encoding == isa::Encoding::Vop2 && !isa::is16Bit(isa::info(opcode_).results[0]);
  }

  void combine(Operand value) {
    total_ = selection_.vector(opcode_, {value, total_}, kNoModifiers, isInPlace_ ? total_ : Operand());
  }

  template <typename Move>
  Operand eachDword(Move move) {
    std::array<Source, 2> parts;
    for (unsigned i = 0; i < size_; ++i) parts[i] = move(total_.slice(i), isInPlace_ ? other_.slice(i) : Operand());
    if (isInPlace_) return other_;
    return size_ == 1 ? parts[0].operand : selection_.copy(Bank::Vector, parts);
  }

  // Lanes with no source in their row keep the identity.
  Operand shiftRows(unsigned distance) {
    wave_.move(other_, identity_);
    wave_.move(other_, total_, dpp(kRowShiftRight + int32_t(distance)));
    return other_;
  }

  Operand lastOfOtherRow() {
    const Source lastLane = constant(UINT32_MAX);
    return eachDword([&](Source in, Operand out) {
      return selection_.vector(v_permlanex16_b32, {in, lastLane, lastLane}, kNoModifiers, out);
    });
  }

  Operand readLane(unsigned lane) {
    std::array<Source, 2> parts;
    for (unsigned i = 0; i < size_; ++i)
      parts[i] = selection_.vector(v_readlane_b32, {total_.slice(i), constant(lane)});
    return size_ == 1 ? parts[0].operand : selection_.copy(Bank::Scalar, parts);
  }

  Source finish() {
    if (!isInPlace_) return total_;
    wave_.restore();
    std::array<Source, 2> parts;
    for (unsigned i = 0; i < size_; ++i) parts[i] = selection_.vector(v_mov_b32, {total_.slice(i)});
    return size_ == 1 ? parts[0] : selection_.copy(Bank::Vector, parts);
  }

  Selection& selection_;
  WholeWave wave_;
  isa::Opcode opcode_;
  unsigned size_;
  Source identity_;
  bool isInPlace_;
  Operand total_, other_;
};

Operand permute(Selection& selection, Operand address, Operand data, Operand result = {}) {
  if (!result) result = selection.newVgprs(1);
  selection.append(ds_bpermute_b32, {result}, {address, data});
  return result;
}

// Permutes `data` with the two halves of a wave64 exchanged.
Operand permuteOtherHalf(Selection& selection, Operand address, Operand data) {
  WholeWave wave(selection);
  const Operand wholeAddress = selection.wholeWaveVgprs(0, 1);
  const Operand exchanged = selection.wholeWaveVgprs(1, 1);
  wave.move(wholeAddress, address);
  wave.move(exchanged, data);
  if (isa::hasOpcode(selection.function.chip, v_permlane64_b32)) {
    wave.activate(UINT64_MAX);
    selection.vector(v_permlane64_b32, {exchanged}, kNoModifiers, exchanged);
  } else {
    const Operand shared{0, Operand::Kind::Shared, 2};
    selection.function.sharedVgprs = shared.size;
    wave.activate(kLowHalf);
    wave.move(shared.slice(0), exchanged);
    wave.activate(~kLowHalf);
    wave.move(shared.slice(1), exchanged);
    wave.move(exchanged, shared.slice(0));
    wave.activate(kLowHalf);
    wave.move(exchanged, shared.slice(1));
    wave.activate(UINT64_MAX);
  }
  permute(selection, wholeAddress, exchanged, exchanged);
  wave.restore();
  return selection.vector(v_mov_b32, {exchanged});
}

Operand countLanesBelow(Selection& selection, Source mask) {
  const Operand low = selection.vector(v_mbcnt_lo_u32_b32, {mask.slice(0), constant(0)});
  return selection.function.waveSize == 32 ? low : selection.vector(v_mbcnt_hi_u32_b32, {mask.slice(1), low});
}

Operand laneId(Selection& selection) { return countLanesBelow(selection, Source::constant(UINT64_MAX, 2)); }

Source readLane(Selection& selection, Source data, Source lane) {
  if (!selection.isVgpr(data)) return data;
  return selection.vector(v_readlane_b32, {data, selection.inSgprsOrInline(lane)});
}

Source selectShuffle(Selection& selection, const ir::Instruction& instruction) {
  const Source data = selection.use(instruction.operands[0]);
  const Value lane = instruction.operands[1];
  if (selection.isUniform(instruction.operands[0])) return data;
  if (selection.isUniform(lane)) return readLane(selection, data, selection.use(lane));

  const Operand input = selection.inVgprs(data);
  const ir::Instruction& index = selection[lane];
  if (index.op == Op::Xor && selection[index.operands[0]].op == Op::LaneId) {
    const uint64_t flipped = selection.ir.constantOf(index.operands[1]).value_or(32);
    if (flipped < 16) return selection.vector(v_mov_b32, {input}, dpp(kRowXor + int32_t(flipped)));
    if (flipped < 32) {
      const Operand result = selection.newVgprs(1);
      selection.append(ds_swizzle_b32, {result}, {input}).modifiers.immediate =
          kSwizzleKeep | int32_t(flipped << kSwizzleXorShift);
      return result;
    }
  }

  // ds_bpermute_b32 reaches only the 32 lanes around it.
  const Operand address = selection.vector(v_lshlrev_b32, {constant(2), selection.use(lane)});
  const Operand near = permute(selection, address, input);
  if (selection.function.waveSize == 32) return near;
  const Operand far = permuteOtherHalf(selection, address, input);
  const Operand difference = selection.vector(v_xor_b32, {selection.use(lane), laneId(selection)});
  return selection.vector(v_cndmask_b32, {far, near, selection.vector(v_cmp_lt_u32, {difference, constant(32)})});
}

Source selectInverseBallot(Selection& selection, Value mask) {
  const Source bits = selection.use(mask).slice(0, selection.function.maskSize());
  if (selection.isUniform(mask)) return selection.inSgprs(bits);
  const Operand shifted = selection.vector(bits.size() == 2 ? v_lshrrev_b64 : v_lshrrev_b32, {laneId(selection), bits});
  return selection.vector(v_cmp_ne_u32, {constant(0), selection.vector(v_and_b32, {constant(1), shifted.slice(0)})});
}

Source selectBallot(Selection& selection, Value condition) {
  const Source lanes = selection.ir.constantOf(condition) == 1
                           ? selection.scalar(selection.masks.move, {selection.exec()})
                           : activeLanesWhere(selection, condition);
  return lanes.size() == 2 ? lanes : selection.copy(Bank::Scalar, std::array{lanes, constant(0)});
}

}  // namespace

Source selectAcrossLanes(Selection& selection, const ir::Instruction& instruction) {
  const Value operand = instruction.operands[0];
  const bool movesDword = instruction.op >= Op::ReadFirstLane && instruction.op <= Op::Shuffle;
  if (movesDword && instruction.type != Type::B32) failToSelect(instruction);
  switch (instruction.op) {
    case Op::ConstantAddress:
    case Op::DataAddress: {
      const Operand address = selection.newSgprs(2);
      selection.append(Kind::ConstantAddress, std::span(&address, 1), {}).modifiers.immediate =
          instruction.op == Op::DataAddress ? int32_t(instruction.immediate) : -1;
      return address;
    }
    case Op::WaveClock:
    case Op::DeviceClock: return selectClock(selection, instruction.op);
    case Op::LaneId: return laneId(selection);
    case Op::LanesBelow: return countLanesBelow(selection, selection.use(operand));
    case Op::InverseBallot: return selectInverseBallot(selection, operand);
    case Op::Ballot: return selectBallot(selection, operand);
    case Op::AssumeUniform:
    case Op::ReadFirstLane: return selection.inSgprs(selection.use(operand));
    case Op::ReadLane: return readLane(selection, selection.use(operand), selection.use(instruction.operands[1]));
    case Op::Shuffle: return selectShuffle(selection, instruction);
    case Op::Reduce: return Combiner(selection, instruction).reduce(instruction.reduction().clusterSize);
    case Op::InclusiveScan:
    case Op::ExclusiveScan: return Combiner(selection, instruction).scan(instruction.op == Op::ExclusiveScan);
    default: failToSelect(instruction);
  }
}

}  // namespace wavecc::backend

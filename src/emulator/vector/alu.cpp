// Carries out a VectorPlan. Each step is a loop over 32 lanes that the host compiler vectorises.
#include <cfenv>

#include "emulator/vector/half_rows.h"
#include "emulator/vector/plan.h"

namespace wavecc::emulator {
namespace {

constexpr u32 kKeepSources = 1, kKeepResults = 2;
constexpr int kHostRounding[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
constexpr float kOutputFactors[] = {1, 2, 4, 0.5};

constexpr Row kLaneBits = [] {
  Row bits{};
  for (u32 lane = 0; lane < kRowLanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

// `compute` may read `row`, but only in the lane that it is given.
template <typename Compute>
const Row* fill(Row& row, Compute compute) {
#if !defined(__clang__)
#pragma GCC ivdep
#pragma GCC unroll 4
#endif
  for (u32 lane = 0; lane < kRowLanes; ++lane) row[lane] = compute(lane);
  return &row;
}

template <typename Change>
const Row* map(Row& to, const Row& from, Change change) {
  return fill(to, [&from, change](u32 lane) { return change(from[lane]); });
}

// An assignment would move narrower pieces, and the wide loads that follow would stall on them.
void copy(Row& to, const Row& from) {
  map(to, from, [](u32 x) { return x; });
}

u32 spread(u32 mask, u32 lane) { return mask & kLaneBits[lane] ? ~0U : 0; }

const Row* extract(Row& to, const Row& from, Field field) {
  const u32 mask = u32(lowBits(field.width)), sign = u32{field.isSigned} << (field.width - 1), shift = field.shift;
  return map(to, from, [=](u32 x) { return ((x >> shift & mask) ^ sign) - sign; });
}

u32 denormalMode(u32 bits, Format format) {
  return (format == Format::F32 ? mode::kDenormals32 : mode::kDenormals16And64).get(bits);
}

void flushDoubles(std::array<Row, 2>& to, const Row& low, const Row& high) {
  constexpr u32 kExponent = FloatLayout<double>::kExponent >> 32;
  fill(to[0], [&](u32 lane) { return low[lane] & (high[lane] & kExponent ? ~0U : 0); });
  map(to[1], high, [](u32 x) { return x & kExponent ? x : x & FloatLayout<float>::kSign; });
}

// One instruction on one half of a wave.
template <bool WideHost>
class Pass {
 public:
  // `moved` is the first source as DPP gives it.
  Pass(const VectorPlan& plan, Wave& wave, unsigned half, u32 written, const Row* moved = nullptr)
      : plan_(plan),
        wave_(wave),
        half_(half),
        written_(written),
        mode_((wave.mode | plan.modeSet) & ~plan.modeCleared),
        moved_(moved) {}

  // Gives this half of the lane-mask result.
  u32 run() {
    compute(0);
    if (plan_.parts == 2) {
      Row low;
      copy(low, outputs_.value[0]);
      compute(1);
      fill(outputs_.value[0], [&](u32 lane) { return (low[lane] & 0xffff) | outputs_.value[0][lane] << 16; });
    }
    if (plan_.result != isa::Operand::None) writeResult();
    if (plan_.maskResult == isa::Operand::None) return 0;
    u32 mask = 0;
    for (u32 lane = 0; lane < kRowLanes; ++lane) mask |= outputs_.flag[lane] & kLaneBits[lane];
    return mask & written_;
  }

  void runScalar() {
    compute(0);
    if (plan_.result == isa::Operand::None) {
      wave_.scc = outputs_.flag[0] != 0;
    } else {
      wave_.writeScalar(plan_.result, 1, outputs_.value[0][0] & lowBits(plan_.placed.width));
    }
  }

 private:
  void compute(unsigned part) {
    LaneInputs inputs;
    inputs.context = {half_ * kRowLanes, mode_, plan_.variant, plan_.clamps, wave_.chip};
    inputs.lowest = plan_.lowest;
    inputs.highest = plan_.highest;
    for (unsigned i = 0; i < plan_.sourceCount; ++i) {
      const SourcePlan& source = plan_.sources[part][i];
      std::array<const Row*, 2>& rows = inputs.sources[i];
      fetch(source, rows, staging_[i]);
      if (i == 0 && moved_) rows[0] = moved_;
      if (source.isReshaped) rows[source.isWide] = reshape(source, staging_[i][source.isWide], rows[source.isWide]);
      if (source.format != Format::Bits) interpret(source.format, rows, staging_[i]);
    }

    const u32 rounding = (plan_.rounding == Format::F32 ? mode::kRound32 : mode::kRound16And64).get(mode_);
    const bool directed = rounding != 0 && plan_.rounding != Format::Bits;
    if (directed) std::fesetround(kHostRounding[rounding]);
    plan_.loop(inputs, outputs_);
    if (plan_.format != Format::Bits) finishFloat();
    if (directed) std::fesetround(FE_TONEAREST);
  }

  void fetch(const SourcePlan& source, std::array<const Row*, 2>& rows, std::array<Row, 2>& staging) {
    if (source.vgpr != isa::Operand::None) {
      rows[0] = &wave_.row(source.vgpr, half_);
      if (source.isWide) rows[1] = &wave_.row(source.vgpr + 1, half_);
      return;
    }
    const u64 value = source.scalar.read(wave_);
    if (source.isMask) {
      rows[0] = fill(staging[0], [mask = u32(value >> half_ * kRowLanes)](u32 lane) { return spread(mask, lane); });
      return;
    }
    rows[0] = fill(staging[0], [=](u32) { return u32(value); });
    if (source.isWide) rows[1] = fill(staging[1], [=](u32) { return u32(value >> 32); });
  }

  static const Row* reshape(const SourcePlan& source, Row& to, const Row* row) {
    if (const u32 low = source.pairShifts[0], high = source.pairShifts[1]; low != 0 || high != 16)
      row = map(to, *row, [=](u32 x) { return (x >> low & 0xffff) | x >> high << 16; });
    if (source.selected.width != 32) row = extract(to, *row, source.selected);
    if (source.half.width != 32) row = extract(to, *row, source.half);
    if (const u32 cleared = source.cleared, flipped = source.flipped; cleared | flipped)
      row = map(to, *row, [=](u32 x) { return (x & ~cleared) ^ flipped; });
    return row;
  }

  void interpret(Format format, std::array<const Row*, 2>& rows, std::array<Row, 2>& staging) const {
    if (!(denormalMode(mode_, format) & kKeepSources)) flush(format, rows, staging);
    if (format != Format::F16) return;
    if (!WideHost || !widenWithHost(staging[0], *rows[0]))
      map(staging[0], *rows[0], [](u32 x) { return bitsOf(halfToFloat(x)); });
    rows[0] = &staging[0];
  }

  static void flush(Format format, std::array<const Row*, 2>& rows, std::array<Row, 2>& to) {
    if (format == Format::F32) {
      rows[0] = map(to[0], *rows[0], [](u32 x) { return bitsOf(flushed(floatOf(x))); });
    } else if (format == Format::F16) {
      rows[0] = map(to[0], *rows[0], [](u32 x) { return flushedHalf(x); });
    } else {
      flushDoubles(to, *rows[0], *rows[1]);
      rows = {&to[0], &to[1]};
    }
  }

  void finishFloat() {
    std::array<Row, 2>& value = outputs_.value;
    const bool keepsDenormals = denormalMode(mode_, plan_.format) & kKeepResults;
    // The hardware ignores the output modifier in IEEE mode, and where results keep their denormals.
    const bool scales = plan_.outputModifier && !keepsDenormals && !mode::kIeee.get(mode_);
    if (scales || plan_.clamps) modifyFloats(scales);
    if (plan_.format == Format::F16 && (!WideHost || !narrowWithHost(value[0])))
      map(value[0], value[0], [](u32 x) { return floatToHalf(floatOf(x)); });
    std::array<const Row*, 2> rows = {&value[0], &value[1]};
    if (!keepsDenormals) flush(plan_.format, rows, value);
  }

  void modifyFloats(bool scales) {
    const bool zeroesNan = mode::kDx10Clamp.get(mode_);
    const auto modify = [&](auto x) {
      if (scales) x = x == 0 ? 0 : x * kOutputFactors[plan_.outputModifier];
      if (!plan_.clamps || (isNan(x) && !zeroesNan)) return x;
      return x > 0 ? std::min<decltype(x)>(x, 1) : 0;
    };
    std::array<Row, 2>& value = outputs_.value;
    for (u32 lane = 0; lane < kRowLanes; ++lane) {
      if (plan_.isWide) {
        lane_loop::store(outputs_, lane, modify(floatOf(value[0][lane] | u64{value[1][lane]} << 32)));
      } else {
        lane_loop::store(outputs_, lane, modify(floatOf(value[0][lane])));
      }
    }
  }

  void writeResult() {
    if (const Field placed = plan_.placed; placed.width != 32) {
      extract(outputs_.value[0], outputs_.value[0], {0, placed.width, placed.isSigned});
      map(outputs_.value[0], outputs_.value[0], [shift = u32{placed.shift}](u32 x) { return x << shift; });
    }
    for (unsigned i = 0; i <= unsigned{plan_.isWide}; ++i) {
      Row& to = wave_.row(plan_.result + i, half_);
      const Row& from = outputs_.value[i];
      if (written_ == ~0U && plan_.kept == 0) {
        copy(to, from);
      } else {
        fill(to, [&to, &from, written = written_, changed = ~plan_.kept](u32 lane) {
          return to[lane] ^ ((to[lane] ^ from[lane]) & spread(written, lane) & changed);
        });
      }
    }
  }

  const VectorPlan& plan_;
  Wave& wave_;
  u32 half_;
  u32 written_;
  u32 mode_;
  const Row* moved_;
  std::array<std::array<Row, 2>, 4> staging_;
  LaneOutputs outputs_;
};

// Reads the first source of the whole wave before either half is written. Gives the lanes that get a result.
u64 moveAcrossLanes(const VectorPlan& plan, Wave& wave, std::array<Row, 2>& moved) {
  const DppPlan& dpp = *plan.dpp;
  const u64 readable = dpp.fetchesInactive ? ~u64{0} : wave.exec();
  const isa::Operand source = plan.sources[0][0].vgpr;
  const Row* rows[] = {&wave.row(source, 0), &wave.row(source, wave.halves() - 1)};
  u64 written = wave.exec() & dpp.enabled;
  for (u32 lane = 0; lane < wave.size; ++lane) {
    const u32 from = dpp.from[lane];
    const bool present = from != DppPlan::kNoLane && (readable >> from & 1);
    moved[lane / kRowLanes][lane % kRowLanes] = present ? (*rows[from / kRowLanes])[from % kRowLanes] : 0;
    if (!present && !dpp.zeroesMissing) written &= ~(u64{1} << lane);
  }
  return written;
}

template <bool WideHost>
void execute(const VectorPlan& plan, Wave& wave) {
  std::array<Row, 2> moved;
  const u64 exec = plan.dpp ? moveAcrossLanes(plan, wave, moved) : wave.exec();
  u64 mask = 0;
  for (unsigned half = 0; half < wave.halves(); ++half)
    if (const u32 active = exec >> half * kRowLanes)
      mask |= u64{Pass<WideHost>(plan, wave, half, active, plan.dpp ? &moved[half] : nullptr).run()}
              << half * kRowLanes;
  if (plan.maskResult != isa::Operand::None) wave.writeScalar(plan.maskResult, wave.halves(), mask);
  if (plan.secondMask != isa::Operand::None) wave.writeScalar(plan.secondMask, wave.halves(), mask);
}

[[gnu::flatten]] void executeOnBaselineHost(const VectorPlan& plan, Wave& wave) { execute<false>(plan, wave); }
[[gnu::flatten, WAVECC_WIDE_HOST]] void executeOnWideHost(const VectorPlan& plan, Wave& wave) {
  execute<true>(plan, wave);
}

bool isWideHost() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

}  // namespace

Action prepareVectorAlu(const Site& site) {
  if (!isa::isVectorAlu(site.instruction.encoding) && !isa::isScalarAlu(site.instruction.encoding)) return {};
  if (site.instruction.opcode == isa::Opcode::v_mqsad_u32_u8) return prepareQuadDifferences(site);
  const bool wide = !site.settings.baselineHost && isWideHost();
  const std::optional<VectorPlan> planned = planVectorAlu(site, wide);
  if (!planned) return {};
  if (planned->isScalar) return [plan = *planned](Wave& wave) { Pass<false>(plan, wave, 0, 1).runScalar(); };
  if (wide) return [plan = *planned](Wave& wave) { executeOnWideHost(plan, wave); };
  return [plan = *planned](Wave& wave) { executeOnBaselineHost(plan, wave); };
}

}  // namespace wavecc::emulator

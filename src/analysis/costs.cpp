#include "analysis/costs.h"

#include <algorithm>

#include "isa/accesses.h"

namespace wavecc::analysis {
namespace {

using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using isa::OperandType;
using isa::Trait;
using target::Feature;
using enum Opcode;

enum class Kind : uint8_t {
  Plain,
  HalfRate,
  QuarterRate,
  Transcendental,
  ScalarTranscendental,
  Double,
  Matrix,
  Scalar,
  ScalarFloat,
  ScalarLoad,
  Branch,
  Control,
  Hint,
  Lds,
  Memory,
  Image,
  Export,
};

// What makes an instruction take longer than its row says.
enum class Scale : uint8_t { None, Lanes, LanesAndDwords };

struct Rate {
  uint16_t issue, busy, latency;
};

struct Row {
  Unit unit;
  Scale scale;
  Rate gcn;   // For 64 lanes.
  Rate rdna;  // For 32 lanes.
};

// clang-format off
constexpr Row kRows[] = {
    /* Plain */                {Unit::Vector,         Scale::Lanes,          { 4,  4,   4}, { 1,  1,   5}},
    /* HalfRate */             {Unit::Vector,         Scale::Lanes,          { 8,  8,   8}, { 1,  2,   6}},
    /* QuarterRate */          {Unit::Vector,         Scale::Lanes,          {16, 16,  16}, { 1,  4,   8}},
    /* Transcendental */       {Unit::Transcendental, Scale::Lanes,          {16, 16,  16}, { 1,  4,  10}},
    /* ScalarTranscendental */ {Unit::Transcendental, Scale::None,           {},            { 1,  1,   7}},
    /* Double */               {Unit::Vector,         Scale::Lanes,          {64, 64,  64}, { 1, 16,  22}},
    /* Matrix */               {Unit::Vector,         Scale::None,           {},            { 1, 32,  36}},
    /* Scalar */               {Unit::Scalar,         Scale::None,           { 4,  4,   4}, { 1,  1,   2}},
    /* ScalarFloat */          {Unit::Scalar,         Scale::None,           {},            { 1,  1,   4}},
    /* ScalarLoad */           {Unit::Scalar,         Scale::None,           { 4,  4,  50}, { 1,  1,  50}},
    /* Branch */               {Unit::Branch,         Scale::None,           { 8,  8,   0}, { 3,  3,   0}},
    /* Control */              {Unit::Branch,         Scale::None,           { 4,  0,   0}, { 1,  0,   0}},
    /* Hint */                 {Unit::Branch,         Scale::None,           {},            {}},
    /* Lds */                  {Unit::Lds,            Scale::LanesAndDwords, { 4,  2,  20}, { 1,  1,  20}},
    /* Memory */               {Unit::Memory,         Scale::LanesAndDwords, { 4,  4, 320}, { 1,  1, 320}},
    /* Image */                {Unit::Memory,         Scale::Lanes,          { 4, 16, 320}, { 1,  8, 320}},
    /* Export */               {Unit::Export,         Scale::Lanes,          { 4, 16,  16}, { 1,  8,  16}},
};
// clang-format on

// Beside those that can be the first half of a dual-issue pair.
constexpr Opcode kOnBothAlus[] = {v_fma_f32, v_fma_dx9_zero_f32, v_add_f16,     v_sub_f16,   v_subrev_f16,
                                  v_mul_f16, v_fma_f16,          v_fmac_f16,    v_fmaak_f16, v_fmamk_f16,
                                  v_min_f16, v_max_f16,          v_dot2_f32_f16};
constexpr Opcode kQuarterRate[] = {v_mul_lo_u32,  v_mul_lo_i32,     v_mul_hi_u32,      v_mul_hi_i32,  v_mad_u64_u32,
                                   v_mad_i64_i32, v_qsad_pk_u16_u8, v_mqsad_pk_u16_u8, v_mqsad_u32_u8};

bool isAmong(std::span<const Opcode> opcodes, Opcode opcode) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

Kind vectorKindOf(const target::Chip& chip, Opcode opcode) {
  const isa::OpcodeInfo& row = info(opcode);
  if (isMatrixProduct(opcode)) return Kind::Matrix;
  if (row.results[0] == OperandType::F64 || row.sources[0] == OperandType::F64) return Kind::Double;
  if (row.has(Trait::Transcendental))
    return row.has(Trait::ScalarResult) ? Kind::ScalarTranscendental : Kind::Transcendental;
  if (isAmong(kQuarterRate, opcode) || (opcode == v_fma_f32 && !chip.has(Feature::FastFma))) return Kind::QuarterRate;
  const auto isWide = [](OperandType type) { return type == OperandType::B64 || type == OperandType::I64; };
  return isWide(row.results[0]) || isWide(row.sources[0]) ? Kind::HalfRate : Kind::Plain;
}

Kind kindOf(const target::Chip& chip, const Instruction& instruction) {
  const isa::OpcodeInfo& row = info(instruction.opcode);
  if (row.traits.hasAny({Trait::Branch, Trait::IndirectBranch})) return Kind::Branch;
  if (isVectorAlu(instruction.encoding)) return vectorKindOf(chip, instruction.opcode);
  if (isScalarAlu(instruction.encoding))
    return isFloat(row.results[0]) || isFloat(row.sources[0]) ? Kind::ScalarFloat : Kind::Scalar;
  switch (instruction.encoding) {
    case Encoding::Sopp: return instruction.opcode == s_delay_alu ? Kind::Hint : Kind::Control;
    case Encoding::Smem: return Kind::ScalarLoad;
    case Encoding::Ds:
    case Encoding::LdsDirect: return Kind::Lds;
    case Encoding::Exp: return Kind::Export;
    case Encoding::Mimg: return Kind::Image;
    default: return Kind::Memory;
  }
}

// RDNA runs wave64 as two halves, unless its second ALU can take one of them.
uint32_t passesOf(const target::Chip& chip, unsigned waveSize, const Instruction& instruction) {
  if (waveSize == 32 || !chip.has(Feature::Wave32)) return 1;
  const bool suitsBothAlus = info(instruction.opcode).canBeDualX() || isAmong(kOnBothAlus, instruction.opcode);
  return chip.has(Feature::DualIssue) && suitsBothAlus && instruction.modifiers.extension == isa::Extension::None ? 1
                                                                                                                  : 2;
}

uint32_t dataDwordsOf(const Instruction& instruction, unsigned waveSize) {
  const auto stored = [&](unsigned source) { return isa::sourceDwords(instruction, source, waveSize); };
  return std::max({1U, isa::resultDwords(instruction, 0, waveSize),
                   instruction.encoding == Encoding::Ds ? stored(1) + stored(2) : stored(3)});
}

}  // namespace

const char* nameOf(Unit unit) {
  constexpr const char* kNames[kUnitCount] = {"vector ALU", "transcendental", "scalar", "branch",
                                              "LDS",        "vector memory",  "export"};
  return kNames[unsigned(unit)];
}

Cost costOf(const target::Chip& chip, unsigned waveSize, const Instruction& instruction) {
  const Kind kind = kindOf(chip, instruction);
  const Row& row = kRows[unsigned(kind)];
  const bool isRdna = chip.has(Feature::Wave32);
  const Rate rate = isRdna ? row.rdna : row.gcn;
  if (instruction.dual == isa::DualSlot::Y) return {row.unit, 0, 0, rate.latency};
  if (instruction.opcode == s_nop) return {row.unit, rate.issue * ((instruction.modifiers.immediate & 0xfU) + 1), 0, 0};

  const uint32_t passes = row.scale == Scale::None ? 1 : passesOf(chip, waveSize, instruction);
  uint32_t busy = rate.busy * passes * (row.scale == Scale::LanesAndDwords ? dataDwordsOf(instruction, waveSize) : 1);
  if (kind == Kind::Matrix && instruction.opcode >= v_wmma_f32_16x16x16_f16_gfx12) busy /= 2;
  // GCN has no unit of its own for these.
  const Unit unit = kind == Kind::Transcendental && !isRdna ? Unit::Vector : row.unit;
  return {unit, rate.issue * passes, busy, rate.latency + busy - rate.busy};
}

}  // namespace wavecc::analysis

// Finds the family of an instruction. SPIR-V numbers related opcodes in runs.
#include "spirv/constants.h"
#include "spirv/graphics/instructions.h"
#include "spirv/instructions/families.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

void refuse(Context&, const Instruction& in) { in.unsupported(); }
void skip(Context&, const Instruction&) {}
void readUndefined(Context& context, const Instruction& in) { readConstant(context, in, in); }

void readExtended(Context& context, const Instruction& in) {
  switch (context.module.instructionSet(in)) {
    case InstructionSet::Glsl: return readGlsl(context, in);
    case InstructionSet::OpenCl: return readOpenCl(context, in);
    case InstructionSet::AmdBallot: return readAmdBallot(context, in);
    case InstructionSet::AmdGcn: return readAmdGcn(context, in);
    case InstructionSet::AmdMinMax: return readAmdMinMax(context, in);
    case InstructionSet::AmdVertexParameter: return readAmdVertexParameter(context, in);
    case InstructionSet::Unknown:
      in.unsupported("the instruction set {} is not supported", context.module.definition(in, in[3]).string(2));
    default: break;
  }
}

struct Run {
  spv::Op first, last;
  void (*read)(Context&, const Instruction&);
  bool foldable = false;
};

// A later row overrides an earlier one.
// clang-format off
constexpr Run kRuns[] = {
    {OpNop,                      Max,                         refuse},
    {OpNop,                      OpNop,                       skip},
    {OpUndef,                    OpUndef,                     readUndefined},
    {OpLine,                     OpLine,                      skip},
    {OpExtInst,                  OpExtInst,                   readExtended},
    {OpVariable,                 OpInBoundsPtrAccessChain,    readMemory},
    {OpImageTexelPointer,        OpImageTexelPointer,         readTexelAccess},
    {OpVectorExtractDynamic,     OpTranspose,                 readComposite,  true},
    {OpSampledImage,             OpSampledImage,              readSampledImage},
    {OpImageSampleImplicitLod,   OpImageDrefGather,           readImageSample},
    {OpImageFetch,               OpImageFetch,                readTexelAccess},
    {OpImageRead,                OpImageWrite,                readTexelAccess},
    {OpImage,                    OpImage,                     readSampledImage},
    {OpImageQuerySizeLod,        OpImageQuerySize,            readImageQuery},
    {OpImageQueryLod,            OpImageQueryLod,             readImageSample},
    {OpImageQueryLevels,         OpImageQuerySamples,         readImageQuery},
    {OpConvertFToU,              OpBitcast,                   readConversion, true},
    {OpSNegate,                  OpNot,                       readArithmetic, true},
    {OpVectorTimesScalar,        OpDot,                       readLinearAlgebra},
    {OpSelect,                   OpSelect,                    readComposite,  true},
    {OpBitFieldInsert,           OpBitCount,                  readBitField},
    {OpDPdx,                     OpFwidthCoarse,              readDerivative},
    {OpEmitVertex,               OpEndStreamPrimitive,        readEmission},
    {OpControlBarrier,           OpMemoryBarrier,             readBarrier},
    {OpAtomicLoad,               OpAtomicXor,                 readAtomic},
    {OpPhi,                      OpSelectionMerge,            skip},
    {OpGroupAll,                 OpGroupSMax,                 readSubgroup},
    {OpImageSparseSampleImplicitLod, OpImageSparseSampleDrefExplicitLod, readImageSample},
    {OpImageSparseFetch,         OpImageSparseFetch,          readTexelAccess},
    {OpImageSparseTexelsResident, OpImageSparseTexelsResident, readTexelAccess},
    {OpImageSparseRead,          OpImageSparseRead,           readTexelAccess},
    {OpNoLine,                   OpNoLine,                    skip},
    {OpAtomicFlagTestAndSet,     OpAtomicFlagClear,           readAtomic},
    {OpGroupNonUniformElect,     OpGroupNonUniformQuadSwap,   readSubgroup},
    {OpCopyLogical,              OpCopyLogical,               readComposite},
    {OpPtrEqual,                 OpPtrDiff,                   readPointerComparison},
    {OpSubgroupBallotKHR,        OpSubgroupReadInvocationKHR, readSubgroup},
    {kOpExtInstWithForwardRefs,  kOpExtInstWithForwardRefs,   skip},
    {OpSDot,                     OpSUDotAccSat,               readIntegerDot},
    {kOpCooperativeMatrixLoad,   kOpCooperativeMatrixMulAdd,  readCooperativeMatrix},
    {kOpCooperativeMatrixLength, kOpCooperativeMatrixLength,  readCooperativeMatrix, true},
    {OpGroupIAddNonUniformAMD,   OpGroupSMaxNonUniformAMD,    readSubgroup},
    {OpReadClockKHR,             OpReadClockKHR,              readClock},
    {OpDemoteToHelperInvocation, OpIsHelperInvocationEXT,     readHelperLanes},
    {OpAtomicFMinEXT,            OpAtomicFMaxEXT,             readAtomic},
    {OpFragmentMaskFetchAMD,     OpFragmentFetchAMD,          readTexelAccess},
    {OpAssumeTrueKHR,            OpAssumeTrueKHR,             skip},
    {OpExpectKHR,                OpExpectKHR,                 readComposite},
    {OpAtomicFAddEXT,            OpAtomicFAddEXT,             readAtomic},
    {kOpFDot2MixAcc32,           kOpFDot2MixAcc16,            readMixedDot},
};
// clang-format on

constexpr size_t searchRuns(spv::Op opcode) {
  size_t row = std::size(kRuns) - 1;
  while (row > 0 && (opcode < kRuns[row].first || opcode > kRuns[row].last)) --row;
  return row;
}

// Only the opcodes of extensions are searched for.
constexpr auto kCoreRows = [] {
  std::array<uint8_t, size_t(OpPtrDiff) + 1> rows = {};
  for (unsigned opcode = 0; opcode < rows.size(); ++opcode) rows[opcode] = uint8_t(searchRuns(spv::Op(opcode)));
  return rows;
}();

const Run& runOf(spv::Op opcode) {
  return kRuns[size_t(opcode) < kCoreRows.size() ? kCoreRows[size_t(opcode)] : searchRuns(opcode)];
}

}  // namespace

void readInstruction(Context& context, const Instruction& in) {
  if (context.kernel && readOpenClCore(context, in)) return;
  runOf(in.opcode()).read(context, in);
}

bool isFoldable(spv::Op opcode) { return runOf(opcode).foldable; }

}  // namespace wavecc::spirv

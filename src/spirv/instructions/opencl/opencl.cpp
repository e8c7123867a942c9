// Finds the family of an instruction of OpenCL.std, or of a core one that is OpenCL's own, and reads the simplest.
#include "spirv/instructions/opencl/opencl.h"

#include "spirv/images/kernel_images.h"
#include "spirv/instructions/families.h"
#include "spirv/instructions/opencl/formulas.h"

namespace wavecc::spirv::opencl {
namespace {

using enum spv::Op;
using enum OpenCLLIB::Entrypoints;

using Reader = void(const Site&);

struct Run {
  Function first, last;
  Reader* read;
};

void skip(const Site&) {}

// clang-format off
constexpr Run kRuns[] = {
    {Acos,      Sign,            readMath},
    {Cross,     Fast_normalize,  readGeometry},
    {SAbs,      UMul24,          readInteger},
    {Vloadn,    Vstorea_halfn_r, readVectorAccess},
    {Shuffle,   Shuffle2,        readShuffle},
    {Printf,    Printf,          readPrintf},
    {Prefetch,  Prefetch,        skip},
    {Bitselect, Select,          readSelect},
    {UAbs,      UMad_hi,         readInteger},
};
// clang-format on

Truth classify(spv::Op opcode, Real x, Real y) {
  switch (opcode) {
    case OpIsFinite: return isFinite(x);
    case OpIsNormal:
      return isFinite(x) & (fabs(x) >= (x.isDouble() ? 0x1p-1022 : x.width() == 32 ? 0x1p-126 : 0x1p-14));
    case OpSignBitSet: return hasSignBit(x);
    case OpLessOrGreater: return differs(x, y);
    case OpUnordered: return isNan(x) | isNan(y);
    default: return !(isNan(x) | isNan(y));
  }
}

Real coreRemainder(spv::Op opcode, Real x, Real y) {
  const Real rest = fmod(x, y);
  if (opcode == OpFRem) return rest;
  return copySign(select(differs(rest, 0.0) & (hasSignBit(x) ^ hasSignBit(y)), rest + y, rest), y);
}

void readClassification(const Site& site) {
  const auto& [context, in] = site;
  const Object x = context.numbers(in, 3, Category::Float);
  const Object y = in.opcode() >= OpLessOrGreater ? context.object(in, 4, *x.type) : x;
  context.define(in, context.resultType(in, Category::Bool, x.size()),
                 [&](uint32_t i) { return classify(in.opcode(), Real({&site, x[i]}), Real({&site, y[i]})).value; });
}

void readRemainder(const Site& site) {
  const auto& [context, in] = site;
  const Type& type = context.resultType(in, Category::Float);
  const Object x = context.object(in, 3, type);
  const Object y = context.object(in, 4, type);
  const auto widened = [&](Value value) { return convert(Real({&site, value}), std::max(type.scalar, ir::Type::B32)); };
  context.define(in, type, [&](uint32_t i) {
    return convert(coreRemainder(in.opcode(), widened(x[i]), widened(y[i])), type.scalar).value;
  });
}

// clang-22 passes the integers of OpenCL C's any and all, whose top bits count.
void readAnyOrAll(const Site& site) {
  const auto& [context, in] = site;
  if (context.object(in, 3).type->category != Category::Integer) return readArithmetic(context, in);
  const Object integers = context.object(in, 3);
  Bits joined({&site, integers[0]});
  for (const Value value : integers.scalars().subspan(1))
    joined = apply(in.opcode() == OpAny ? ir::Op::Or : ir::Op::And, joined, Bits({&site, value}));
  context.defineScalar(in, context.resultType(in, Category::Bool, 1), (joined < 0).value);
}

void readImage(const Site& site) { readKernelImage(site.context, site.in); }
void readSampler(const Site& site) { readConstantSampler(site.context, site.in); }

Reader* coreReaderOf(spv::Op opcode) {
  const auto isIn = [&](spv::Op first, spv::Op last) { return opcode >= first && opcode <= last; };
  if (isIn(OpSampledImage, OpImageQuerySamples)) return readImage;
  if (isIn(OpConvertFToU, OpFConvert) || isIn(OpSatConvertSToU, OpSatConvertUToS)) return readConversion;
  if (isIn(OpFRem, OpFMod)) return readRemainder;
  if (isIn(OpAny, OpAll)) return readAnyOrAll;
  if (isIn(OpIsFinite, OpUnordered)) return readClassification;
  if (isIn(OpGroupAsyncCopy, OpGroupWaitEvents)) return readAsyncCopy;
  return opcode == OpConstantSampler ? readSampler : nullptr;
}

}  // namespace

Operand::Operand(const Site& site, uint32_t index, Category category, uint32_t count, unsigned width) : site_(&site) {
  const bool isScalar = site.context.object(site.in, kFirstArgument + index).size() == 1;
  object_ = site.context.numbers(site.in, kFirstArgument + index, category, isScalar ? 1 : count, width);
}

}  // namespace wavecc::spirv::opencl

namespace wavecc::spirv {

void readOpenCl(Context& context, const Instruction& in) {
  if (!context.kernel) in.unsupported("only a kernel may use OpenCL.std");
  for (const auto& [first, last, read] : opencl::kRuns)
    if (in[4] >= uint32_t(first) && in[4] <= uint32_t(last)) return read({context, in});
  in.invalid("OpenCL.std has no instruction {}", in[4]);
}

bool readOpenClCore(Context& context, const Instruction& in) {
  opencl::Reader* read = opencl::coreReaderOf(in.opcode());
  if (read) read({context, in});
  return read != nullptr;
}

}  // namespace wavecc::spirv

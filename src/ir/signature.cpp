#include "ir/signature.h"

namespace wavecc::ir {
namespace {

constexpr Types kSame;
constexpr Types kVoid = Type::Void;
constexpr Types kBool = Type::Bool;
constexpr Types kB32 = Type::B32;
constexpr Types kB64 = Type::B64;
constexpr Types kB128 = Type::B128;
constexpr Types kShortFloat = {Type::B16, Type::B32};
constexpr Types kFloat = kShortFloat | kB64;
constexpr Types kInteger = kFloat | Type::B8;
constexpr Types kScalar = kInteger | kBool;
constexpr Types kBytes = kInteger | Types{Type::B96, Type::B128, Type::B256, Type::B512};
constexpr Types kAny = kBytes | kBool;
constexpr Types kB256 = Type::B256;
constexpr Types kTexel = {Type::B32, Type::B64, Type::B96, Type::B128};
constexpr Types kImageAddress = kTexel | kB256 | Type::B512;
constexpr Types kMatrixShare = kB32 | kB64 | kB128 | kB256;
constexpr Types kBase = kB32 | kB64 | kB128;

constexpr std::array<Signature, kOpCount> kSignatures = [] {
  using enum Op;
  std::array<Signature, kOpCount> table = {};
  const auto row = [&](std::initializer_list<Op> ops, Signature signature) {
    for (const Op op : ops) table[unsigned(op)] = signature;
  };
  // clang-format off
  row({Const},                                                  {kScalar});
  row({Undef, Argument, Phi, LoopPhi, Forward, AssumeUniform},  {kAny});
  row({Block, Loop, If, Else, End, Exit, Nop, Barrier},         {{}, kVoid, {kBool}});
  row({Collect, Extract},                                       {{}, kBytes, {kBytes}});
  row({ZeroExtend, SignExtend, AnyExtend},                      {{}, kInteger, {kInteger}});
  row({Select},                                                 {kAny, kSame, {kBool}});
  row({And, Or, Xor, Not},                                      {kScalar});
  row({Shl, UShr, SShr},                                        {kInteger, kSame, {kSame, kB32}});
  row({UBitField, SBitField, UDot4, SDot4, SUDot4, UDot2, SDot2, FDot2, LaneId}, {kB32});
  row({SystemValue},                                            {kBool | kB32 | kB64});
  row({PopCount, TrailingZeros, LeadingZeros},                  {kInteger, kB32});
  row({BitSelect, BitReverse, Add, Sub, Mul, UMulHigh, SMulHigh, UDiv, SDiv, URem, SRem, SMod, UMin, UMax, SMin, SMax,
       SAbs, UAddSat, SAddSat},                                 {kInteger});
  row({Eq, Ne, ULt, ULe, SLt, SLe},                             {kInteger, kBool});
  row({FAdd, FMul, Fma, FDiv, FNeg, FAbs, FMin, FMax, FSaturate, FFloor, FCeil, FTrunc, FRoundEven, FFract, FRcp, FRsq,
       FSqrt, FMantissa},                                       {kFloat});
  row({FExp2, FLog2, FSinTurns, FCosTurns},                     {kShortFloat});
  row({FLdexp},                                                 {kFloat, kSame, {kSame, kB32}});
  row({FExponent},                                              {kFloat, kB32});
  row({FEq, FNe, FLt, FLe},                                     {kFloat, kBool});
  row({FConvert},                                               {kFloat, kFloat});
  row({UToF, SToF},                                             {kInteger, kFloat});
  row({FToU, FToS},                                             {kFloat, kInteger});
  row({CubeFace, CubeS, CubeT, CubeMajor},                      {kB32});
  row({ImageDescriptor},                                        {kB32, kB256});
  row({ImageProperty},                                          {kB128 | kB256, kB32});
  row({ImageSample},                                            {{}, kTexel, {kB256, kB128, kImageAddress}});
  row({ImageLod},                                               {{}, kB64, {kB256, kB128, kImageAddress}});
  row({ImageGather},                                            {{}, kB128, {kB256, kB128, kImageAddress}});
  row({ImageLoad},                                              {{}, kTexel, {kB128 | kB256, kImageAddress}});
  row({ImageStore},                                             {{}, kVoid, {kB128 | kB256, kImageAddress, kTexel}});
  row({ImageAtomic},                                            {{}, kB32, {kB128 | kB256, kTexel, kB32 | kB64}});
  row({BufferDescriptor, SamplerDescriptor},                    {kB32, kB128});
  row({BufferSize},                                             {kB128, kB32});
  row({ConstantAddress, DataAddress, WaveClock, DeviceClock},   {kB64});
  row({LocalAddress},                                           {kB32});
  row({ToGeneric},                                              {{}, kB32 | kB64, {kB32 | kB64}});
  row({LanesBelow},                                             {{}, kB32, {kB64}});
  row({InverseBallot},                                          {{}, kBool, {kB64}});
  row({Ballot},                                                 {kBool, kB64});
  row({ReadFirstLane, ReadLane, Shuffle},                       {kAny, kSame, {kSame, kB32}});
  row({Reduce, InclusiveScan, ExclusiveScan},                   {kScalar});
  row({Pairwise, PairwiseFma},                                  {kB32});
  row({MatrixProduct},                                          {kMatrixShare, kSame, {kMatrixShare, kMatrixShare}});
  row({Load},                                                   {{}, kBytes, {kBase, kB32}});
  row({Store},                                                  {{}, kVoid, {kBase, kB32, kBytes}});
  row({AtomicCompareExchange},                                  {{}, kB32 | kB64, {kBase, kB32, kB64 | kB128}});
  row({AtomicExchange, AtomicAdd, AtomicAnd, AtomicOr, AtomicXor, AtomicUMin, AtomicUMax, AtomicSMin, AtomicSMax,
       AtomicFAdd, AtomicFMin, AtomicFMax},                     {kB32 | kB64, kSame, {kBase, kB32}});
  row({Input, ReadOutput, Interpolate},                         {kB32, kShortFloat});
  row({Output},                                                 {kB32, kVoid, {kSame, kSame, kShortFloat}});
  row({SamplePosition},                                         {kB32, kB64});
  row({EmitVertex, EndPrimitive, Discard, AllLanes, KeepLanes}, {kBool, kVoid});
  row({IsHelper, WholeQuads, AnyInQuad},                        {kBool});
  row({Derivative},                                             {kShortFloat});
  row({Retain, LoadParameter, BlendParameter, PackPair},        {kB32});
  row({AddToCounter},                                           {kB32});
  row({LoadRecord},                                             {{}, kTexel | kInteger, {kB128, Type::B96}});
  row({StoreRecord},                                            {{}, kVoid, {kB128, Type::B96, kTexel | kInteger}});
  row({Export},                                                 {kB128, kVoid});
  row({SendMessage, TakeTurn, EndTurn},                         {kB32, kVoid});
  row({PassOn},                                                 {kTexel, kVoid});
  row({Jump},                                                   {kB64, kVoid});
  // clang-format on
  return table;
}();

}  // namespace

const Signature& signatureOf(Op op) { return kSignatures[unsigned(op)]; }

std::string_view nameOf(Type type) {
  static constexpr char kNames[kTypeCount][8] = {"void", "bool", "b8",   "b16",  "b32",
                                                 "b64",  "b96",  "b128", "b256", "b512"};
  return kNames[unsigned(type)];
}

}  // namespace wavecc::ir

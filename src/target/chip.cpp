#include "target/chip.h"

#include <algorithm>
#include <string>

#include "support/text.h"

namespace wavecc::target {
namespace {

using enum Feature;
using enum Erratum;
using enum Generation;
using Features = EnumSet<Feature, uint64_t>;
using Errata = EnumSet<Erratum, uint64_t>;

// clang-format off
constexpr Features kGcn = {MultiplyAdd, IeeeModeBit, GlobalDataShare, ExportFlags, LegacyStages, GatherOffsetsAtLevels};
constexpr Features kSince7 = {Gfx7Opcodes, FlatAddressing, UnalignedBufferAccess};
constexpr Features kSince8 = kSince7 | Features{HalfArithmetic, Dpp, SwizzleRotation, TrapHandlers, IntegerClamp,
                                                InlineInverseTwoPi};
constexpr Features kSince9 = kSince8 | Features{SegmentAddressing, FastFma, MergedStages, BothScalarOffsets};
constexpr Features kSince10 = kSince9 | Features{Wave32, StoreCounter, FusedAccumulate, ScatteredAddresses,
                                                 WorkgroupProcessors, Ngg, LongLiterals, CompareIntoExec,
                                                 UnifiedFormats, CoverageAfterDepth};
constexpr Features kSince11 = kSince10 | Features{Rdna2Opcodes, DotProducts, ArchitectedScratch, PackedLocalIds, True16,
                                                  LongDpp, DualIssue, AluDelayHints, SwizzledDualSource,
                                                  CoverageInDepthExport, InstructionPrefetchSize, AttributeRing,
                                                  ImplicitAllocation, WaveIndexField, ScratchByOffset};
constexpr Features kGcn1 = kGcn | Features{Address64, LdsBoundInM0, AllocatedSgprs};
constexpr Features kGcn2 = kGcn1 | kSince7;
constexpr Features kGcn3 = kGcn | kSince8 | Features{LdsBoundInM0, Sdwa, RowBroadcasts, WholeWavePermute, AllocatedSgprs};
constexpr Features kGcn5 = kGcn | kSince9 | Features{Sdwa, ScalarSdwa, RowBroadcasts, WholeWavePermute, AllocatedSgprs, Xnack};
constexpr Features kRdna1 = kGcn | kSince10 | Features{SharedVgprs, ShaderArrayCache, Sdwa, ScalarSdwa, Xnack};
constexpr Features kRdna2 = (kRdna1 - MultiplyAdd - Xnack) |
                            Features{Rdna2Opcodes, DotProducts, WaveIndexField, ScratchByOffset};
constexpr Features kRdna3 = kSince11 | Features{IeeeModeBit, GlobalDataShare};
constexpr Features kRdna35 = kRdna3 | ScalarFloats;
constexpr Features kRdna4 = kSince11 | Features{ScalarFloats, SplitCounters, SplitBarriers, ScopedCaches,
                                                WholeWavePermute, IdsInTrapTemporaries};

constexpr Errata kErrataBefore9 = {ManualWaitStates, PartialVccWrite, LimitedSineDomain, UnsignedAlphaFetch, IntegerGather,
                                   CubeLayerClamp, UnflushedMinimum};
constexpr Errata kGcn5Errata = {ManualWaitStates, PartialVccWrite, NegativeScratchOffset, OneDimensionalImages};
constexpr Errata kGcn3Errata = kErrataBefore9 | RecordsInBytes;
constexpr Errata kGcn2Errata = kErrataBefore9 | Errata{VcczAfterScalarLoad, UncheckedScalarOffset, UnclampedIntegerTargets,
                                                       SingleLevelAnisotropy};
constexpr Errata kGcn1Errata = kGcn2Errata | Errata{SmrdAfterSaluWrite, NegativeLdsBase, DivisionScaleCondition,
                                                    LateStoreData, NarrowStoreCorruption, NonFiniteMantissa};
constexpr Errata kRdna2Errata = {FloatAtomicDenormalMode};
constexpr Errata kRdna1Errata = kRdna2Errata | Errata{VmemToScalarWrite, SmemToVectorWrite, VcmpxPermlane, VcmpxExecWar,
                                                      LdsBranchVmemWar, ScatteredAddressBugs, BranchOffset3f,
                                                      FlatOffsetIgnored, NegativeUnalignedScratchOffset, EmptyNggGroup,
                                                      MisalignedLdsAccess};
constexpr Errata kErrataSince11 = {VcmpxPermlane, LongClause, LoadEndangersInactiveLanes, LdsDirectValu, LdsDirectMemory,
                                   MatrixResultUse, EarlyDeallocation};
constexpr Errata kErrataOf11 = kErrataSince11 | Errata{ValuPartialForwarding, ValuMaskWrite, ScratchSwizzleCarry,
                                                       LateAttributeStores};
constexpr Errata kRdna3Errata = kErrataOf11 | Errata{ValuTransUse, WideMadForwarding};
constexpr Errata kRdna35Errata = kErrataOf11 | Errata{ExportPriority, PointSampleOrder};
constexpr Errata kRdna4Errata = kErrataSince11 | Errata{ValuReadSgpr, ShortProgramCounter};

// SGPRs, VGPRs, VGPRs per SIMD, their granule, waves, SIMDs, user SGPRs, scalar sources, LDS granule and size, scratch.
constexpr Limits kGcn1Limits =       {104, 256, 256,  4, 10, 4, 16, 1,  256, 32768, 1024};
constexpr Limits kGcn2Limits =       {104, 256, 256,  4, 10, 4, 16, 1,  512, 65536, 1024};
constexpr Limits kGcn3Limits =       {102, 256, 256,  4, 10, 4, 16, 1,  512, 65536, 1024};
constexpr Limits kFixedSgprLimits =  { 90, 256, 256,  4, 10, 4, 16, 1,  512, 65536, 1024};
constexpr Limits kPolarisLimits =    {102, 256, 256,  4,  8, 4, 16, 1,  512, 65536, 1024};
constexpr Limits kRdna1Limits =      {106, 256, 512,  4, 20, 2, 16, 2,  512, 65536, 1024};
constexpr Limits kRdna2Limits =      {106, 256, 512,  8, 16, 2, 16, 2, 1024, 65536, 1024};
constexpr Limits kRdna3Limits =      {106, 256, 512,  8, 16, 2, 16, 2, 1024, 65536,  256};
constexpr Limits kLargeFileLimits =  {106, 256, 768, 12, 16, 2, 16, 2, 1024, 65536,  256};

constexpr Chip kChips[] = {
    {"gfx600", "tahiti", "HD 7950,HD 7970,R9 280,R9 280X",
     Gfx6, 0x20, kGcn1 | FastFma, kGcn1Errata | DepthExportMask, kGcn1Limits},
    {"gfx601", "pitcairn,verde", "HD 7750,HD 7770,HD 7850,HD 7870,R9 270,R9 270X,R7 370",
     Gfx6, 0x21, kGcn1, kGcn1Errata | DepthExportMask, kGcn1Limits},
    {"gfx602", "oland,hainan", "R7 240,R7 250,HD 8570",
     Gfx6, 0x3a, kGcn1, kGcn1Errata, kGcn1Limits},
    {"gfx700", "kaveri", "A8-7600,A10-7850K",
     Gfx7, 0x22, kGcn2, kGcn2Errata, kGcn2Limits},
    {"gfx701", "hawaii", "FirePro W8100,FirePro W9100",
     Gfx7, 0x23, kGcn2 | FastFma, kGcn2Errata - UnclampedIntegerTargets, kGcn2Limits},
    {"gfx702", "grenada", "R9 290,R9 290X,R9 390,R9 390X",
     Gfx7, 0x24, kGcn2 | FastFma, (kGcn2Errata - UnclampedIntegerTargets) | InterpolationOverlap, kGcn2Limits},
    {"gfx703", "kabini,mullins", "A4-5000,E2-3000",
     Gfx7, 0x25, kGcn2, kGcn2Errata | InterpolationOverlap, kGcn2Limits},
    {"gfx704", "bonaire", "HD 7790,R7 260,R7 260X,R7 360",
     Gfx7, 0x26, kGcn2, kGcn2Errata, kGcn2Limits},
    {"gfx705", "godavari", "A6-6310,A8-7410",
     Gfx7, 0x3b, kGcn2, kGcn2Errata | InterpolationOverlap, kGcn2Limits},
    {"gfx801", "carrizo", "A10-8700P,FX-8800P",
     Gfx8, 0x28, kGcn3 | FastFma | Xnack, kGcn3Errata, kGcn3Limits},
    {"gfx802", "tonga,iceland", "R9 285,R9 380,R9 380X",
     Gfx8, 0x29, kGcn3, kGcn3Errata | FixedSgprCount, kFixedSgprLimits},
    {"gfx803", "polaris10,polaris11,polaris12,fiji,vegam", "RX 460,RX 470,RX 480,RX 550,RX 560,RX 570,RX 580,RX 590,R9 Fury",
     Gfx8, 0x2a, kGcn3, kGcn3Errata, kPolarisLimits},
    {"gfx805", "tongapro", "FirePro S7150,FirePro W7100",
     Gfx8, 0x3c, kGcn3, kGcn3Errata | FixedSgprCount, kFixedSgprLimits},
    {"gfx810", "stoney", "A6-9220,A9-9420",
     Gfx8, 0x2b, kGcn3 | Xnack, (kGcn3Errata - UnsignedAlphaFetch) | InterpolationOverlap, kGcn3Limits},
    {"gfx900", "vega10", "RX Vega 56,RX Vega 64",
     Gfx9, 0x2c, kGcn5 | UnfusedMix, kGcn5Errata | ShiftedLsVgprs, kGcn3Limits},
    {"gfx902", "raven", "Ryzen 3 2200G,Ryzen 5 2400G,Ryzen 5 3400G",
     Gfx9, 0x2d, kGcn5 | UnfusedMix, kGcn5Errata | ShiftedLsVgprs, kGcn3Limits},
    {"gfx904", "vega12", "Pro Vega 16,Pro Vega 20",
     Gfx9, 0x2e, kGcn5, kGcn5Errata, kGcn3Limits},
    {"gfx906", "vega20", "Radeon VII,Pro VII",
     Gfx9, 0x2f, kGcn5 | FusedAccumulate | DotProducts | SramEcc, kGcn5Errata, kGcn3Limits},
    {"gfx909", "raven2", "Athlon 3000G",
     Gfx9, 0x31, kGcn5 | UnfusedMix, kGcn5Errata, kGcn3Limits},
    {"gfx90c", "renoir", "Ryzen 7 4700G,Ryzen 5 5600G,Ryzen 7 5700G",
     Gfx9, 0x32, kGcn5 | UnfusedMix, kGcn5Errata, kGcn3Limits},
    {"gfx1010", "navi10", "RX 5600,RX 5600 XT,RX 5700,RX 5700 XT",
     Gfx10, 0x33, kRdna1, kRdna1Errata, kRdna1Limits},
    {"gfx1011", "navi12", "Pro 5600M,Pro V520",
     Gfx10, 0x34, kRdna1 | DotProducts, kRdna1Errata, kRdna1Limits},
    {"gfx1012", "navi14", "RX 5300,RX 5500,RX 5500 XT",
     Gfx10, 0x35, kRdna1 | DotProducts, kRdna1Errata, kRdna1Limits},
    {"gfx1013", "cyanskillfish", "BC-250",
     Gfx10, 0x42, kRdna1, kRdna1Errata, kRdna1Limits},
    {"gfx1030", "navi21", "RX 6800,RX 6800 XT,RX 6900 XT,RX 6950 XT,Pro W6800",
     Gfx10_3, 0x36, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1031", "navi22", "RX 6700,RX 6700 XT,RX 6750 XT",
     Gfx10_3, 0x37, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1032", "navi23", "RX 6600,RX 6600 XT,RX 6650 XT",
     Gfx10_3, 0x38, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1033", "vangogh", "Steam Deck",
     Gfx10_3, 0x39, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1034", "navi24", "RX 6400,RX 6500 XT",
     Gfx10_3, 0x3e, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1035", "rembrandt", "660M,680M",
     Gfx10_3, 0x3d, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1036", "raphael,mendocino", "610M,Ryzen 7 7700X,Ryzen 9 7950X",
     Gfx10_3, 0x45, kRdna2, kRdna2Errata, kRdna2Limits},
    {"gfx1100", "navi31", "RX 7900 GRE,RX 7900 XT,RX 7900 XTX,Pro W7800,Pro W7900",
     Gfx11, 0x41, kRdna3, kRdna3Errata | SixteenInitialSgprs, kLargeFileLimits},
    {"gfx1101", "navi32", "RX 7700 XT,RX 7800 XT,Pro W7700",
     Gfx11, 0x46, kRdna3, kRdna3Errata, kLargeFileLimits},
    {"gfx1102", "navi33", "RX 7600,RX 7600 XT,Pro W7600",
     Gfx11, 0x47, kRdna3, kRdna3Errata | SixteenInitialSgprs, kRdna3Limits},
    {"gfx1103", "phoenix,phoenix2", "740M,760M,780M",
     Gfx11, 0x44, kRdna3, kRdna3Errata, kRdna3Limits},
    {"gfx1150", "strix1", "880M,890M",
     Gfx11_5, 0x43, kRdna35, kRdna35Errata, kRdna3Limits},
    {"gfx1151", "strixhalo", "8040S,8050S,8060S",
     Gfx11_5, 0x4a, kRdna35, kRdna35Errata, kLargeFileLimits},
    {"gfx1152", "krackan1", "840M,860M",
     Gfx11_5, 0x55, kRdna35, kRdna35Errata, kRdna3Limits},
    {"gfx1153", "krackan2", "820M",
     Gfx11_5, 0x58, kRdna35, kRdna35Errata - PointSampleOrder, kRdna3Limits},
    {"gfx1200", "navi44", "RX 9060,RX 9060 XT",
     Gfx12, 0x48, kRdna4, kRdna4Errata, kLargeFileLimits},
    {"gfx1201", "navi48", "RX 9070,RX 9070 GRE,RX 9070 XT,AI Pro R9700",
     Gfx12, 0x4e, kRdna4, kRdna4Errata, kLargeFileLimits},
};
// clang-format on

std::string lettersAndDigits(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z') result += char(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) result += c;
  }
  return result;
}

bool isAmong(std::string_view names, const std::string& name) {
  while (!names.empty()) {
    const std::string plain = lettersAndDigits(popUntil(names, ','));
    if (name == plain || (name.starts_with("radeon") && name == "radeon" + plain)) return true;
  }
  return false;
}

}  // namespace

std::span<const Chip> chips() { return kChips; }

// Every compile comes here, nearly always with one of the first kind of name.
const Chip* findChip(std::string_view name) {
  const std::string plain = lettersAndDigits(name);
  const Chip* chip = std::ranges::find(kChips, plain, &Chip::name);
  for (const auto names : {&Chip::codeName, &Chip::products})
    if (chip == std::end(kChips))
      chip = std::ranges::find_if(kChips, [&](const Chip& each) { return isAmong(each.*names, plain); });
  return chip == std::end(kChips) ? nullptr : chip;
}

}  // namespace wavecc::target

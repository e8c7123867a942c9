// Chips as data. A pass asks for a named feature, erratum or limit; only tables are indexed by generation.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/enum_set.h"

namespace wavecc::target {

enum class Generation : uint8_t { Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx10_3, Gfx11, Gfx11_5, Gfx12 };

// Whether a chip has one particular instruction is a question for isa::hasOpcode.
enum class Feature : uint8_t {
  Wave32,
  StoreCounter,           // Stores count apart from loads, in vscnt.
  UnalignedBufferAccess,  // Buffer and global accesses need no alignment, in the mode that drivers set.
  ArchitectedScratch,     // The hardware sets the wave's scratch base.
  PackedLocalIds,         // The three local ids arrive in v0, ten bits each.
  SharedVgprs,            // In wave64, registers past the private ones are common to the wave's two halves.
  ShaderArrayCache,       // A coherent load needs DLC beside GLC to pass this cache.
  Sdwa,
  True16,   // Short 16-bit encodings name half registers, and reach only v0 to v127.
  LongDpp,  // The long encodings take DPP too, and LLVM allows it on comparisons.
  DualIssue,
  AluDelayHints,
  ExportFlags,         // An export says whether it is packed and whether it masks pixels, and there is a null target.
  SwizzledDualSource,  // Two neighbouring lanes export the first and the second colours of both their pixels.
  CoverageInDepthExport,    // Alpha to coverage reads the depth export, if there is one.
  InstructionPrefetchSize,  // RSRC3 says how much code to fetch at launch.
  AttributeRing,            // Parameters reach the rasteriser through memory, and not by exports.
  ImplicitAllocation,       // An NGG shader that passes its primitives through need not ask for export space.

  // Instructions that only some chips of a family have; isa/opcodes/availability.def lists them.
  Gfx7Opcodes,
  MultiplyAdd,
  Rdna2Opcodes,
  DotProducts,
  FusedAccumulate,
  UnfusedMix,
  ScalarFloats,

  HalfArithmetic,        // 16-bit integers and floats.
  Dpp,                   // A vector instruction can read its first source from another lane.
  RowBroadcasts,         // DPP can reach across rows, and there is no v_permlane.
  SwizzleRotation,       // ds_swizzle_b32 can rotate lanes.
  WholeWavePermute,      // ds_bpermute_b32 reaches all 64 lanes, and not just the 32 around it.
  FastFma,               // A fused multiply-add is as quick as a multiplication.
  IeeeModeBit,           // RSRC1 chooses how NaNs are handled.
  Address64,             // A buffer access can take a 64-bit address for each lane.
  FlatAddressing,        // One address space reaches global, shared and scratch memory.
  SegmentAddressing,     // There are global and scratch instructions, and registers that give the apertures.
  LdsBoundInM0,          // LDS accesses are checked against M0.
  GlobalDataShare,       // GDS.
  ScatteredAddresses,    // An image instruction's address need not be a run of registers, and it names its dimension.
  WorkgroupProcessors,   // A workgroup may spread over two compute units.
  SplitCounters,         // Samples and scalar loads have counters of their own, and each counter an instruction.
  SplitBarriers,         // A barrier is a signal and a wait.
  ScopedCaches,          // An access names a scope and a hint, in place of GLC, SLC and DLC.
  IdsInTrapTemporaries,  // Workgroup ids arrive in ttmp7 and ttmp9, and the wave's index in ttmp8.
  MergedStages,          // LS and HS are one program, and so are ES and GS.
  Ngg,                   // The geometry stage can export primitives itself.
  LegacyStages,          // There is a hardware VS stage, with its own transform feedback.
  LongLiterals,          // The long vector encodings take a literal.
  ScalarSdwa,            // SDWA takes SGPRs and constants, and a comparison with it may write any SGPRs.
  CompareIntoExec,       // v_cmpx writes EXEC and nothing else.
  AllocatedSgprs,        // The waves of a SIMD share a file of SGPRs, so RSRC1 counts them.
  UnifiedFormats,        // A format is one number, and not a layout and a kind.
  WaveIndexField,        // The workgroup's SGPR has a field for the wave's index.
  ScratchByOffset,       // A scratch instruction needs no address register.
  TrapHandlers,          // wavecc can build one.
  Xnack,              // There is a mode that replays an access after a page fault, so code objects say if they suit it.
  SramEcc,            // Likewise a mode in which a 16-bit load clears the other half of its register.
  IntegerClamp,       // Integer sums can saturate.
  BothScalarOffsets,  // A scalar load adds a register and an immediate, and not just one of them.
  InlineInverseTwoPi,     // That number is an inline constant.
  GatherOffsetsAtLevels,  // A gather with an offset can have a level of detail or a bias.
  CoverageAfterDepth,     // A pixel shader can be told which samples passed the early tests.
};

// docs/hardware.md describes each one.
enum class Erratum : uint8_t {
  VcmpxPermlane,
  FloatAtomicDenormalMode,
  ValuTransUse,
  ValuPartialForwarding,
  ValuMaskWrite,
  NegativeUnalignedScratchOffset,
  EarlyDeallocation,
  LongClause,
  WideMadForwarding,
  LoadEndangersInactiveLanes,
  ScratchSwizzleCarry,
  SixteenInitialSgprs,
  LdsDirectValu,
  LdsDirectMemory,
  LateAttributeStores,
  ManualWaitStates,
  SmrdAfterSaluWrite,
  VcczAfterScalarLoad,
  UncheckedScalarOffset,
  NegativeLdsBase,
  LimitedSineDomain,
  FixedSgprCount,
  UnsignedAlphaFetch,
  UnclampedIntegerTargets,
  DepthExportMask,
  ShiftedLsVgprs,
  VmemToScalarWrite,
  SmemToVectorWrite,
  VcmpxExecWar,
  LdsBranchVmemWar,
  ScatteredAddressBugs,
  BranchOffset3f,
  FlatOffsetIgnored,
  EmptyNggGroup,
  ExportPriority,
  ValuReadSgpr,
  InterpolationOverlap,
  DivisionScaleCondition,
  MatrixResultUse,
  PartialVccWrite,
  NegativeScratchOffset,
  MisalignedLdsAccess,
  PointSampleOrder,
  IntegerGather,
  CubeLayerClamp,
  SingleLevelAnisotropy,
  RecordsInBytes,
  OneDimensionalImages,
  UnflushedMinimum,
  LateStoreData,
  NarrowStoreCorruption,
  NonFiniteMantissa,
  ShortProgramCounter,
};

struct Limits {
  uint16_t sgprs;               // That a wave can name, apart from VCC.
  uint16_t vgprs;               // That a wave can name.
  uint16_t wave64VgprsPerSimd;  // Wave32 has twice as many,
  uint8_t wave64VgprGranule;    // and twice the granule.
  uint8_t wavesPerSimd;
  uint8_t simdsPerComputeUnit;
  uint8_t computeUserSgprs;
  uint8_t scalarSourcesPerValu;
  uint16_t ldsGranule;       // Bytes, as allocated.
  uint32_t ldsPerWorkgroup;  // Bytes.
  uint16_t scratchGranule;   // Bytes per wave.
};

struct Chip {
  std::string_view name;      // As LLVM spells it: "gfx1030".
  std::string_view codeName;  // "navi21". Several are separated by commas.
  std::string_view products;  // Separated by commas.
  Generation generation;
  uint8_t elfMachine;  // EF_AMDGPU_MACH.
  EnumSet<Feature, uint64_t> features;
  EnumSet<Erratum, uint64_t> errata;
  Limits limits;

  constexpr bool has(Feature feature) const { return features.has(feature); }
  constexpr bool has(Erratum erratum) const { return errata.has(erratum); }
};

std::span<const Chip> chips();

// Finds a chip by name, code name or product. Letter case, spaces and punctuation do not matter.
const Chip* findChip(std::string_view name);

}  // namespace wavecc::target

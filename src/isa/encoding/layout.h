// Where each field lies in an instruction's bits. The encoder and the decoder both read these tables.
//
// An instruction's words count as one number. A field that moved between families has an entry for each move.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "isa/instruction.h"
#include "support/bits.h"

namespace wavecc::isa::layout {

// Up to three words, with the first at the bottom.
__extension__ using Bits = unsigned __int128;

// A field of width zero is one that the family lacks.
struct Field {
  uint8_t shift = 0;
  uint8_t width = 0;

  constexpr uint32_t get(Bits bits) const { return uint32_t(bits >> shift & lowBits(width)); }
  constexpr Bits put(uint32_t value) const { return Bits{value & lowBits(width)} << shift; }
};

// Each entry holds from its family on. Before the first, the value is empty.
template <typename T>
class ByFamily {
 public:
  struct Since {
    Family family;
    T value;
  };

  consteval ByFamily(std::initializer_list<Since> entries) {
    for (const Since& entry : entries)
      for (auto family = unsigned(entry.family); family < kFamilyCount; ++family) values_[family] = entry.value;
  }

  constexpr const T& operator[](Family family) const { return values_[unsigned(family)]; }

 private:
  T values_[kFamilyCount] = {};
};

using enum Family;

// The leading bits that announce an encoding, and the field that holds the opcode's number.
struct Format {
  uint32_t prefix;
  uint8_t prefixWidth;
  Field opcode;
  uint8_t words;

  constexpr bool matches(uint32_t word) const { return words && (word ^ prefix) >> (32 - prefixWidth) == 0; }
};

// In the order of Encoding. Where prefixes overlap, the longer one wins.
// clang-format off
inline constexpr ByFamily<Format> kFormats[kEncodingCount] = {
    /* Sop1 */      {{Gfx6, {0xbe800000, 9, {8, 8}, 1}}},
    /* Sop2 */      {{Gfx6, {0x80000000, 2, {23, 7}, 1}}},
    /* Sopk */      {{Gfx6, {0xb0000000, 4, {23, 5}, 1}}},
    /* Sopc */      {{Gfx6, {0xbf000000, 9, {16, 7}, 1}}},
    /* Sopp */      {{Gfx6, {0xbf800000, 9, {16, 7}, 1}}},
    /* Smem */      {{Gfx6, {0xc0000000, 5, {22, 5}, 1}},   {Gfx8, {0xc0000000, 6, {18, 8}, 2}},
                     {Gfx10, {0xf4000000, 6, {18, 8}, 2}},  {Gfx12, {0xf4000000, 6, {13, 8}, 2}}},
    /* Vop1 */      {{Gfx6, {0x7e000000, 7, {9, 8}, 1}}},
    /* Vop2 */      {{Gfx6, {0x00000000, 1, {25, 6}, 1}}},
    /* Vopc */      {{Gfx6, {0x7c000000, 7, {17, 8}, 1}}},
    /* Vop3 */      {{Gfx6, {0xd0000000, 6, {17, 9}, 2}},   {Gfx8, {0xd0000000, 6, {16, 10}, 2}},
                     {Gfx10, {0xd4000000, 6, {16, 10}, 2}}},
    /* Vop3p */     {{Gfx9, {0xd3800000, 9, {16, 7}, 2}},   {Gfx10, {0xcc000000, 9, {16, 7}, 2}}},
    /* Vintrp */    {{Gfx6, {0xc8000000, 6, {16, 2}, 1}},   {Gfx8, {0xd4000000, 6, {16, 2}, 1}},
                     {Gfx10, {0xc8000000, 6, {16, 2}, 1}},  {Gfx11, {}}},
    /* Vinterp */   {{Gfx11, {0xcd000000, 9, {16, 7}, 2}}},
    /* LdsDirect */ {{Gfx11, {0xce000000, 8, {20, 2}, 1}}},
    /* Exp */       {{Gfx6, {0xf8000000, 6, {}, 2}},        {Gfx8, {0xc4000000, 6, {}, 2}},
                     {Gfx10, {0xf8000000, 6, {}, 2}}},
    /* Ds */        {{Gfx6, {0xd8000000, 6, {18, 8}, 2}},   {Gfx8, {0xd8000000, 6, {17, 8}, 2}},
                     {Gfx10, {0xd8000000, 6, {18, 8}, 2}}},
    /* Mubuf */     {{Gfx6, {0xe0000000, 6, {18, 8}, 2}},   {Gfx12, {0xc4000000, 6, {14, 7}, 3}}},
    /* Mtbuf */     {{Gfx6, {0xe8000000, 6, {16, 3}, 2}},   {Gfx8, {0xe8000000, 6, {15, 4}, 2}},
                     {Gfx10, {0xe8000000, 6, {16, 3}, 2}},  {Gfx11, {0xe8000000, 6, {15, 4}, 2}},
                     {Gfx12, {0xc4200000, 11, {14, 7}, 3}}},
    /* Mimg */      {{Gfx6, {0xf0000000, 6, {18, 7}, 2}},   {Gfx12, {0xd0000000, 6, {14, 8}, 3}}},
    /* Flat */      {{Gfx6, {0xdc000000, 7, {18, 7}, 2}},   {Gfx12, {0xec000000, 6, {14, 8}, 3}}},
    /* Global */    {{Gfx9, {0xdc000000, 7, {18, 7}, 2}},   {Gfx12, {0xec000000, 6, {14, 8}, 3}}},
    /* Scratch */   {{Gfx9, {0xdc000000, 7, {18, 7}, 2}},   {Gfx12, {0xec000000, 6, {14, 8}, 3}}},
};
// clang-format on

constexpr const Format& formatOf(Family family, Encoding encoding) { return kFormats[unsigned(encoding)][family]; }

// What is added to an opcode's number in its long form.
constexpr unsigned vop3Base(Family family, Encoding native) {
  if (native == Encoding::Vop1) return family == Gfx8 || family == Gfx9 ? 0x140 : 0x180;
  return native == Encoding::Vop2 ? 0x100 : 0;
}

// gfx11 exchanged the numbers of M0 and Null, so this converts in either direction.
constexpr uint32_t renumber(Family family, uint32_t operand) {
  return family >= Family::Gfx11 && (operand & ~1U) == uint32_t(Operand::M0) ? operand ^ 1 : operand;
}

namespace salu {
constexpr Field kResult{16, 7};  // SOPK's register, whether read or written.
constexpr Field kSources[] = {{0, 8}, {8, 8}};
constexpr Field kImmediate{0, 16};
}  // namespace salu

struct CacheFields {
  Field glc, slc, dlc, scope;
};

// The hint and the scope of gfx12's vector memory.
constexpr CacheFields kScopedCache = {{52, 1}, {53, 1}, {54, 1}, {50, 2}};

// clang-format off
namespace smem {
constexpr ByFamily<Field> kBase = {{Gfx6, {9, 6}}, {Gfx8, {0, 6}}};  // In pairs.
constexpr ByFamily<Field> kData = {{Gfx6, {15, 7}}, {Gfx8, {6, 7}}};
// On gfx6 and gfx7 in dwords. Unless the next field is set, it is the number of an SGPR.
constexpr ByFamily<Field> kOffset = {{Gfx6, {0, 8}}, {Gfx8, {32, 20}}, {Gfx9, {32, 21}}, {Gfx12, {32, 24}}};
constexpr ByFamily<Field> kIsImmediate = {{Gfx6, {8, 1}}, {Gfx8, {17, 1}}, {Gfx10, {}}};
constexpr ByFamily<Field> kScalarOffset = {{Gfx9, {57, 7}}};
constexpr ByFamily<Field> kHasBothOffsets = {{Gfx9, {14, 1}}, {Gfx10, {}}};
constexpr ByFamily<CacheFields> kCache = {{Gfx8, {{16, 1}}}, {Gfx10, {{16, 1}, {}, {14, 1}}},
                                          {Gfx11, {{14, 1}, {}, {13, 1}}}, {Gfx12, {{23, 1}, {24, 1}, {}, {21, 2}}}};
// clang-format on

// gfx7 has a literal for what the field cannot hold.
constexpr bool needsLiteral(Family family, const Instruction& instruction) {
  return family == Gfx6 && instruction.encoding == Encoding::Smem && instruction.modifiers.immediate > 4 * 0xff;
}
}  // namespace smem

namespace vop {
constexpr Field kSource0{0, 9};
constexpr Field kSource1{9, 8};
constexpr Field kResult{17, 8};
constexpr uint32_t kHighHalf = 0x80;  // In the number of a 16-bit VGPR, with Feature::True16.

// In place of source 0, these announce an extension word.
constexpr uint32_t kDpp8 = 0xe9;
constexpr uint32_t kDpp8FetchInactive = 0xea;
constexpr uint32_t kSdwa = 0xf9;
constexpr uint32_t kDpp16 = 0xfa;

// The source that the second field of a short encoding holds.
constexpr unsigned secondSource(Opcode opcode) {
  using enum Opcode;
  return opcode == v_fmamk_f32 || opcode == v_fmamk_f16 || opcode == v_madmk_f32 || opcode == v_madmk_f16 ||
                 opcode == s_fmamk_f32
             ? 2
             : 1;
}

// The source that must be the literal, or zero.
constexpr unsigned constantSource(Opcode opcode) {
  using enum Opcode;
  if (opcode == v_fmaak_f32 || opcode == v_fmaak_f16 || opcode == v_madak_f32 || opcode == v_madak_f16 ||
      opcode == s_fmaak_f32)
    return 2;
  return secondSource(opcode) == 2 ? 1 : 0;
}
}  // namespace vop

namespace vop3 {
constexpr Field kResult{0, 8};
constexpr Field kAbsolute{8, 3};
constexpr ByFamily<Field> kOpsel = {{Gfx9, {11, 4}}};
constexpr Field kMaskResult{8, 7};  // In place of the two above.
constexpr ByFamily<Field> kClamp = {{Gfx6, {11, 1}}, {Gfx8, {15, 1}}};
constexpr Field kSources[] = {{32, 9}, {41, 9}, {50, 9}};
constexpr Field kOutputModifier{59, 2};
constexpr Field kNegate{61, 3};

constexpr Field kPackedOpsel{11, 3};
constexpr Field kOpselHigh01{59, 2};
constexpr Field kOpselHigh2{14, 1};
}  // namespace vop3

// These three are for the extension word by itself.
namespace dpp {
constexpr Field kSource0{0, 8};
constexpr Field kLaneSelects{8, 24};  // DPP8 has only these two.
constexpr Field kControl{8, 9};
constexpr Field kFetchInactive{18, 1};
constexpr Field kBoundControl{19, 1};
constexpr Field kNegate[] = {{20, 1}, {22, 1}};
constexpr Field kAbsolute[] = {{21, 1}, {23, 1}};
constexpr Field kBankMask{24, 4};
constexpr Field kRowMask{28, 4};
}  // namespace dpp

namespace sdwa {
constexpr Field kSource0{0, 8};
constexpr Field kResultSelect{8, 3};
constexpr Field kResultUnused{11, 2};
constexpr Field kClamp{13, 1};
constexpr Field kOutputModifier{14, 2};
constexpr Field kMaskResult{8, 7};  // A comparison has these two in place of the four above.
constexpr Field kHasMaskResult{15, 1};
constexpr Field kSelect[] = {{16, 3}, {24, 3}};
constexpr Field kSignExtend[] = {{19, 1}, {27, 1}};
constexpr Field kNegate[] = {{20, 1}, {28, 1}};
constexpr Field kAbsolute[] = {{21, 1}, {29, 1}};
constexpr Field kIsScalar[] = {{23, 1}, {31, 1}};
}  // namespace sdwa

namespace vopd {
constexpr Format kFormat = {0xc8000000, 6, {}, 2};
// X, then Y.
constexpr Field kOpcode[] = {{22, 4}, {17, 5}};
constexpr Field kSource0[] = {{0, 9}, {32, 9}};
constexpr Field kSource1[] = {{9, 8}, {41, 8}};
constexpr Field kResultX{56, 8};
constexpr Field kResultY{49, 7};  // Without its lowest bit, which is the opposite of X's.
}  // namespace vopd

// Vintrp and LdsDirect.
namespace parameter {
constexpr Field kDword{8, 8};
constexpr Field kSource{0, 8};  // Or the vertex.
constexpr Field kResult{18, 8};
constexpr Field kLoaded{0, 8};
constexpr Field kValuWait{16, 4};
constexpr ByFamily<Field> kSkipsMemoryWait = {{Gfx12, {23, 1}}};
constexpr Field kExportWait{8, 3};  // Of Vinterp, which is otherwise like Vop3.
}  // namespace parameter

namespace exports {
constexpr Field kEnable{0, 4};
constexpr Field kTarget{4, 6};
constexpr Field kDone{11, 1};
constexpr ByFamily<Field> kCompressed = {{Gfx6, {10, 1}}, {Gfx11, {}}};
constexpr ByFamily<Field> kMasksPixels = {{Gfx6, {12, 1}}, {Gfx11, {}}};
constexpr ByFamily<Field> kRow = {{Gfx11, {13, 1}}};
constexpr Field kSources[] = {{32, 8}, {40, 8}, {48, 8}, {56, 8}};

// A compressed source has two enable bits.
constexpr uint32_t enableBits(unsigned source, bool compressed) { return compressed ? 3U << 2 * source : 1U << source; }
}  // namespace exports

namespace ds {
constexpr Field kOffset{0, 16};
constexpr ByFamily<Field> kGds = {{Gfx6, {17, 1}}, {Gfx8, {16, 1}}, {Gfx10, {17, 1}}, {Gfx12, {}}};
constexpr Field kSources[] = {{32, 8}, {40, 8}, {48, 8}};
constexpr Field kResult{56, 8};
}  // namespace ds

// clang-format off
namespace mubuf {
constexpr ByFamily<Field> kOffset = {{Gfx6, {0, 12}}, {Gfx12, {72, 24}}};
constexpr ByFamily<Field> kAddress = {{Gfx6, {32, 8}}, {Gfx12, {64, 8}}};
constexpr ByFamily<Field> kData = {{Gfx6, {40, 8}}, {Gfx12, {32, 8}}};
constexpr ByFamily<Field> kDescriptor = {{Gfx6, {48, 5}}, {Gfx12, {43, 7}}};  // In fours.
constexpr ByFamily<Field> kScalarOffset = {{Gfx6, {56, 8}}, {Gfx12, {0, 7}}};
constexpr ByFamily<Field> kOffsetEnable = {{Gfx6, {12, 1}}, {Gfx11, {54, 1}}, {Gfx12, {62, 1}}};
constexpr ByFamily<Field> kIndexEnable = {{Gfx6, {13, 1}}, {Gfx11, {55, 1}}, {Gfx12, {63, 1}}};
constexpr ByFamily<Field> kAddress64 = {{Gfx6, {15, 1}}, {Gfx8, {}}};
constexpr ByFamily<CacheFields> kCache = {{Gfx6, {{14, 1}, {54, 1}}}, {Gfx8, {{14, 1}, {17, 1}}},
                                          {Gfx10, {{14, 1}, {54, 1}, {15, 1}}}, {Gfx11, {{14, 1}, {12, 1}, {13, 1}}},
                                          {Gfx12, kScopedCache}};
constexpr ByFamily<Field> kToLds = {{Gfx6, {16, 1}}, {Gfx11, {}}};
constexpr ByFamily<Field> kFailureStatus = {{Gfx6, {55, 1}}, {Gfx11, {53, 1}}, {Gfx12, {22, 1}}};
// Of Mtbuf. Before gfx10 it is the data format, with the number format from bit 4. On gfx12 it is otherwise 1.
constexpr ByFamily<Field> kFormat = {{Gfx6, {19, 7}}, {Gfx12, {55, 7}}};
constexpr ByFamily<Field> kTypedOpcodeHigh = {{Gfx10, {53, 1}}, {Gfx11, {}}};

constexpr CacheFields cacheOf(Family family, Encoding encoding) {
  return kCache[encoding == Encoding::Mtbuf && family < Gfx10 ? Gfx6 : family];
}
}  // namespace mubuf

namespace mimg {
constexpr Format kSampleFormat = {0xe4000000, 6, {14, 8}, 3};  // On gfx12, for those with a sampler.
constexpr ByFamily<Field> kComponents = {{Gfx6, {8, 4}}, {Gfx12, {22, 4}}};
constexpr ByFamily<Field> kAddress = {{Gfx6, {32, 8}}, {Gfx12, {64, 8}}};
constexpr Field kFurtherAddresses[] = {{72, 8}, {80, 8}, {88, 8}, {56, 8}};  // On gfx12. A sampler has the last's place.
constexpr ByFamily<Field> kSampler = {{Gfx6, {53, 5}}, {Gfx11, {58, 5}}, {Gfx12, {57, 7}}};  // In fours.
constexpr ByFamily<Field> kAddressWords = {{Gfx10, {1, 2}}, {Gfx11, {0, 1}}, {Gfx12, {}}};
constexpr ByFamily<Field> kDimension = {{Gfx10, {3, 3}}, {Gfx11, {2, 3}}, {Gfx12, {0, 3}}};
constexpr ByFamily<Field> kDeclaresArray = {{Gfx6, {14, 1}}, {Gfx10, {}}};
constexpr ByFamily<Field> kUnnormalised = {{Gfx6, {12, 1}}, {Gfx11, {7, 1}}, {Gfx12, {13, 1}}};
constexpr ByFamily<Field> kAddress16 = {{Gfx9, {15, 1}}, {Gfx10, {62, 1}}, {Gfx11, {16, 1}}, {Gfx12, {6, 1}}};
constexpr ByFamily<Field> kData16 = {{Gfx8, {63, 1}}, {Gfx11, {17, 1}}, {Gfx12, {5, 1}}};
constexpr ByFamily<CacheFields> kCache = {{Gfx6, {{13, 1}, {25, 1}}}, {Gfx10, {{13, 1}, {25, 1}, {7, 1}}},
                                          {Gfx11, {{14, 1}, {12, 1}, {13, 1}}}, {Gfx12, kScopedCache}};
// The tables have no use for these.
constexpr ByFamily<Field> kShortDescriptor = {{Gfx6, {15, 1}}, {Gfx9, {}}, {Gfx10, {15, 1}}, {Gfx12, {4, 1}}};
constexpr ByFamily<Field> kLodWarning = {{Gfx6, {17, 1}}, {Gfx11, {54, 1}}, {Gfx12, {40, 1}}};
constexpr ByFamily<Field> kOpcodeHigh = {{Gfx10, {0, 1}}, {Gfx11, {25, 1}}, {Gfx12, {}}};

constexpr Field failureStatus(Family family, bool hasSampler) {
  return family < Gfx11 ? Field{16, 1} : family < Gfx12 ? Field{53, 1} : hasSampler ? Field{3, 1} : Field{55, 1};
}
}  // namespace mimg

namespace flat {
constexpr ByFamily<Field> kAddress = {{Gfx6, {32, 8}}, {Gfx12, {64, 8}}};
constexpr ByFamily<Field> kData = {{Gfx6, {40, 8}}, {Gfx12, {55, 8}}};
constexpr ByFamily<Field> kBase = {{Gfx9, {48, 7}}, {Gfx12, {0, 7}}};
constexpr ByFamily<Field> kResult = {{Gfx6, {56, 8}}, {Gfx12, {32, 8}}};
constexpr ByFamily<Field> kOffset = {{Gfx9, {0, 13}}, {Gfx10, {0, 12}}, {Gfx11, {0, 13}}, {Gfx12, {72, 24}}};
constexpr ByFamily<Field> kSegment = {{Gfx9, {14, 2}}, {Gfx11, {16, 2}}, {Gfx12, {24, 2}}};
constexpr ByFamily<CacheFields> kCache = {{Gfx6, {{16, 1}, {17, 1}}}, {Gfx10, {{16, 1}, {17, 1}, {12, 1}}},
                                          {Gfx11, {{14, 1}, {15, 1}, {13, 1}}}, {Gfx12, kScopedCache}};
constexpr ByFamily<Field> kToLds = {{Gfx9, {13, 1}}, {Gfx11, {}}};
constexpr ByFamily<Field> kScratchHasAddress = {{Gfx11, {55, 1}}, {Gfx12, {49, 1}}};
// As the base: none on gfx9, and on gfx10.3 neither a base nor an address.
constexpr uint32_t kOff = 0x7f;
constexpr Encoding kSegments[] = {Encoding::Flat, Encoding::Scratch, Encoding::Global};
}  // namespace flat
// clang-format on

}  // namespace wavecc::isa::layout

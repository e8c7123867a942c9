// Where each field lies in an instruction's bits. The encoder and the decoder both read these tables.
//
// The first two words count as one 64-bit number. A field that moved between families has an entry for each.
#pragma once

#include <cstdint>

#include "isa/instruction.h"
#include "support/bits.h"

namespace wavecc::isa::layout {

// A field of width zero is one that the family lacks.
struct Field {
  uint8_t shift = 0;
  uint8_t width = 0;

  constexpr uint64_t mask() const { return lowBits(width) << shift; }
  constexpr uint32_t get(uint64_t bits) const { return uint32_t((bits & mask()) >> shift); }
  constexpr uint64_t put(uint32_t value) const { return (uint64_t{value} << shift) & mask(); }
};

template <typename T>
struct ByFamily {
  T entries[kFamilyCount];

  constexpr const T& operator[](Family family) const { return entries[unsigned(family)]; }
};

// The leading bits that announce an encoding, and the field that holds the opcode's number.
struct Format {
  uint32_t prefix;
  uint8_t prefixWidth;
  Field opcode;
  uint8_t words;

  constexpr bool matches(uint32_t word) const { return (word ^ prefix) >> (32 - prefixWidth) == 0; }
};

// In the order of Encoding. Where prefixes overlap, the longer one wins.
constexpr Format kFormats[kEncodingCount] = {
    {0xbe800000, 9, {8, 8}, 1},    // Sop1
    {0x80000000, 2, {23, 7}, 1},   // Sop2
    {0xb0000000, 4, {23, 5}, 1},   // Sopk
    {0xbf000000, 9, {16, 7}, 1},   // Sopc
    {0xbf800000, 9, {16, 7}, 1},   // Sopp
    {0xf4000000, 6, {18, 8}, 2},   // Smem
    {0x7e000000, 7, {9, 8}, 1},    // Vop1
    {0x00000000, 1, {25, 6}, 1},   // Vop2
    {0x7c000000, 7, {17, 8}, 1},   // Vopc
    {0xd4000000, 6, {16, 10}, 2},  // Vop3
    {0xcc000000, 9, {16, 7}, 2},   // Vop3p
    {0xc8000000, 6, {16, 2}, 1},   // Vintrp
    {0xcd000000, 9, {16, 7}, 2},   // Vinterp
    {0xce000000, 8, {20, 2}, 1},   // LdsDirect
    {0xf8000000, 6, {}, 2},        // Exp
    {0xd8000000, 6, {18, 8}, 2},   // Ds
    {0xe0000000, 6, {18, 8}, 2},   // Mubuf
    {0xe8000000, 6, {15, 4}, 2},   // Mtbuf
    {0xf0000000, 6, {18, 7}, 2},   // Mimg
    {0xdc000000, 7, {18, 7}, 2},   // Flat
    {0xdc000000, 7, {18, 7}, 2},   // Global
    {0xdc000000, 7, {18, 7}, 2},   // Scratch
};

constexpr const Format& formatOf(Encoding encoding) { return kFormats[unsigned(encoding)]; }

constexpr Field opcodeField(Family family, Encoding encoding) {
  return encoding == Encoding::Mtbuf && family < Family::Gfx11 ? Field{16, 3} : formatOf(encoding).opcode;
}

// What is added to an opcode's number in its long form.
constexpr unsigned vop3Base(Encoding native) {
  return native == Encoding::Vop1 ? 0x180 : native == Encoding::Vop2 ? 0x100 : 0;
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

namespace smem {
constexpr Field kBase{0, 6};  // In pairs.
constexpr Field kData{6, 7};
constexpr Field kOffset{32, 21};
constexpr Field kScalarOffset{57, 7};
constexpr ByFamily<Field> kGlc{{{16, 1}, {14, 1}}};
constexpr ByFamily<Field> kDlc{{{14, 1}, {13, 1}}};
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
  return opcode == Opcode::v_fmamk_f32 || opcode == Opcode::v_fmamk_f16 ? 2 : 1;
}

// The source that must be the literal, or zero.
constexpr unsigned constantSource(Opcode opcode) {
  if (opcode == Opcode::v_fmaak_f32 || opcode == Opcode::v_fmaak_f16) return 2;
  return secondSource(opcode) == 2 ? 1 : 0;
}
}  // namespace vop

namespace vop3 {
constexpr Field kResult{0, 8};
constexpr Field kAbsolute{8, 3};
constexpr Field kOpsel{11, 4};
constexpr Field kMaskResult{8, 7};  // In place of the two above.
constexpr Field kClamp{15, 1};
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
constexpr Field kExportWait{8, 3};  // Of Vinterp, which is otherwise like Vop3.
}  // namespace parameter

namespace exports {
constexpr Field kEnable{0, 4};
constexpr Field kTarget{4, 6};
constexpr Field kDone{11, 1};
constexpr ByFamily<Field> kCompressed{{{10, 1}, {}}};
constexpr ByFamily<Field> kMasksPixels{{{12, 1}, {}}};
constexpr ByFamily<Field> kRow{{{}, {13, 1}}};
constexpr Field kSources[] = {{32, 8}, {40, 8}, {48, 8}, {56, 8}};

// A compressed source has two enable bits.
constexpr uint32_t enableBits(unsigned source, bool compressed) { return compressed ? 3U << 2 * source : 1U << source; }
}  // namespace exports

namespace ds {
constexpr Field kOffset{0, 16};
constexpr Field kGds{17, 1};
constexpr Field kSources[] = {{32, 8}, {40, 8}, {48, 8}};
constexpr Field kResult{56, 8};
}  // namespace ds

struct CacheFields {
  Field glc, slc, dlc;
};

namespace mubuf {
constexpr Field kOffset{0, 12};
constexpr Field kAddress{32, 8};
constexpr Field kData{40, 8};
constexpr Field kDescriptor{48, 5};  // In fours.
constexpr Field kScalarOffset{56, 8};
constexpr ByFamily<Field> kOffsetEnable{{{12, 1}, {54, 1}}};
constexpr ByFamily<Field> kIndexEnable{{{13, 1}, {55, 1}}};
constexpr ByFamily<CacheFields> kCache{{{{14, 1}, {54, 1}, {15, 1}}, {{14, 1}, {12, 1}, {13, 1}}}};
constexpr ByFamily<Field> kToLds{{{16, 1}, {}}};
constexpr ByFamily<Field> kFailureStatus{{{55, 1}, {53, 1}}};
constexpr Field kFormat{19, 7};  // Of Mtbuf.
constexpr ByFamily<Field> kTypedOpcodeHigh{{{53, 1}, {}}};
}  // namespace mubuf

namespace mimg {
constexpr Field kComponents{8, 4};
constexpr Field kAddress{32, 8};
constexpr Field kData{40, 8};
constexpr Field kDescriptor{48, 5};  // In fours, as the sampler is.
constexpr ByFamily<Field> kSampler{{{53, 5}, {58, 5}}};
constexpr ByFamily<Field> kAddressWords{{{1, 2}, {0, 1}}};
constexpr ByFamily<Field> kDimension{{{3, 3}, {2, 3}}};
constexpr ByFamily<Field> kUnnormalised{{{12, 1}, {7, 1}}};
constexpr ByFamily<Field> kFailureStatus{{{16, 1}, {53, 1}}};
constexpr ByFamily<Field> kAddress16{{{62, 1}, {16, 1}}};
constexpr ByFamily<Field> kData16{{{63, 1}, {17, 1}}};
constexpr ByFamily<CacheFields> kCache{{{{13, 1}, {25, 1}, {7, 1}}, {{14, 1}, {12, 1}, {13, 1}}}};
// The tables have no use for these.
constexpr Field kShortDescriptor{15, 1};
constexpr ByFamily<Field> kLodWarning{{{17, 1}, {54, 1}}};
constexpr ByFamily<Field> kOpcodeHigh{{{0, 1}, {25, 1}}};
}  // namespace mimg

namespace flat {
constexpr Field kAddress{32, 8};
constexpr Field kData{40, 8};
constexpr Field kBase{48, 7};
constexpr Field kResult{56, 8};
constexpr ByFamily<Field> kOffset{{{0, 12}, {0, 13}}};
constexpr ByFamily<Field> kSegment{{{14, 2}, {16, 2}}};
constexpr ByFamily<CacheFields> kCache{{{{16, 1}, {17, 1}, {12, 1}}, {{14, 1}, {15, 1}, {13, 1}}}};
constexpr ByFamily<Field> kToLds{{{13, 1}, {}}};
constexpr ByFamily<Field> kScratchHasAddress{{{}, {55, 1}}};
constexpr uint32_t kScratchOffsetOnly = 0x7f;  // As the base, where the field above is lacking.
constexpr Encoding kSegments[] = {Encoding::Flat, Encoding::Scratch, Encoding::Global};
}  // namespace flat

}  // namespace wavecc::isa::layout

// One machine instruction with physical registers: what the encoder takes and the decoder gives.
#pragma once

#include <array>
#include <cstdint>

#include "isa/opcode.h"

namespace wavecc::isa {

// A register or constant, numbered as gfx10 numbers a 9-bit source on every generation. Wide operands name their
// first register.
enum class Operand : uint16_t {
  Sgpr0 = 0,
  VccLo = 106,
  VccHi = 107,
  Ttmp0 = 108,
  M0 = 124,
  Null = 125,
  ExecLo = 126,
  ExecHi = 127,
  Zero = 128,      // 0 to 64 follow upwards,
  MinusOne = 193,  // then -1 to -16.
  SharedBase = 235,
  SharedLimit = 236,
  PrivateBase = 237,
  PrivateLimit = 238,
  Half = 240,  // Then -0.5, 1, -1, 2, -2, 4 and -4.
  InverseTwoPi = 248,
  Vccz = 251,
  Execz = 252,
  Scc = 253,
  Literal = 255,
  Vgpr0 = 256,
  None = 0xffff,  // An absent operand, which the assembler spells "off".
};

constexpr Operand sgpr(unsigned index) { return Operand(index); }
constexpr Operand vgpr(unsigned index) { return Operand(unsigned(Operand::Vgpr0) + index); }
constexpr Operand operator+(Operand first, unsigned distance) { return Operand(unsigned(first) + distance); }
// Before gfx10, the numbers from Limits::sgprs to VccLo are the pairs FLAT_SCRATCH (from gfx7) and XNACK_MASK (from
// gfx8). Before gfx9, the first four from Ttmp0 are the pairs TBA and TMA.
constexpr Operand flatScratch(Family family) { return Operand(family == Family::Gfx6 ? 104 : 102); }
constexpr Operand firstTrapTemporary(Family family) { return Operand::Ttmp0 + (family < Family::Gfx9 ? 4 : 0); }

constexpr bool isScalarRegister(Operand operand) { return operand < Operand::Zero; }
constexpr bool isVgpr(Operand operand) { return operand >= Operand::Vgpr0 && operand != Operand::None; }
constexpr unsigned vgprIndex(Operand operand) { return unsigned(operand) - unsigned(Operand::Vgpr0); }

// The extra word that a vector ALU instruction may carry.
enum class Extension : uint8_t { None, Dpp16, Dpp8, Sdwa };

// Who must see a memory access, with Feature::ScopedCaches.
enum class Scope : uint8_t { ComputeUnit, ShaderEngine, Device, System };

// The immediate of s_sendmsg that frees a wave's VGPRs while its stores finish, from gfx11.
constexpr int32_t kDeallocateVgprsMessage = 3;
// The immediate of s_sendmsg_rtn that asks for the device's clock.
constexpr int32_t kGetRealTimeMessage = 131;

// Which instruction of a dual-issue pair this is. The two are adjacent records, X first.
enum class DualSlot : uint8_t { None, X, Y };

enum class SdwaSelect : uint8_t { Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword };

// Values of Modifiers::resultUnused.
constexpr uint8_t kSdwaPad = 0;
constexpr uint8_t kSdwaSignExtend = 1;
constexpr uint8_t kSdwaPreserve = 2;

// Everything that is not an opcode or an operand. Bit i of a per-source mask is for source i.
struct Modifiers {
  // A memory offset in bytes; the 16 bits of SOPP and SOPK; offset0 | offset1 << 8 of a two-address DS instruction;
  // dpp_ctrl for DPP16; the lane selects for DPP8; the message of s_sendmsg_rtn; an ImageControl; what
  // isa/graphics.h describes. The decoder
  // sign-extends the 16 bits for branches and for the signed SOPK opcodes; the encoder takes them either way, except
  // for a branch.
  int32_t immediate = 0;

  uint8_t negate : 3 = 0;    // neg_lo in VOP3P.
  uint8_t absolute : 3 = 0;  // neg_hi in VOP3P.
  uint8_t outputModifier : 2 = 0;
  uint8_t opsel : 4 = 0;      // Bit 3 is for the result. True16's high halves are here in every encoding.
  uint8_t opselHigh : 3 = 0;  // VOP3P only. Plain packed maths sets the bit of each source.
  bool clamp : 1 = false;

  // With Feature::ScopedCaches, these are bits 0 to 2 of the temporal hint. An atomic still returns a value with glc.
  bool glc : 1 = false;
  bool slc : 1 = false;
  bool dlc : 1 = false;
  bool offsetEnable : 1 = false;  // MUBUF offen.
  bool indexEnable : 1 = false;   // MUBUF idxen.
  bool gds : 1 = false;
  bool boundControl : 1 = false;
  bool fetchInactive : 1 = false;

  Extension extension : 2 = Extension::None;
  Scope scope : 2 = Scope::ComputeUnit;
  bool address64 : 1 = false;  // MUBUF addr64.
  uint8_t rowMask : 4 = 0xf;
  uint8_t bankMask : 4 = 0xf;
  std::array<SdwaSelect, 2> sourceSelect = {SdwaSelect::Dword, SdwaSelect::Dword};
  SdwaSelect resultSelect : 3 = SdwaSelect::Dword;
  uint8_t resultUnused : 2 = 0;  // Pad, sign-extend or preserve.
  uint8_t signExtend : 2 = 0;

  constexpr bool operator==(const Modifiers&) const = default;
};

// Operands stand in the same places whatever the encoding:
//
//   scalar ALU       results[0], sources in assembly order. SOPK's register is results[0] where it is written and
//                    sources[0] where it is read
//   vector ALU       results[0], results[1] for a carry or other mask beside it, sources in assembly order. The VCC
//                    of a short encoding is spelled out. An accumulator (v_fmac, v_dot4c) is sources[2], equal to
//                    results[0]. The constant of v_fmaak and v_fmamk is Literal. v_cmpx has ExecLo as results[0],
//                    and before gfx10 a second mask as results[1].
//                    v_permlane16 has fetch-inactive and bound-control in bits 0 and 1 of opsel
//   SMEM             results[0] = data; sources = base, scalar offset or None
//   DS               results[0] = data; sources = address, data0, data1
//   interpolation    results[0], VGPR sources in assembly order. gfx10's v_interp_p2_f32 is v_interp_p2_fmac_f32
//   exp              sources = four VGPRs, each of which may be None
//   MUBUF, MTBUF     results[0] = data loaded; sources = descriptor, vector address or None, scalar offset, data stored
//   MIMG             results[0] = data loaded; sources = descriptor, address, sampler or None, data stored
//   FLAT and its kin results[0] = data loaded; sources = scalar base or None, vector address or None, None, data stored
struct Instruction {
  Opcode opcode{};
  Encoding encoding{};  // The opcode's own, or Vop3 for the long form of a Vop1, Vop2 or Vopc opcode.
  DualSlot dual = DualSlot::None;
  std::array<Operand, 2> results = {Operand::None, Operand::None};
  std::array<Operand, 4> sources = {Operand::None, Operand::None, Operand::None, Operand::None};
  uint32_t literal = 0;
  Modifiers modifiers;

  constexpr bool operator==(const Instruction&) const = default;
};

constexpr bool deallocatesVgprs(const Instruction& instruction) {
  return instruction.opcode == Opcode::s_sendmsg && instruction.modifiers.immediate == kDeallocateVgprsMessage;
}

constexpr bool hasLiteral(const Instruction& instruction) {
  const auto& sources = instruction.sources;
  return sources[0] == Operand::Literal || sources[1] == Operand::Literal || sources[2] == Operand::Literal;
}

}  // namespace wavecc::isa

#include "isa/opcode.h"

#include "isa/opcodes/table.h"

namespace wavecc::isa {
namespace {

// Each opcode's name and older name, end to end, so that the loader has no pointers to relocate.
constexpr char kNameText[] =
#define OPCODE(name, native, gfx6, gfx8, gfx9, gfx10, gfx11, gfx12, results, sources, traits, olderName) #name olderName
#include "isa/opcodes/all.def"
    ;

struct NamePlace {
  uint8_t length;
  uint8_t olderLength;
  uint16_t start = 0;
};

constexpr auto kNamePlaces = [] {
  std::array<NamePlace, kOpcodeCount> places = {{
#define OPCODE(name, native, gfx6, gfx8, gfx9, gfx10, gfx11, gfx12, results, sources, traits, olderName) \
  {sizeof(#name) - 1, sizeof(olderName) - 1},
#include "isa/opcodes/all.def"
  }};
  static_assert(sizeof(kNameText) <= UINT16_MAX);
  uint16_t start = 0;
  for (NamePlace& place : places) {
    place.start = start;
    start += place.length + place.olderLength;
  }
  return places;
}();

constexpr struct {
  Opcode opcode;
  Family family;
  char mnemonic[29];
} kSpellings[] = {
#define SPELLED(name, family, mnemonic) {Opcode::name, Family::family, mnemonic},
#include "isa/opcodes/spellings.def"
#undef SPELLED
};

}  // namespace

constinit const std::array<OpcodeInfo, kOpcodeCount> kOpcodeInfo = makeOpcodeTable();

std::string_view name(Opcode opcode) {
  const NamePlace place = kNamePlaces[unsigned(opcode)];
  return {kNameText + place.start, place.length};
}

std::string_view mnemonic(const target::Chip& chip, Opcode opcode) {
  for (const auto& row : kSpellings)
    if (row.opcode == opcode && row.family == familyOf(chip)) return row.mnemonic;
  const NamePlace place = kNamePlaces[unsigned(opcode)];
  if (familyOf(chip) >= Family::Gfx11 || place.olderLength == 0) return name(opcode);
  return {kNameText + place.start + place.length, place.olderLength};
}

}  // namespace wavecc::isa

#include "target/chip.h"

#include <algorithm>
#include <string>

namespace wavecc::target {
namespace {

using enum Feature;
using enum Erratum;
using Features = EnumSet<Feature, uint64_t>;
using Errata = EnumSet<Erratum, uint64_t>;

constexpr Features kRdna = {Wave32, StoreCounter, UnalignedBufferAccess};
constexpr Features kRdna2 = kRdna | Features{SharedVgprs, ShaderArrayCache, ExportFlags, Sdwa};
constexpr Features kRdna3 = kRdna | Features{ArchitectedScratch,
                                             PackedLocalIds,
                                             True16,
                                             LongDpp,
                                             DualIssue,
                                             AluDelayHints,
                                             SwizzledDualSource,
                                             CoverageInDepthExport,
                                             InstructionPrefetchSize,
                                             AttributeRing,
                                             ImplicitAllocation};

constexpr Errata kRdna2Errata = {FloatAtomicDenormalMode};
constexpr Errata kRdna3Errata = {
    VcmpxPermlane, ValuTransUse,      ValuPartialForwarding,      ValuMaskWrite,       EarlyDeallocation,
    LongClause,    WideMadForwarding, LoadEndangersInactiveLanes, ScratchSwizzleCarry, SixteenInitialSgprs,
    LdsDirectValu, LdsDirectMemory,   LateAttributeStores};

constexpr Limits rdnaLimits(uint16_t vgprsPerSimd, uint8_t vgprGranule, uint16_t scratchGranule) {
  return {.sgprs = 106,
          .vgprs = 256,
          .wave64VgprsPerSimd = vgprsPerSimd,
          .wave64VgprGranule = vgprGranule,
          .wavesPerSimd = 16,
          .simdsPerComputeUnit = 2,
          .computeUserSgprs = 16,
          .scalarSourcesPerValu = 2,
          .ldsGranule = 1024,
          .ldsPerWorkgroup = 65536,
          .scratchGranule = scratchGranule};
}

constexpr Chip kChips[] = {
    {"gfx1030", "navi21", "RX 6800,RX 6800 XT,RX 6900 XT,RX 6950 XT,Pro W6800", Generation::Gfx10_3, 0x36, kRdna2,
     kRdna2Errata, rdnaLimits(512, 8, 1024)},
    {"gfx1033", "vangogh", "Steam Deck", Generation::Gfx10_3, 0x39, kRdna2, kRdna2Errata, rdnaLimits(512, 8, 1024)},
    {"gfx1100", "navi31", "RX 7900 GRE,RX 7900 XT,RX 7900 XTX,Pro W7800,Pro W7900", Generation::Gfx11, 0x41, kRdna3,
     kRdna3Errata, rdnaLimits(768, 12, 256)},
};

std::string lettersAndDigits(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z') result += char(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) result += c;
  }
  return result;
}

bool answersTo(const Chip& chip, const std::string& name) {
  if (name == chip.name || name == chip.codeName) return true;
  for (std::string_view rest = chip.products; !rest.empty();) {
    const std::string_view product = rest.substr(0, rest.find(','));
    if (name == lettersAndDigits(product) || name == "radeon" + lettersAndDigits(product)) return true;
    rest.remove_prefix(std::min(rest.size(), product.size() + 1));
  }
  return false;
}

}  // namespace

std::span<const Chip> chips() { return kChips; }

const Chip* findChip(std::string_view name) {
  const std::string plain = lettersAndDigits(name);
  const Chip* chip = std::ranges::find_if(kChips, [&](const Chip& each) { return answersTo(each, plain); });
  return chip == std::end(kChips) ? nullptr : chip;
}

}  // namespace wavecc::target

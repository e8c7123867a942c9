#include "target/formats/api_formats.h"

#include <algorithm>

namespace wavecc::target {
namespace {

using enum Select;
using enum Format;

constexpr Swizzle kRgba = kIdentitySwizzle, kBgra = {Z, Y, X, W}, kAbgr = {W, Z, Y, X}, kArgb = {Y, Z, W, X},
                  kGr = {Y, X, Z, W};
constexpr uint32_t kColour = ApiFormat::kColour, kDepth = ApiFormat::kDepth, kStencil = ApiFormat::kStencil;

// clang-format off
// Vulkan numbers the numeric types of one layout in a row.
#define FIXED_POINT(first, layout, suffix, hardware, ...)                  \
    {(first),     layout "_UNORM" suffix,   hardware##Unorm,   __VA_ARGS__}, \
    {(first) + 1, layout "_SNORM" suffix,   hardware##Snorm,   __VA_ARGS__}, \
    {(first) + 2, layout "_USCALED" suffix, hardware##Uscaled, __VA_ARGS__}, \
    {(first) + 3, layout "_SSCALED" suffix, hardware##Sscaled, __VA_ARGS__}, \
    {(first) + 4, layout "_UINT" suffix,    hardware##Uint,    __VA_ARGS__}, \
    {(first) + 5, layout "_SINT" suffix,    hardware##Sint,    __VA_ARGS__}
#define BYTES(first, layout, suffix, hardware, ...) \
    FIXED_POINT(first, layout, suffix, hardware, __VA_ARGS__), {(first) + 6, layout "_SRGB" suffix, hardware##Srgb, __VA_ARGS__}
#define HALVES(first, layout, hardware, ...) \
    FIXED_POINT(first, layout, "", hardware, __VA_ARGS__), {(first) + 6, layout "_SFLOAT", hardware##Float, __VA_ARGS__}
#define DWORDS(first, layout, hardware)             \
    {(first),     layout "_UINT",   hardware##Uint}, \
    {(first) + 1, layout "_SINT",   hardware##Sint}, \
    {(first) + 2, layout "_SFLOAT", hardware##Float}
#define QWORDS(first, layout, channels)                                  \
    {(first),     layout "_UINT",   Rg32Uint, kRgba, kColour, channels}, \
    {(first) + 1, layout "_SINT",   Rg32Sint, kRgba, kColour, channels}, \
    {(first) + 2, layout "_SFLOAT", Rg32Uint, kRgba, kColour, channels, true}

constexpr ApiFormat kFormats[] = {
    {1, "R4G4_UNORM_PACK8",      Rg4Unorm,    kGr},
    {2, "R4G4B4A4_UNORM_PACK16", Rgba4Unorm,  kAbgr},
    {3, "B4G4R4A4_UNORM_PACK16", Rgba4Unorm,  kArgb},
    {4, "R5G6B5_UNORM_PACK16",   R5G6B5Unorm, kBgra},
    {5, "B5G6R5_UNORM_PACK16",   R5G6B5Unorm},
    {6, "R5G5B5A1_UNORM_PACK16", R1Gba5Unorm, kAbgr},
    {7, "B5G5R5A1_UNORM_PACK16", R1Gba5Unorm, kArgb},
    {8, "A1R5G5B5_UNORM_PACK16", Rgb5A1Unorm, kBgra},
    BYTES(9,  "R8",       "",        R8,    kRgba),
    BYTES(16, "R8G8",     "",        Rg8,   kRgba),
    FIXED_POINT(23, "R8G8B8", "",    R8,    kRgba, kColour, 3),
    FIXED_POINT(30, "B8G8R8", "",    R8,    kBgra, kColour, 3),
    BYTES(37, "R8G8B8A8", "",        Rgba8, kRgba),
    BYTES(44, "B8G8R8A8", "",        Rgba8, kBgra),
    BYTES(51, "A8B8G8R8", "_PACK32", Rgba8, kRgba),
    FIXED_POINT(58, "A2R10G10B10", "_PACK32", Rgb10A2, kBgra),
    FIXED_POINT(64, "A2B10G10R10", "_PACK32", Rgb10A2, kRgba),
    HALVES(70, "R16",          R16,    kRgba),
    HALVES(77, "R16G16",       Rg16,   kRgba),
    HALVES(84, "R16G16B16",    R16,    kRgba, kColour, 3),
    HALVES(91, "R16G16B16A16", Rgba16, kRgba),
    DWORDS(98,  "R32",          R32),
    DWORDS(101, "R32G32",       Rg32),
    DWORDS(104, "R32G32B32",    Rgb32),
    DWORDS(107, "R32G32B32A32", Rgba32),
    QWORDS(110, "R64",          1),
    QWORDS(113, "R64G64",       2),
    QWORDS(116, "R64G64B64",    3),
    QWORDS(119, "R64G64B64A64", 4),
    {122, "B10G11R11_UFLOAT_PACK32", Rg11B10Float},
    {123, "E5B9G9R9_UFLOAT_PACK32",  Rgb9E5Float},
    {124, "D16_UNORM",          R16Unorm, kRgba, kDepth},
    {125, "X8_D24_UNORM_PACK32", R32Float, kRgba, kDepth},  // The hardware has no depth of 24 bits.
    {126, "D32_SFLOAT",         R32Float, kRgba, kDepth},
    {127, "S8_UINT",            R8Uint,   kRgba, kStencil},
    {128, "D16_UNORM_S8_UINT",  R16Unorm, kRgba, kDepth | kStencil},
    {129, "D24_UNORM_S8_UINT",  R32Float, kRgba, kDepth | kStencil},
    {130, "D32_SFLOAT_S8_UINT", R32Float, kRgba, kDepth | kStencil},
    {1000340000, "A4R4G4B4_UNORM_PACK16", Rgba4Unorm, kBgra},
    {1000340001, "A4B4G4R4_UNORM_PACK16", Rgba4Unorm},
};
// clang-format on
#undef QWORDS
#undef DWORDS
#undef HALVES
#undef BYTES
#undef FIXED_POINT

static_assert(std::ranges::is_sorted(kFormats, {}, &ApiFormat::number));

}  // namespace

std::span<const ApiFormat> apiFormats() { return kFormats; }

const ApiFormat* findApiFormat(uint32_t number) {
  const ApiFormat* row = std::ranges::lower_bound(kFormats, number, {}, &ApiFormat::number);
  return row != std::end(kFormats) && row->number == number ? row : nullptr;
}

const ApiFormat* findApiFormat(std::string_view name) {
  const ApiFormat* row = std::ranges::find(kFormats, name, &ApiFormat::name);
  return row != std::end(kFormats) ? row : nullptr;
}

}  // namespace wavecc::target

#include "drivers/vulkan/images/formats.h"

#include "drivers/vulkan/api/entry_point.h"

namespace wavecc::vulkan {
namespace {

using enum target::Select;

constexpr target::Swizzle kBgra = {Z, Y, X, W}, kAbgr = {W, Z, Y, X}, kArgb = {Y, Z, W, X}, kGr = {Y, X, Z, W};
constexpr VkImageAspectFlags kDepth = VK_IMAGE_ASPECT_DEPTH_BIT, kStencil = VK_IMAGE_ASPECT_STENCIL_BIT;

#define ROW(name, ...) {VK_FORMAT_##name, target::Format::__VA_ARGS__}
constexpr FormatMapping kFormats[] = {
    ROW(R8_UNORM, R8Unorm),
    ROW(R8_SNORM, R8Snorm),
    ROW(R8_UINT, R8Uint),
    ROW(R8_SINT, R8Sint),
    ROW(R8_SRGB, R8Srgb),
    ROW(R8G8_UNORM, Rg8Unorm),
    ROW(R8G8_SNORM, Rg8Snorm),
    ROW(R8G8_UINT, Rg8Uint),
    ROW(R8G8_SINT, Rg8Sint),
    ROW(R8G8_SRGB, Rg8Srgb),
    ROW(R8G8B8A8_UNORM, Rgba8Unorm),
    ROW(R8G8B8A8_SNORM, Rgba8Snorm),
    ROW(R8G8B8A8_UINT, Rgba8Uint),
    ROW(R8G8B8A8_SINT, Rgba8Sint),
    ROW(R8G8B8A8_SRGB, Rgba8Srgb),
    ROW(B8G8R8A8_UNORM, Rgba8Unorm, kBgra),
    ROW(B8G8R8A8_SNORM, Rgba8Snorm, kBgra),
    ROW(B8G8R8A8_UINT, Rgba8Uint, kBgra),
    ROW(B8G8R8A8_SINT, Rgba8Sint, kBgra),
    ROW(B8G8R8A8_SRGB, Rgba8Srgb, kBgra),
    ROW(A8B8G8R8_UNORM_PACK32, Rgba8Unorm),
    ROW(A8B8G8R8_SNORM_PACK32, Rgba8Snorm),
    ROW(A8B8G8R8_UINT_PACK32, Rgba8Uint),
    ROW(A8B8G8R8_SINT_PACK32, Rgba8Sint),
    ROW(A8B8G8R8_SRGB_PACK32, Rgba8Srgb),
    ROW(A2B10G10R10_UNORM_PACK32, Rgb10A2Unorm),
    ROW(A2B10G10R10_SNORM_PACK32, Rgb10A2Snorm),
    ROW(A2B10G10R10_UINT_PACK32, Rgb10A2Uint),
    ROW(A2B10G10R10_SINT_PACK32, Rgb10A2Sint),
    ROW(A2R10G10B10_UNORM_PACK32, Rgb10A2Unorm, kBgra),
    ROW(A2R10G10B10_SNORM_PACK32, Rgb10A2Snorm, kBgra),
    ROW(A2R10G10B10_UINT_PACK32, Rgb10A2Uint, kBgra),
    ROW(A2R10G10B10_SINT_PACK32, Rgb10A2Sint, kBgra),
    ROW(R16_UNORM, R16Unorm),
    ROW(R16_SNORM, R16Snorm),
    ROW(R16_UINT, R16Uint),
    ROW(R16_SINT, R16Sint),
    ROW(R16_SFLOAT, R16Float),
    ROW(R16G16_UNORM, Rg16Unorm),
    ROW(R16G16_SNORM, Rg16Snorm),
    ROW(R16G16_UINT, Rg16Uint),
    ROW(R16G16_SINT, Rg16Sint),
    ROW(R16G16_SFLOAT, Rg16Float),
    ROW(R16G16B16A16_UNORM, Rgba16Unorm),
    ROW(R16G16B16A16_SNORM, Rgba16Snorm),
    ROW(R16G16B16A16_UINT, Rgba16Uint),
    ROW(R16G16B16A16_SINT, Rgba16Sint),
    ROW(R16G16B16A16_SFLOAT, Rgba16Float),
    ROW(R32_UINT, R32Uint),
    ROW(R32_SINT, R32Sint),
    ROW(R32_SFLOAT, R32Float),
    ROW(R32G32_UINT, Rg32Uint),
    ROW(R32G32_SINT, Rg32Sint),
    ROW(R32G32_SFLOAT, Rg32Float),
    ROW(R32G32B32_UINT, Rgb32Uint),
    ROW(R32G32B32_SINT, Rgb32Sint),
    ROW(R32G32B32_SFLOAT, Rgb32Float),
    ROW(R32G32B32A32_UINT, Rgba32Uint),
    ROW(R32G32B32A32_SINT, Rgba32Sint),
    ROW(R32G32B32A32_SFLOAT, Rgba32Float),
    ROW(B10G11R11_UFLOAT_PACK32, Rg11B10Float),
    ROW(E5B9G9R9_UFLOAT_PACK32, Rgb9E5Float),
    ROW(R4G4_UNORM_PACK8, Rg4Unorm, kGr),
    ROW(R4G4B4A4_UNORM_PACK16, Rgba4Unorm, kAbgr),
    ROW(B4G4R4A4_UNORM_PACK16, Rgba4Unorm, kArgb),
    ROW(A4R4G4B4_UNORM_PACK16, Rgba4Unorm, kBgra),
    ROW(A4B4G4R4_UNORM_PACK16, Rgba4Unorm),
    ROW(R5G6B5_UNORM_PACK16, R5G6B5Unorm, kBgra),
    ROW(B5G6R5_UNORM_PACK16, R5G6B5Unorm),
    ROW(R5G5B5A1_UNORM_PACK16, R1Gba5Unorm, kAbgr),
    ROW(B5G5R5A1_UNORM_PACK16, R1Gba5Unorm, kArgb),
    ROW(A1R5G5B5_UNORM_PACK16, Rgb5A1Unorm, kBgra),
    ROW(D16_UNORM, R16Unorm, target::kIdentitySwizzle, kDepth),
    ROW(D32_SFLOAT, R32Float, target::kIdentitySwizzle, kDepth),
    ROW(S8_UINT, R8Uint, target::kIdentitySwizzle, kStencil),
    ROW(D16_UNORM_S8_UINT, R16Unorm, target::kIdentitySwizzle, kDepth | kStencil),
    ROW(D32_SFLOAT_S8_UINT, R32Float, target::kIdentitySwizzle, kDepth | kStencil),
};
#undef ROW

}  // namespace

const FormatMapping* findFormat(VkFormat format) {
  for (const FormatMapping& row : kFormats)
    if (row.name == format) return &row;
  return nullptr;
}

const FormatMapping& requireFormat(VkFormat format) {
  if (const FormatMapping* row = findFormat(format)) return *row;
  throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED};
}

}  // namespace wavecc::vulkan

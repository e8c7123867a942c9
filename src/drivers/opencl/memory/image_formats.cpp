#include "drivers/opencl/memory/image_formats.h"

#include <algorithm>
#include <span>

#include "drivers/opencl/api/object.h"
#include "support/enum_set.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::opencl {
namespace {

using enum target::Format;
using enum target::Select;

// OpenCL lets an order go with some groups of channel types.
enum class Group : uint8_t { Normalised8, Integer8, WideNormalised, WideInteger, Packed };
using Groups = EnumSet<Group>;
constexpr Groups kBytes = {Group::Normalised8, Group::Integer8};
constexpr Groups kReal = {Group::Normalised8, Group::WideNormalised};
constexpr Groups kUnpacked = kBytes | kReal | Group::WideInteger;

struct Order {
  cl_channel_order name;
  Groups groups;
  uint8_t column;  // Of Type::formats.
  target::Swizzle swizzle;
};

struct Type {
  cl_channel_type name;
  Group group;
  std::array<target::Format, 3> formats;  // With one, two and four channels.
};

// clang-format off
constexpr Order kOrders[] = {
    {CL_R,         kUnpacked,     0, {X, Zero, Zero, One}},
    {CL_A,         kUnpacked,     0, {Zero, Zero, Zero, X}},
    {CL_INTENSITY, kReal,         0, {X, X, X, X}},
    {CL_LUMINANCE, kReal,         0, {X, X, X, One}},
    {CL_RG,        kUnpacked,     1, {X, Y, Zero, One}},
    {CL_RA,        kUnpacked,     1, {X, Zero, Zero, Y}},
    {CL_RGB,       Group::Packed, 0, {Z, Y, X, One}},
    {CL_RGBA,      kUnpacked,     2, {X, Y, Z, W}},
    {CL_BGRA,      kBytes,        2, {Z, Y, X, W}},
    {CL_ARGB,      kBytes,        2, {Y, Z, W, X}},
    {CL_ABGR,      kBytes,        2, {W, Z, Y, X}},
};

constexpr Type kTypes[] = {
    {CL_UNORM_INT8,       Group::Normalised8,    {R8Unorm, Rg8Unorm, Rgba8Unorm}},
    {CL_SNORM_INT8,       Group::Normalised8,    {R8Snorm, Rg8Snorm, Rgba8Snorm}},
    {CL_UNSIGNED_INT8,    Group::Integer8,       {R8Uint, Rg8Uint, Rgba8Uint}},
    {CL_SIGNED_INT8,      Group::Integer8,       {R8Sint, Rg8Sint, Rgba8Sint}},
    {CL_UNORM_INT16,      Group::WideNormalised, {R16Unorm, Rg16Unorm, Rgba16Unorm}},
    {CL_SNORM_INT16,      Group::WideNormalised, {R16Snorm, Rg16Snorm, Rgba16Snorm}},
    {CL_HALF_FLOAT,       Group::WideNormalised, {R16Float, Rg16Float, Rgba16Float}},
    {CL_FLOAT,            Group::WideNormalised, {R32Float, Rg32Float, Rgba32Float}},
    {CL_UNSIGNED_INT16,   Group::WideInteger,    {R16Uint, Rg16Uint, Rgba16Uint}},
    {CL_SIGNED_INT16,     Group::WideInteger,    {R16Sint, Rg16Sint, Rgba16Sint}},
    {CL_UNSIGNED_INT32,   Group::WideInteger,    {R32Uint, Rg32Uint, Rgba32Uint}},
    {CL_SIGNED_INT32,     Group::WideInteger,    {R32Sint, Rg32Sint, Rgba32Sint}},
    {CL_UNORM_SHORT_565,  Group::Packed,         {R5G6B5Unorm}},
    {CL_UNORM_SHORT_555,  Group::Packed,         {Rgb5A1Unorm}},
    {CL_UNORM_INT_101010, Group::Packed,         {Rgb10A2Unorm}},
};
// clang-format on

struct Numbers {
  uint32_t hsa;
  uint32_t openCl;
};

#define WAVECC_NUMBERS(name, hsa, openCl) {hsa, openCl},
constexpr Numbers kOrderNumbers[] = {WAVECC_CHANNEL_ORDERS(WAVECC_NUMBERS)};
constexpr Numbers kTypeNumbers[] = {WAVECC_CHANNEL_TYPES(WAVECC_NUMBERS)};
#undef WAVECC_NUMBERS

uint32_t hsaNumber(std::span<const Numbers> table, uint32_t openCl) {
  const auto row = std::ranges::find(table, openCl, &Numbers::openCl);
  require(row != table.end(), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  return row->hsa;
}

bool suits(const Order& order, const Type& type, cl_mem_object_type imageType) {
  return imageType != CL_MEM_OBJECT_IMAGE1D_BUFFER || target::info(type.formats[order.column]).suitsBuffers();
}

}  // namespace

TexelFormat texelFormatOf(const cl_image_format* format, cl_mem_object_type imageType) {
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(format->image_channel_data_type != CL_UNORM_INT_101010_2, CL_IMAGE_FORMAT_NOT_SUPPORTED);
  const uint32_t hsaOrder = hsaNumber(kOrderNumbers, format->image_channel_order);
  const uint32_t hsaType = hsaNumber(kTypeNumbers, format->image_channel_data_type);
  const Order* order = std::ranges::find(kOrders, format->image_channel_order, &Order::name);
  const Type* type = std::ranges::find(kTypes, format->image_channel_data_type, &Type::name);
  require(order != std::end(kOrders) && type != std::end(kTypes), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  require(order->groups.has(type->group), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(suits(*order, *type, imageType), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  return {type->formats[order->column], order->swizzle, hsaOrder, hsaType};
}

std::vector<cl_image_format> supportedFormats(cl_mem_object_type imageType) {
  std::vector<cl_image_format> formats;
  for (const Order& order : kOrders)
    for (const Type& type : kTypes)
      if (order.groups.has(type.group) && suits(order, type, imageType)) formats.push_back({order.name, type.name});
  return formats;
}

}  // namespace wavecc::opencl

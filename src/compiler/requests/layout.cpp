#include "compiler/requests/layout.h"

#include <algorithm>

#include "abi/resources/ycbcr.h"
#include "compiler/records.h"
#include "target/formats/api_formats.h"

namespace wavecc::compiler {
namespace {

const abi::YcbcrConversion* adoptConversion(const wavecc_binding& binding, Arena& arena) {
  using Conversion = abi::YcbcrConversion;
  if (!binding.conversion) return nullptr;
  const wavecc_ycbcr_conversion given = adopt(binding.conversion, "wavecc_ycbcr_conversion");
  requireKnownFlags(given.flags, WAVECC_YCBCR_NARROW_RANGE | WAVECC_YCBCR_COSITED_X | WAVECC_YCBCR_COSITED_Y,
                    "wavecc_ycbcr_conversion::flags");
  const target::PlanarFormat* planar = target::findPlanarFormat(given.format);
  const target::ApiFormat* plain = target::findApiFormat(given.format);
  const bool isPlain = plain && plain->type() == target::NumericType::Unorm && plain->bits(0) % 8 == 0;
  if (!(planar || isPlain) || given.model > uint32_t(Conversion::Model::Bt2020) ||
      std::ranges::max(given.components) > uint32_t(Conversion::Swizzle::A))
    failUnsupported(Origin::Unknown, "the conversion of binding {}:{} has an unknown format, model or component",
                    binding.set, binding.binding);
  if (binding.type != WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER)
    failInvalid(Origin::Unknown, "binding {}:{} has a conversion, but is no combined image sampler", binding.set,
                binding.binding);

  auto* conversion = new (arena.allocate<Conversion>(1))
      Conversion{planar ? *planar : target::PlanarFormat{given.format, 1, uint8_t(plain->bits(0))},
                 Conversion::Model(given.model),
                 (given.flags & WAVECC_YCBCR_NARROW_RANGE) != 0,
                 {(given.flags & WAVECC_YCBCR_COSITED_X) != 0, (given.flags & WAVECC_YCBCR_COSITED_Y) != 0}};
  for (unsigned i = 0; i < 4; ++i) conversion->swizzle[i] = Conversion::Swizzle(given.components[i]);
  return conversion;
}

abi::BindingLayout adoptBinding(const wavecc_binding* theirs, Arena& arena) {
  const wavecc_binding binding = adopt(theirs, "wavecc_binding");
  requireKnownFlags(binding.flags, WAVECC_BINDING_USED, "wavecc_binding::flags");
  if (binding.type > WAVECC_DESCRIPTOR_MUTABLE)
    failUnsupported(Origin::Unknown, "binding {}:{} has the unknown descriptor type {}", binding.set, binding.binding,
                    binding.type);
  const auto type = abi::DescriptorType(binding.type);
  const uint32_t bytes = binding.conversion ? uint32_t{WAVECC_YCBCR_DESCRIPTOR_BYTES} : abi::infoOf(type).bytes;
  const uint32_t stride = binding.stride ? binding.stride : bytes;
  if (binding.offset % 4 || stride % 4 || stride < bytes)
    throw BadArgument(
        fmt::format("binding {}:{} has offset {} and stride {}, but both must be multiples of 4, and the "
                    "stride at least {}",
                    binding.set, binding.binding, binding.offset, stride, bytes));
  return {.set = binding.set,
          .binding = binding.binding,
          .type = type,
          .count = binding.count ? binding.count : 1,
          .offset = binding.offset,
          .stride = stride,
          .conversion = adoptConversion(binding, arena)};
}

}  // namespace

std::optional<abi::Layout> adoptLayout(const wavecc_layout* theirs, Arena& arena) {
  if (!theirs) return std::nullopt;
  const wavecc_layout layout = adopt(theirs, "wavecc_layout");
  Vector<abi::BindingLayout> bindings(arena);
  for (const wavecc_binding* binding : adoptList(layout.bindings, layout.binding_count, "wavecc_layout::bindings"))
    bindings.push(adoptBinding(binding, arena));
  return abi::Layout::adopt(bindings);
}

}  // namespace wavecc::compiler

#include "abi/layout.h"

#include <algorithm>

namespace wavecc::abi {
namespace {

constexpr uint32_t kUnsizedArrayElements = 64;
// An offset in a set must fit the signed immediate of a load.
constexpr uint64_t kMostSetBytes = INT32_MAX;

template <typename Binding>
uint64_t keyOf(const Binding& binding) {
  return uint64_t{binding.set} << 32 | binding.binding;
}

// An image and a sampler may be the two halves of one binding.
DescriptorType typeOfAliases(DescriptorType first, DescriptorType second) {
  using enum DescriptorType;
  const EnumSet<DescriptorType> both = {first, second};
  return first != second && (both - EnumSet{Sampler, SampledImage, CombinedImageSampler}).empty() ? CombinedImageSampler
                                                                                                  : first;
}

}  // namespace

Layout::Layout(Vector<BindingLayout> bindings, bool inferred) : bindings_(bindings), inferred_(inferred) {
  std::ranges::sort(bindings_, {}, [](const BindingLayout& each) { return std::pair(keyOf(each), each.type); });
}

Layout Layout::infer(const ir::Shader& shader) {
  Vector<BindingLayout> declared(*shader.arena);
  for (const ir::Binding& each : shader.bindings)
    declared.push({.set = each.set,
                   .binding = each.binding,
                   .type = plainTypeOf(each.kind),
                   .count = each.count ? each.count : kUnsizedArrayElements,
                   .stride = infoOf(plainTypeOf(each.kind)).bytes});
  Layout layout(declared, true);

  // Several variables may alias one binding.
  Vector<BindingLayout>& bindings = layout.bindings_;
  uint32_t kept = 0;
  for (BindingLayout next : bindings) {
    BindingLayout* last = kept ? &bindings[kept - 1] : nullptr;
    if (last && keyOf(*last) == keyOf(next)) {
      last->count = std::max(last->count, next.count);
      last->type = typeOfAliases(last->type, next.type);
      last->stride = std::max({last->stride, next.stride, infoOf(last->type).bytes});
      continue;
    }
    if (last && last->set == next.set) next.offset = last->offset + last->count * last->stride;
    bindings[kept++] = next;
  }
  bindings.truncate(kept);
  layout.checkExtents();
  return layout;
}

Layout Layout::adopt(Vector<BindingLayout> bindings) {
  Layout layout(bindings, false);
  const BindingLayout* repeated = std::ranges::adjacent_find(layout.bindings_, {}, keyOf<BindingLayout>);
  if (repeated != layout.bindings_.end())
    failInvalid(Origin::Unknown, "the layout has binding {}:{} twice", repeated->set, repeated->binding);
  layout.checkExtents();
  return layout;
}

void Layout::checkExtents() const {
  for (const BindingLayout& each : bindings_)
    if (each.offset + uint64_t{each.count} * each.stride > kMostSetBytes)
      failUnsupported(Origin::Unknown, "the {} descriptors of binding {}:{} end more than 2 GiB into their set",
                      each.count, each.set, each.binding);
}

Layout Layout::copy(Arena& arena) const {
  Layout other = *this;
  other.bindings_ = Vector<BindingLayout>(arena);
  other.bindings_.append(bindings_);
  return other;
}

const BindingLayout& Layout::use(const ir::Binding& declared) {
  BindingLayout* place = std::ranges::lower_bound(bindings_, keyOf(declared), {}, keyOf<BindingLayout>);
  if (place == bindings_.end() || keyOf(*place) != keyOf(declared))
    failInvalid(declared.origin, "the shader uses binding {}:{}, which the layout lacks", declared.set,
                declared.binding);
  if (!infoOf(place->type).serves.has(declared.kind)) {
    const DescriptorType wanted = plainTypeOf(declared.kind);
    if (!inferred_)
      failInvalid(declared.origin, "binding {}:{} is a {} in the shader, but a {} in the layout", declared.set,
                  declared.binding, infoOf(wanted).name, infoOf(place->type).name);
    place->type = wanted;  // Among aliases, the one in use decides.
  }
  if (place->count < declared.count)
    failInvalid(declared.origin, "binding {}:{} has {} elements in the shader, but {} in the layout", declared.set,
                declared.binding, declared.count, place->count);
  place->used = true;
  return *place;
}

}  // namespace wavecc::abi

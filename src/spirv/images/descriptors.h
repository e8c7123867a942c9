// Images and samplers as values. Each is its descriptor, and a sampled image is the two of them.
#pragma once

#include "spirv/context.h"
#include "spirv/images/image_type.h"

namespace wavecc::spirv {

// Through a pointer of the kind Descriptors.
void loadDescriptors(Context& context, const Pointer& pointer, Value* values);

// An operand of the given kind, with the NonUniform of its id passed on to its descriptors.
std::array<Value, 2> descriptorsAt(Context& context, const Instruction& in, uint32_t word, Type::Kind kind);

// An operand that is an image or a sampled image.
struct Image {
  ImageType type;
  Value descriptor;
  Value sampler;  // None for a plain image.
};
Image imageAt(Context& context, const Instruction& in, uint32_t word, Type::Kind kind);

// The decorations of the variables that a descriptor may come from.
Marks marksOfImage(const Context& context, Value descriptor);

}  // namespace wavecc::spirv

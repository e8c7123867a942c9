// Images and samplers as values. Each is its descriptor, and a sampled image is the two of them.
//
// Without NonUniform, only the lanes that access an image must agree on it, and more may have loaded it. So a
// descriptor with a dynamic index is provisional, and each access makes its own.
#pragma once

#include "spirv/context.h"
#include "spirv/images/image_type.h"

namespace wavecc::spirv {

// Through a pointer of the kind Descriptors.
void loadDescriptors(Context& context, const Pointer& pointer, Value* values);

// An operand of the given kind, with the NonUniform of its id passed on to its descriptors.
std::array<Value, 2> descriptorsAt(Context& context, const Instruction& in, uint32_t word, Type::Kind kind);

// The descriptor for an access at this point, through an operand with these marks.
Value descriptorForAccess(ir::Builder& builder, Value descriptor, Marks marks = {});

// An operand that is an image or a sampled image, and is accessed.
struct Image {
  ImageType type;
  Value descriptor;
  Value sampler;  // None for a plain image.
};
Image imageAt(Context& context, const Instruction& in, uint32_t word, Type::Kind kind);

// The decorations of the variables that a descriptor may come from.
Marks marksOfImage(const Context& context, Value descriptor);

}  // namespace wavecc::spirv

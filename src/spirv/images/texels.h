// Between SPIR-V's numbers and the dwords that the texture unit takes and gives.
#pragma once

#include "ir/image.h"
#include "spirv/context.h"

namespace wavecc::spirv {

using Dwords = std::array<Value, 4>;

// A float or an integer of any width as a B32, and back.
Value toDword(ir::Builder& builder, Value number, Category category, bool isSigned = true);
Value fromDword(ir::Builder& builder, Value dword, const Type& type);

// The first `count` components of an operand, which may have more.
Dwords dwordsAt(Context& context, const Instruction& in, uint32_t word, Category category, unsigned count,
                bool isSigned = true);

// Takes the parts of an address in the order of ir/image.h.
class AddressList {
 public:
  void add(Value dword) { dwords_[count_++] = dword; }
  void add(const Dwords& dwords, unsigned count) {
    for (unsigned i = 0; i < count; ++i) add(dwords[i]);
  }
  Value collect(ir::Builder& builder, ir::ImageAccess access);

 private:
  std::array<Value, ir::dwordsOf(ir::Type::B512)> dwords_;
  unsigned count_ = 0;
};

// The result type of an instruction that gives components of a texel.
const Type& texelType(const Context& context, const Instruction& in);
// Makes the result from the leading dwords of `texel`. That of a sparse instruction must be an image access.
void defineTexel(Context& context, const Instruction& in, Value texel);

}  // namespace wavecc::spirv

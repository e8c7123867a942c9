#include "spirv/memory/access_chain.h"

#include <algorithm>
#include <utility>

#include "spirv/graphics/interface.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/memory/variable_pointers.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using ir::Space;

// A device address keeps its offset and its immediate below this, where neither can wrap. The rest goes in the base.
constexpr uint64_t kLargestDistance = 1U << 30;

class ChainWalker {
 public:
  ChainWalker(Context& context, const Instruction& in)
      : context_(context), builder_(context.builder), in_(in), pointer_(context.pointer(in, 3)) {}

  const Pointer& pointer() const { return pointer_; }

  // Treats the pointee as one element of an array.
  void stepAside(uint32_t word) {
    const Value index = context_.scalar(in_, word, Category::Integer);
    if (builder_.constantOf(index) == 0) return;
    const Type& type = context_.resultType(context_.module.definition(in_, in_[3]));
    if (type.obstacle || pointer_.kind != Pointer::Kind::Memory)
      in_.invalid("its base must point into one buffer or into shared memory");
    const uint32_t stride = strideBetweenPointees(type, pointer_);
    if (!stride) in_.invalid("the type of its base has no ArrayStride");
    if (pointer_.space == Space::Global) return addToAddress(index, stride, 0);

    // The step may be backwards, and the offset alone must not be negative.
    addProduct(builder_.word(std::exchange(pointer_.immediate, 0)), 1);
    addProduct(resize(builder_, index, ir::Type::B32, Signedness::Signed), stride);
  }

  void stepInside(uint32_t word) {
    const Type& type = *pointer_.pointee;
    if (type.kind == Type::Kind::Struct) return enterMember(type, context_.integerConstant(in_, word));
    if (!type.element) in_.invalid("it has too many indices");
    const Value index = context_.scalar(in_, word, Category::Integer);
    pointer_.pointee = type.element;
    if (pointer_.kind == Pointer::Kind::Interface && context_.interface->stepInside(pointer_, type, index)) return;
    if (pointer_.kind == Pointer::Kind::BufferArray) {
      pointer_.kind = Pointer::Kind::Memory;
      pointer_.base = resize(builder_, index, ir::Type::B32);
      pointer_.marks |= context_.module.marks(in_[word]) & Mark::NonUniform;
    } else if (pointer_.kind == Pointer::Kind::Descriptors) {
      const Value first = builder_.emit(Op::Mul, pointer_.base, builder_.word(type.length));
      const Value element = resize(builder_, index, ir::Type::B32);
      pointer_.base = builder_.constantOf(first) == 0 ? element : builder_.emit(Op::Add, first, element);
      pointer_.marks |= context_.module.marks(in_[word]) & Mark::NonUniform;
    } else if (pointer_.kind != Pointer::Kind::Memory) {
      chooseScalars(type, index);
    } else if (pointer_.space == Space::Global) {
      addToAddress(index, type.stride(in_, pointer_.layout), type.length);
    } else {
      addToOffset(type, index);
    }
  }

 private:
  // An index out of range is undefined only if it is used, and specialisation often leaves such code behind.
  static uint32_t clamp(const Type& type, uint64_t index) {
    return uint32_t(std::min<uint64_t>(index, std::max(type.length, 1U) - 1));
  }

  void enterMember(const Type& type, uint64_t index) {
    if (index >= type.length) in_.invalid("the structure %{} has no member {}", type.id, index);
    const Member& member = type.members[index];
    pointer_.pointee = member.type;
    if (pointer_.kind != Pointer::Kind::Memory) {
      pointer_.immediate += member.firstScalar;
      return;
    }
    addDistance(member.offset(in_, pointer_.layout));
    pointer_.layout = member.layout(pointer_.layout);
    pointer_.marks |= member.marks;
  }

  void chooseScalars(const Type& type, Value index) {
    if (type.length == 0) {
      pointer_.immediate = context_.declareVariables(in_, *type.element).index();
    } else if (const std::optional<uint64_t> known = builder_.constantOf(index)) {
      pointer_.immediate += type.firstScalarOf(clamp(type, *known));
    } else if (!type.isAggregate()) {
      pointer_.offset = resize(builder_, index, ir::Type::B32);
      pointer_.choiceCount = type.length;
    } else {
      in_.invalid("a block comes before one that dominates it, or an index is not the constant it claims to be");
    }
  }

  void addDistance(uint64_t bytes) {
    if (pointer_.space == Space::Global &&
        (bytes >= kLargestDistance || pointer_.immediate + bytes >= kLargestDistance)) {
      pointer_.base = builder_.emit(Op::Add, pointer_.base, builder_.constant(ir::Type::B64, bytes));
    } else {
      pointer_.immediate += uint32_t(bytes);
    }
  }

  void addProduct(Value index, uint32_t stride) {
    // Indices are signed, but a narrow one with its top bit set is out of range whichever way it is read.
    const Value word = resize(builder_, index, ir::Type::B32);
    const Value product = builder_.emit(Op::Mul, word, builder_.word(stride));
    pointer_.offset = pointer_.offset ? builder_.emit(Op::Add, pointer_.offset, product) : product;
    const uint32_t ones = builder_.bounds(word).possibleOnes;
    const uint32_t steps = pointer_.alignment | (ones & -ones) * stride;
    pointer_.alignment = steps & -steps;
  }

  void addToOffset(const Type& type, Value index) {
    const uint32_t stride = type.stride(in_, pointer_.layout);
    const std::optional<uint64_t> known = builder_.constantOf(index);
    if (!known) return addProduct(index, stride);
    const bool isPrivate = pointer_.space == Space::Local || pointer_.space == Space::ConstantData;
    addDistance(stride * (isPrivate ? clamp(type, *known) : *known));
  }

  // `length` is 0 if nothing limits the index. A B32 offset saves 64-bit arithmetic, but only where it cannot wrap.
  void addToAddress(Value index, uint64_t stride, uint64_t length) {
    const unsigned width = ir::bitsOf(builder_.typeOf(index));
    if (const std::optional<uint64_t> known = builder_.constantOf(index))
      return addDistance(uint64_t(signExtend(*known, width)) * stride);
    const uint64_t largest = builder_.bounds(index).largest;
    if (!length && width == 32) length = largest + 1;
    if (!pointer_.offset && length && length * stride < kLargestDistance) return addProduct(index, uint32_t(stride));
    const Value wide = resize(builder_, index, ir::Type::B64, Signedness::Signed);
    pointer_.base =
        builder_.emit(Op::Add, pointer_.base, builder_.emit(Op::Mul, wide, builder_.constant(ir::Type::B64, stride)));
  }

  Context& context_;
  ir::Builder& builder_;
  const Instruction& in_;
  Pointer pointer_;
};

}  // namespace

Pointer followAccessChain(Context& context, const Instruction& in) {
  context.spend(in, in.size());
  ChainWalker walker(context, in);
  uint32_t word = 4;
  if (in.opcode() == spv::Op::OpPtrAccessChain || in.opcode() == spv::Op::OpInBoundsPtrAccessChain)
    walker.stepAside(word++);
  for (; word < in.size(); ++word) walker.stepInside(word);
  Pointer pointer = walker.pointer();
  pointer.marks |= context.module.marks(in.result());
  return pointer;
}

}  // namespace wavecc::spirv

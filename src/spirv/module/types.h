// A module's types, and where the scalars of each lie: in the list that stands for a value, and in memory.
#pragma once

#include "ir/op.h"
#include "spirv/module/module.h"

namespace wavecc::spirv {

enum class Category : uint8_t { None, Bool, Integer, Float };

enum class MatrixUse : uint8_t { A, B, Accumulator };

struct Type;

// How the parts of a type are spread in memory. Without explicit offsets and strides, each scalar is aligned to its
// size and nothing else is padded; in a kernel, the layout is that of OpenCL C.
struct Layout {
  bool isExplicit = false;
  bool rowMajor = false;
  uint32_t matrixStride = 0;
};

struct Member {
  static constexpr uint32_t kNoOffset = UINT32_MAX;

  const Type* type;
  uint32_t firstScalar;
  uint32_t packedOffset;
  uint32_t explicitOffset = kNoOffset;
  uint32_t matrixStride = 0;
  Marks marks;

  uint32_t offset(const Instruction& user, Layout outer) const;
  Layout layout(Layout outer) const { return {outer.isExplicit, marks.has(Mark::RowMajor), matrixStride}; }
};

struct Type {
  enum class Kind : uint8_t {
    Opaque,
    Void,
    Scalar,
    Vector,
    Matrix,
    CooperativeMatrix,  // Its elements are one lane's share.
    Array,
    RuntimeArray,
    Struct,
    Pointer,
    Image,
    Sampler,
    SampledImage
  };

  Kind kind = Kind::Opaque;
  Category category = Category::None;  // Only scalars and vectors have one.
  ir::Type scalar = ir::Type::Void;    // Of those, of matrices, of device addresses, and of descriptors.
  uint8_t depth = 0;
  MatrixUse use = MatrixUse::A;   // Of a cooperative matrix.
  bool holdsDescriptors = false;  // Images and samplers are values, but cannot lie in memory.
  uint32_t scalarCount = 0;       // This and the next two stop growing once they are past every limit.
  uint32_t partCount = 1;         // Scalars and composites: the cost of a walk.
  uint32_t packedBytes = 0;
  uint32_t packedAlignment = 1;
  uint32_t length = 0;  // In components, columns, elements or members.
  uint32_t arrayStride = 0;
  uint32_t id = 0;
  spv::Op opcode = spv::Op::OpNop;
  spv::StorageClass storage = spv::StorageClass::Max;
  uint32_t pointeeId = 0;  // It may be declared after the pointer.
  const Type* element = nullptr;
  const Member* members = nullptr;
  const Type* obstacle = nullptr;  // The part, if any, that a list of scalars cannot stand for.

  bool isNumbers(Category wanted, uint32_t count, unsigned bits) const {
    return category == wanted && (!count || scalarCount == count) && (!bits || width() == bits);
  }
  bool isDeviceAddress() const { return storage == spv::StorageClass::PhysicalStorageBuffer; }
  // Of a kernel's pointers.
  bool isOffset() const { return storage == spv::StorageClass::Function || storage == spv::StorageClass::Workgroup; }
  bool isAggregate() const { return kind == Kind::Matrix || kind == Kind::Array || kind == Kind::Struct; }
  const Type& part(uint32_t index) const { return element ? *element : *members[index].type; }
  uint32_t firstScalarOf(uint32_t index) const {
    return element ? index * element->scalarCount : members[index].firstScalar;
  }
  unsigned width() const { return ir::bitsOf(scalar); }

  // The distance between the parts of anything but a structure.
  uint32_t stride(const Instruction& user, Layout layout) const;
  // Where the last scalar ends under explicit layout. The type must be small enough to walk.
  uint64_t explicitBytes(const Instruction& user, Layout layout = {true}) const;
};

// The scalars of a pointer into a storage buffer. memory/variable_pointers.h says what they are.
constexpr uint32_t kBufferPointerWords = 5;

// Takes a size or an offset of a packed layout, and blames `user` if it has stopped growing.
uint32_t exactBytes(const Instruction& user, uint32_t bytes);

// Whether a value of one type can stand for the other. Signedness and decorations do not count.
bool haveSameShape(const Type& a, const Type& b);

// A Bool is kept in memory as a word.
constexpr ir::Type storedType(ir::Type type) { return type == ir::Type::Bool ? ir::Type::B32 : type; }

// One scalar of a type.
struct Slot {
  ir::Type type;
  Marks marks;  // Of the members that it lies in.
  uint32_t offset;
  const Type* leaf = nullptr;  // The type that it is all or part of.
};
void appendSlots(Vector<Slot>& slots, const Instruction& user, const Type& type, Layout layout, uint64_t offset = 0,
                 Marks marks = {});

class Types {
 public:
  // `pointerBits` is 0 except for kernels. There, an image is the B64 address of its descriptor, a sampler is its B128
  // descriptor, an event is an integer as wide as a pointer, and ir/kernel.h says what a pointer is.
  Types(const Module& module, Arena& arena, uint32_t pointerBits = 0)
      : module_(module), arena_(arena), types_(arena, module.idCount()), pointerBits_(pointerBits) {}

  uint32_t pointerBits() const { return pointerBits_; }
  ir::Type addressType() const { return pointerBits_ == 32 ? ir::Type::B32 : ir::Type::B64; }

  // Takes the declarations in order. `arrayLength` is the value of an OpTypeArray's length.
  void declare(const Instruction& instruction, uint64_t arrayLength);
  void declareCooperativeMatrix(const Instruction& instruction, MatrixUse use, uint32_t elementsPerLane);

  const Type& named(const Instruction& user, uint32_t id) const {
    if (id >= types_.size() || !types_[id]) user.invalid("%{} is not a type declared before its use", id);
    return *types_[id];
  }
  const Type& pointee(const Instruction& user, uint32_t pointerTypeId) const;

 private:
  void add(const Instruction& instruction, const Type& description);
  Type describe(const Instruction& instruction, uint64_t arrayLength);
  Type describeForKernel(const Instruction& instruction, uint64_t arrayLength);
  Type describeVector(const Instruction& instruction) const;
  Type describeMatrix(const Instruction& instruction) const;
  Type describeSampledImage(const Instruction& instruction) const;
  Type describeStruct(const Instruction& instruction);
  void decorateMembers(const Instruction& instruction, std::span<Member> members) const;

  const Module& module_;
  Arena& arena_;
  Vector<const Type*> types_;
  uint32_t pointerBits_;
};

}  // namespace wavecc::spirv

#include "spirv/module/types.h"

#include <algorithm>
#include <bit>

#include "spirv/limits.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using Kind = Type::Kind;

constexpr uint32_t kLongestVector = 4;
constexpr uint32_t kLongestKernelVector = 16;

uint32_t saturate(uint64_t count) { return uint32_t(std::min<uint64_t>(count, kMaxTypeBytes)); }

Type scalarOf(Category category, ir::Type scalar) {
  const uint32_t bytes = ir::bytesOf(storedType(scalar));
  return {.kind = Kind::Scalar,
          .category = category,
          .scalar = scalar,
          .scalarCount = 1,
          .packedBytes = bytes,
          .packedAlignment = bytes};
}

Type numberOf(const Instruction& instruction, Category category, uint32_t narrowest) {
  const uint32_t width = instruction[2];
  if (width < narrowest || width > 64 || ir::typeOfBits(width) == ir::Type::Void)
    instruction.unsupported("a width of {} bits is not supported", width);
  return scalarOf(category, ir::typeOfBits(width));
}

void contain(const Instruction& instruction, Type& whole, const Type& part) {
  if (part.depth >= kMaxTypeDepth) instruction.unsupported("types nest more than {} deep", kMaxTypeDepth);
  whole.depth = std::max(whole.depth, uint8_t(part.depth + 1));
  whole.packedAlignment = std::max(whole.packedAlignment, part.packedAlignment);
  whole.holdsDescriptors |= part.holdsDescriptors;
  if (!whole.obstacle) whole.obstacle = part.obstacle;
}

Type repeat(const Instruction& instruction, Kind kind, const Type& element, uint64_t count) {
  const uint64_t length = saturate(count);
  Type type{.kind = kind,
            .scalarCount = saturate(length * element.scalarCount),
            .partCount = saturate(length * element.partCount + 1),
            .packedBytes = saturate(length * element.packedBytes),
            .length = uint32_t(length),
            .element = &element};
  contain(instruction, type, element);
  return type;
}

Type pointerOf(const Instruction& instruction) {
  const auto storage = spv::StorageClass(instruction[2]);
  Type type;
  if (storage == spv::StorageClass::PhysicalStorageBuffer) type = scalarOf(Category::None, ir::Type::B64);
  if (storage == spv::StorageClass::Workgroup) type = scalarOf(Category::None, ir::Type::B32);
  if (storage == spv::StorageClass::StorageBuffer) {
    type = scalarOf(Category::None, ir::Type::B32);
    type.scalarCount = type.partCount = kBufferPointerWords;
    type.packedBytes *= kBufferPointerWords;
  }
  type.kind = Kind::Pointer;
  type.storage = storage;
  type.pointeeId = instruction[3];
  return type;
}

Type descriptorOf(Kind kind, ir::Type first) {
  return {.kind = kind, .scalar = first, .holdsDescriptors = true, .scalarCount = kind == Kind::SampledImage ? 2U : 1U};
}

Type withBytes(Type type, uint32_t bytes) {
  type.packedBytes = type.packedAlignment = bytes;
  return type;
}

Type kernelPointerOf(const Instruction& instruction, ir::Type address) {
  Type type = scalarOf(Category::None, address);
  type.kind = Kind::Pointer;
  type.storage = spv::StorageClass(instruction[2]);
  if (type.isOffset()) type.scalar = ir::Type::B32;
  type.pointeeId = instruction[3];
  return type;
}

bool isData(const Type& type) {
  return type.kind == Kind::Pointer
             ? type.scalarCount != 0
             : type.kind != Kind::Opaque && type.kind != Kind::Void && type.kind != Kind::RuntimeArray;
}

bool holdsMatrix(const Type* type) {
  while (type->kind == Kind::Array || type->kind == Kind::RuntimeArray) type = type->element;
  return type->kind == Kind::Matrix;
}

}  // namespace

uint32_t Member::offset(const Instruction& user, Layout outer) const {
  if (!outer.isExplicit) return packedOffset;
  if (explicitOffset == kNoOffset) user.invalid("a member of type %{} has no Offset", type->id);
  return explicitOffset;
}

uint32_t Type::stride(const Instruction& user, Layout layout) const {
  if (!layout.isExplicit) return element->packedBytes;
  if (kind == Kind::Array || kind == Kind::RuntimeArray) {
    if (!arrayStride) user.invalid("the array %{} has no ArrayStride", id);
    return arrayStride;
  }
  // The matrix stride parts the columns, or in a row-major matrix the components of a column.
  if ((kind == Kind::Matrix) == layout.rowMajor) return packedAlignment;
  if (!layout.matrixStride) user.invalid("a matrix has no MatrixStride");
  return layout.matrixStride;
}

uint64_t Type::explicitBytes(const Instruction& user, Layout layout) const {
  if (element) return length ? uint64_t{length - 1} * stride(user, layout) + element->explicitBytes(user, layout) : 0;
  if (kind != Kind::Struct) return packedBytes;
  uint64_t bytes = 0;
  for (const Member& member : std::span(members, length))
    bytes = std::max(bytes, member.offset(user, layout) + member.type->explicitBytes(user, member.layout(layout)));
  return bytes;
}

uint32_t exactBytes(const Instruction& user, uint32_t bytes) {
  if (bytes >= kMaxTypeBytes) user.unsupported("it needs the layout of a type of {} bytes or more", kMaxTypeBytes);
  return bytes;
}

bool haveSameShape(const Type& a, const Type& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.category != b.category || a.scalar != b.scalar || a.length != b.length ||
      a.partCount != b.partCount || a.use != b.use || a.obstacle || b.obstacle)
    return false;
  if (a.element) return a.length == 0 || haveSameShape(*a.element, *b.element);
  for (uint32_t i = 0; i < a.length; ++i)
    if (!haveSameShape(*a.members[i].type, *b.members[i].type)) return false;
  return true;
}

void appendSlots(Vector<Slot>& slots, const Instruction& user, const Type& type, Layout layout, uint64_t offset,
                 Marks marks) {
  if (type.element) {
    const uint64_t stride = type.stride(user, layout);
    for (uint32_t i = 0; i < type.length; ++i)
      appendSlots(slots, user, *type.element, layout, offset + i * stride, marks);
  } else if (type.kind == Kind::Struct) {
    for (const Member& member : std::span(type.members, type.length))
      appendSlots(slots, user, *member.type, member.layout(layout), offset + member.offset(user, layout),
                  marks | member.marks);
  } else {
    if (offset >= kMaxTypeBytes) user.unsupported("a value spans more than {} bytes", kMaxTypeBytes);
    slots.push({type.scalar, marks, uint32_t(offset), &type});
    for (uint32_t i = 1; type.kind == Kind::Pointer && i < type.scalarCount; ++i)
      slots.push({type.scalar, marks, uint32_t(offset) + 4 * i, &type});
    if (type.kind == Kind::SampledImage)
      slots.push({ir::Type::B128, marks, uint32_t(offset) + type.packedBytes / 2, &type});
  }
}

void Types::declare(const Instruction& instruction, uint64_t arrayLength) {
  if (instruction.opcode() == OpTypeForwardPointer) {
    declare(module_.definition(instruction, instruction[1], OpTypePointer), 0);
    return;
  }
  add(instruction, pointerBits_ ? describeForKernel(instruction, arrayLength) : describe(instruction, arrayLength));
}

void Types::declareCooperativeMatrix(const Instruction& instruction, MatrixUse use, uint32_t elementsPerLane) {
  const Type& component = named(instruction, instruction[2]);
  if (component.kind != Kind::Scalar || component.category == Category::Bool)
    instruction.invalid("its components are not numbers");
  Type type = repeat(instruction, Kind::CooperativeMatrix, component, elementsPerLane);
  type.scalar = component.scalar;
  type.use = use;
  add(instruction, type);
}

void Types::add(const Instruction& instruction, const Type& description) {
  if (types_[instruction[1]]) return;
  Type& type = *arena_.allocate<Type>(1) = description;
  type.id = instruction[1];
  type.opcode = instruction.opcode();
  if (type.element || type.kind == Kind::Pointer)
    type.arrayStride = module_.decoration(type.id, spv::Decoration::ArrayStride).value_or(0);
  if (!isData(type)) type.obstacle = &type;
  types_[type.id] = &type;
}

const Type& Types::pointee(const Instruction& user, uint32_t pointerTypeId) const {
  const Type& type = named(user, pointerTypeId);
  if (type.kind != Kind::Pointer) user.invalid("%{} is not a pointer type", pointerTypeId);
  return named(user, type.pointeeId);
}

Type Types::describe(const Instruction& instruction, uint64_t arrayLength) {
  switch (instruction.opcode()) {
    case OpTypeVoid: return {.kind = Kind::Void};
    case OpTypeBool: return scalarOf(Category::Bool, ir::Type::Bool);
    case OpTypeInt: return numberOf(instruction, Category::Integer, 8);
    case OpTypeFloat:
      if (instruction.size() > 3) instruction.unsupported("only IEEE 754 encodings are supported");
      return numberOf(instruction, Category::Float, 16);
    case OpTypeVector: return describeVector(instruction);
    case OpTypeMatrix: return describeMatrix(instruction);
    case OpTypeArray: return repeat(instruction, Kind::Array, named(instruction, instruction[2]), arrayLength);
    case OpTypeRuntimeArray: return repeat(instruction, Kind::RuntimeArray, named(instruction, instruction[2]), 0);
    case OpTypeStruct: return describeStruct(instruction);
    case OpTypePointer: return pointerOf(instruction);
    case OpTypeImage:
      return descriptorOf(Kind::Image, spv::Dim(instruction[3]) == spv::Dim::Buffer ? ir::Type::B128 : ir::Type::B256);
    case OpTypeSampler: return descriptorOf(Kind::Sampler, ir::Type::B128);
    case OpTypeSampledImage: return describeSampledImage(instruction);
    case OpTypeFunction: return {};
    default: instruction.unsupported();
  }
}

// A type that kernels cannot use here is refused only when a value of it is.
Type Types::describeForKernel(const Instruction& instruction, uint64_t arrayLength) {
  switch (instruction.opcode()) {
    case OpTypeBool: return withBytes(describe(instruction, 0), 1);
    case OpTypeVector: {
      const Type type = describeVector(instruction);
      return withBytes(type, std::bit_ceil(type.packedBytes));
    }
    case OpTypePointer: return kernelPointerOf(instruction, addressType());
    case OpTypeEvent: return scalarOf(Category::None, addressType());
    case OpTypeImage: return withBytes(descriptorOf(Kind::Image, ir::Type::B64), 8);
    case OpTypeSampler: return withBytes(describe(instruction, 0), 16);
    case OpTypeSampledImage: return withBytes(describe(instruction, 0), 32);
    case OpTypeOpaque:
    case OpTypeDeviceEvent:
    case OpTypeReserveId:
    case OpTypeQueue:
    case OpTypePipe: return {};
    default: return describe(instruction, arrayLength);
  }
}

Type Types::describeVector(const Instruction& instruction) const {
  const Type& component = named(instruction, instruction[2]);
  if (component.kind != Kind::Scalar) instruction.invalid("its components are not scalars");
  if (instruction[3] < (pointerBits_ ? 1 : 2) ||
      instruction[3] > (pointerBits_ ? kLongestKernelVector : kLongestVector))
    instruction.invalid("it has {} components", instruction[3]);
  Type type = repeat(instruction, Kind::Vector, component, instruction[3]);
  type.category = component.category;
  type.scalar = component.scalar;
  return type;
}

Type Types::describeMatrix(const Instruction& instruction) const {
  const Type& column = named(instruction, instruction[2]);
  if (column.kind != Kind::Vector || column.category != Category::Float)
    instruction.invalid("its columns are not float vectors");
  if (instruction[3] < 2 || instruction[3] > kLongestVector) instruction.invalid("it has {} columns", instruction[3]);
  Type type = repeat(instruction, Kind::Matrix, column, instruction[3]);
  type.scalar = column.scalar;
  return type;
}

Type Types::describeSampledImage(const Instruction& instruction) const {
  const Type& image = named(instruction, instruction[2]);
  if (image.kind != Kind::Image) instruction.invalid("%{} is not an image type", image.id);
  return descriptorOf(Kind::SampledImage, image.scalar);
}

Type Types::describeStruct(const Instruction& instruction) {
  const uint32_t count = instruction.size() - 2;
  const std::span members(arena_.allocate<Member>(count), count);
  Type type{.kind = Kind::Struct, .length = count, .members = members.data()};
  const bool isPacked = pointerBits_ && module_.decoration(instruction[1], spv::Decoration::CPacked);
  for (uint32_t i = 0; i < count; ++i) {
    const Type& part = named(instruction, instruction[2 + i]);
    members[i] = {&part, type.scalarCount, roundUp(type.packedBytes, isPacked ? 1 : part.packedAlignment)};
    type.scalarCount = saturate(type.scalarCount + part.scalarCount);
    type.partCount = saturate(type.partCount + part.partCount);
    type.packedBytes = saturate(members[i].packedOffset + part.packedBytes);
    contain(instruction, type, part);
  }
  if (isPacked) type.packedAlignment = 1;
  type.packedBytes = roundUp(type.packedBytes, type.packedAlignment);
  decorateMembers(instruction, members);
  return type;
}

void Types::decorateMembers(const Instruction& instruction, std::span<Member> members) const {
  for (DecorationId id = module_.firstDecoration(instruction[1]); id; id = module_.decorations[id].next) {
    const Decoration& decoration = module_.decorations[id];
    if (decoration.member == Decoration::kNoMember) continue;
    if (decoration.member >= members.size()) instruction.invalid("it has no member {} to decorate", decoration.member);
    Member& member = members[decoration.member];
    member.marks |= decoration.marks;
    if (member.marks.has(Mark::RowMajor) && !holdsMatrix(member.type)) member.marks -= Mark::RowMajor;
    if (decoration.kind == spv::Decoration::Offset) member.explicitOffset = decoration.value;
    if (decoration.kind == spv::Decoration::MatrixStride) member.matrixStride = decoration.value;
  }
}

}  // namespace wavecc::spirv

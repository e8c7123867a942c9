#include "spirv/memory/storage.h"

#include <algorithm>

#include "spirv/constants.h"
#include "spirv/graphics/interface.h"
#include "spirv/images/image_type.h"
#include "spirv/memory/access.h"
#include "spirv/memory/built_ins.h"
#include "spirv/memory/placement.h"
#include "spirv/memory/static_use.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using spv::StorageClass;

constexpr uint32_t kBufferAlignment = 4;
constexpr uint32_t kMostScalarVariables = 1024;  // For one aggregate. A larger one goes to memory.
constexpr uint32_t kMostSets = 1U << 16;

bool isArray(const Type& type) { return type.kind == Type::Kind::Array || type.kind == Type::Kind::RuntimeArray; }
const Type& blockOf(const Type& buffer) { return *(isArray(buffer) ? buffer.element : &buffer); }

// Null unless the type is an image, a sampler, a sampled image, or arrays of one.
const Type* descriptorIn(const Type& type) {
  if (isArray(type)) return descriptorIn(*type.element);
  return type.holdsDescriptors && type.kind != Type::Kind::Struct ? &type : nullptr;
}

bool isBuffer(const Instruction& variable) {
  return storageOf(variable) == StorageClass::Uniform || storageOf(variable) == StorageClass::StorageBuffer;
}

bool isUniformBuffer(const Module& module, const Instruction& variable, const Type& block) {
  return storageOf(variable) == StorageClass::Uniform && !module.marks(block.id).has(Mark::BufferBlock);
}

uint32_t alignmentOf(const Type& type) {
  return type.packedBytes >= kWidestAccess ? kWidestAccess
                                           : std::max(type.packedAlignment, std::bit_floor(type.packedBytes));
}

}  // namespace

const Type& Storage::pointeeOf(const Instruction& variable) const {
  const Type& pointee = context_.types.pointee(variable, variable[1]);
  if (context_.resultType(variable).storage != storageOf(variable))
    variable.invalid("its type has another storage class");
  return pointee;
}

void Storage::declareGlobals(const Instruction& entryPoint) {
  const Module& module = context_.module;
  uses_.analyze(module, context_.types);

  StaticUse used(module, entryPoint, context_.arena);
  Vector<Instruction> pointers(context_.arena);
  bool zeroesSharedMemory = false;
  for (const uint32_t offset : module.variables) {
    const Instruction variable = module.at(offset);
    const Type& type = pointeeOf(variable);
    context_.builder.setOrigin(variable.origin());
    if (isBuffer(variable)) declareBuffer(variable);
    switch (storageOf(variable)) {
      case StorageClass::PushConstant:
        context_.shader.pushConstantBytes = std::max(context_.shader.pushConstantBytes, blockBytes(variable));
        break;
      case StorageClass::Workgroup:
        if (module.marks(type.id).has(Mark::Block) && used.has(variable))
          sharedBlockBytes_ = std::max(sharedBlockBytes_, blockBytes(variable));
        zeroesSharedMemory |= !context_.interface && startsAsZero(variable, used);
        break;
      case StorageClass::UniformConstant:
        if (descriptorIn(type)) declareDescriptors(variable);
        break;
      case StorageClass::Private:
        if (type.obstacle || isTable(variable)) break;
        if (type.kind == Type::Kind::Pointer && hasInitializer(variable)) {
          pointers.push(variable);
        } else {
          declare(variable);
        }
        break;
      default: break;
    }
  }
  if (zeroesSharedMemory) zeroSharedMemory(used);
  // These may start as another variable, whose place depends on all the rest.
  for (const Instruction& variable : pointers)
    if (used.has(variable)) declare(variable);
}

void Storage::declare(const Instruction& variable) {
  if ((storageOf(variable) == StorageClass::Function) == context_.module.isGlobal(variable))
    variable.invalid("a {} variable cannot be declared here", nameOf(storageOf(variable)));
  context_.define(variable, place(variable));
}

Pointer Storage::place(const Instruction& variable) {
  const Type& type = pointeeOf(variable);
  switch (storageOf(variable)) {
    case StorageClass::Function:
    case StorageClass::Private: return placePrivate(variable);
    case StorageClass::Workgroup: return placeShared(variable);
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer: return placeBuffer(variable);
    case StorageClass::PushConstant:
      return {.pointee = &type, .space = ir::Space::PushConstant, .layout = {true}, .alignment = kBufferAlignment};
    case StorageClass::Output:
      if (context_.interface) return context_.interface->place(variable);
      break;
    case StorageClass::Input:
      return context_.interface ? context_.interface->place(variable) : placeBuiltIn(context_, variable, type);
    case StorageClass::UniformConstant:
      if (descriptorIn(type)) return placeDescriptors(variable);
      break;
    default: break;
  }
  variable.unsupported("the storage class {} is not supported", nameOf(storageOf(variable)));
}

// Variables may share a binding.
Storage::BindingId Storage::bindingOf(const Instruction& variable, ir::Binding::Kind kind) {
  const Module& module = context_.module;
  const std::optional<uint32_t> number = module.decoration(variable.result(), spv::Decoration::Binding);
  if (!number)
    variable.invalid("the {} %{} has no Binding", isBuffer(variable) ? "buffer" : "variable", variable.result());
  const uint32_t set = module.decoration(variable.result(), spv::Decoration::DescriptorSet).value_or(0);
  if (set >= kMostSets) variable.unsupported("the descriptor set {} is too high", set);

  BindingId& binding = bindings_[uint64_t{*number} << 32 | set << 8 | unsigned(kind)];
  if (!binding) {
    binding = aliasing_.add({});
    context_.shader.bindings.push({set, *number, 1, kind, variable.origin()});
  }
  return binding;
}

Storage::BindingId Storage::bindingOfBuffer(const Instruction& variable) {
  const Type& block = blockOf(pointeeOf(variable));
  if (block.kind != Type::Kind::Struct) variable.invalid("a buffer must be a structure or an array of them");
  using enum ir::Binding::Kind;
  return bindingOf(variable, isUniformBuffer(context_.module, variable, block) ? UniformBuffer : StorageBuffer);
}

void Storage::declareBuffer(const Instruction& variable) {
  const BindingId binding = bindingOfBuffer(variable);
  const Type& type = pointeeOf(variable);
  uint32_t& count = context_.shader.bindings[binding.index()].count;
  if (isArray(type)) count = count && type.length ? std::max(count, type.length) : 0;

  const std::span members(blockOf(type).members, blockOf(type).length);
  context_.spend(variable, uint32_t(members.size()));
  const auto isWritable = [](const Member& member) { return !member.marks.has(Mark::NonWritable); };
  ++aliasing_[binding].variableCount;
  aliasing_[binding].writable |=
      !context_.module.marks(variable.result()).has(Mark::NonWritable) && std::ranges::any_of(members, isWritable);
}

Pointer Storage::placeBuffer(const Instruction& variable) {
  const BindingId binding = bindingOfBuffer(variable);
  const Type& type = pointeeOf(variable);
  Marks marks = context_.module.marks(variable.result());
  if (isUniformBuffer(context_.module, variable, blockOf(type))) {
    marks = Mark::NonWritable;
  } else if (aliasing_[binding].variableCount > 1 && aliasing_[binding].writable) {
    marks |= Mark::Aliased;
  }
  return {.pointee = &type,
          .kind = isArray(type) ? Pointer::Kind::BufferArray : Pointer::Kind::Memory,
          .space = ir::Space::Buffer,
          .marks = marks,
          .layout = {true},
          .resource = binding.index(),
          .base = context_.builder.word(0),
          .alignment = kBufferAlignment};
}

uint32_t Storage::blockBytes(const Instruction& variable) {
  const Type& type = pointeeOf(variable);
  context_.requireVariableType(variable, type);
  uint32_t bytes = 0;
  reserve(variable, "the members of the block", bytes, type.explicitBytes(variable), 1);
  return bytes;
}

Storage::BindingId Storage::bindingOfDescriptors(const Instruction& variable) {
  return bindingOf(variable, bindingKindOf(context_.module, variable, *descriptorIn(pointeeOf(variable))));
}

void Storage::declareDescriptors(const Instruction& variable) {
  const BindingId binding = bindingOfDescriptors(variable);
  const Type& type = pointeeOf(variable);
  const uint32_t length = type.scalarCount / descriptorIn(type)->scalarCount;
  uint32_t& count = context_.shader.bindings[binding.index()].count;
  count = count && length ? std::max(count, length) : 0;

  const Marks marks = context_.module.marks(variable.result());
  aliasing_[binding].writable |= !marks.has(Mark::NonWritable);
  addImageMarks(binding.index(), marks);
}

Pointer Storage::placeDescriptors(const Instruction& variable) {
  return {.pointee = &pointeeOf(variable),
          .kind = Pointer::Kind::Descriptors,
          .resource = bindingOfDescriptors(variable).index(),
          .base = context_.builder.word(0)};
}

Marks Storage::imageMarks(std::optional<uint32_t> binding) const {
  if (!binding) return anyImageMarks_;
  const Aliasing& aliasing = aliasing_[BindingId(*binding)];
  return aliasing.writable ? aliasing.imageMarks : aliasing.imageMarks | Mark::NonWritable;
}

void Storage::addImageMarks(uint32_t binding, Marks marks) {
  marks = marks & Marks{Mark::Coherent, Mark::Volatile, Mark::Aliased};
  aliasing_[BindingId(binding)].imageMarks |= marks;
  anyImageMarks_ |= marks;
}

Pointer Storage::placeShared(const Instruction& variable) {
  const Type& type = pointeeOf(variable);
  if (context_.interface) variable.invalid("a graphics stage has no Workgroup variables");
  context_.requireVariableType(variable, type);
  uint32_t& used = context_.shader.sharedBytes;
  Pointer pointer{.pointee = &type,
                  .space = ir::Space::Shared,
                  .marks = context_.module.marks(variable.result()),
                  .alignment = kWidestAccess};
  if (context_.module.marks(type.id).has(Mark::Block)) {
    // All blocks start at the same byte.
    if (!sharedBlockOffset_)
      sharedBlockOffset_ = reserve(variable, "Workgroup variables", used, sharedBlockBytes_, kWidestAccess);
    pointer.immediate = *sharedBlockOffset_;
    pointer.layout.isExplicit = true;
  } else {
    pointer.immediate = reserve(variable, "Workgroup variables", used, type.packedBytes, alignmentOf(type));
  }
  return pointer;
}

// Blocks alias, so one that the code never names still clears those that it does.
bool Storage::startsAsZero(const Instruction& variable, StaticUse& used) const {
  const bool isBlock = context_.module.marks(pointeeOf(variable).id).has(Mark::Block);
  return hasInitializer(variable) && (used.has(variable) || (isBlock && used.lists(variable)));
}

// The variables that start as zero are placed first, and the whole workgroup clears that stretch.
void Storage::zeroSharedMemory(StaticUse& used) {
  for (const uint32_t offset : context_.module.variables) {
    const Instruction variable = context_.module.at(offset);
    if (storageOf(variable) != StorageClass::Workgroup || !startsAsZero(variable, used)) continue;
    context_.module.definition(variable, variable[4], OpConstantNull);
    declare(variable);
  }
  ir::Shader& shader = context_.shader;
  shader.sharedBytes = roundUp(shader.sharedBytes, sizeof(uint32_t));

  ir::Builder& builder = context_.builder;
  const ir::Variable cursor = builder.declare(ir::Type::B32);
  builder.write(cursor, builder.emit(ir::Op::Shl, builder.systemValue(ir::SystemValue::LocalIndex), builder.word(2)));
  const ir::ScopeId loop = builder.beginLoop();
  const Value offset = builder.read(cursor);
  builder.exitIf(loop, builder.emit(ir::Op::ULe, builder.word(shader.sharedBytes), offset));
  builder.store({.space = ir::Space::Shared, .offset = offset, .alignment = sizeof(uint32_t)}, builder.word(0));
  builder.write(cursor, builder.emit(ir::Op::Add, offset, builder.word(sizeof(uint32_t) * shader.workgroupLanes())));
  builder.end();
  using enum ir::Barrier::Ordering;
  builder.barrier({ir::Reach::Workgroup, ir::Reach::Workgroup, {Acquire, Release, SharedMemory}});
}

bool Storage::needsMemory(const Instruction& variable) const {
  return uses_[variable.result()].indexed || pointeeOf(variable).scalarCount > kMostScalarVariables;
}

// Before its one constant is stored, a variable is undefined, and so may as well hold that constant already.
bool Storage::isTable(const Instruction& variable) const {
  const VariableUse use = uses_[variable.result()];
  return use.constant && !use.written && needsMemory(variable);
}

Pointer Storage::placePrivate(const Instruction& variable) {
  if (pointeeOf(variable).holdsDescriptors && needsMemory(variable))
    variable.unsupported("a copy of an array of images or samplers cannot have a dynamic index");
  if (isTable(variable)) return placeTable(variable, uses_[variable.result()].constant);
  const Type& type = pointeeOf(variable);
  Pointer pointer{.pointee = &type};
  if (needsMemory(variable)) {
    context_.requireVariableType(variable, type);
    pointer.space = ir::Space::Local;
    pointer.base = context_.builder.word(context_.shader.locals.size());
    pointer.alignment = alignmentOf(type);
    reserve(variable, "private variables", localBytes_, type.packedBytes, 1);
    context_.shader.locals.push({type.packedBytes, pointer.alignment});
  } else {
    pointer.kind = Pointer::Kind::Variables;
    pointer.immediate = context_.declareVariables(variable, type).index();
  }
  if (hasInitializer(variable)) store(context_, variable, pointer, context_.object(variable, 4, type));
  return pointer;
}

Pointer Storage::placeTable(const Instruction& variable, uint32_t constantId) {
  const Type& type = pointeeOf(variable);
  const Instruction constant = context_.module.definition(variable, constantId);
  if (!context_.module.isGlobal(constant)) constant.invalid("it lies inside a function");
  context_.requireSameShape(variable, context_.resultType(constant), type);
  if (!tables_.find(constantId)) {
    context_.requireVariableType(variable, type);
    Vector<uint8_t>& data = context_.shader.constantData;
    uint32_t size = data.size();
    const uint32_t offset = tables_[constantId] =
        reserve(variable, "constant tables", size, type.packedBytes, alignmentOf(type));
    data.resize(size);
    writeTable(constant, type, offset);
  }
  return {.pointee = &type,
          .space = ir::Space::ConstantData,
          .resource = constantId,
          .immediate = tables_[constantId],
          .alignment = kBufferAlignment,
          .tableEnd = tables_[constantId] + type.packedBytes};
}

// Plain constants go straight from the module to the table, and never become IR.
void Storage::writeTable(const Instruction& constant, const Type& type, uint32_t offset) {
  const auto write = [&](uint32_t at, ir::Type scalar, uint64_t bits) {
    std::memcpy(&context_.shader.constantData[at], &bits, ir::bytesOf(storedType(scalar)));
  };
  const bool isComposite = constant.opcode() == OpConstantComposite || constant.opcode() == OpSpecConstantComposite;
  if (isComposite && (type.element || type.kind == Type::Kind::Struct)) {
    for (uint32_t i = 0; i < type.length; ++i) {
      const uint32_t distance = type.element ? i * type.element->packedBytes : type.members[i].packedOffset;
      writeTable(constituentOf(context_, constant, type, i), type.part(i), offset + distance);
    }
  } else if (constant.opcode() == OpConstant && type.kind == Type::Kind::Scalar && type.category != Category::Bool) {
    write(offset, type.scalar, constant.literal(3, type.width()));
  } else if (constant.opcode() != OpConstantNull || type.partCount <= kMaxValueParts) {  // The table starts as zeros.
    const Object value = context_.objectNamed(constant, constant.result());
    const std::span<const Slot> slots = context_.slots(constant, type);
    for (uint32_t i = 0; i < value.size(); ++i)
      write(offset + slots[i].offset, slots[i].type, context_.builder.constantOf(value[i]).value_or(0));
  }
}

}  // namespace wavecc::spirv

#include "spirv/context.h"

#include <algorithm>

#include "spirv/constants.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/kernel/instructions.h"
#include "spirv/kernel/memory/pointers.h"
#include "spirv/memory/placement.h"
#include "spirv/memory/variable_pointers.h"

namespace wavecc::spirv {
namespace {

std::string describe(Category category, uint32_t count, unsigned width) {
  constexpr const char* kNames[] = {"", "Boolean", "integer", "float"};
  const std::string scalar = (width > 1 ? std::to_string(width) + "-bit " : "") + kNames[unsigned(category)];
  if (count == 0) return "a scalar or vector " + scalar;
  return count == 1 ? "a scalar " + scalar : fmt::format("a vector of {} {}s", count, scalar);
}

std::string describe(const Type& type) {
  if (type.category != Category::None) return describe(type.category, type.scalarCount, type.width());
  return fmt::format("the {} %{}", nameOf(type.opcode), type.id);
}

bool isElementWise(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpConvertFToU && opcode <= OpFConvert) || (opcode >= OpBitcast && opcode <= OpFDiv);
}

bool isMatrixOf(const Type& type, Category category, uint32_t count, unsigned width) {
  return type.kind == Type::Kind::CooperativeMatrix && type.element->isNumbers(category, 1, width) &&
         (!count || type.length == count);
}

}  // namespace

Context::Context(const Module& source, const Types& declared, ir::Builder& code, Dominators& regions, Budget& budget)
    : arena(*code.shader().arena),
      module(source),
      shader(code.shader()),
      builder(code),
      types(declared),
      dominators(regions),
      storage(*this, arena),
      budget_(budget),
      entries_(arena, source.idCount()),
      slots_(arena) {}

void Context::requireMatrixResult(const Instruction& in, Category category, uint32_t count, unsigned width) const {
  if (!isElementWise(in.opcode()) || !isMatrixOf(resultType(in), category, count, width))
    in.invalid("its result must be {}", describe(category, count, width));
}

void Context::requireMatrixOperand(const Instruction& in, uint32_t word, Category category, uint32_t count,
                                   unsigned width) {
  const Type& type = *object(in, word).type;
  if (!isElementWise(in.opcode()) || !isMatrixOf(type, category, count, width))
    in.invalid("%{} must be {}", in[word], describe(category, count, width));
  if (resultType(in).kind != type.kind || resultType(in).use != type.use)
    in.invalid("its result must be a cooperative matrix with the use of %{}", in[word]);
}

void Context::requireSameShapeSlowly(const Instruction& user, const Type& found, const Type& expected) {
  requireVariableType(user, found);
  if (!haveSameShape(found, expected)) user.invalid("found {} where {} belongs", describe(found), describe(expected));
}

void Context::failParts(const Instruction& user, const Type& type, uint32_t most) {
  if (!type.obstacle)
    user.unsupported("the type %{} has over {} parts, too many for a {}", type.id, most,
                     most == kMaxValueParts ? "value" : "variable");
  const Type& obstacle = *type.obstacle;
  if (obstacle.kind == Type::Kind::Pointer) user.invalid("a {} pointer cannot be a value", nameOf(obstacle.storage));
  if (obstacle.kind == Type::Kind::Opaque) user.unsupported("{} is not supported", nameOf(obstacle.opcode));
  user.invalid("no value can hold an {}", nameOf(obstacle.opcode));
}

std::span<const Slot> Context::slots(const Instruction& user, const Type& type, Layout layout) {
  requireValueType(user, type);
  slots_.clear();
  appendSlots(slots_, user, type, layout);
  return slots_;
}

ir::Variable Context::declareVariables(const Instruction& user, const Type& type) {
  ir::Variable first;
  for (const Slot& slot : slots(user, type)) first = std::min(first, builder.declare(slot.type));
  return first;
}

// Global constants and variables are made here, on first use.
const Context::Entry& Context::entry(const Instruction& user, uint32_t id) {
  if (const Entry* found = entries_.find(id); found && dominators.dominatesCurrent(found->region)) return *found;
  const Instruction definition = module.definition(user, id);
  if (kernel) {
    // A constant that takes code to make, such as an address, lasts only as long as its region. A saved value may
    // change.
    if (const std::optional<Object> saved = recallKernelId(*this, user, definition))
      return entries_[id] = {saved->type, saved->values};
    if (definition.opcode() == spv::Op::OpConstant || definition.opcode() == spv::Op::OpVariable)
      entries_[id].region = Region::Global;
    return entries_[id];
  }
  if (!module.isGlobal(definition)) user.invalid("%{} is not a value whose definition dominates this use", id);
  if (definition.opcode() == spv::Op::OpVariable) {
    // Only these can be variable pointers, and neither is placed by way of another variable.
    const bool initialises =
        user.opcode() == spv::Op::OpVariable && (storageOf(definition) == spv::StorageClass::Workgroup ||
                                                 storageOf(definition) == spv::StorageClass::StorageBuffer);
    if (module.isGlobal(user) && !initialises) user.invalid("%{} is not a constant", id);
    storage.declare(definition);
  } else {
    readConstant(*this, user, definition);
  }
  entries_[id].region = Region::Global;
  return entries_[id];
}

Object Context::makeObject(const Instruction& user, uint32_t id) {
  const Entry& found = entry(user, id);
  if (found.values) return {found.type, found.values};
  if (kernel)
    return {found.type, &(*arena.allocate<Value>(1) = kernelPointerToValue(*this, user, *found.type, *found.pointer))};
  return pointerToValue(*this, user, *found.type, *found.pointer);
}

Value Context::index(const Instruction& in, uint32_t word) {
  return resize(builder, scalar(in, word, Category::Integer), ir::Type::B32);
}

uint64_t Context::integerConstant(const Instruction& in, uint32_t word) {
  const std::optional<uint64_t> bits = builder.constantOf(scalar(in, word, Category::Integer));
  if (!bits) in.invalid("%{} must be a constant", in[word]);
  return *bits;
}

const Pointer& Context::pointer(const Instruction& in, uint32_t word) {
  const Entry& found = entry(in, in[word]);
  if (found.pointer) return *found.pointer;
  if (found.type->kind != Type::Kind::Pointer) in.invalid("%{} must be a pointer", in[word]);
  spend(in, kPointerWork);
  return *arena.allocate<Pointer>(1) = kernel ? valueToKernelPointer(*this, in, *found.type, found.values[0])
                                              : valueToPointer(*this, in, {found.type, found.values});
}

void Context::define(const Instruction& in, const Pointer& pointer) {
  const Type& type = resultType(in);
  if (type.kind != Type::Kind::Pointer || (!kernel && type.isDeviceAddress() != (pointer.space == ir::Space::Global)))
    in.invalid("its result must be a pointer of the right storage class");
  spend(in, kPointerWork);
  Pointer& kept = *arena.allocate<Pointer>(1) = pointer;
  if (kernel) kept.pointee = &types.named(in, type.pointeeId);  // A kernel's pointers change their types freely.
  entries_[in.result()] = {&type, nullptr, &kept, dominators.current()};
}

void Context::defineCopy(const Instruction& in, const Instruction& user, uint32_t sourceId) {
  const Entry& source = entry(user, sourceId);
  if (source.pointer) {
    Pointer pointer = *source.pointer;
    // A NonWritable parameter says nothing of what the caller writes.
    pointer.marks |= module.marks(in.result()) - Mark::NonWritable;
    define(in, pointer);
  } else {
    requireSameShape(user, *source.type, resultType(in));
    define(in, {&resultType(in), source.values});
  }
}

}  // namespace wavecc::spirv

// The state that the readers of all instructions share: what each id stands for, and the builder.
//
// Operands come only through the checked functions here, which is why no input can make ill-formed IR. Each takes the
// instruction to blame, and the word of it that holds the id.
#pragma once

#include "spirv/budget.h"
#include "spirv/control/dominators.h"
#include "spirv/memory/storage.h"
#include "spirv/reader.h"
#include "support/sparse_vector.h"

namespace wavecc::spirv {

using ir::Value;

// A value of any type, as the list of its scalars. A matrix lists its columns in turn.
struct Object {
  const Type* type;
  const Value* values;

  uint32_t size() const { return type->scalarCount; }
  Value operator[](uint32_t index) const { return values[index]; }
  std::span<const Value> scalars() const { return {values, size()}; }
};

class Interface;
class KernelScope;

class Context {
 public:
  // A kernel has a context for each module that it reaches, and those share the last three.
  Context(const Module& source, const Types& declared, ir::Builder& code, Dominators& regions, Budget& budget);

  // Types.
  const Type& resultType(const Instruction& in) const { return types.named(in, in[1]); }
  // A scalar or a vector. Here and below, a count or a width of 0 stands for any.
  const Type& resultType(const Instruction& in, Category category, uint32_t count = 0, unsigned width = 0) const {
    const Type& type = resultType(in);
    if (!type.isNumbers(category, count, width)) [[unlikely]]
      requireMatrixResult(in, category, count, width);
    return type;
  }
  // Each of these pays for a walk over the type. A variable that is only used part by part may be larger than a value.
  void requireValueType(const Instruction& user, const Type& type) { requireParts(user, type, kMaxValueParts); }
  void requireVariableType(const Instruction& user, const Type& type) { requireParts(user, type, kMaxVariableParts); }
  void requireSameShape(const Instruction& user, const Type& found, const Type& expected) {
    if (&found != &expected) requireSameShapeSlowly(user, found, expected);
  }
  // The scalars of a type. The list lasts until the next call.
  std::span<const Slot> slots(const Instruction& user, const Type& type, Layout layout = {});
  // Declares a builder variable for each scalar, and gives the first. The rest follow it.
  ir::Variable declareVariables(const Instruction& user, const Type& type);

  // Operands.
  Object objectNamed(const Instruction& user, uint32_t id) {
    const Entry* found = entries_.find(id);
    if (found && found->values && dominators.dominatesCurrent(found->region)) [[likely]]
      return {found->type, found->values};
    return makeObject(user, id);
  }
  Object object(const Instruction& in, uint32_t word) { return objectNamed(in, in[word]); }
  Object object(const Instruction& in, uint32_t word, const Type& expected) {
    const Object found = object(in, word);
    requireSameShape(in, *found.type, expected);
    return found;
  }
  Object numbers(const Instruction& in, uint32_t word, Category category, uint32_t count = 0, unsigned width = 0) {
    const Object found = object(in, word);
    if (!found.type->isNumbers(category, count, width)) [[unlikely]]
      requireMatrixOperand(in, word, category, count, width);
    return found;
  }
  Value scalar(const Instruction& in, uint32_t word, Category category) { return numbers(in, word, category, 1)[0]; }
  Value index(const Instruction& in, uint32_t word);  // An integer of any width, as a B32.
  uint64_t integerConstant(const Instruction& in, uint32_t word);
  const Pointer& pointer(const Instruction& in, uint32_t word);
  // Null unless the id stands for a Pointer here, rather than for a value.
  const Pointer* knownPointer(const Instruction& user, uint32_t id) { return entry(user, id).pointer; }

  // Results.
  Value* allocate(const Instruction& user, const Type& type) {
    requireValueType(user, type);
    return arena.allocate<Value>(type.scalarCount);
  }
  void define(const Instruction& in, Object object) {
    entries_[in.result()] = {object.type, object.values, nullptr, dominators.current()};
  }
  void define(const Instruction& in, const Pointer& pointer);
  // Makes each scalar of the result from its index.
  template <typename Make>
  void define(const Instruction& in, const Type& type, Make make) {
    Value* values = allocate(in, type);
    for (uint32_t i = 0; i < type.scalarCount; ++i) values[i] = make(i);
    define(in, {&type, values});
  }
  void defineScalar(const Instruction& in, const Type& type, Value value) {
    define(in, type, [&](uint32_t) { return value; });
  }
  // The result of `in` becomes another name for a value or a pointer.
  void defineCopy(const Instruction& in, const Instruction& user, uint32_t sourceId);

  void spend(const Instruction& user, uint64_t work) { budget_.spend(user, work); }

  Arena& arena;
  const Module& module;
  ir::Shader& shader;
  std::span<const Specialization> specializations;
  bool vulkanMemoryModel = false;
  bool discardDemotes = false;
  MatrixLayout matrixLayout = MatrixLayout::None;
  Interface* interface = nullptr;  // Of a graphics stage.
  KernelScope* kernel = nullptr;   // Only in a kernel, as is the next.
  bool relaxedMaths = false;
  ir::Flags floatFlags;  // For every float operation.
  ir::Builder& builder;
  const Types& types;
  Dominators& dominators;
  Storage storage;

 private:
  struct Entry {
    const Type* type = nullptr;
    const Value* values = nullptr;
    const Pointer* pointer = nullptr;
    Region region = Region::Nowhere;
  };

  void requireParts(const Instruction& user, const Type& type, uint32_t most) {
    if (type.obstacle || type.partCount > most) [[unlikely]]
      failParts(user, type, most);
    spend(user, type.partCount);
  }
  const Entry& entry(const Instruction& user, uint32_t id);
  Object makeObject(const Instruction& user, uint32_t id);
  void requireSameShapeSlowly(const Instruction& user, const Type& found, const Type& expected);
  // An instruction that works element by element takes cooperative matrices as it does vectors.
  void requireMatrixResult(const Instruction& in, Category category, uint32_t count, unsigned width) const;
  void requireMatrixOperand(const Instruction& in, uint32_t word, Category category, uint32_t count, unsigned width);
  [[noreturn]] static void failParts(const Instruction& user, const Type& type, uint32_t most);

  Budget& budget_;
  SparseVector<Entry> entries_;  // By id.
  Vector<Slot> slots_;
};

}  // namespace wavecc::spirv

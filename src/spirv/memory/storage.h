// Gives each variable its home: a binding, a place in shared memory, SSA variables, a local array or a constant table.
#pragma once

#include "ir/shader.h"
#include "spirv/memory/pointer.h"
#include "spirv/memory/variable_uses.h"
#include "support/hash_map.h"

namespace wavecc::spirv {

class Context;
class StaticUse;

class Storage {
 public:
  Storage(Context& context, Arena& arena)
      : context_(context), uses_(arena), bindings_(arena), aliasing_(arena), tables_(arena) {}

  // Lists the module's resources, and initialises its global variables. It makes the first code of the shader.
  void declareGlobals(const Instruction& entryPoint);

  // Defines the pointer that an OpVariable gives. Most global variables wait for their first use, so that those in
  // dead code take no room.
  void declare(const Instruction& variable);

  // If one of the entry point's Workgroup variables is laid out explicitly, all are.
  bool hasSharedBlocks() const { return sharedBlockBytes_ != 0; }

  // An image is a value, which cannot carry its variable's decorations, so its binding does. Without a binding, the
  // answer is safe for any image.
  Marks imageMarks(std::optional<uint32_t> binding) const;
  void addImageMarks(uint32_t binding, Marks marks);

 private:
  struct Aliasing {
    uint32_t variableCount = 0;
    bool writable = false;
    Marks imageMarks;
  };
  using BindingId = Id<struct BindingTag>;

  const Type& pointeeOf(const Instruction& variable) const;
  Pointer place(const Instruction& variable);

  BindingId bindingOf(const Instruction& variable, ir::Binding::Kind kind);
  BindingId bindingOfBuffer(const Instruction& variable);
  void declareBuffer(const Instruction& variable);
  Pointer placeBuffer(const Instruction& variable);
  uint32_t blockBytes(const Instruction& variable);

  BindingId bindingOfDescriptors(const Instruction& variable);
  void declareDescriptors(const Instruction& variable);
  Pointer placeDescriptors(const Instruction& variable);

  Pointer placeShared(const Instruction& variable);
  bool startsAsZero(const Instruction& variable, StaticUse& used) const;
  void zeroSharedMemory(StaticUse& used);

  bool isTable(const Instruction& variable) const;
  bool needsMemory(const Instruction& variable) const;
  Pointer placePrivate(const Instruction& variable);
  Pointer placeTable(const Instruction& variable, uint32_t constantId);
  void writeTable(const Instruction& constant, const Type& type, uint32_t offset);

  Context& context_;
  VariableUses uses_;
  HashMap<BindingId> bindings_;  // By set, number and kind.
  IdVector<BindingId, Aliasing> aliasing_;
  Marks anyImageMarks_;
  HashMap<uint32_t> tables_;  // Offsets, by the id of the constant.
  uint32_t localBytes_ = 0;
  uint32_t sharedBlockBytes_ = 0;
  std::optional<uint32_t> sharedBlockOffset_;
};

}  // namespace wavecc::spirv

// Which global variables an entry point uses. The others may belong to another entry point, and must take no room.
#pragma once

#include "spirv/module/module.h"

namespace wavecc::spirv {

class StaticUse {
 public:
  StaticUse(const Module& module, const Instruction& entryPoint, Arena& arena)
      : module_(module), entryPoint_(entryPoint), named_(arena), listed_(arena), called_(arena), pending_(arena) {}

  // The first call walks the code. A literal that looks like the variable's id may count as a use.
  bool has(const Instruction& variable);
  // Whether it is in the entry point's interface, which may hold more than the code uses.
  bool lists(const Instruction& variable);

 private:
  void walk();
  void visit(const Instruction& in);
  void nameWords(const Instruction& in, uint32_t first, uint32_t end);

  const Module& module_;
  Instruction entryPoint_;
  Vector<bool> named_;   // By id.
  Vector<bool> listed_;  // By id.
  Vector<bool> called_;  // By function.
  Vector<FunctionId> pending_;
};

}  // namespace wavecc::spirv

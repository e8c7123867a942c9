// What the kernels of one program share: its modules and their symbols, its variables, and the plans of its functions.
#pragma once

#include "spirv/kernel/flow/function_plan.h"
#include "spirv/kernel_program.h"

namespace wavecc::spirv {

// A function or a variable.
struct Symbol {
  uint32_t module;  // The library comes after the program's own.
  uint32_t id;

  uint64_t key() const { return uint64_t{module} << 32 | id; }
};

// A variable in global or constant memory. Its pointers name others by their numbers, until it is listed.
struct LinkedVariable {
  uint32_t module;
  Instruction definition;
  ir::ProgramVariable data;
  std::optional<uint32_t> listedAs;
};

class Linker {
 public:
  Linker(Arena& home, const KernelOptions& chosen, LibrarySource* library);

  void addModule(std::span<const uint32_t> words);
  uint32_t libraryIndex() const { return modules_.size(); }
  const KernelModule& module(uint32_t index) const { return index < modules_.size() ? *modules_[index] : *library_; }
  uint32_t pointerBits() const { return modules_[0]->types.pointerBits(); }

  // What an import of the module `importer` names.
  std::optional<Symbol> resolve(uint32_t importer, std::string_view name) const;
  std::optional<Symbol> findInLibrary(const Instruction& user, std::string_view name);

  const FunctionPlan& planOf(const Instruction& user, Symbol function);

  // Gives the index that Op::DataAddress takes, and lists whatever the variable points to as well.
  uint32_t list(uint32_t number);
  std::span<const ir::ProgramVariable> listedVariables() const { return listed_; }

  uint32_t addPrintfFormat(std::string_view text);
  std::span<const std::string_view> printfFormats() const { return formats_; }

  Arena& arena;
  KernelOptions options;
  Vector<LinkedVariable> variables;   // By number.
  HashMap<uint32_t> variableNumbers;  // By symbol.
  uint32_t initializedCount = 0;      // Of the variables.
  uint32_t variableBytes = 0;
  uint32_t storedVariableBytes = 0;  // Of those whose bytes are in the code object.

 private:
  void addSymbol(std::string_view name, Symbol symbol, bool mayRepeat, Origin origin);

  struct Definition {
    Symbol symbol;
    bool mayRepeat;
  };

  Vector<const KernelModule*> modules_;
  LibrarySource* librarySource_;
  const KernelModule* library_ = nullptr;
  NameTable<Definition> definitions_;
  HashMap<const FunctionPlan*> plans_;  // By symbol.
  Vector<ir::ProgramVariable> listed_;
  Vector<std::string_view> formats_;
  NameTable<uint32_t> formatIds_;
  uint64_t flowSteps_ = 0;
};

// A copy that lives as long as the arena.
std::string_view keep(Arena& arena, std::string_view text);

}  // namespace wavecc::spirv

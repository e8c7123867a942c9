// The state of one kernel while it is read, and the inlining of its calls, within a module and across modules.
#pragma once

#include "spirv/control/phis.h"
#include "spirv/kernel/calls.h"
#include "spirv/kernel/linking/linker.h"

namespace wavecc::spirv {

class KernelReader;

// The part of that state that concerns one module.
class KernelScope {
 public:
  KernelScope(KernelReader& owner, uint32_t moduleIndex);

  KernelReader& reader;
  uint32_t index;
  const KernelModule& source;
  Context context;
  Phis phis;
  // By id. A dispatch takes away the dominance that ids rely on, so in its function each also has variables.
  HashMap<ir::Variable> savedResults;
};

class KernelReader {
 public:
  KernelReader(Linker& program, uint32_t home, uint32_t expectedSize, ir::Shader& shader);

  KernelScope& scopeOf(uint32_t module);
  bool isHome(const KernelScope& scope) const { return scope.index == home_; }

  std::span<const Value> call(KernelScope& caller, const Instruction& in, Symbol callee,
                              std::span<const Argument> arguments);

  // Runs `work`, which reads another module. An offset there means nothing to the user, so `user` takes its errors.
  template <typename Work>
  static auto blaming(const Instruction& user, std::string_view symbol, const Work& work) {
    try {
      return work();
    } catch (const Error& error) {
      throw Error(error.kind(), user.origin(), fmt::format("in '{:.200}': {}", symbol, error.what()));
    }
  }

  // Counts levels of recursion in the reader while it lives.
  class Nesting {
   public:
    Nesting(KernelReader& reader, const Instruction& user, uint32_t levels = 1);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { depth_ -= levels_; }

   private:
    uint32_t& depth_;
    uint32_t levels_;
  };

  Linker& linker;
  ir::Builder builder;
  Dominators dominators;
  Budget budget;
  uint32_t localBytes = 0;
  bool isInitializing = false;  // A variable of the program.

 private:
  std::span<const Value> inlineCall(const Instruction& in, Symbol callee, const FunctionPlan& plan,
                                    std::span<const Argument> arguments);
  std::string symbolName(Symbol symbol) const;

  uint32_t home_;  // The module of the kernel.
  Vector<KernelScope*> scopes_;
  Vector<const FunctionPlan*> active_;
  uint32_t depth_ = 0;
};

// OpFunctionCall.
void readKernelCall(Context& context, const Instruction& in);

}  // namespace wavecc::spirv

#include "compiler/kernels/kernel_job.h"

#include "opt/passes.h"

namespace wavecc::compiler {
namespace {

std::string inKernel(std::string_view message, std::string_view name) {
  return fmt::format("{}, in the kernel '{}'", message, name);
}

class NamingObserver final : public Observer {
 public:
  NamingObserver(Observer& next, std::string_view name) : next_(next), name_(name) {}

  void warn(Origin origin, const std::string& message) override { next_.warn(origin, inKernel(message, name_)); }
  bool wantsTrace() const override { return next_.wantsTrace(); }
  void trace(const char* pass, const std::string& text) override { next_.trace(pass, text); }
  void endPass(const char* name) override { next_.endPass(name); }

 private:
  Observer& next_;
  std::string_view name_;
};

CompiledKernel run(const Job& job, ir::Function function, const backend::Options& options) {
  const ir::Shader& shader = *function.shader;
  abi::checkLaunchable(shader, job.chip);
  job.finishPass("read", function);
  function = opt::resolvePointers(function, job.effort, job.observer);
  job.finishPass("pointers", function);
  function = job.run(Phase::Linked, job.run(Phase::Read, function));

  abi::KernelInterface interface{.arguments = abi::Arguments(*shader.arena)};
  function = abi::lowerKernel(function, job.chip, interface, job.effort);
  job.finishPass("abi", function);
  function = job.runLowered(function, options);

  const backend::Program program = job.runBackEnd(function, interface.arguments, options);
  return {.compiled = {function,
                       {abi::Layout::infer(shader), 0, interface.arguments},
                       program,
                       abi::computeProgramRegisters(shader, interface.arguments, job.demandOf(program), job.chip)},
          .interface = interface};
}

}  // namespace

CompiledKernel compileKernel(const KernelRequest& request, spirv::KernelProgram& program, uint32_t index,
                             ir::Shader& shader, Observer& observer) {
  const std::string_view name = program.kernels()[index].name;
  NamingObserver naming(observer, name);
  shader.waveSize = request.waveSize;
  try {
    return run({*request.chip, request.reading.effort, request.backend.validate, naming}, program.read(index, shader),
               request.backend);
  } catch (const Error& error) {
    throw Error(error.kind(), error.origin(), inKernel(error.what(), name));
  }
}

}  // namespace wavecc::compiler

#include "compiler/pipeline.h"

#include "compiler/graphics/stages.h"

namespace wavecc::compiler {
namespace {

Compiled compileCompute(const Request& request, const Job& job, ir::Function function) {
  const ir::Shader& shader = *function.shader;
  function = job.run(Phase::Linked, job.run(Phase::Read, function));
  abi::Interface interface{request.layout ? *request.layout : abi::Layout::infer(shader), request.addressHigh,
                           abi::Arguments(function.arena())};
  function = abi::lower(function, job.chip, interface, job.effort);
  job.finishPass("abi", function);
  function = job.run(Phase::Lowered, function);
  const backend::Program program = job.runBackEnd(function, interface.arguments, request.stages[0].backend);
  return {function, interface, program,
          abi::computeProgramRegisters(shader, interface.arguments, demandOf(program), job.chip)};
}

}  // namespace

Vector<Compiled> compile(const Request& request, std::span<ir::Shader> shaders, Observer& observer) {
  Arena& arena = *shaders[0].arena;
  const Job job{*request.chip, request.stages[0].reading.effort, request.validate, observer};
  Vector<ir::Function> functions(arena);
  for (uint32_t index = 0; index < shaders.size(); ++index) {
    observer.attend(index, {});
    functions.push(job.read(request.stages[index], shaders[index]));
    if (shaders.size() > 1 && !shaders[index].graphics)
      failInvalid(Origin::Unknown, "a compute stage must be alone, but the pipeline has {} stages", shaders.size());
  }
  if (shaders[0].graphics) return compileGraphics(request, job, functions);
  return {arena, 1, compileCompute(request, job, functions[0])};
}

}  // namespace wavecc::compiler

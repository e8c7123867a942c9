#include "compiler/pipeline.h"

#include "compiler/graphics/stages.h"

namespace wavecc::compiler {
namespace {

// IR text can say more than a stage may.
void checkText(const ir::Function& function) {
  if (function.shader->stage == ir::Stage::Kernel)
    failUnsupported(Origin::Unknown, "a kernel is no stage of a pipeline");
  using enum ir::Op;
  const ir::Shader& shader = *function.shader;
  for (const ir::Instruction& each : function.instructions) {
    if ((shader.graphics && each.op == Argument) || each.op > Derivative)
      failInvalid(each.origin, "the input has {}, which only the compiler may place", ir::nameOf(each.op));
    if (each.op == DataAddress || each.op == LocalAddress || each.op == ToGeneric || each.space == ir::Space::Generic)
      failInvalid(each.origin, "only a kernel has generic pointers and the addresses of variables");
    if (each.space == ir::Space::Scratch && !shader.scratchBytes)
      failInvalid(each.origin, "scratch memory is used, but scratch_bytes is 0");
  }
}

Compiled compileCompute(const Request& request, const Job& job, ir::Function function) {
  const ir::Shader& shader = *function.shader;
  function = job.run(Phase::Linked, job.run(Phase::Read, function));
  abi::Interface interface{request.layout ? *request.layout : abi::Layout::infer(shader), request.addressHigh,
                           abi::Arguments(function.arena())};
  function = abi::lower(function, job.chip, interface, job.effort);
  job.finishPass("abi", function);
  function = job.runLowered(function, request.stages[0].backend);
  const backend::Program program = job.runBackEnd(function, interface.arguments, request.stages[0].backend);
  return {function, interface, program,
          abi::computeProgramRegisters(shader, interface.arguments, job.demandOf(program), job.chip)};
}

}  // namespace

Vector<Compiled> compile(const Request& request, std::span<ir::Shader> shaders, Observer& observer) {
  Arena& arena = *shaders[0].arena;
  const Job job{*request.chip, request.stages[0].reading.effort, request.validate, observer, request.traps};
  Vector<ir::Function> functions(arena);
  for (uint32_t index = 0; index < shaders.size(); ++index) {
    observer.attend(index, {});
    functions.push(job.read(request.stages[index], shaders[index]));
    if (request.stages[index].source.isText) checkText(functions.back());
    if (shaders.size() > 1 && !shaders[index].graphics)
      failInvalid(Origin::Unknown, "a compute stage must be alone, but the pipeline has {} stages", shaders.size());
  }
  if (shaders[0].graphics) return compileGraphics(request, job, functions);
  return {arena, 1, compileCompute(request, job, functions[0])};
}

}  // namespace wavecc::compiler

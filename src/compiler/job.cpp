// The pass list.
#include "compiler/job.h"

#include "compiler/llvm_plugin.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/lower.h"
#include "opt/passes.h"

namespace wavecc::compiler {
namespace {

enum class When : uint8_t { Always, Optimising };
using enum When;
using enum Phase;

struct Pass {
  const char* name;
  Phase phase;
  When when;
  ir::Function (*run)(const Job& job, const ir::Function& function);
};

// clang-format off
#define RUN(call) []([[maybe_unused]] const Job& job, const ir::Function& function) { return opt::call; }
constexpr Pass kPasses[] = {
    {"sink",    Read,    Optimising, RUN(sinkStores(function))},
    {"tidy",    Read,    Optimising, RUN(flattenBranches(function))},
    {"unroll",  Read,    Optimising, RUN(unrollLoops(function))},
    {"promote", Read,    Always,     RUN(promoteLocals(function, job.effort, job.observer))},
    {"flatten", Read,    Optimising, RUN(flattenBranches(function))},
    {"trim",    Linked,  Optimising, RUN(trimImages(function))},
    {"merge",   Lowered, Optimising, RUN(mergeAccesses(function, job.chip, !job.usesLlvm))},
    {"pack",    Lowered, Optimising, RUN(packValues(function, job.chip))},
    {"lower",   Lowered, Always,     RUN(lower(function, job.chip, job.effort))},
};
#undef RUN
// clang-format on

spirv::MatrixLayout matrixLayoutOf(const target::Chip& chip) {
  using enum spirv::MatrixLayout;
  if (isa::hasOpcode(chip, isa::Opcode::v_wmma_f32_16x16x16_f16)) return Repeated;
  return isa::hasOpcode(chip, isa::Opcode::v_wmma_f32_16x16x16_f16_gfx12) ? Spread : None;
}

}  // namespace

ir::Function Job::read(const StageRequest& stage, ir::Shader& shader) const {
  shader.waveSize = stage.waveSize.value_or(64);
  shader.robustBuffers = stage.robustBuffers;
  spirv::ReadOptions reading = stage.reading;
  reading.matrixLayout = matrixLayoutOf(chip);
  const ir::Function function = stage.source.isText ? ir::parse(stage.source.text, shader, effort)
                                                    : spirv::read(stage.source.words, reading, shader);
  if (stage.waveSize && shader.waveSize != *stage.waveSize)
    failInvalid(Origin::Unknown, "the module is for wave{}, but wave{} was asked for", shader.waveSize,
                *stage.waveSize);
  if (shader.waveSize == 32 && !chip.has(target::Feature::Wave32))
    failUnsupported(Origin::Unknown, "{} has no wave32", chip.name);
  if (!shader.graphics) abi::checkLaunchable(shader, chip);
  finishPass("read", function);
  return function;
}

ir::Function Job::run(Phase phase, ir::Function function) const {
  for (const Pass& pass : kPasses) {
    if (pass.phase != phase || (pass.when == Optimising && effort != ir::Effort::Simplify)) continue;
    function = pass.run(*this, function);
    finishPass(pass.name, function);
  }
  return function;
}

ir::Function Job::runLowered(const ir::Function& function, const backend::Options& options) const {
  Job own = *this;
  own.usesLlvm = options.usesLlvm;
  return own.run(Lowered, function);
}

void Job::finishPass(const char* name, const ir::Function& function) const {
  observer.endPass(name);
  if (observer.wantsTrace()) observer.trace(name, ir::print(function));
  if (!validate) return;
  try {
    ir::verify(function);
  } catch (const Error& error) {
    failInternal(error.origin(), "after the pass '{}': {}", name, error.what());
  }
  observer.endPass("validate");
}

backend::Program Job::runBackEnd(const ir::Function& function, const abi::Arguments& arguments,
                                 backend::Options options) const {
  const auto backEnd = options.usesLlvm ? loadLlvmPlugin().compile : backend::compile;
  options.clock = &observer;
  const auto compile = [&] {
    const backend::Program program = backEnd(function, arguments, chip, options, observer);
    if (options.usesLlvm) observer.endPass("llvm");
    return program;
  };
  if (!observer.wantsTrace()) return compile();

  std::string listing;
  options.listing = &listing;
  std::optional<backend::Program> program;
  try {
    program = compile();
  } catch (const Error&) {
    observer.trace("backend", listing);  // It is wanted most when something has gone wrong.
    throw;
  }
  observer.trace("backend", listing);
  return *program;
}

abi::Demand Job::demandOf(const backend::Program& program) const {
  return {program.sgprs, program.vgprs, program.sharedVgprs, program.scratchBytes, 4 * program.executableWords, traps};
}

}  // namespace wavecc::compiler

// The pass list.
#include "compiler/job.h"

#include "ir/text.h"
#include "ir/verify.h"
#include "opt/lower.h"
#include "opt/passes.h"

namespace wavecc::compiler {
namespace {

struct Job {
  const Request& request;
  const target::Chip& chip;
  ir::Effort effort;
  ir::Shader& shader;
  Observer& observer;
  ir::Function function;
  std::optional<abi::Interface> interface;
};

ir::Function readModule(Job& job) {
  const Source& source = job.request.source;
  const std::optional<uint32_t> waveSize = job.request.waveSize;
  job.shader.waveSize = waveSize.value_or(64);
  job.shader.robustBuffers = job.request.robustBuffers;
  const ir::Function function = source.isText ? ir::parse(source.text, job.shader, job.effort)
                                              : spirv::read(source.words, job.request.reading, job.shader);
  if (waveSize && job.shader.waveSize != *waveSize)
    failInvalid(Origin::Unknown, "the module is for wave{}, but wave{} was asked for", job.shader.waveSize, *waveSize);
  abi::checkLaunchable(job.shader, job.chip);
  return function;
}

ir::Function lowerInterface(Job& job) {
  job.interface = {job.request.layout ? *job.request.layout : abi::Layout::infer(job.shader), job.request.addressHigh,
                   abi::Arguments(*job.shader.arena)};
  return abi::lower(job.function, job.chip, *job.interface, job.effort);
}

enum class When : uint8_t { Always, Optimising };

struct Pass {
  const char* name;
  When when;
  ir::Function (*run)(Job& job);
};

// clang-format off
constexpr Pass kPasses[] = {
    {"read",    When::Always,     readModule},
    {"sink",    When::Optimising, [](Job& job) { return opt::sinkStores(job.function); }},
    {"tidy",    When::Optimising, [](Job& job) { return opt::flattenBranches(job.function); }},
    {"unroll",  When::Optimising, [](Job& job) { return opt::unrollLoops(job.function); }},
    {"promote", When::Always,     [](Job& job) { return opt::promoteLocals(job.function, job.effort, job.observer); }},
    {"flatten", When::Optimising, [](Job& job) { return opt::flattenBranches(job.function); }},
    {"trim",    When::Optimising, [](Job& job) { return opt::trimImages(job.function); }},
    {"abi",     When::Always,     lowerInterface},
    {"merge",   When::Optimising, [](Job& job) { return opt::mergeAccesses(job.function, job.chip); }},
    {"lower",   When::Always,     [](Job& job) { return opt::lower(job.function, job.chip, job.effort); }},
};
// clang-format on

void runPass(const Pass& pass, Job& job) {
  job.function = pass.run(job);
  if (job.observer.wantsTrace()) job.observer.trace(pass.name, ir::print(job.function));
  if (!job.request.backend.validate) return;
  try {
    ir::verify(job.function);
  } catch (const Error& error) {
    failInternal(error.origin(), "after the pass '{}': {}", pass.name, error.what());
  }
}

backend::Program runBackEnd(Job& job) {
  backend::Options options = job.request.backend;
  const auto run = [&] {
    return backend::compile(job.function, job.interface->arguments, job.chip, options, job.observer);
  };
  if (!job.observer.wantsTrace()) return run();

  std::string listing;
  options.listing = &listing;
  std::optional<backend::Program> program;
  try {
    program = run();
  } catch (const Error&) {
    job.observer.trace("backend", listing);  // It is wanted most when something has gone wrong.
    throw;
  }
  job.observer.trace("backend", listing);
  return *program;
}

}  // namespace

Compiled compile(const Request& request, ir::Shader& shader, Observer& observer) {
  Job job{request, *request.chip, request.effort(), shader, observer, ir::Function(shader)};
  for (const Pass& pass : kPasses)
    if (pass.when == When::Always || job.effort == ir::Effort::Simplify) runPass(pass, job);

  const backend::Program program = runBackEnd(job);
  const abi::Demand demand{program.vgprs, program.sharedVgprs, program.scratchBytes, 4 * program.executableWords};
  return {job.function, *job.interface, program,
          abi::computeProgramRegisters(shader, job.interface->arguments, demand, job.chip)};
}

}  // namespace wavecc::compiler

#include "compiler/call.h"

#include "compiler/cache/slot.h"
#include "compiler/graphics/stages.h"
#include "compiler/graphics/state.h"
#include "compiler/kernels/kernel_request.h"
#include "compiler/pipeline.h"
#include "compiler/records.h"
#include "compiler/requests/request.h"
#include "compiler/results/describe.h"
#include "compiler/trap_handler.h"
#include "support/clock.h"
#include "support/float_environment.h"

namespace wavecc::compiler {
namespace {

wavecc_status statusOf(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::Invalid: return WAVECC_INVALID_INPUT;
    case Error::Kind::Unsupported: return WAVECC_UNSUPPORTED;
    default: return WAVECC_INTERNAL_ERROR;
  }
}

}  // namespace

template <typename Work>
wavecc_status Call::guard(const wavecc_callbacks* callbacks, Work work) noexcept {
  try {
    if (callbacks) callbacks_ = adopt(callbacks, "wavecc_callbacks");
    requireKnownFlags(callbacks_.flags, 0, "wavecc_callbacks::flags");
    if (!compiler_) throw BadArgument("the compiler is null");
    if (callbacks_.timing) passStart_ = threadNanoseconds();
    const DefaultFloatEnvironment environment;
    return work(lease_.emplace(compiler_->arenas).arena());
  } catch (const Error& error) {
    return fail(statusOf(error.kind()), error.origin(), error.what());
  } catch (const BadArgument& error) {
    return fail(WAVECC_INVALID_ARGUMENT, Origin::Unknown, error.what());
  } catch (const std::bad_alloc&) {
    return fail(WAVECC_OUT_OF_MEMORY, Origin::Unknown, "out of memory");
  } catch (const std::exception& error) {
    return fail(WAVECC_INTERNAL_ERROR, Origin::Unknown, error.what());
  } catch (...) {
    return fail(WAVECC_INTERNAL_ERROR, Origin::Unknown, "a callback threw an exception");
  }
}

wavecc_status Call::compile(const wavecc_pipeline* theirs, const wavecc_callbacks* callbacks) noexcept {
  return guard(callbacks, [&](Arena& arena) -> wavecc_status {
    const wavecc_pipeline pipeline = adopt(theirs, "wavecc_pipeline");
    const std::span<const wavecc_stage* const> stages = stagesOf(pipeline);
    if (stages.size() == 1) locator_ = Locator(stages[0]);
    const Request request = adoptRequest(pipeline, arena);

    CacheSlot slot(pipeline, request, callbacks_, compiler_->disk ? &*compiler_->disk : nullptr, arena);
    const Result* result = recall(slot);
    if (!result) {
      if (pipeline.flags & WAVECC_PIPELINE_CACHED_ONLY) return WAVECC_NOT_CACHED;
      result = compileAnew(request, stages, arena);
    }
    wavecc_status status = slot.keep(*result);
    for (const wavecc_executable* executable : std::span(result->executables, result->executableCount))
      if (status == WAVECC_OK && callbacks_.executable) status = callbacks_.executable(callbacks_.user, executable);
    return status;
  });
}

const Result* Call::compileAnew(const Request& request, std::span<const wavecc_stage* const> stages, Arena& arena) {
  Vector<ir::Shader> shaders(arena, uint32_t(stages.size()), ir::Shader(arena));
  shaders_ = shaders.data();
  for (uint32_t i = 0; i < stages.size(); ++i) {
    const Source& source = request.stages[i].source;
    locator_.describe(i, stages[i], shaders[i], source.isText ? std::optional(source.text) : std::nullopt);
  }
  warnings_.emplace(arena);
  Vector<const wavecc_executable*> executables(arena);
  for (const Compiled& compiled : compiler::compile(request, shaders, *this)) {
    // The code that joins a stage to the hardware has no origin.
    for (uint32_t i = 0; i < stages.size(); ++i)
      if (compiled.hardware && compiled.hardware->stages.has(shaders[i].stage)) locator_.attend(i);
    executables.push(describeExecutable(request, compiled, locator_));
  }
  endPass("describe");
  return lend(arena, Result{.warningCount = warnings_->size(),
                            .warnings = warnings_->data(),
                            .executables = executables.data(),
                            .executableCount = executables.size()});
}

wavecc_status Call::compilePart(const wavecc_part* theirs, const wavecc_callbacks* callbacks) noexcept {
  return guard(callbacks, [&](Arena& arena) -> wavecc_status {
    const wavecc_part part = adopt(theirs, "wavecc_part");
    if (!part.key) throw BadArgument("wavecc_part::key is null");
    const std::span key(static_cast<const uint8_t*>(part.key), part.key_bytes);
    const Request request{.chip = &abi::chipOfPartKey(key),
                          .outputs = adoptOutputs(part.outputs, "wavecc_part::outputs"),
                          .graphics = adoptState(part.state, arena)};
    warnings_.emplace(arena);
    const abi::HardwareShader shader = abi::makePart(key, request.graphics->state, arena);
    stages_ = shader.stages;
    const Compiled compiled = finishHardwareShader(shader, {*request.chip, ir::Effort::Simplify, false, *this}, {});
    if (!callbacks_.executable) return WAVECC_OK;
    return callbacks_.executable(callbacks_.user, describeExecutable(request, compiled, locator_));
  });
}

wavecc_status Call::compileKernels(const wavecc_program* theirs, const wavecc_callbacks* callbacks,
                                   wavecc_code_object_callback receive) noexcept {
  return guard(callbacks, [&](Arena& arena) -> wavecc_status {
    const wavecc_program program = adopt(theirs, "wavecc_program");
    const KernelRequest request = adoptKernelRequest(program, arena);
    CacheSlot slot(program, request, callbacks_, compiler_->disk ? &*compiler_->disk : nullptr, arena);
    const Result* result = recall(slot);
    if (!result && (program.flags & WAVECC_PROGRAM_CACHED_ONLY)) return WAVECC_NOT_CACHED;
    if (!result) result = compileKernelsAnew(request, arena);
    const wavecc_status status = slot.keep(*result);
    return status == WAVECC_OK && receive ? receive(callbacks_.user, result->codeObject) : status;
  });
}

wavecc_status Call::buildTrapHandler(const char* chip, const wavecc_callbacks* callbacks) noexcept {
  return guard(callbacks, [&](Arena& arena) -> wavecc_status {
    const wavecc_executable* handler = compiler::buildTrapHandler(adoptChip(chip), arena);
    if (!callbacks_.executable) return WAVECC_OK;
    return callbacks_.executable(callbacks_.user, handler);
  });
}

const Result* Call::recall(CacheSlot& slot) const {
  const Result* result = slot.find();
  if (!result) return nullptr;
  for (const wavecc_diagnostic* warning : std::span(result->warnings, result->warningCount)) report(*warning);
  return result;
}

wavecc_status Call::inspect(const wavecc_module* theirs, const wavecc_callbacks* callbacks) noexcept {
  return guard(callbacks, [&](Arena& arena) -> wavecc_status {
    const Source source = adoptModule(theirs, arena);
    if (source.isText) throw BadArgument("only SPIR-V has entry points and specialisation constants to list");
    const wavecc_module_summary* summary = describeModule(spirv::listChoices(source.words), arena);
    if (!callbacks_.summary) return WAVECC_OK;
    return callbacks_.summary(callbacks_.user, summary);
  });
}

wavecc_status Call::fail(wavecc_status status, Origin origin, const char* message) noexcept {
  try {
    const wavecc_location location = locator_.locate(origin);
    report({sizeof(wavecc_diagnostic), WAVECC_LEVEL_ERROR, message, &location});
  } catch (...) {  // NOLINT(bugprone-empty-catch): the status is then the only way left to report.
  }
  return status;
}

void Call::report(const wavecc_diagnostic& diagnostic) const {
  if (callbacks_.diagnostic) callbacks_.diagnostic(callbacks_.user, &diagnostic);
}

// It is kept even if this caller does not listen, as the one that finds it in a cache may.
void Call::keepWarning(wavecc_level level, Origin origin, const std::string& message) {
  Arena& arena = lease_->arena();
  wavecc_location location = locator_.locate(origin);
  if (location.file) location.file = lendText(arena, location.file);  // A kernel's memory is soon reused.
  report(*warnings_->push(
      lend(arena,
           wavecc_diagnostic{.level = level, .message = lendText(arena, message), .location = lend(arena, location)})));
}

void Call::attend(uint32_t index, EnumSet<ir::Stage> stages) {
  locator_.attend(index);
  shader_ = &shaders_[index];
  stages_ = stages;
}

void Call::endPass(const char* name) {
  if (!callbacks_.timing) return;
  const wavecc_timing timing{.size = sizeof timing, .pass = name, .nanoseconds = threadNanoseconds() - passStart_};
  callbacks_.timing(callbacks_.user, &timing);
  passStart_ = threadNanoseconds();
}

void Call::trace(const char* pass, const std::string& text) {
  const wavecc_trace step{sizeof step, kindsOf(stages_.empty() ? shader_->stage : stages_), pass, text.c_str()};
  callbacks_.trace(callbacks_.user, &step);
}

}  // namespace wavecc::compiler

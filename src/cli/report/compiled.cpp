// Subjects that the command compiles. Sources are translated once, however many targets there are.
#include <algorithm>
#include <utility>

#include "cli/failure.h"
#include "cli/kernels/kernel_sources.h"
#include "cli/output.h"
#include "cli/report/subjects.h"
#include "cli/settings.h"
#include "cli/shaders/occupancy.h"
#include "cli/shaders/shader.h"
#include "report/sources/module_lines.h"

namespace wavecc::cli {
namespace {

using report::ModuleLines;
using report::Subject;

constexpr uint32_t kOutputs = WAVECC_OUTPUT_STATISTICS | WAVECC_OUTPUT_SOURCE_MAP;

struct Target {
  std::string chip;
  uint32_t waveSize;  // Zero is the usual one.
  bool usesLlvm;

  bool operator==(const Target&) const = default;
};

std::vector<Target> targetsOf(const Options& options) {
  const ReportOptions& wanted = options.report;
  const std::string& backEnd = options.target.backEnd;
  if (backEnd.find(',') != std::string::npos) failUsage("for report, --backend is native, llvm or both");
  std::vector<Target> targets;
  for (const std::string& chip : wanted.gpus.empty() ? std::vector{runner::Request().chip} : wanted.gpus) {
    const bool hasChoice = target::findChip(chip)->has(target::Feature::Wave32) || wanted.waveSizes.size() == 1;
    for (const uint32_t waveSize : wanted.waveSizes.empty() ? std::vector{0U} : wanted.waveSizes) {
      for (const bool usesLlvm : {false, true}) {
        const Target target{chip, hasChoice ? waveSize : 0, usesLlvm};
        const bool isWanted = backEnd == kBothBackEnds || usesLlvm == (backEnd == "llvm");
        if (isWanted && !std::ranges::count(targets, target)) targets.push_back(target);
      }
    }
  }
  return targets;
}

// A module without line information stands for its own source. `moduleOf` is given a range's stage.
template <typename Find>
std::vector<report::CodeOrigin> originsOf(std::span<const runner::CodeRange> ranges, Find moduleOf) {
  uint32_t stagesWithLines = 0;
  for (const runner::CodeRange& range : ranges) stagesWithLines |= uint32_t{range.location.line != 0} << range.stage;
  std::vector<report::CodeOrigin> origins;
  for (const auto& [offset, place, stage] : ranges) {
    ModuleLines& module = moduleOf(stage);
    origins.push_back({offset, stagesWithLines >> stage & 1 ? module.inSource(place.file, place.line)
                                                            : module.inSpirv(place.wordOffset)});
  }
  return origins;
}

// Kernels are compiled one after another, and each starts with the same pass.
std::span<const runner::Trace> popKernel(std::span<const runner::Trace>& traces) {
  if (traces.empty()) return {};
  const size_t count = std::ranges::find(traces.subspan(1), traces[0].pass, &runner::Trace::pass) - traces.begin();
  return std::exchange(traces, traces.subspan(count)).first(count);
}

// Sources of one stage make no pipeline. They are versions of a shader, to be compared.
bool areAlternatives(const Options& options) {
  const std::string_view stage = frontend::glslStageOf(options.input);
  return !stage.empty() && options.compiler.stage.empty() &&
         std::ranges::all_of(options.inputs,
                             [&](const std::string& path) { return frontend::glslStageOf(path) == stage; });
}

class SubjectList {
 public:
  SubjectList(const Options& options, report::Sources& sources)
      : options_(options),
        targets_(targetsOf(options)),
        compiler_(createCompiler(options.compiler)),
        sources_(sources) {
    options_.target = {};
  }

  std::vector<Subject> ofPipeline(const frontend::Input& first) {
    const Shader shader(first, options_.inputs, options_, stateOf(options_.compiler), Shader::Lines::Keep, compiler_);
    runner::Request request = shader.request(kOutputs);
    request.trace = options_.report.passes;
    addModule(request.module);
    for (const runner::Stage& stage : request.otherStages) addModule(stage.module);

    for (const Target& target : targets_) {
      request.chip = target.chip;
      request.waveSize = target.waveSize;
      request.usesLlvm = target.usesLlvm;
      for (runner::Stage& stage : request.otherStages) stage.usesLlvm = target.usesLlvm;
      runner::Request fitted = request;
      const runner::Compilation compilation = compileForOccupancy(compiler_, fitted, options_.compiler.occupancy);
      for (const runner::Executable& executable : shader.executablesOf(compilation)) {
        add(executable, compilation.traces, target).origins =
            originsOf(executable.sourceMap, [&](uint32_t stage) -> ModuleLines& { return modules_.at(stage); });
      }
      warn(shader.diagnostics(compilation));
    }
    return std::move(subjects_);
  }

  std::vector<Subject> ofKernels(const frontend::Input& first) {
    if (options_.compiler.stateFile) failUsage("--state is for shaders");
    KernelSources program(first, options_.inputs, options_, compiler_);
    runner::KernelRequest& request = program.request();
    request.settings.outputs = kOutputs;
    request.trace = options_.report.passes;
    for (const std::vector<uint32_t>& words : request.modules) addModule(std::as_bytes(std::span(words)));

    const uint32_t flags = request.settings.flags;
    for (const Target& target : targets_) {
      request.chip = target.chip;
      request.settings.wave_size = target.waveSize;
      request.settings.flags = flags | (target.usesLlvm ? uint32_t{WAVECC_PROGRAM_LLVM} : 0);
      runner::KernelRequest fitted = request;
      const runner::KernelCompilation compilation = compileForOccupancy(compiler_, fitted, options_.compiler.occupancy);
      warn(program.requireSuccess(compilation));
      std::span<const runner::Trace> traces = compilation.traces;
      for (const runner::Kernel& kernel : compilation.kernels) addKernel(kernel, popKernel(traces), target);
    }
    return std::move(subjects_);
  }

 private:
  void addModule(std::span<const std::byte> bytes) {
    modules_.emplace_back(options_.inputs.at(modules_.size()), bytes, sources_);
  }

  // Most warnings are the same for every target.
  void warn(const std::string& lines) {
    if (warnings_.find(lines) != std::string::npos) return;
    printDiagnostics(lines);
    warnings_ += lines;
  }

  Subject& add(const runner::Executable& executable, std::span<const runner::Trace> traces, const Target& target) {
    Subject& subject = subjects_.emplace_back(subjectOf(executable));
    for (const std::string& path : options_.inputs) subject.pipeline += (subject.pipeline.empty() ? "" : " ") + path;
    subject.backEnd = target.usesLlvm ? "llvm" : "native";
    subject.spilledSgprs = executable.statistic("Spilled SGPRs");
    subject.spilledVgprs = executable.statistic("Spilled VGPRs");
    subject.copies = executable.statistic("Copies");
    for (const runner::Trace& trace : traces)
      if (trace.stages & executable.stages) subject.passes.push_back({trace.pass, trace.text});
    return subject;
  }

  void addKernel(const runner::Kernel& kernel, std::span<const runner::Trace> traces, const Target& target) {
    Subject& subject = add({.name = kernel.name,
                            .chip = target.chip,
                            .code = kernel.code,
                            .executableBytes = uint32_t(4 * kernel.code.size()),
                            .waveSize = kernel.waveSize,
                            .workgroupSize = {kernel.workgroupLimit, 1, 1},
                            .registers = kernel.registers,
                            .statistics = kernel.statistics,
                            .stages = WAVECC_KIND_KERNEL},
                           traces, target);
    subject.workgroupSize = kernel.requiredWorkgroupSize;
    for (ModuleLines& module : modules_)
      if (module.hasEntryPoint(kernel.name))
        subject.origins = originsOf(kernel.sourceMap, [&](uint32_t) -> ModuleLines& { return module; });
  }

  Options options_;
  std::vector<Target> targets_;
  runner::Compiler compiler_;
  report::Sources& sources_;
  std::vector<ModuleLines> modules_;
  std::vector<Subject> subjects_;
  std::string warnings_;
};

}  // namespace

std::vector<Subject> compileSubjects(const frontend::Input& first, const Options& options, report::Sources& sources) {
  if (holdsKernels(first)) return SubjectList(options, sources).ofKernels(first);
  if (!areAlternatives(options)) return SubjectList(options, sources).ofPipeline(first);

  std::vector<Subject> subjects;
  for (const std::string& path : options.inputs) {
    Options alone = options;
    alone.inputs = {path};
    std::vector<Subject> own = aboutFile(path, [&] {
      return SubjectList(alone, sources).ofPipeline(path == options.input ? first : frontend::readInput(path));
    });
    std::ranges::move(own, std::back_inserter(subjects));
  }
  return subjects;
}

}  // namespace wavecc::cli

// Subjects that come compiled, by wavecc or any other compiler.
#include <algorithm>

#include "analysis/program.h"
#include "analysis/statistics.h"
#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/report/subjects.h"
#include "cli/shaders/occupancy.h"
#include "cli/shaders/saved_shader.h"
#include "isa/encoding/decode.h"
#include "report/sources/debug_lines.h"
#include "target/registers.h"

namespace wavecc::cli {
namespace {

using report::Subject;

constexpr uint32_t kLocalIds = 3;

// Padding, and any constants after it, follow the last instruction that a wave can reach.
size_t wordsBeforePadding(const analysis::Program& code, std::span<const uint32_t> words) {
  size_t end = 0;
  for (const analysis::Block& block : code.blocks())
    if (block.isReachable) end = code.byteOffset(block.end - 1) / 4;
  const std::optional<isa::Decoded> last = isa::decode(code.chip(), words.subspan(end));
  return last ? end + last->words : words.size();
}

// Code without a descriptor is taken to be one wave, with the registers that it names.
Subject bareSubject(const Program& program) {
  const target::Chip& chip = *program.chip;
  const analysis::Program code(chip, program.waveSize, program.words);
  const analysis::Statistics counts = statisticsOf(code);
  const uint32_t vgprs = std::min<uint32_t>(allocatedVgprs(chip, program.waveSize, counts.vgprs), chip.limits.vgprs);
  return {.name = program.name.empty() ? "code" : program.name,
          .chip = &chip,
          .words = {program.words.begin(), program.words.begin() + wordsBeforePadding(code, program.words)},
          .resources = {program.waveSize, program.waveSize, vgprs, 0, allocatedSgprs(chip, counts.sgprs, false)},
          .vgprs = vgprs};
}

void describeLaunch(Subject& subject, const object::Kernel& kernel) {
  const target::Chip& chip = *subject.chip;
  const object::KernelDescriptor& descriptor = kernel.descriptor;
  const uint32_t waveSize = kernel.waveSize();
  const uint32_t asked = (target::rsrc1::kVgprBlocks.get(descriptor.rsrc1) + 1) * target::rsrc1::vgprBlock(waveSize);
  subject.vgprs = std::min<uint32_t>(allocatedVgprs(chip, waveSize, asked), chip.limits.vgprs);
  subject.launchedVgprs = kLocalIds;
  subject.workgroupSize = kernel.requiredWorkgroupSize.value_or(subject.workgroupSize);
  const auto [x, y, z] = subject.workgroupSize;
  subject.resources = resourcesOf(chip, waveSize, std::max(x ? x * y * z : kernel.maxWorkgroupSize, 1U),
                                  {.rsrc1 = descriptor.rsrc1,
                                   .rsrc3 = descriptor.rsrc3,
                                   .vgprs = subject.vgprs,
                                   .lds_bytes = roundUp(descriptor.ldsBytes, chip.limits.ldsGranule)});
  subject.scratchBytesPerWave = roundUp(descriptor.scratchBytesPerLane * waveSize, chip.limits.scratchGranule);
  subject.spilledSgprs = kernel.spilledSgprs;
  subject.spilledVgprs = kernel.spilledVgprs;
}

std::vector<Subject> subjectsOfObject(const frontend::Input& input, const Options& options, report::Sources& sources) {
  const object::CodeObject object = object::readCodeObject(bytesOf(input.bytes));
  bool hasLines = report::hasDebugLines(input.bytes);
  std::vector<Subject> subjects;
  for (const Program& function : functionsOf(object, options)) {
    Subject& subject = subjects.emplace_back(bareSubject(function));
    if (const object::Kernel* kernel = object.findKernel(function.name)) describeLaunch(subject, *kernel);
    const uint64_t address = std::ranges::find(object.symbols, function.name, &object::Symbol::name)->address;
    try {
      if (hasLines) subject.origins = readDebugLines(input.bytes, address, 4 * function.words.size(), sources);
    } catch (const Error& error) {
      printDiagnostics(diagnosticLine(input.path, "warning", error.what()));
      hasLines = false;
    }
  }
  return subjects;
}

std::vector<Subject> subjectsOf(const frontend::Input& input, const Options& options, report::Sources& sources) {
  if (!isCompiled(input, options)) failUsage("give either sources or machine code, and not both");
  refuseLateOptions(options.compiler);
  if (options.code.raw) return {bareSubject(rawProgram(input.bytes, options.target))};
  if (object::isElf(bytesOf(input.bytes))) return subjectsOfObject(input, options, sources);
  std::vector<Subject> subjects;
  for (const runner::Executable& executable : loadExecutables(input, options))
    subjects.push_back(subjectOf(executable));
  return subjects;
}

// The options as they are for one of the files.
Options optionsFor(const std::string& path, Options options) {
  const ReportOptions& wanted = options.report;
  const CompilerOptions& compiler = options.compiler;
  if (wanted.gpus.size() > 1 || wanted.waveSizes.size() > 1)
    failUsage("machine code is for one target; to compare several, give a file for each");
  if (wanted.passes || compiler.occupancy || compiler.maxSgprs || compiler.maxVgprs ||
      options.target.backEnd != TargetOptions().backEnd) {
    failUsage("--passes, --backend, --occupancy and limits on registers need a source, and {} is machine code", path);
  }
  if (!wanted.gpus.empty()) options.target.gpu = wanted.gpus[0];
  if (!wanted.waveSizes.empty()) options.target.waveSize = wanted.waveSizes[0];
  options.inputs = {path};
  return options;
}

}  // namespace

Subject subjectOf(const runner::Executable& executable) {
  const size_t words = std::min<size_t>(executable.executableBytes / 4, executable.code.size());
  uint32_t launched = executable.stages == WAVECC_KIND_KERNEL ? kLocalIds : 0;
  for (const wavecc_argument& each : executable.arguments)
    if (each.file == WAVECC_VGPR) launched = std::max(launched, each.first_register + each.register_count);
  return {.name = executable.name,
          .chip = target::findChip(executable.chip),
          .words = {executable.code.begin(), executable.code.begin() + words},
          .resources = resourcesOf(executable),
          .vgprs = executable.registers.vgprs,
          .launchedVgprs = launched,
          .scratchBytesPerWave = executable.registers.scratch_bytes_per_wave,
          .workgroupSize = executable.graphics ? std::array<uint32_t, 3>() : executable.workgroupSize,
          .sgprs = executable.registers.sgprs};
}

bool isCompiled(const frontend::Input& input, const Options& options) {
  return options.code.raw || isMachineCode(input);
}

std::vector<Subject> readSubjects(const frontend::Input& first, const Options& options, report::Sources& sources) {
  std::vector<Subject> subjects;
  for (const std::string& path : options.inputs) {
    aboutFile(path, [&] {
      const frontend::Input input = &path == options.inputs.data() ? first : frontend::readInput(path);
      for (Subject& subject : subjectsOf(input, optionsFor(path, options), sources))
        subjects.emplace_back(std::move(subject)).pipeline = path;
    });
  }
  return subjects;
}

}  // namespace wavecc::cli

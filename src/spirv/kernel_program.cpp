#include "spirv/kernel_program.h"

#include <algorithm>
#include <memory>

#include "spirv/kernel/kernel_reader.h"
#include "spirv/kernel/parameters.h"

namespace wavecc::spirv {
namespace {

// What the builder makes room for at first.
constexpr uint32_t kExpectedInstructions = 256;
// Each kernel starts with a table of pages for its module's ids.
constexpr uint32_t kIdsPerWork = 512;

}  // namespace

KernelLibrary::KernelLibrary(std::span<const uint32_t> words)
    : module_(std::construct_at(arena_.allocate<KernelModule>(1), words, std::span<const Specialization>(), arena_)) {}

KernelProgram::KernelProgram(Arena& arena, std::span<const std::span<const uint32_t>> modules,
                             const KernelOptions& options, LibrarySource* library)
    : linker_(std::construct_at(arena.allocate<Linker>(1), arena, options, library)),
      kernels_(arena),
      entryPoints_(arena) {
  if (modules.empty()) failInvalid(Origin::Unknown, "the program has no module");
  NameTable<bool> names(arena);
  for (uint32_t index = 0; index < modules.size(); ++index) {
    try {
      linker_->addModule(modules[index]);
      const Vector<KernelEntryPoint>& entries = linker_->module(index).entryPoints;
      for (uint32_t i = 0; i < entries.size(); ++i) {
        const std::string_view name = entries[i].name();
        if (!names.add(name, true)) entries[i].instruction.invalid("the kernel '{}' is defined twice", name);
        if (options.isLibrary && name.starts_with('_')) continue;
        kernels_.push({name, index});
        entryPoints_.push(i);
      }
    } catch (const Error& error) {
      if (modules.size() == 1) throw;
      throw Error(error.kind(), error.origin(), fmt::format("module {}: {}", index + 1, error.what()));
    }
  }
}

uint32_t KernelProgram::pointerBits() const { return linker_->pointerBits(); }
uint32_t KernelProgram::sourceVersion(uint32_t module) const { return linker_->module(module).sourceVersion; }
std::span<const ir::ProgramVariable> KernelProgram::variables() const { return linker_->listedVariables(); }
std::span<const std::string_view> KernelProgram::printfFormats() const { return linker_->printfFormats(); }

ir::Function KernelProgram::read(uint32_t kernel, ir::Shader& shader) {
  const uint32_t home = kernels_[kernel].module;
  const KernelModule& source = linker_->module(home);
  const KernelEntryPoint& entry = source.entryPoints[entryPoints_[kernel]];
  shader.stage = ir::Stage::Kernel;
  shader.floatMode = {.keepDenormals32 = !linker_->options.flushDenormals,
                      .keepSpecialValues = !linker_->options.relaxedMaths};
  shader.files = source.files;
  shader.lines = source.lines;

  KernelReader reader(*linker_, home, kExpectedInstructions, shader);
  KernelScope& scope = reader.scopeOf(home);
  reader.budget.spend(entry.instruction, kExpectedInstructions + source.module.idCount() / kIdsPerWork);
  reader.dominators.enter(Region::Global);
  reader.call(scope, entry.instruction, {home, entry.instruction[2]}, readKernelInterface(scope, entry));
  work_ += reader.budget.spent();
  if (work_ > kMaxProgramWork)
    entry.instruction.unsupported("the program is too large: its kernels take over {} units of work", kMaxProgramWork);
  return reader.builder.finish();
}

}  // namespace wavecc::spirv

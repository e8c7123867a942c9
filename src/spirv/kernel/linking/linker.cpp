#include "spirv/kernel/linking/linker.h"

#include <algorithm>
#include <memory>

namespace wavecc::spirv {

Linker::Linker(Arena& home, const KernelOptions& chosen, LibrarySource* library)
    : arena(home),
      options(chosen),
      variables(home),
      variableNumbers(home),
      modules_(home),
      librarySource_(library),
      definitions_(home),
      plans_(home),
      listed_(home),
      formats_(home),
      formatIds_(home) {}

void Linker::addModule(std::span<const uint32_t> words) {
  const uint32_t index = modules_.size();
  const KernelModule& added =
      *modules_.push(std::construct_at(arena.allocate<KernelModule>(1), words, options.specializations, arena));
  if (added.types.pointerBits() != pointerBits())
    failInvalid(Origin::Unknown, "its pointers have {} bits, and those of the first module {}",
                added.types.pointerBits(), pointerBits());
  for (const Linkage& linkage : added.linkages)
    if (linkage.type != spv::LinkageType::Import)
      addSymbol(linkage.name, {index, linkage.id}, linkage.type == spv::LinkageType::LinkOnceODR, linkage.origin);
  // llvm-spirv exports a function under the name of the entry point that wraps it.
  for (const KernelEntryPoint& entry : added.entryPoints)
    if (!added.exportNamed(entry.name()))
      addSymbol(entry.name(), {index, entry.instruction[2]}, false, entry.instruction.origin());
}

void Linker::addSymbol(std::string_view name, Symbol symbol, bool mayRepeat, Origin origin) {
  if (definitions_.add(name, {symbol, mayRepeat})) return;
  const Definition& first = *definitions_.find(name);
  if (mayRepeat || first.mayRepeat) return;
  // Users know a kernel by its own name, not by that of clang's twin.
  constexpr std::string_view kTwinPrefix = "__clang_ocl_kern_imp_";
  if (name.starts_with(kTwinPrefix)) name.remove_prefix(kTwinPrefix.size());
  failInvalid(origin, "the symbol '{}' is defined twice; module {} has it too", name, first.symbol.module + 1);
}

std::optional<Symbol> Linker::resolve(uint32_t importer, std::string_view name) const {
  if (importer == libraryIndex()) {
    const Linkage* linkage = library_->exportNamed(name);
    return linkage ? std::optional(Symbol{importer, linkage->id}) : std::nullopt;
  }
  const Definition* definition = definitions_.find(name);
  return definition ? std::optional(definition->symbol) : std::nullopt;
}

std::optional<Symbol> Linker::findInLibrary(const Instruction& user, std::string_view name) {
  if (!librarySource_) return std::nullopt;
  if (!library_) {
    const KernelModule& loaded = librarySource_->load(pointerBits()).module();
    if (loaded.types.pointerBits() != pointerBits())
      user.unsupported("the maths library has {}-bit pointers", loaded.types.pointerBits());
    library_ = &loaded;
  }
  return resolve(libraryIndex(), name);
}

const FunctionPlan& Linker::planOf(const Instruction& user, Symbol function) {
  if (const FunctionPlan* const* known = plans_.find(function.key())) return **known;
  const KernelModule& source = module(function.module);
  const Function& code = source.module.functions[source.module.functionNamed(user, function.id)];
  if (code.firstBlock == code.endBlock) user.invalid("the function %{} has no body", function.id);
  const FunctionPlan* plan = std::construct_at(arena.allocate<FunctionPlan>(1), source, code, flowSteps_, arena);
  return *(plans_[function.key()] = plan);
}

uint32_t Linker::list(uint32_t number) {
  const auto add = [&](LinkedVariable& variable) {
    if (!variable.listedAs) {
      variable.listedAs = listed_.size();
      listed_.push(variable.data);
    }
    return *variable.listedAs;
  };
  uint32_t next = listed_.size();
  const uint32_t index = add(variables[number]);
  for (; next < listed_.size(); ++next) {
    Vector<ir::ProgramVariable::Pointer> pointers(arena);
    pointers.append(listed_[next].pointers);
    for (ir::ProgramVariable::Pointer& pointer : pointers) pointer.variable = add(variables[pointer.variable]);
    listed_[next].pointers = pointers;
  }
  return index;
}

uint32_t Linker::addPrintfFormat(std::string_view text) {
  if (const uint32_t* id = formatIds_.find(text)) return *id;
  formats_.push(keep(arena, fmt::format("{}:{}", formats_.size() + 1, text)));
  formatIds_.add(formats_.back().substr(formats_.back().size() - text.size()), formats_.size());
  return formats_.size();
}

std::string_view keep(Arena& arena, std::string_view text) {
  char* copy = arena.allocate<char>(text.size());
  std::ranges::copy(text, copy);
  return {copy, text.size()};
}

}  // namespace wavecc::spirv

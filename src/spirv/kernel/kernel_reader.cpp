#include "spirv/kernel/kernel_reader.h"

#include <algorithm>
#include <memory>

#include "spirv/kernel/built_ins.h"
#include "spirv/kernel/flow/body_reader.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"
#include "spirv/kernel/memory/variables.h"
#include "spirv/kernel/parameters.h"

namespace wavecc::spirv {
namespace {

// A call takes about this much more stack than a construct.
constexpr uint32_t kLevelsPerCall = 4;
constexpr uint32_t kNameBytesPerWork = 32;

bool haveType(Context& context, const Instruction& user, std::span<const Value> scalars, const Type& type) {
  const auto fits = [&](const Slot& slot, Value value) { return slot.type == context.builder.typeOf(value); };
  return std::ranges::equal(context.slots(user, type), scalars, fits);
}

// A callee that only reads its copy needs one too: it may reach the original through another pointer.
void bindPointer(Context& callee, const Instruction& parameter, Pointer pointer) {
  if (hasAttribute(callee.module, parameter, spv::FunctionParameterAttribute::ByVal)) {
    const Type& type = callee.types.pointee(parameter, parameter[1]);
    const uint32_t alignment = pointeeAlignment(callee, parameter);
    const Pointer copy = makeLocal(callee, parameter, type.packedBytes, alignment);
    copyBytes(callee, parameter, copy, pointer, callee.builder.word(type.packedBytes), {.alignment = alignment},
              {.alignment = alignment});
    pointer = copy;
  }
  callee.define(parameter, pointer);
}

void bind(Context& callee, const Instruction& parameter, const Argument& argument) {
  if (argument.pointer) return bindPointer(callee, parameter, *argument.pointer);
  const Type& type = callee.resultType(parameter);
  if (!haveType(callee, parameter, argument.scalars, type)) parameter.invalid("its argument has another type");
  if (type.kind == Type::Kind::Pointer &&
      hasAttribute(callee.module, parameter, spv::FunctionParameterAttribute::ByVal))
    return bindPointer(callee, parameter, valueToKernelPointer(callee, parameter, type, argument.scalars[0]));
  callee.define(parameter, type, [&](uint32_t i) { return argument.scalars[i]; });
}

std::span<const Argument> argumentsOf(Context& context, const Instruction& call) {
  Vector<Argument> arguments(context.arena);
  for (uint32_t word = 4; word < call.size(); ++word) {
    const Pointer* pointer = context.knownPointer(call, call[word]);
    arguments.push({pointer ? std::span<const Value>() : context.object(call, word).scalars(), pointer});
  }
  return arguments.slice(0, arguments.size());
}

void defineResult(Context& context, const Instruction& call, std::span<const Value> result) {
  const Type& type = context.resultType(call);
  if (type.kind == Type::Kind::Void || !context.builder.reachable()) return;
  if (!haveType(context, call, result, type)) call.invalid("the function returns another type");
  context.define(call, {&type, result.data()});
}

}  // namespace

KernelScope::KernelScope(KernelReader& owner, uint32_t moduleIndex)
    : reader(owner),
      index(moduleIndex),
      source(owner.linker.module(moduleIndex)),
      context(source.module, source.types, owner.builder, owner.dominators, owner.budget),
      phis(context),
      savedResults(context.arena) {
  const bool isLibrary = index == owner.linker.libraryIndex();
  context.kernel = this;
  if (!isLibrary) context.specializations = owner.linker.options.specializations;
  // Front ends fuse what OpenCL C lets them, and say so with `mad`. The library relies on each rounding.
  context.relaxedMaths = owner.linker.options.relaxedMaths && !isLibrary;
  if (!context.relaxedMaths) context.floatFlags = ir::Flag::Exact;
}

KernelReader::KernelReader(Linker& program, uint32_t home, uint32_t expectedSize, ir::Shader& shader)
    : linker(program),
      builder(shader, program.options.effort, expectedSize),
      dominators(*shader.arena),
      budget(builder.function()),
      home_(home),
      scopes_(*shader.arena, program.libraryIndex() + 1, nullptr),
      active_(*shader.arena) {}

KernelScope& KernelReader::scopeOf(uint32_t module) {
  if (!scopes_[module])
    scopes_[module] = std::construct_at(builder.shader().arena->allocate<KernelScope>(1), *this, module);
  return *scopes_[module];
}

KernelReader::Nesting::Nesting(KernelReader& reader, const Instruction& user, uint32_t levels)
    : depth_(reader.depth_), levels_(levels) {
  if (depth_ > kMaxNesting) user.unsupported("constructs and calls nest more than {} deep", kMaxNesting);
  depth_ += levels;
}

std::string KernelReader::symbolName(Symbol symbol) const {
  const KernelModule& source = linker.module(symbol.module);
  if (const Linkage* linkage = source.linkageOf(symbol.id)) return std::string(linkage->name);
  const std::string_view name = source.nameOf(symbol.id);
  return name.empty() ? fmt::format("%{}", symbol.id) : std::string(name);
}

std::span<const Value> KernelReader::call(KernelScope& caller, const Instruction& in, Symbol callee,
                                          std::span<const Argument> arguments) {
  const Nesting nesting(*this, in, kLevelsPerCall);
  caller.context.spend(in, uint32_t(arguments.size()));
  const auto work = [&] { return inlineCall(in, callee, linker.planOf(in, callee), arguments); };
  if (callee.module == caller.index) return work();
  const Linkage* linkage = linker.module(callee.module).linkageOf(callee.id);
  return blaming(in, linkage ? linkage->name : "a kernel", work);
}

std::span<const Value> KernelReader::inlineCall(const Instruction& in, Symbol callee, const FunctionPlan& plan,
                                                std::span<const Argument> arguments) {
  if (std::ranges::find(active_, &plan) != active_.end())
    in.invalid("'{}' calls itself, and OpenCL does not allow recursion", symbolName(callee));
  const Vector<uint32_t>& parameters = plan.function.parameters;
  if (arguments.size() != parameters.size()) in.invalid("it needs {} arguments", parameters.size());

  // The callee's ids go out of scope when it returns, since the caller's next region does not descend from its own.
  KernelScope& scope = scopeOf(callee.module);
  const Region region = dominators.current();
  const Origin origin = builder.origin();
  dominators.enter(region);
  for (uint32_t i = 0; i < parameters.size(); ++i)
    bind(scope.context, scope.source.module.at(parameters[i]), arguments[i]);
  active_.push(&plan);
  const std::span<const Value> result = readBody(scope, plan);
  active_.pop();
  dominators.enter(region);
  builder.setOrigin(origin);
  return result;
}

void readKernelCall(Context& context, const Instruction& in) {
  KernelScope& scope = *context.kernel;
  Linker& linker = scope.reader.linker;
  std::optional callee = Symbol{scope.index, in[3]};
  const Function& function = context.module.functions[context.module.functionNamed(in, in[3])];
  if (const Linkage* linkage = scope.source.linkageOf(in[3]); linkage && function.firstBlock == function.endBlock) {
    context.spend(in, linkage->name.size() / kNameBytesPerWork);
    callee = linker.resolve(scope.index, linkage->name);
    if (!callee && readBuiltInCall(context, in, linkage->name)) return;
    if (!callee && linkage->name.starts_with("_Z")) callee = linker.findInLibrary(in, linkage->name);
    if (!callee) in.invalid("no module defines the function '{}'", linkage->name);
  }
  defineResult(context, in, scope.reader.call(scope, in, *callee, argumentsOf(context, in)));
}

bool libraryHas(Context& context, const Instruction& in, std::string_view name) {
  return context.kernel->reader.linker.findInLibrary(in, name).has_value();
}

std::span<const Value> callLibrary(Context& context, const Instruction& in, std::string_view name,
                                   std::span<const Argument> arguments) {
  KernelReader& reader = context.kernel->reader;
  const std::optional<Symbol> callee = reader.linker.findInLibrary(in, name);
  if (!callee) in.unsupported("it needs the function '{}' of the maths library", name);
  return reader.call(*context.kernel, in, *callee, arguments);
}

uint32_t addPrintfFormat(Context& context, std::string_view text) {
  return context.kernel->reader.linker.addPrintfFormat(text);
}

}  // namespace wavecc::spirv

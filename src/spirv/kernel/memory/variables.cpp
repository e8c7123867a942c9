#include "spirv/kernel/memory/variables.h"

#include <algorithm>
#include <utility>

#include "spirv/kernel/built_ins.h"
#include "spirv/kernel/kernel_reader.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"
#include "spirv/memory/placement.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using spv::StorageClass;

constexpr uint32_t kLargestAlignment = 1U << 16;

uint32_t generousAlignment(const Context& context, const Instruction& variable, const Type& type) {
  return std::max(pointeeAlignment(context, variable), std::min(kWidestAccess, std::bit_floor(type.packedBytes)));
}

// Writes a constant straight from the module to a variable's bytes.
class Initializer {
 public:
  Initializer(Context& context, ir::ProgramVariable& variable) : context_(context), variable_(variable) {}

  // The recursion follows the type, so it goes no deeper than types do.
  void write(const Instruction& user, uint32_t id, const Type& type, uint32_t offset) {
    const Instruction constant = context_.module.definition(user, id);
    if (!context_.module.isGlobal(constant)) user.invalid("%{} is not a constant", id);
    if (constant.opcode() == OpConstantNull || constant.opcode() == OpUndef) return;
    if (constant.opcode() == OpConstantComposite || constant.opcode() == OpSpecConstantComposite) {
      if (constant.size() - 3 != type.length || (!type.element && type.kind != Type::Kind::Struct))
        constant.invalid("it does not have the type of the variable that it initialises");
      context_.spend(constant, type.length / kConstituentsPerWork + 1);
      for (uint32_t i = 0; i < type.length; ++i)
        write(constant, constant[3 + i], type.part(i),
              offset + (type.element ? i * type.element->packedBytes : type.members[i].packedOffset));
    } else if (constant.opcode() == OpConstant && type.kind == Type::Kind::Scalar) {
      writeBits(offset, type.packedBytes, constant.literal(3, type.width()));
    } else if (constant.opcode() == OpSpecConstantOp && spv::Op(constant[3]) == OpConvertPtrToU) {
      writeComputed(constant, constant[4], type, offset);
    } else {
      writeComputed(user, id, type, offset);
    }
  }

 private:
  static constexpr uint32_t kConstituentsPerWork = 4;

  void writeComputed(const Instruction& user, uint32_t id, const Type& type, uint32_t offset) {
    context_.spend(user, kPointerWork);
    const Pointer* pointer = context_.knownPointer(user, id);
    if (pointer && pointer->kind == Pointer::Kind::ProgramVariable) {
      const uint32_t bytes = ir::bytesOf(context_.types.addressType());
      if (type.packedBytes != bytes) user.unsupported("an address in an initialiser must have the width of a pointer");
      variable_.pointers.push({offset, bytes, pointer->resource, signExtend(pointer->immediate, 32)});
      return;
    }
    const Object value = context_.objectNamed(user, id);
    if (value.size() != type.scalarCount || type.isAggregate() || type.holdsDescriptors)
      user.unsupported("%{} cannot initialise a variable of this type", id);
    const uint32_t bytes = (type.element ? *type.element : type).packedBytes;
    for (uint32_t i = 0; i < value.size(); ++i) {
      const std::optional<uint64_t> bits = context_.builder.constantOf(pointerToBits(context_, *value.type, value[i]));
      if (!bits) user.unsupported("the initialiser %{} is neither a number nor an address plus a number", id);
      writeBits(offset + i * bytes, bytes, *bits);
    }
  }

  void writeBits(uint32_t offset, uint32_t bytes, uint64_t bits) {
    if (variable_.contents.size() < offset + bytes) variable_.contents.resize(offset + bytes);
    std::memcpy(&variable_.contents[offset], &bits, bytes);
  }

  Context& context_;
  ir::ProgramVariable& variable_;
};

// An initialiser may name more variables. They wait their turn, so cycles and long chains need no recursion.
void initializePending(KernelReader& reader) {
  Linker& linker = reader.linker;
  if (std::exchange(reader.isInitializing, true)) return;
  for (uint32_t& next = linker.initializedCount; next < linker.variables.size(); ++next) {
    Context& context = reader.scopeOf(linker.variables[next].module).context;
    const Instruction variable = linker.variables[next].definition;
    ir::ProgramVariable data = linker.variables[next].data;
    if (hasInitializer(variable))
      Initializer(context, data).write(variable, variable[4], context.types.pointee(variable, variable[1]), 0);
    linker.variables[next].data = data;
  }
  reader.isInitializing = false;
}

bool startsAsZeros(const Module& module, const Instruction& variable) {
  const spv::Op initializer = hasInitializer(variable) ? module.definition(variable, variable[4]).opcode() : OpUndef;
  return initializer == OpUndef || initializer == OpConstantNull;
}

uint32_t numberOf(KernelReader& reader, const Instruction& user, Symbol symbol) {
  Linker& linker = reader.linker;
  if (const uint32_t* known = linker.variableNumbers.find(symbol.key())) return *known;
  const KernelScope& scope = reader.scopeOf(symbol.module);
  const Instruction variable = scope.source.module.definition(user, symbol.id, OpVariable);
  const Type& type = scope.source.types.pointee(variable, variable[1]);

  const Linkage* linkage = symbol.module == linker.libraryIndex() ? nullptr : scope.source.linkageOf(symbol.id);
  const bool isConstant = storageOf(variable) == StorageClass::UniformConstant ||
                          scope.source.module.decoration(symbol.id, spv::Decoration::Constant);
  const uint32_t alignment = generousAlignment(scope.context, variable, type);
  reserve(variable, "the program's variables", linker.variableBytes, type.packedBytes, alignment,
          kMaxProgramVariableBytes);
  if (isConstant || !startsAsZeros(scope.source.module, variable))
    reserve(variable, "the program's constant and initialised variables", linker.storedVariableBytes, type.packedBytes,
            alignment);
  linker.variables.push({symbol.module,
                         variable,
                         {.name = linkage ? linkage->name : std::string_view(),
                          .bytes = type.packedBytes,
                          .alignment = alignment,
                          .writable = !isConstant,
                          .contents = Vector<uint8_t>(linker.arena),
                          .pointers = Vector<ir::ProgramVariable::Pointer>(linker.arena)}});
  return linker.variableNumbers[symbol.key()] = linker.variables.size() - 1;
}

Pointer placeInProgram(KernelScope& scope, const Instruction& variable) {
  KernelReader& reader = scope.reader;
  const auto place = [&](Symbol symbol) {
    const uint32_t number = numberOf(reader, variable, symbol);
    initializePending(reader);
    return Pointer{.kind = Pointer::Kind::ProgramVariable,
                   .space = ir::Space::Global,
                   .marks = reader.linker.variables[number].data.writable ? Marks() : Mark::NonWritable,
                   .resource = number,
                   .alignment = reader.linker.variables[number].data.alignment};
  };
  const Linkage* linkage = scope.source.linkageOf(variable.result());
  if (!linkage || linkage->type == spv::LinkageType::Export) return place({scope.index, variable.result()});
  const std::optional<Symbol> symbol = reader.linker.resolve(scope.index, linkage->name);
  if (!symbol) variable.invalid("no module defines the variable '{}'", linkage->name);
  return KernelReader::blaming(variable, linkage->name, [&] { return place(*symbol); });
}

// Nothing initialises shared memory: OpenCL C has no way to ask for it.
Pointer placeShared(Context& context, const Instruction& variable) {
  if (hasInitializer(variable) && context.module.definition(variable, variable[4]).opcode() != OpUndef)
    variable.unsupported("a Workgroup variable of a kernel cannot have an initialiser");
  const Type& type = context.types.pointee(variable, variable[1]);
  const uint32_t offset = reserve(variable, "Workgroup variables", context.shader.sharedBytes, type.packedBytes,
                                  generousAlignment(context, variable, type));
  return {.space = ir::Space::Shared, .immediate = offset, .alignment = kWidestAccess};
}

}  // namespace

uint32_t pointeeAlignment(const Context& context, const Instruction& pointer) {
  uint32_t stated = context.module.decoration(pointer.result(), spv::Decoration::Alignment).value_or(1);
  if (stated == uint32_t(-128)) stated = 128;  // clang-22 takes it for a signed byte.
  if (!std::has_single_bit(stated) || stated > kLargestAlignment)
    pointer.unsupported("the alignment {} is not a power of two up to {}", stated, kLargestAlignment);
  return std::max(stated, context.types.pointee(pointer, pointer[1]).packedAlignment);
}

void declareLocal(Context& context, const Instruction& variable, const FunctionPlan& plan) {
  if (storageOf(variable) != StorageClass::Function)
    variable.invalid("a {} variable cannot be declared here", nameOf(storageOf(variable)));
  const Type& type = context.types.pointee(variable, variable[1]);
  Pointer pointer{.kind = Pointer::Kind::Variables, .declared = &type};
  if (plan.isPlain(variable.result())) {
    pointer.resource = context.builder.declare(type.scalar).index();
    for (uint32_t i = 1; i < paddedScalarCount(type); ++i) context.builder.declare(type.scalar);
  } else {
    const uint32_t bytes = std::max(type.packedBytes, plan.bytesOf(variable.result()));
    pointer = makeLocal(context, variable, bytes, generousAlignment(context, variable, type));
  }
  if (hasInitializer(variable)) storeAs(context, variable, pointer, context.object(variable, 4, type));
  context.define(variable, pointer);
}

void declareGlobal(Context& context, const Instruction& variable) {
  if (const std::optional<uint32_t> builtIn = context.module.decoration(variable.result(), spv::Decoration::BuiltIn))
    return context.define(variable, Pointer{.kind = Pointer::Kind::BuiltIn, .resource = *builtIn});
  switch (storageOf(variable)) {
    case StorageClass::Workgroup: return context.define(variable, placeShared(context, variable));
    case StorageClass::CrossWorkgroup:
    case StorageClass::UniformConstant: return context.define(variable, placeInProgram(*context.kernel, variable));
    default: variable.unsupported("a kernel cannot have a global {} variable", nameOf(storageOf(variable)));
  }
}

}  // namespace wavecc::spirv

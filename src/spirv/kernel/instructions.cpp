#include "spirv/kernel/instructions.h"

#include <algorithm>

#include "spirv/constants.h"
#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/kernel/kernel_reader.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"
#include "spirv/kernel/memory/variables.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

// Reading an operand of a constant takes about this much more stack than a construct.
constexpr uint32_t kLevelsPerConstant = 3;

void readLoad(Context& context, const Instruction& in) {
  uint32_t word = 4;
  const AccessOptions options = readMemoryOperands(in, word);
  context.define(in, loadAs(context, in, context.pointer(in, 3), context.resultType(in), options));
}

void readStore(Context& context, const Instruction& in) {
  uint32_t word = 3;
  const AccessOptions options = readMemoryOperands(in, word);
  storeAs(context, in, context.pointer(in, 1), context.object(in, 2), options);
}

void readCopy(Context& context, const Instruction& in) {
  const bool isSized = in.opcode() == OpCopyMemorySized;
  const Pointer& target = context.pointer(in, 1);
  const Pointer& source = context.pointer(in, 2);
  auto [targetOptions, sourceOptions] = readCopyOperands(in, isSized ? 4 : 3);
  for (AccessOptions* options : {&targetOptions, &sourceOptions})
    if (!isSized && !options->alignment) options->alignment = target.pointee->packedAlignment;
  // clang 22 states the alignment of the target alone, which by the specification is that of both.
  const bool isFromClang = isSized && isFromLlvmBackEnd(context.module);
  if (isFromClang) sourceOptions.alignment = provenAlignment(source);
  // It also writes this for a memmove between two storage classes, one of which may be the generic one.
  const auto storage = [&](uint32_t word) {
    return context.resultType(context.module.definition(in, in[word])).storage;
  };
  const bool mayBeMove = isFromClang && storage(1) != storage(2);
  const Value bytes = isSized ? context.scalar(in, 3, Category::Integer)
                              : context.builder.word(exactBytes(in, target.pointee->packedBytes));
  copyBytes(context, in, target, source, bytes, targetOptions, sourceOptions, mayBeMove);
}

// Without optimisation, clang marks every function so.
bool isInUninlinedFunction(const Module& module, const Instruction& in) {
  const auto after = std::ranges::upper_bound(module.functions, in.offset(), {}, &Function::offset);
  return after != module.functions.begin() &&
         (module.at(std::prev(after)->offset)[3] & uint32_t(spv::FunctionControlMask::DontInline));
}

// clang 22 makes one mask of a truncation and an extension, and leaves its operand too wide. In optimised code, that
// comes of an integer of an odd width, and the mask is wrong too.
void readMask(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Category::Integer);
  const Object wide = context.numbers(in, 3, Category::Integer, type.scalarCount);
  if (wide.type->width() <= type.width() || !isInUninlinedFunction(context.module, in))
    return readInstruction(context, in);
  const Object mask = context.numbers(in, 4, Category::Integer, type.scalarCount, type.width());
  ir::Builder& builder = context.builder;
  context.define(in, type,
                 [&](uint32_t i) { return builder.emit(ir::Op::And, resize(builder, wide[i], type.scalar), mask[i]); });
}

void readSizeOf(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in, Category::Integer, 1);
  const uint32_t bytes = exactBytes(in, context.pointer(in, 3).pointee->packedBytes);
  context.defineScalar(in, type, context.builder.constant(type.scalar, bytes));
}

void readNull(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const std::span<const Slot> slots = context.slots(in, type);
  context.define(in, type, [&](uint32_t i) {
    const bool isPointer = slots[i].leaf->kind == Type::Kind::Pointer;
    return isPointer ? nullPointer(context, *slots[i].leaf) : context.builder.constant(slots[i].type, 0);
  });
}

void readConstantOperation(Context& context, const Instruction& in) {
  context.spend(in, in.size());
  const Instruction named = instructionNamedBy(context.arena, in);
  if (readKernelPointerInstruction(context, named)) return;
  if (!isFoldable(named.opcode())) in.unsupported("{} is not supported in a constant", nameOf(named.opcode()));
  readInstruction(context, named);
}

}  // namespace

void readKernelInstruction(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpLoad: return readLoad(context, in);
    case OpStore: return readStore(context, in);
    case OpCopyMemory:
    case OpCopyMemorySized: return readCopy(context, in);
    case OpFunctionCall: return readKernelCall(context, in);
    case OpBitwiseAnd: return isFromLlvmBackEnd(context.module) ? readMask(context, in) : readInstruction(context, in);
    case OpSizeOf: return readSizeOf(context, in);
    case OpLifetimeStart:
    case OpLifetimeStop: return;
    case OpArrayLength:
    case OpImageTexelPointer: in.invalid("a kernel cannot use it");
    default:
      if (!readKernelPointerInstruction(context, in)) readInstruction(context, in);
  }
}

std::optional<Object> recallKernelId(Context& context, const Instruction& user, const Instruction& definition) {
  if (!context.module.isGlobal(definition)) {
    const ir::Variable* first =
        definition.size() > 2 ? context.kernel->savedResults.find(definition.result()) : nullptr;
    if (!first || definition.opcode() == OpLabel)
      user.invalid("it uses an {} that is not a value whose definition dominates this use",
                   nameOf(definition.opcode()));
    const Type& type = context.resultType(definition);
    Value* values = context.allocate(user, type);
    for (uint32_t i = 0; i < type.scalarCount; ++i) values[i] = context.builder.read(*first + i);
    return Object{&type, values};
  }

  const KernelReader::Nesting nesting(context.kernel->reader, user, kLevelsPerConstant);
  switch (definition.opcode()) {
    case OpVariable: declareGlobal(context, definition); break;
    case OpConstantNull: readNull(context, definition); break;
    case OpSpecConstantOp: readConstantOperation(context, definition); break;
    default: readConstant(context, user, definition);
  }
  return std::nullopt;
}

}  // namespace wavecc::spirv

#include "spirv/reader.h"

#include <algorithm>

#include "spirv/constants.h"
#include "spirv/control/function_reader.h"
#include "spirv/graphics/interface.h"
#include "spirv/graphics/invariance.h"
#include "spirv/instructions/families.h"
#include "spirv/module/settings.h"
#include "spirv/module/source_lines.h"

namespace wavecc::spirv {
namespace {

// In real shaders, an IR instruction is made for about this many words.
constexpr uint32_t kWordsPerInstruction = 8;

void readDeclarations(Context& context, Types& types) {
  for (const uint32_t offset : context.module.declarations) {
    const Instruction in = context.module.at(offset);
    if (in.opcode() == spv::Op::OpSpecConstantOp) {
      readSpecConstantOp(context, in);
    } else if (in.opcode() == kOpTypeCooperativeMatrix) {
      readCooperativeMatrixType(context, types, in);
    } else {
      types.declare(in, in.opcode() == spv::Op::OpTypeArray ? context.integerConstant(in, 3) : 0);
    }
  }
}

std::array<uint64_t, 3> declaredWorkgroupSize(Context& context, const Settings& settings) {
  const Instruction& entry = settings.entryPoint;
  const uint32_t id = context.module.workgroupSizeId;
  // A constant that is decorated as the built-in overrides the execution mode.
  if (id && context.module.definition(entry, id).opcode() != spv::Op::OpVariable) {
    const Object size = context.objectNamed(entry, id);
    if (size.type->category != Category::Integer || size.size() != 3)
      entry.invalid("the WorkgroupSize %{} must be a vector of 3 integers", id);
    const auto dimension = [&](uint32_t axis) { return context.builder.constantOf(size[axis]).value_or(0); };
    return {dimension(0), dimension(1), dimension(2)};
  }
  if (!settings.localSize) entry.invalid("it has no LocalSize");
  const Instruction& mode = *settings.localSize;
  if (spv::ExecutionMode(mode[2]) == spv::ExecutionMode::LocalSize) return {mode[3], mode[4], mode[5]};
  return {context.integerConstant(mode, 3), context.integerConstant(mode, 4), context.integerConstant(mode, 5)};
}

}  // namespace

ir::Function read(std::span<const uint32_t> words, const ReadOptions& options, ir::Shader& shader) {
  Module module(words, *shader.arena);
  // Lines come first, so that the caller can place any later error in the source.
  readSourceLines(module, shader);
  const Settings settings = readSettings(module, options, *shader.arena);
  shader.stage = settings.stage;
  shader.graphics = settings.graphics;
  if (shader.graphics) shader.graphics->hasInvariants = markInvariants(module, *shader.arena);
  shader.floatMode = settings.floatMode;

  ir::Builder builder(shader, options.effort,
                      std::min(module.size() / kWordsPerInstruction, ir::limits::kInputInstructions));
  Types types(module, *shader.arena);
  Dominators dominators(*shader.arena);
  Budget budget(builder.function());
  Context context(module, types, builder, dominators, budget);
  context.specializations = options.specializations;
  context.vulkanMemoryModel = settings.vulkanMemoryModel;
  context.discardDemotes = options.discardDemotes;
  context.matrixLayout = options.matrixLayout;
  readDeclarations(context, types);
  std::optional<Interface> interface;
  if (shader.graphics) {
    context.interface = &interface.emplace(context, settings.entryPoint, settings.captures);
  } else {
    shader.workgroupSize = checkedWorkgroupSize(settings.entryPoint, declaredWorkgroupSize(context, settings));
  }
  context.storage.declareGlobals(settings.entryPoint);
  FunctionReader(context).readEntryPoint(settings.entryPoint);
  if (interface) interface->finish();
  return context.builder.finish();
}

}  // namespace wavecc::spirv

#include "ir/verify/stages.h"

#include <algorithm>

#include "ir/graphics.h"

namespace wavecc::ir {
namespace {

bool belongsIn(Op op, Stage stage) {
  switch (op) {
    case Op::Input:
    case Op::Output: return true;
    case Op::ReadOutput: return stage == Stage::TessellationControl;
    case Op::EmitVertex:
    case Op::EndPrimitive: return stage == Stage::Geometry;
    default: return stage == Stage::Fragment;
  }
}

std::string_view findPlaceFault(const Function& function, const Instruction& access) {
  const Shader& shader = *function.shader;
  const bool isInput = access.op == Op::Input || access.op == Op::Interpolate;
  const Vector<Varying>& declared = isInput ? shader.graphics->inputs : shader.graphics->outputs;
  const Varying* varying = std::ranges::find(declared, access.immediate, &Varying::place);
  if (varying == declared.end()) return "the stage does not declare that place";
  const Type type = access.op == Op::Output ? function[access.data()].type : access.type;
  if ((type == Type::B16) != (varying->bits == 16)) return "the place has another width";
  if (access.op == Op::Interpolate || function.constantOf(access.offset()) == 0) return {};
  const bool isMemory = isInput ? shader.stage != Stage::Vertex && shader.stage != Stage::Fragment
                                : shader.stage == Stage::TessellationControl;
  if (!isMemory) return "it takes no offset in this stage";
  return varying->indexed ? "" : "only an indexed place takes an offset";
}

}  // namespace

std::string_view findStageFault(const Function& function, const Instruction& instruction) {
  const Op op = instruction.op;
  if (!function.shader->graphics || !belongsIn(op, function.shader->stage)) return "this stage cannot have it";
  switch (op) {
    case Op::EmitVertex:
    case Op::EndPrimitive: return instruction.immediate < kStreams ? "" : "there is no such stream";
    case Op::Discard: return instruction.immediate <= unsigned(Discard::Terminate) ? "" : "there is no such kind";
    default: return op <= Op::Interpolate ? findPlaceFault(function, instruction) : "";
  }
}

}  // namespace wavecc::ir

// What only graphics stages do. LLVM decides by itself where helper lanes run: wherever a marked value needs them.
#include "abi/hardware_numbers.h"
#include "backend/lane_patterns.h"
#include "ir/hardware.h"
#include "isa/dpp.h"
#include "isa/opcode.h"
#include "llvm/text/translation.h"

namespace wavecc::llvm {
namespace {

using backend::kDifferences;
using ir::Op;
using ir::Value;
using isa::dpp::quadPermute;

// In the order of ir::Packing.
constexpr const char* kPackings[] = {"pkrtz", "pknorm.u16", "pknorm.i16", "pk.u16", "pk.i16"};

Term derivative(Translation& to, const ir::Instruction& instruction) {
  const Term value = to.use(instruction.operands[0]);
  const Term dword = to.cast("zext", value, "i32");
  const auto from = [&](uint32_t pattern) {
    return to.as(to.cast("trunc", swizzleQuad(to, dword, pattern), value.type), floatType(instruction.type));
  };
  const auto [minuend, subtrahend] = kDifferences[instruction.immediate % std::size(kDifferences)];
  const Term first = from(minuend);
  return to.binary("fsub", first, from(subtrahend));
}

Term parameter(Translation& to, const ir::Instruction& instruction) {
  const auto which = std::bit_cast<ir::Parameter>(instruction.immediate);
  const Terms place = {word(which.dword % 4), word(which.dword / 4), to.use(instruction.operands[0])};
  const auto interpolate = [&](const char* name, Terms operands) {
    operands.insert(operands.end(), place.begin(), place.end());
    return to.call("float", name, operands);
  };
  const bool loadsQuads = isa::hasOpcode(to.chip, isa::Opcode::lds_param_load);
  if (instruction.op == Op::LoadParameter) {
    const unsigned vertex = which.vertex;
    if (!loadsQuads) return interpolate("amdgcn.interp.mov", {word((vertex + 2) % 3)});
    const Term quad = to.as(interpolate("amdgcn.lds.param.load", {}), "i32");
    return to.call("i32", "amdgcn.strict.wqm", {swizzleQuad(to, quad, quadPermute(vertex, vertex, vertex, vertex))});
  }
  const Term i = to.useFloat(instruction.operands[1]);
  const Term j = to.useFloat(instruction.operands[2]);
  if (!loadsQuads) return interpolate("amdgcn.interp.p2", {interpolate("amdgcn.interp.p1", {i}), j});
  const Term quad = interpolate("amdgcn.lds.param.load", {});
  return to.call("float", "amdgcn.interp.inreg.p2",
                 {quad, j, to.call("float", "amdgcn.interp.inreg.p10", {quad, i, quad})});
}

Term packPair(Translation& to, const ir::Instruction& instruction) {
  const auto packing = ir::Packing(instruction.immediate);
  const auto source = [&](Value value) { return packing <= ir::Packing::Snorm ? to.useFloat(value) : to.use(value); };
  return to.call(packing == ir::Packing::HalfTowardsZero ? "<2 x half>" : "<2 x i16>",
                 std::string("amdgcn.cvt.") + kPackings[instruction.immediate % std::size(kPackings)],
                 {source(instruction.operands[0]), source(instruction.operands[1])});
}

void addExport(Translation& to, const ir::Instruction& instruction) {
  const auto what = std::bit_cast<ir::Export>(instruction.immediate);
  const bool hasFlags = to.chip.has(target::Feature::ExportFlags);
  const bool isCompressed = hasFlags && what.packed;
  const uint32_t enabled = isCompressed ? (what.dwords & 1) * 0b11 | (what.dwords & 2) * 0b110 : what.dwords;
  const Terms dwords = to.useDwords(instruction.operands[0]);
  Terms operands = {word(what.target), word(enabled)};
  for (unsigned i = 0; i < (isCompressed ? 2 : 4); ++i)
    operands.push_back(to.as(dwords[i], isCompressed ? "<2 x i16>" : "float"));
  operands.insert(operands.end(), {truth(what.done), truth(what.done && to.shader.stage == ir::Stage::Fragment)});
  to.call("void", isCompressed ? "amdgcn.exp.compr" : "amdgcn.exp", operands);
}

void keepLanes(Translation& to, Value condition) {
  const Op kind = to.ir[condition].op;
  to.hasHelpers &= kind == Op::AnyInQuad;
  if (kind == Op::WholeQuads) return;
  // Within a block, LLVM moves and merges operations across lanes as if a kill changed nothing. So it gets its own.
  const std::string before = to.newLabel(), after = to.newLabel();
  if (to.worksAcrossLanes) {
    to.branch(to.compare("icmp ne", to.hideInSgprs(word(1)), word(0)), before, after);
    to.place(before);
  }
  to.call("void", "amdgcn.kill", {to.use(condition)});
  if (to.worksAcrossLanes) to.place(after);
}

// A turn begins and ends with adding zero to the first counter. Only the second lets the next workgroup in.
// LLVM 22 selects an atomicrmw in the global data share, and then crashes for want of its encoding.
Term addToCounter(Translation& to, const ir::Instruction& instruction) {
  return to.let("i32",
                R"ir(call i32 asm sideeffect "ds_add_rtn_u32 $0, $1, $2 offset:{} gds\0As_waitcnt lgkmcnt(0)", )ir"
                R"ir("=v,v,v,{{m0}},~{{memory}}"(i32 0, {}, i32 {}))ir",
                instruction.immediate, to.use(instruction.operands[0]), abi::kGlobalDataShareBytes);
}

void passTurn(Translation& to, const ir::Instruction& instruction) {
  constexpr uint32_t kOneDword = 1 << 24;
  constexpr uint32_t kMonotonic = 2;
  const Term ends = truth(instruction.op == Op::EndTurn);
  const Term id = to.cast("inttoptr", to.use(instruction.operands[0]), "ptr addrspace(2)");
  to.add(R"(fence syncscope("workgroup") acq_rel)");
  to.call("i32", "amdgcn.ds.ordered.add",
          {id, word(0), word(kMonotonic), word(0), truth(true), word(kOneDword), ends, ends});
  to.add(R"(fence syncscope("workgroup") acq_rel)");
}

}  // namespace

Term translateGraphics(Translation& to, const ir::Instruction& instruction) {
  const Value operand = instruction.operands[0];
  switch (instruction.op) {
    case Op::Derivative: return derivative(to, instruction);
    case Op::WholeQuads: to.hasHelpers = !to.joinedAt; return to.call("i1", "amdgcn.ps.live", {});
    case Op::KeepLanes: keepLanes(to, operand); break;
    case Op::AnyInQuad: return to.call("i1", "amdgcn.wqm.vote", {to.use(operand)});
    case Op::LoadParameter:
    case Op::BlendParameter: return parameter(to, instruction);
    case Op::PackPair: return packPair(to, instruction);
    case Op::LoadRecord:
    case Op::StoreRecord: return translateRecordAccess(to, instruction);
    case Op::Export: addExport(to, instruction); break;
    case Op::SendMessage: return to.call("void", "amdgcn.s.sendmsg", {word(instruction.immediate), to.use(operand)});
    case Op::AddToCounter: return addToCounter(to, instruction);
    case Op::TakeTurn:
    case Op::EndTurn: passTurn(to, instruction); break;
    // These are part of the function's entry and exit.
    case Op::AllLanes:
    case Op::PassOn:
    case Op::Jump: break;
    default: failToTranslate(instruction);
  }
  return {};
}

}  // namespace wavecc::llvm

#include "llvm/text/convention.h"

#include <algorithm>

#include "abi/hardware_numbers.h"
#include "ir/hardware.h"
#include "isa/opcode.h"
#include "llvm/symbols.h"
#include "support/bits.h"
#include "target/registers.h"

namespace wavecc::llvm {
namespace {

using ir::Op;

constexpr uint32_t kImplicitSgprs = 2;
// Below these, LLVM's allocator gives up on ordinary shaders.
constexpr uint32_t kFewestSgprs = 48;
constexpr uint32_t kFewestVgprs = 32;
constexpr uint32_t kSpareVgprs = 8;

const char* denormalMode(bool keeps) { return keeps ? "ieee" : "preserve-sign"; }

// LLVM keeps what it computes in inactive lanes out of every VGPR that a parameter or a result has, cannot spill it,
// and crashes if it does not fit.
uint32_t wholeWaveVgprs(const Translation& to) {
  constexpr uint32_t kForReductions = 16, kForDualSources = 24;
  const bool loadsQuads = isa::hasOpcode(to.chip, isa::Opcode::lds_param_load);
  uint32_t inputs = 0, reductions = 0, sources = 0;
  for (const ir::Instruction& each : to.ir.instructions) {
    inputs += loadsQuads && (each.op == Op::LoadParameter || each.op == Op::BlendParameter);
    if (each.op >= Op::Reduce && each.op <= Op::ExclusiveScan) reductions = kForReductions;
    if (each.op == Op::WholeQuads && ir::Since(each.immediate) == ir::Since::Here) sources = kForDualSources;
  }
  return inputs + reductions + sources;
}

}  // namespace

Convention::Convention(Translation& to, const abi::Arguments& arguments, const backend::Options& options)
    : to_(to), arguments_(arguments), options_(options), parameters_(backend::launchRegisters(arguments)) {
  const abi::Argument* offset = std::ranges::find(arguments, abi::ArgumentKind::ScratchOffset, &abi::Argument::kind);
  if (offset == arguments.end()) return;
  scratchOffset_ = offset;
  if (offset->firstRegister + 1U == parameters_.sgprs) --parameters_.sgprs;
}

bool Convention::has(Op op) const { return std::ranges::count(to_.ir.instructions, op, &ir::Instruction::op) != 0; }

void Convention::enter() {
  if (has(Op::AllLanes)) to_.call("void", "amdgcn.init.exec", {{"i64", "-1"}});
  const Term pointer = to_.call("ptr addrspace(4)", "amdgcn.implicit.buffer.ptr", {});
  // LLVM takes the pointer to be aligned, but the registers may hold any argument.
  firstSgprs_ = to_.split(to_.hideInSgprs(to_.cast("ptrtoint", pointer, "i64")), kImplicitSgprs);
  if (to_.shader.scratchBytes) to_.scratch = to_.declare(fmt::format("[{} x i8]", to_.shader.scratchBytes));
  if (!has(Op::ConstantAddress) && !has(Op::DataAddress)) return;
  // LLVM would feel free to repeat its own intrinsic elsewhere.
  to_.programCounter = to_.let("i64", R"(call i64 asm sideeffect "s_getpc_b64 $0", "=s"())");
  if (to_.chip.has(target::Erratum::ShortProgramCounter))
    to_.programCounter = to_.binary("ashr", to_.binary("shl", to_.programCounter, word(16)), word(16));
}

Term Convention::sgpr(unsigned number) {
  using namespace target::trap_temporaries;
  const auto field = [&](const char* name, BitField place) {
    return to_.binary("shl", to_.call("i32", name, {}), word(place.shift));
  };
  switch (number) {
    case kWorkgroupIdX: return to_.call("i32", "amdgcn.workgroup.id.x", {});
    case kWaveInfo: return field("amdgcn.wave.id", kWaveIndex);
    case kWorkgroupIdsYz: {
      const Term y = to_.binary("and", field("amdgcn.workgroup.id.y", kWorkgroupIdY), word(kWorkgroupIdY.largest()));
      return to_.binary("or", y, field("amdgcn.workgroup.id.z", kWorkgroupIdZ));
    }
    default: return number < kImplicitSgprs ? firstSgprs_[number] : Term{"i32", fmt::format("%s{}", number)};
  }
}

Term Convention::argument(const ir::Instruction& instruction) {
  const abi::Argument& argument = arguments_[instruction.immediate];
  Terms dwords;
  for (unsigned i = 0; i < ir::dwordsOf(instruction.type); ++i) {
    const unsigned number = argument.firstRegister + i;
    dwords.push_back(argument.isVgpr() ? Term{"i32", fmt::format("%v{}", number)} : sgpr(number));
  }
  return to_.join(dwords);
}

// LLVM returns integers in SGPRs and floats in VGPRs, in order, and runs off the end of its code.
void Convention::leave() {
  const ir::Instruction* jump = std::ranges::find(to_.ir.instructions, Op::Jump, &ir::Instruction::op);
  if (jump == to_.ir.instructions.end()) return to_.add("ret void");

  const backend::RegisterCounts passed = backend::launchRegisters(*options_.handedOn);
  nextPartSgpr_ = roundUp(passed.sgprs, 2);
  Terms results(*nextPartSgpr_, {"i32", "undef"});
  std::ranges::copy(to_.useDwords(jump->operands[0]), std::back_inserter(results));
  const size_t firstVgpr = results.size();
  results.resize(firstVgpr + passed.vgprs, {"float", "undef"});
  for (const ir::Instruction& instruction : to_.ir.instructions) {
    if (instruction.op != Op::PassOn) continue;
    const abi::Argument& argument = (*options_.handedOn)[instruction.immediate];
    auto result = results.begin() + std::ptrdiff_t(argument.firstRegister + (argument.isVgpr() ? firstVgpr : 0));
    for (const Term& dword : to_.useDwords(instruction.operands[0])) {
      *result = to_.as(dword, result->type);
      ++result;
    }
  }

  std::vector<std::string> types;
  for (const Term& result : results) types.push_back(result.type);
  resultType_ = fmt::format("{{{}}}", fmt::join(types, ", "));
  Term all{resultType_, "undef"};
  for (size_t i = 0; i < results.size(); ++i) all = to_.let(resultType_, "insertvalue {}, {}, {}", all, results[i], i);
  to_.add("ret {}", all);
}

// Among the stages before the rasteriser, only the place of the scratch offset matters.
const char* Convention::callingConvention() const {
  if (to_.shader.stage <= ir::Stage::Kernel) return "amdgpu_cs";
  if (to_.shader.stage == ir::Stage::Fragment) return "amdgpu_ps";
  return !scratchOffset_ || scratchOffset_->firstRegister == abi::kMergedScratchOffset ? "amdgpu_gs" : "amdgpu_vs";
}

std::string Convention::attributes() const {
  const ir::Shader& shader = to_.shader;
  std::string text = "nounwind";
  const auto add = [&](const char* name, const auto& value) { text += fmt::format(R"( "{}"="{}")", name, value); };
  add("amdgpu-flat-work-group-size", fmt::format("1,{}", shader.workgroupLanes()));
  add("denormal-fp-math", denormalMode(shader.floatMode.keepDenormals16And64));
  add("denormal-fp-math-f32", denormalMode(shader.floatMode.keepDenormals32));
  if (to_.chip.has(target::Feature::IeeeModeBit)) add("amdgpu-ieee", shader.stage == ir::Stage::Kernel);
  if (options_.sgprLimit) add("amdgpu-num-sgpr", std::max(options_.sgprLimit, kFewestSgprs));
  if (options_.vgprLimit) {
    const uint32_t results = options_.handedOn ? backend::launchRegisters(*options_.handedOn).vgprs : 0;
    const uint32_t needed = std::max(parameters_.vgprs, results) + wholeWaveVgprs(to_) + kSpareVgprs;
    add("amdgpu-num-vgpr", std::max({options_.vgprLimit, kFewestVgprs, needed}));
  }
  if (has(Op::AddToCounter)) add("amdgpu-gds-size", abi::kGlobalDataShareBytes);
  if (shader.stage != ir::Stage::Fragment) return text;

  // The hardware packs the inputs that the shader reads, so LLVM must skip none.
  add("InitialPSInputAddr", 0xffffff);
  // These choose the export with which a wave ends early.
  const bool endsWithDepth = std::ranges::any_of(to_.ir.instructions, [](const ir::Instruction& each) {
    return each.op == Op::KeepLanes && std::bit_cast<ir::Export>(each.immediate).target == ir::Export::Depth;
  });
  add("amdgpu-color-export", int{!endsWithDepth});
  add("amdgpu-depth-export", int{endsWithDepth});
  return text;
}

std::string Convention::heading() const {
  std::vector<std::string> list;
  for (uint32_t i = kImplicitSgprs; i < parameters_.sgprs; ++i) list.push_back(fmt::format("i32 inreg %s{}", i));
  for (uint32_t i = 0; i < parameters_.vgprs; ++i) list.push_back(fmt::format("i32 %v{}", i));
  return fmt::format("define {} {} @{}({}) {}", callingConvention(), resultType_, kFunctionSymbol,
                     fmt::join(list, ", "), attributes());
}

}  // namespace wavecc::llvm

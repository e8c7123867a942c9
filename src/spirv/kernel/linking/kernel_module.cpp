#include "spirv/kernel/linking/kernel_module.h"

#include "spirv/constants.h"
#include "spirv/module/source_lines.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

// Capabilities are not checked: each instruction that is not supported is refused if a kernel reaches it.
uint32_t pointerBitsOf(const Module& module) {
  for (const uint32_t offset : module.settings) {
    const Instruction in = module.at(offset);
    if (in.opcode() != OpMemoryModel) continue;
    const auto addressing = spv::AddressingModel(in[1]);
    if (addressing == spv::AddressingModel::Physical32) return 32;
    if (addressing == spv::AddressingModel::Physical64) return 64;
    in.invalid("a module of kernels must have physical addresses, not {}", nameOf(addressing));
  }
  failInvalid(Origin::Unknown, "the module has no OpMemoryModel");
}

void readExecutionMode(const Instruction& in, KernelEntryPoint& entry) {
  using enum spv::ExecutionMode;
  switch (const auto mode = spv::ExecutionMode(in[2])) {
    case LocalSize:
    case LocalSizeId: entry.size = in; break;
    case LocalSizeHint:
    case LocalSizeHintId: entry.sizeHint = in; break;
    case VecTypeHint: entry.vectorTypeHint = in; break;
    // Every kernel is compiled as these ask.
    case ContractionOff:
    case DenormPreserve:
    case SignedZeroInfNanPreserve:
    case RoundingModeRTE: break;
    default: in.unsupported("the execution mode {} is not supported", nameOf(mode));
  }
}

// Evaluates the lengths of arrays. Types outlive any kernel, so it has a builder of its own.
class LengthReader {
 public:
  LengthReader(const Module& module, const Types& types, std::span<const Specialization> specializations)
      : shader_(arena_),
        builder_(shader_, ir::Effort::FoldConstants),
        dominators_(arena_),
        budget_(builder_.function()),
        context_(module, types, builder_, dominators_, budget_) {
    context_.specializations = specializations;
  }

  // `declared` is the declarations before the array, of which this has seen some already.
  uint64_t read(const Instruction& array, std::span<const uint32_t> declared) {
    for (; next_ < declared.size(); ++next_)
      if (const Instruction in = context_.module.at(declared[next_]); isArithmetic(in))
        readSpecConstantOp(context_, in);
    return context_.integerConstant(array, 3);
  }

 private:
  bool isArithmetic(const Instruction& in) const {
    return in.opcode() == OpSpecConstantOp && context_.resultType(in).category != Category::None &&
           spv::Op(in[3]) != OpConvertPtrToU;
  }

  Arena arena_;
  ir::Shader shader_;
  ir::Builder builder_;
  Dominators dominators_;
  Budget budget_;
  Context context_;
  size_t next_ = 0;
};

}  // namespace

KernelModule::KernelModule(std::span<const uint32_t> words, std::span<const Specialization> specializations,
                           Arena& arena)
    : module(words, arena),
      types(module, arena, pointerBitsOf(module)),
      entryPoints(arena),
      linkages(arena),
      files(arena),
      lines(arena),
      linkageIndices_(arena),
      exportIndices_(arena),
      names_(arena),
      parameterNotes_(arena) {
  readEntryPoints(arena);
  readLinkages();
  if (!entryPoints.empty()) {
    readNames();
    ir::Shader holder(arena);
    readSourceLines(module, holder);
    files = holder.files;
    lines = holder.lines;
  }
  declareTypes(specializations);
}

void KernelModule::readEntryPoints(Arena& arena) {
  HashMap<uint32_t> indices(arena);  // By the id of the function.
  for (const uint32_t offset : module.settings) {
    const Instruction in = module.at(offset);
    if (in.opcode() == OpEntryPoint) {
      if (const auto model = spv::ExecutionModel(in[1]); model != spv::ExecutionModel::Kernel)
        in.invalid("a module of kernels cannot have a {} entry point", spirv::nameOf(model));
      indices[in[2]] = entryPoints.size();
      entryPoints.push({in});
    } else if (in.opcode() == OpExecutionMode || in.opcode() == OpExecutionModeId) {
      if (const uint32_t* index = indices.find(in[1])) readExecutionMode(in, entryPoints[*index]);
    }
  }
}

void KernelModule::readLinkages() {
  for (const uint32_t offset : module.linkages) {
    const Instruction in = module.at(offset);
    const Linkage linkage{in.string(3), in[1], spv::LinkageType(in[in.size() - 1]), in.origin()};
    if (linkageOf(linkage.id)) continue;
    if (linkage.type != spv::LinkageType::Import && !exportIndices_.add(linkage.name, linkages.size()))
      in.invalid("the symbol '{}' is defined twice", linkage.name);
    linkageIndices_[linkage.id] = linkages.size();
    linkages.push(linkage);
  }
}

void KernelModule::readNames() {
  for (const Instruction in : module.globalSection()) {
    if (in.opcode() == OpDecorate || in.opcode() == OpTypeInt) break;  // Names come before both.
    if (in.opcode() == OpName) names_[in[1]] = in.string(2);
    if (in.opcode() == OpSource) sourceVersion = in[2];
    if (in.opcode() != OpString || !in.string(2).starts_with("kernel_")) continue;
    const std::string_view text = in.string(2);
    const size_t length = text.find('.', text.find('.') + 1) + 1;
    parameterNotes_.add(text.substr(0, length), text.substr(length));
  }
}

void KernelModule::declareTypes(std::span<const Specialization> specializations) {
  std::optional<LengthReader> lengths;
  for (uint32_t i = 0; i < module.declarations.size(); ++i) {
    const Instruction in = module.at(module.declarations[i]);
    if (in.opcode() == OpSpecConstantOp) continue;
    uint64_t length = 0;
    if (in.opcode() == OpTypeArray) {
      if (const Instruction constant = module.definition(in, in[3]); constant.opcode() == OpConstant) {
        length = constant.literal(3, types.named(constant, constant[1]).width());
      } else if (constant.opcode() != OpConstantNull) {
        if (!lengths) lengths.emplace(module, types, specializations);
        length = lengths->read(in, module.declarations.slice(0, i));
      }
    }
    types.declare(in, length);
  }
}

const Linkage* KernelModule::linkageOf(uint32_t id) const {
  const uint32_t* index = linkageIndices_.find(id);
  return index ? &linkages[*index] : nullptr;
}

const Linkage* KernelModule::exportNamed(std::string_view name) const {
  const uint32_t* index = exportIndices_.find(name);
  return index ? &linkages[*index] : nullptr;
}

std::string_view KernelModule::nameOf(uint32_t id) const {
  const std::string_view* name = names_.find(id);
  return name ? *name : std::string_view();
}

std::optional<std::string_view> KernelModule::parameterNote(std::string_view prefix) const {
  const std::string_view* note = parameterNotes_.find(prefix);
  return note ? std::optional(*note) : std::nullopt;
}

}  // namespace wavecc::spirv

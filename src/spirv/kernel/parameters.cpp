#include "spirv/kernel/parameters.h"

#include <algorithm>

#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"
#include "spirv/kernel/memory/variables.h"
#include "spirv/module/settings.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using Attribute = spv::FunctionParameterAttribute;
using ParameterKind = ir::KernelParameter::Kind;
using Qualifier = ir::KernelParameter::Qualifier;
using spv::StorageClass;

constexpr uint32_t kArgumentAlignment = 16;  // Of the whole block, as AMDHSA promises.
constexpr uint32_t kMostParameterBytes = 1U << 16;
constexpr std::string_view kScalarNames[] = {"char", "short", "int", "long", "half", "float", "double"};

std::string vectorName(std::string_view scalar, uint32_t count) {
  return count > 1 ? fmt::format("{}{}", scalar, count) : std::string(scalar);
}

ir::Dimension dimensionOf(const Instruction& image) {
  const bool isArray = image[5] != 0;
  switch (spv::Dim(image[3])) {
    case spv::Dim::Dim1D: return isArray ? ir::Dimension::D1Array : ir::Dimension::D1;
    case spv::Dim::Dim2D: return isArray ? ir::Dimension::D2Array : ir::Dimension::D2;
    case spv::Dim::Dim3D: return ir::Dimension::D3;
    case spv::Dim::Buffer: return ir::Dimension::Buffer;
    default: image.invalid("a kernel's image cannot have this dimension");
  }
}

std::string imageName(const Instruction& image) {
  constexpr std::string_view kShapes[] = {"1d", "2d", "3d", "", "1d_array", "2d_array", "", "", "1d_buffer"};
  return fmt::format("image{}{}_t", kShapes[unsigned(dimensionOf(image))], image[4] == 1 ? "_depth" : "");
}

// For a module that does not say. Its integers have no signs.
std::string guessTypeName(const KernelModule& source, const Instruction& user, const Type& type) {
  if (type.category == Category::Integer || type.category == Category::Float) {
    const unsigned row = unsigned(type.scalar) - unsigned(ir::Type::B8) + (type.category == Category::Float ? 3 : 0);
    return vectorName(kScalarNames[row], type.scalarCount);
  }
  if (type.kind == Type::Kind::Image) return imageName(source.module.definition(user, type.id));
  if (type.kind == Type::Kind::Sampler) return "sampler_t";
  std::string name(source.nameOf(type.id));
  std::ranges::replace(name, '.', ' ');
  return name.empty() ? "void" : name;
}

// Takes the first of a list whose items each end in a comma.
std::string_view takeItem(std::string_view& list) {
  const std::string_view item = list.substr(0, list.find(','));
  list.remove_prefix(std::min(list.size(), item.size() + 1));
  return item;
}

class ParameterReader {
 public:
  ParameterReader(KernelScope& scope, ir::Kernel& kernel)
      : source_(scope.source),
        context_(scope.context),
        kernel_(kernel),
        typeNames_(source_.parameterNote(fmt::format("kernel_arg_type.{}.", kernel.name))),
        qualifiers_(source_.parameterNote(fmt::format("kernel_arg_type_qual.{}.", kernel.name))) {}

  Argument read(const Instruction& in) {
    const Type& type = context_.resultType(in);
    ir::KernelParameter& parameter = kernel_.parameters.push({.name = source_.nameOf(in.result())});
    const Argument argument = type.kind == Type::Kind::Pointer ? readPointer(in, type, parameter)
                              : type.holdsDescriptors          ? readDescriptor(in, type, parameter)
                                                               : readValue(in, type, parameter);
    describe(in, type, parameter);
    context_.spend(in, parameter.name.size() + parameter.typeName.size());
    return argument;
  }

 private:
  Pointer place(const Instruction& in, ir::KernelParameter& parameter, uint32_t bytes, uint32_t alignment) {
    parameter.offset = roundUp(kernel_.parameterBytes, alignment);
    parameter.bytes = bytes;
    if (uint64_t{parameter.offset} + bytes > kMostParameterBytes)
      in.unsupported("the kernel's parameters take more than {} bytes", kMostParameterBytes);
    kernel_.parameterBytes = parameter.offset + bytes;
    kernel_.parameterAlignment = std::max(kernel_.parameterAlignment, alignment);
    return {.space = ir::Space::PushConstant, .marks = Mark::NonWritable, .immediate = parameter.offset};
  }

  static AccessOptions aligned(const Pointer& place) {
    return {.alignment = 1U << std::countr_zero(place.immediate | kArgumentAlignment)};
  }

  Value loadScalar(const Instruction& in, ir::KernelParameter& parameter, ir::Type type) {
    const Pointer where = place(in, parameter, ir::bytesOf(type), ir::bytesOf(type));
    return loadScalarAt(context_, in, where, 0, type, aligned(where));
  }

  Argument readValue(const Instruction& in, const Type& type, ir::KernelParameter& parameter) {
    const Pointer where = place(in, parameter, type.packedBytes, type.packedAlignment);
    return {loadAs(context_, in, where, type, aligned(where)).scalars()};
  }

  Argument readDescriptor(const Instruction& in, const Type& type, ir::KernelParameter& parameter) {
    Value& value = *context_.arena.allocate<Value>(1) = loadScalar(in, parameter, ir::Type::B64);
    if (type.kind == Type::Kind::Sampler) {
      parameter.kind = ParameterKind::Sampler;
      const Pointer descriptor{.space = ir::Space::Global, .marks = Mark::NonWritable, .base = value};
      value = loadScalarAt(context_, in, descriptor, 0, ir::Type::B128);
      return {{&value, 1}};
    }
    const Instruction image = context_.module.definition(in, type.id, spv::Op::OpTypeImage);
    const auto access = image.size() > 9 ? spv::AccessQualifier(image[9]) : spv::AccessQualifier::ReadOnly;
    parameter.kind = ParameterKind::Image;
    parameter.dimension = dimensionOf(image);
    if (access != spv::AccessQualifier::WriteOnly) parameter.qualifiers |= Qualifier::Readable;
    if (access != spv::AccessQualifier::ReadOnly) parameter.qualifiers |= Qualifier::Writable;
    return {{&value, 1}};
  }

  Argument readPointer(const Instruction& in, const Type& type, ir::KernelParameter& parameter) {
    Pointer& pointer = *context_.arena.allocate<Pointer>(1);
    const uint32_t alignment = pointeeAlignment(context_, in);
    if (type.storage == StorageClass::Function) {
      if (!hasAttribute(context_.module, in, Attribute::ByVal)) in.invalid("a kernel cannot take a private pointer");
      const uint32_t bytes = context_.types.pointee(in, type.id).packedBytes;
      const Pointer where = place(in, parameter, bytes, alignment);
      pointer = makeLocal(context_, in, bytes, std::max(alignment, kArgumentAlignment));
      copyBytes(context_, in, pointer, where, context_.builder.word(bytes), aligned(pointer), aligned(where));
      return {.pointer = &pointer};
    }
    if (type.storage == StorageClass::Generic) in.invalid("a kernel cannot take a generic pointer");

    pointer = valueToKernelPointer(context_, in, type, loadScalar(in, parameter, type.scalar));
    // Only what is stated counts, since clang 22 guesses the pointee from its uses.
    if (context_.module.decoration(in.result(), spv::Decoration::Alignment) == alignment) pointer.alignment = alignment;
    parameter.pointeeAlignment = alignment;
    parameter.kind = type.storage == StorageClass::Workgroup         ? ParameterKind::LocalPointer
                     : type.storage == StorageClass::UniformConstant ? ParameterKind::ConstantPointer
                                                                     : ParameterKind::GlobalPointer;
    if (parameter.kind == ParameterKind::ConstantPointer) parameter.qualifiers |= Qualifier::Const;
    if (hasAttribute(context_.module, in, Attribute::NoAlias)) {
      parameter.qualifiers |= Qualifier::Restrict;
      if (pointer.space == ir::Space::Global && hasAttribute(context_.module, in, Attribute::NoWrite))
        pointer.marks |= Mark::NonWritable;
    }
    return {.pointer = &pointer};
  }

  void describe(const Instruction& in, const Type& type, ir::KernelParameter& parameter) {
    if (typeNames_) {
      parameter.typeName = takeItem(*typeNames_);
    } else {
      const bool isPointer = type.kind == Type::Kind::Pointer;
      const std::string name = guessTypeName(source_, in, isPointer ? context_.types.pointee(in, type.id) : type);
      parameter.typeName =
          keep(context_.arena, isPointer && parameter.kind != ParameterKind::ByValue ? name + "*" : name);
    }
    if (!qualifiers_) return;
    const std::string_view words = takeItem(*qualifiers_);
    for (const auto& [word, qualifier] :
         {std::pair("const", Qualifier::Const), std::pair("restrict", Qualifier::Restrict),
          std::pair("volatile", Qualifier::Volatile)})
      if (words.find(word) != std::string_view::npos) parameter.qualifiers |= qualifier;
  }

  const KernelModule& source_;
  Context& context_;
  ir::Kernel& kernel_;
  std::optional<std::string_view> typeNames_, qualifiers_;  // Of the parameters still to come.
};

std::array<uint32_t, 3> sizeIn(Context& context, const Instruction& mode) {
  const auto side = [&](uint32_t word) {
    if (mode.opcode() == spv::Op::OpExecutionMode) return mode[word];
    return uint32_t(std::min<uint64_t>(context.integerConstant(mode, word), UINT32_MAX));
  };
  return {side(3), side(4), side(5)};
}

void setWorkgroupSize(Context& context, const KernelEntryPoint& entry, uint32_t limit) {
  ir::Shader& shader = context.shader;
  if (!entry.size) {
    shader.launchLimit = limit;
    shader.workgroupSize = {limit, limit, limit};
    return;
  }
  const auto [x, y, z] = sizeIn(context, *entry.size);
  shader.workgroupSize = checkedWorkgroupSize(*entry.size, {x, y, z});
}

// Empty for a type that this version does not know.
std::string hintedType(const KernelModule& source, std::string_view kernel, uint32_t hint) {
  constexpr uint32_t kIntegerTypes = 4;
  const uint32_t scalar = hint & 0xffff;
  if (scalar >= std::size(kScalarNames)) return {};
  const bool isUnsigned =
      scalar < kIntegerTypes && source.parameterNote(fmt::format("kernel_hint_unsigned.{}.", kernel));
  return (isUnsigned ? "u" : "") + vectorName(kScalarNames[scalar], hint >> 16);
}

}  // namespace

bool hasAttribute(const Module& module, const Instruction& parameter, Attribute attribute) {
  return module.hasDecoration(parameter.result(), spv::Decoration::FuncParamAttr, uint32_t(attribute));
}

std::span<const Argument> readKernelInterface(KernelScope& scope, const KernelEntryPoint& entry) {
  Context& context = scope.context;
  ir::Kernel& kernel = *context.arena.allocate<ir::Kernel>(1) = ir::Kernel(context.arena);
  context.shader.kernel = &kernel;
  kernel.name = entry.name();
  kernel.pointerBits = context.types.pointerBits();
  setWorkgroupSize(context, entry, scope.reader.linker.options.workgroupLimit);
  if (entry.sizeHint) kernel.workgroupSizeHint = sizeIn(context, *entry.sizeHint);
  if (entry.vectorTypeHint)
    kernel.vectorTypeHint = keep(context.arena, hintedType(scope.source, kernel.name, (*entry.vectorTypeHint)[3]));

  ParameterReader reader(scope, kernel);
  Vector<Argument> arguments(context.arena);
  const FunctionId function = context.module.functionNamed(entry.instruction, entry.instruction[2]);
  for (const uint32_t offset : context.module.functions[function].parameters) {
    context.builder.setOrigin(Origin(offset));
    arguments.push(reader.read(context.module.at(offset)));
  }
  context.shader.pushConstantBytes = kernel.parameterBytes;
  return arguments.slice(0, arguments.size());
}

}  // namespace wavecc::spirv

#include "spirv/images/kernel_images.h"

#include <algorithm>

#include "spirv/images/image_type.h"
#include "spirv/images/operands.h"
#include "spirv/images/texels.h"
#include "spirv/instructions/opencl/terms.h"
#include "support/bits.h"
#include "target/image_descriptors.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using ir::Dimension;
using ir::Op;
using opencl::Bits;

constexpr uint32_t kAccessQualifierWord = 9;
constexpr uint32_t kFirstOrder = 0x10B0;  // CLK_R.

// SPIR-V's number for each of HSA's, packed into two constants. SPIR-V counts from OpenCL's first.
class ChannelTable {
 public:
  constexpr ChannelTable(std::initializer_list<std::pair<unsigned, unsigned>> rows) {
    for (const auto& [hsa, openCl] : rows)
      packed_[hsa / kPerConstant] |= uint64_t{openCl - rows.begin()->second} << hsa % kPerConstant * kBits;
  }

  Bits lookUp(Bits hsa) const {
    const opencl::Truth isFirst = below(hsa, kPerConstant);
    const Bits row = select(isFirst, zeroExtend(hsa, ir::Type::B64).like(packed_[0]), packed_[1]);
    return zeroExtend(row >> select(isFirst, hsa, hsa - kPerConstant) * kBits, ir::Type::B32) & lowBits(kBits);
  }

 private:
  static constexpr unsigned kBits = 5;
  static constexpr unsigned kPerConstant = 12;
  std::array<uint64_t, 2> packed_ = {};
};

#define ROW(name, hsa, openCl) {hsa, openCl},
constexpr ChannelTable kOrders = {WAVECC_CHANNEL_ORDERS(ROW)};
constexpr ChannelTable kTypes = {WAVECC_CHANNEL_TYPES(ROW)};
#undef ROW

class KernelImage {
 public:
  KernelImage(Context& context, const Instruction& in, uint32_t word, Type::Kind kind)
      : site_{context, in}, builder_(context.builder), object_(context.object(in, word)) {
    if (object_.type->kind != kind)
      in.invalid("%{} must be {}", in[word], kind == Type::Kind::Image ? "an image" : "a sampled image");
    dimension_ = imageDimension(context.module, in, *object_.type);
    if (dimension_ == Dimension::Cube || dimension_ == Dimension::Multisampled ||
        dimension_ == Dimension::MultisampledArray)
      in.unsupported("a kernel cannot use a cube or multisampled image");
  }

  void sample() const {
    const auto& [context, in] = site_;
    if (dimension_ == Dimension::Buffer) in.invalid("a buffer cannot be sampled");
    requireFirstLevel(5);
    const bool takesFloats = context.object(in, 4).type->category == Category::Float;
    Dwords coordinates = coordinatesAt(4, takesFloats ? Category::Float : Category::Integer);
    for (unsigned i = 0; i < shape().coordinates; ++i) {
      if (!takesFloats) coordinates[i] = builder_.convert(Op::SToF, ir::Type::B32, coordinates[i]);
      // The hardware would truncate a layer.
      if (takesFloats && i == shape().axes) coordinates[i] = builder_.emit(Op::FRoundEven, coordinates[i]);
    }
    defineTexel(context, in, access(Op::ImageSample, ir::Type::B128, 4, {}, object_[1], addressOf(coordinates)));
  }

  void read() const {
    requireFirstLevel(5);
    const Value address = addressOf(coordinatesAt(4, Category::Integer));
    const Instruction declaration = site_.context.module.definition(site_.in, object_.type->id);
    const bool isReadOnly = declaration.size() > kAccessQualifierWord &&
                            spv::AccessQualifier(declaration[kAccessQualifierWord]) == spv::AccessQualifier::ReadOnly;
    const ir::Flags flags = isReadOnly ? ir::Flag::ReadOnly : ir::Flags();
    defineTexel(site_.context, site_.in, access(Op::ImageLoad, ir::Type::B128, 4, flags, address));
  }

  void write() const {
    const auto& [context, in] = site_;
    requireFirstLevel(4);
    const Value address = addressOf(coordinatesAt(2, Category::Integer));
    const Type& type = *context.object(in, 3).type;
    const unsigned count = std::clamp(type.scalarCount, 1U, 4U);
    const Dwords data =
        dwordsAt(context, in, 3, type.category == Category::Float ? Category::Float : Category::Integer, count);
    access(Op::ImageStore, ir::Type::Void, count, {}, address, builder_.collect({data.data(), count}));
  }

  void query() const {
    const auto& [context, in] = site_;
    const Type& type = context.resultType(in, Category::Integer);
    context.define(in, type, [&](uint32_t i) { return zeroExtend(answer(i), type.scalar).value; });
  }

 private:
  ir::DimensionInfo shape() const { return ir::infoOf(dimension_); }

  Bits field(size_t offset, ir::Type type = ir::Type::B32) const {
    const ir::Address address{ir::Space::Global, object_[0],        builder_.word(0),
                              uint32_t(offset),  offset ? 4U : 16U, ir::Flag::ReadOnly};
    return Bits({&site_, builder_.load(type, address)});
  }
  Value descriptor() const { return field(0, dimension_ == Dimension::Buffer ? ir::Type::B128 : ir::Type::B256).value; }

  // The runtime's images have one level.
  void requireFirstLevel(uint32_t word) const {
    const auto& [context, in] = site_;
    const ImageOperands operands = readImageOperands(in, word);
    const Object lod = operands.lod ? context.object(in, operands.lod) : Object();
    if (operands.gradients || operands.offset || (lod.type && (lod.size() != 1 || builder_.constantOf(lod[0]) != 0)))
      in.unsupported("a kernel's images have no levels of detail or offsets");
  }

  Dwords coordinatesAt(uint32_t word, Category category) const {
    return dwordsAt(site_.context, site_.in, word, category, shape().coordinates);
  }
  Value addressOf(const Dwords& coordinates) const {
    return builder_.collect({coordinates.data(), shape().coordinates});
  }

  Value access(Op op, ir::Type type, unsigned components, ir::Flags flags, Value second, Value third = {}) const {
    const ir::ImageAccess form{.dimension = dimension_, .components = uint8_t(lowBits(components))};
    return builder_.emit({.op = op,
                          .type = type,
                          .flags = flags,
                          .operands = {descriptor(), second, third},
                          .immediate = std::bit_cast<uint32_t>(form)});
  }

  Bits order() const { return kOrders.lookUp(field(offsetof(wavecc_kernel_image, channel_order))); }

  Bits answer(uint32_t component) const {
    switch (site_.in.opcode()) {
      case OpImageQueryFormat: return kTypes.lookUp(field(offsetof(wavecc_kernel_image, channel_type)));
      case OpImageQueryOrder: return order();
      case OpFunctionCall: return order() + kFirstOrder;
      case OpImageQueryLevels: return Bits({&site_, builder_.word(1)});
      default: return extent(component);
    }
  }

  // The component after the last axis counts layers.
  Bits extent(uint32_t component) const {
    if (component >= shape().coordinates) return Bits({&site_, builder_.word(0)});
    if (dimension_ == Dimension::Buffer) return field(offsetof(wavecc_kernel_image, width));
    const auto property = component == shape().axes ? ir::ImageProperty::Layers : ir::ImageProperty(component);
    return Bits({&site_, builder_.emit({.op = Op::ImageProperty,
                                        .type = ir::Type::B32,
                                        .operands = {descriptor()},
                                        .immediate = uint32_t(property)})});
  }

  opencl::Site site_;
  ir::Builder& builder_;
  Object object_;
  Dimension dimension_;
};

void joinSampler(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const std::array parts = {context.object(in, 3), context.object(in, 4)};
  if (type.kind != Type::Kind::SampledImage || parts[0].type->kind != Type::Kind::Image ||
      parts[1].type->kind != Type::Kind::Sampler)
    in.invalid("it makes a sampled image of an image and a sampler");
  context.define(in, type, [&](uint32_t i) { return parts[i][0]; });
}

void dropSampler(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object both = context.object(in, 3);
  if (type.kind != Type::Kind::Image || both.type->kind != Type::Kind::SampledImage)
    in.invalid("it takes the image of a sampled image");
  context.defineScalar(in, type, both[0]);
}

}  // namespace

void readConstantSampler(Context& context, const Instruction& in) {
  if (!context.kernel) in.unsupported("only a kernel may have one");
  using enum target::AddressMode;
  // By SPIR-V's SamplerAddressingMode.
  constexpr target::AddressMode kModes[] = {ClampToBorder, ClampToEdge, ClampToBorder, Repeat, MirroredRepeat};
  const Type& type = context.resultType(in);
  if (type.kind != Type::Kind::Sampler || in[3] >= std::size(kModes))
    in.invalid("it must be a sampler with a known addressing mode");
  const target::AddressMode mode = kModes[in[3]];
  const target::Filter filter = in[5] ? target::Filter::Linear : target::Filter::Nearest;
  const target::SamplerDescriptor words = target::singleLevelSamplerDescriptor({.magFilter = filter,
                                                                                .minFilter = filter,
                                                                                .mipFilter = target::MipFilter::None,
                                                                                .addressModes = {mode, mode, mode},
                                                                                .isUnnormalised = in[4] == 0});
  Dwords dwords;
  for (unsigned i = 0; i < dwords.size(); ++i) dwords[i] = context.builder.word(words[i]);
  context.defineScalar(in, type, context.builder.collect(dwords));
}

void readKernelImage(Context& context, const Instruction& in) {
  switch (in.opcode()) {
    case OpSampledImage: return joinSampler(context, in);
    case OpImage: return dropSampler(context, in);
    case OpImageSampleExplicitLod: return KernelImage(context, in, 3, Type::Kind::SampledImage).sample();
    case OpImageRead: return KernelImage(context, in, 3, Type::Kind::Image).read();
    case OpImageWrite: return KernelImage(context, in, 1, Type::Kind::Image).write();
    case OpFunctionCall: return KernelImage(context, in, 4, Type::Kind::Image).query();
    case OpImageQueryFormat:
    case OpImageQueryOrder:
    case OpImageQuerySizeLod:
    case OpImageQuerySize:
    case OpImageQueryLevels: return KernelImage(context, in, 3, Type::Kind::Image).query();
    default: in.unsupported();
  }
}

}  // namespace wavecc::spirv

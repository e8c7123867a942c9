// Instructions that go through a sampler: samples and gathers.
#include <limits>

#include "ir/graphics.h"
#include "spirv/images/cube.h"
#include "spirv/images/descriptors.h"
#include "spirv/images/operands.h"
#include "spirv/instructions/families.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum ir::ImageAccess::Part;
using ir::Op;

constexpr uint32_t kOffsetBits = 6;
constexpr uint32_t kAllComponents = 0xf;
constexpr uint32_t kBothLevels = 0x3;
constexpr uint32_t kGatheredAtOrigin = 3;  // The texel (i0, j0).

struct Form {
  spv::Op opcode;
  Op op;
  bool compares = false;
  bool projects = false;
  bool implicit = false;  // The neighbouring lanes give the level of detail.
};

constexpr Form kForms[] = {
    {OpImageSampleImplicitLod, Op::ImageSample, false, false, true},
    {OpImageSampleDrefImplicitLod, Op::ImageSample, true, false, true},
    {OpImageSampleProjImplicitLod, Op::ImageSample, false, true, true},
    {OpImageSampleProjDrefImplicitLod, Op::ImageSample, true, true, true},
    {OpImageSparseSampleImplicitLod, Op::ImageSample, false, false, true},
    {OpImageSparseSampleDrefImplicitLod, Op::ImageSample, true, false, true},
    {OpImageSparseSampleExplicitLod, Op::ImageSample},
    {OpImageSparseSampleDrefExplicitLod, Op::ImageSample, true},
    {OpImageQueryLod, Op::ImageLod, false, false, true},
    {OpImageSampleExplicitLod, Op::ImageSample},
    {OpImageSampleDrefExplicitLod, Op::ImageSample, true},
    {OpImageSampleProjExplicitLod, Op::ImageSample, false, true},
    {OpImageSampleProjDrefExplicitLod, Op::ImageSample, true, true},
    {OpImageGather, Op::ImageGather},
    {OpImageDrefGather, Op::ImageGather, true},
};

const Form& formOf(const Instruction& in) {
  for (const Form& form : kForms)
    if (form.opcode == in.opcode()) return form;
  in.unsupported();
}

class SampleReader {
 public:
  SampleReader(Context& context, const Instruction& in)
      : context_(context),
        builder_(context.builder),
        in_(in),
        math_(context, in),
        form_(formOf(in)),
        image_(imageAt(context, in, 3, Type::Kind::SampledImage)),
        operands_(readImageOperands(in, form_.compares || isGather() ? 6 : 5)),
        access_{.dimension = image_.type.dimension, .components = readComponents()} {}

  void read() {
    checkOperands();
    if (form_.compares) {
      access_.parts |= Compare;
      reference_ = floatAt(5);
    }
    readCoordinates();
    readDetail();
    if (operands_.fourOffsets) return gatherFourTimes();
    const Value offset =
        operands_.offset ? packOffset(dwordsAt(context_, in_, operands_.offset, Category::Integer, axes())) : Value();
    defineTexel(context_, in_, isQuery() ? correctLevels(emit(offset)) : emit(offset));
  }

 private:
  bool isGather() const { return form_.op == Op::ImageGather; }
  bool isQuery() const { return form_.op == Op::ImageLod; }
  bool isImplicit() const { return form_.implicit || operands_.bias; }
  bool isCube() const { return access_.dimension == ir::Dimension::Cube; }
  unsigned axes() const { return ir::infoOf(access_.dimension).axes; }
  Value floatAt(uint32_t word) const { return dwordsAt(context_, in_, word, Category::Float, 1)[0]; }

  uint8_t readComponents() const {
    if (form_.compares) return 1;
    if (isQuery()) return kBothLevels;
    if (!isGather()) return kAllComponents;
    const uint64_t component = context_.integerConstant(in_, 5);
    if (component > 3) in_.invalid("a texel has no component {}", component);
    return uint8_t(1U << component);
  }

  void checkOperands() const {
    if (!ir::infoOf(access_.dimension).hasLevels) in_.invalid("a buffer or multisampled image cannot be sampled");
    if (const ir::Stage stage = context_.shader.stage; isImplicit() && stage != ir::Stage::Fragment)
      in_.unsupported("{} needs derivatives, which a {} shader lacks",
                      form_.implicit ? "an implicit level of detail" : "a bias", ir::nameOf(stage));
    if (isQuery() && in_.size() > 5) in_.invalid("it takes no image operands");
    if (isImplicit() && (operands_.lod || operands_.gradients))
      in_.invalid("an implicit level of detail cannot have Lod or Grad");
    if (!form_.implicit && (isGather() ? operands_.gradients : !operands_.lod == !operands_.gradients))
      in_.invalid("a sample needs either Lod or Grad, and a gather cannot have Grad");
    if (operands_.minLod && !operands_.gradients && !isImplicit()) in_.invalid("MinLod needs Grad");
    if (operands_.fourOffsets && (!isGather() || axes() != 2)) in_.invalid("only a 2D gather takes four offsets");
    if (isCube() && (operands_.offset || operands_.fourOffsets)) in_.invalid("a cube takes no offset");
    if (form_.projects && (isCube() || image_.type.isArray)) in_.invalid("a cube or an array cannot be projected");
  }

  void readCoordinates() {
    const unsigned given = image_.type.axes();
    const bool hasLayer = image_.type.isArray && !isQuery();
    coordinates_ = dwordsAt(context_, in_, 4, Category::Float, given + (hasLayer || form_.projects));
    for (unsigned i = 0; operands_.gradients && i < 2; ++i)
      gradients_[i] = dwordsAt(context_, in_, operands_.gradients + i, Category::Float, given);

    Value& extra = coordinates_[given];
    if (form_.projects) {
      const Value scale = math_.emit(Op::FRcp, extra);
      for (unsigned i = 0; i < given; ++i) coordinates_[i] = math_.multiply(coordinates_[i], scale);
      if (reference_) reference_ = math_.multiply(reference_, scale);
    }
    // The hardware would truncate a layer.
    if (image_.type.isArray) extra = hasLayer ? math_.emit(Op::FRoundEven, extra) : builder_.word(0);
    if (!isCube()) return;

    const CubeProjection projection(math_, coordinates_);
    coordinates_ = projection.coordinates(extra);
    for (unsigned i = 0; operands_.gradients && i < 2; ++i) gradients_[i] = projection.gradient(gradients_[i]);
  }

  void readDetail() {
    if (operands_.gradients) access_.parts |= Gradients;
    if (isImplicit()) access_.parts |= Implicit;
    if (const Value bias = operands_.bias ? floatAt(operands_.bias) : Value(); bias && !isZero(bias)) {
      access_.parts |= Bias;
      bias_ = bias;
    }
    if (operands_.minLod) {
      access_.parts |= MinLod;
      detail_ = floatAt(operands_.minLod);
    } else if (const Value lod = operands_.lod ? floatAt(operands_.lod) : Value(); lod && !isZero(lod)) {
      access_.parts |= Lod;
      detail_ = lod;
    }
  }

  bool isZero(Value value) const { return builder_.constantOf(value) == 0; }

  Value packOffset(const Dwords& offset) const {
    Value packed = builder_.word(0);
    for (unsigned axis = 0; axis < axes(); ++axis) {
      const Value field = builder_.emit(Op::And, offset[axis], builder_.word((1U << kOffsetBits) - 1));
      packed = builder_.emit(Op::Or, packed, builder_.emit(Op::Shl, field, builder_.word(8 * axis)));
    }
    return packed;
  }

  Value emit(Value offset) const {
    ir::ImageAccess access = access_;
    AddressList address;
    if (offset && !isZero(offset)) {
      access.parts |= Offset;
      address.add(offset);
    }
    if (bias_) address.add(bias_);
    if (reference_) address.add(reference_);
    for (unsigned i = 0; operands_.gradients && i < 2; ++i) address.add(gradients_[i], axes());
    address.add(coordinates_, ir::infoOf(access.dimension).coordinates);
    if (detail_) address.add(detail_);
    ir::Flags flags = operands_.options.flags & ir::Flag::NonTemporal;
    if (isGather() && image_.type.component->category == Category::Integer) flags |= ir::Flag::Exact;
    return builder_.emit({.op = form_.op,
                          .type = isGather() ? ir::Type::B128 : ir::typeOfBits(32 * std::popcount(access.components)),
                          .flags = flags,
                          .operands = {image_.descriptor, image_.sampler, address.collect(builder_, access)},
                          .immediate = std::bit_cast<uint32_t>(access)});
  }

  // Where no coordinate changes, the unclamped level is the logarithm of zero, which the hardware does not give.
  Value correctLevels(Value levels) const {
    const Dwords given = dwordsAt(context_, in_, 4, Category::Float, image_.type.axes());
    Value width;
    for (unsigned axis = 0; axis < image_.type.axes(); ++axis) {
      for (const ir::Derivative kind : {ir::Derivative::CoarseX, ir::Derivative::CoarseY}) {
        const Value change = math_.absolute(builder_.emit(
            {.op = Op::Derivative, .type = ir::Type::B32, .operands = {given[axis]}, .immediate = uint32_t(kind)}));
        width = width ? math_.add(width, change) : change;
      }
    }
    const Value isStill = math_.emit(Op::FEq, width, math_.number(width, 0));
    const Value lowest = math_.number(width, std::numeric_limits<float>::lowest());
    const Value unclamped = math_.select(isStill, lowest, builder_.extract(ir::Type::B32, levels, 4));
    return builder_.collect(builder_.extract(ir::Type::B32, levels), unclamped);
  }

  // The hardware takes one offset, so each texel is a gather of its own.
  void gatherFourTimes() {
    const Object offsets = context_.object(in_, operands_.fourOffsets);
    if (offsets.type->kind != Type::Kind::Array || offsets.type->length != 4 || offsets.size() != 8 ||
        offsets.type->element->category != Category::Integer)
      in_.invalid("its offsets must be an array of four pairs of integers");
    Dwords texels;
    for (unsigned i = 0; i < texels.size(); ++i) {
      const auto along = [&](unsigned axis) { return toDword(builder_, offsets[2 * i + axis], Category::Integer); };
      texels[i] = builder_.extract(ir::Type::B32, emit(packOffset({along(0), along(1)})), 4 * kGatheredAtOrigin);
    }
    defineTexel(context_, in_, builder_.collect(texels));
  }

  Context& context_;
  ir::Builder& builder_;
  const Instruction& in_;
  FloatMath math_;
  Form form_;
  Image image_;
  ImageOperands operands_;
  ir::ImageAccess access_;
  Dwords coordinates_;
  std::array<Dwords, 2> gradients_;
  Value bias_, reference_, detail_;
};

}  // namespace

void readImageSample(Context& context, const Instruction& in) { SampleReader(context, in).read(); }

void readSampledImage(Context& context, const Instruction& in) {
  const bool joins = in.opcode() == OpSampledImage;
  std::array<Value, 2> parts = descriptorsAt(context, in, 3, joins ? Type::Kind::Image : Type::Kind::SampledImage);
  if (joins) parts[1] = descriptorsAt(context, in, 4, Type::Kind::Sampler)[0];
  const Type& type = context.resultType(in);
  if (type.kind != (joins ? Type::Kind::SampledImage : Type::Kind::Image) ||
      type.scalar != context.builder.typeOf(parts[0]))
    in.invalid("its result must have its operand's type of image");
  context.define(in, type, [&](uint32_t i) { return parts[i]; });
}

}  // namespace wavecc::spirv

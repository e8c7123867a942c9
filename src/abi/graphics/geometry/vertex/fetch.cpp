#include "abi/graphics/geometry/vertex/fetch.h"

#include <algorithm>

#include "abi/hardware_numbers.h"
#include "ir/hardware.h"
#include "target/formats/api_formats.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using target::ApiFormat;

using Channels = std::array<Value, 4>;

bool isPacked(const ApiFormat& format) { return format.bits(0) % 8 != 0; }

// What Vulkan promises of an attribute's address.
uint32_t promisedAlignment(const ApiFormat& format) { return isPacked(format) ? format.bytes() : format.bits(0) / 8; }

// Of `count` channels like the first of `format`.
target::Format formatOfChannels(const ApiFormat& format, uint32_t count) {
  for (unsigned each = 0; each < unsigned(target::Format::Count); ++each) {
    const target::FormatInfo& row = target::info(target::Format(each));
    if (row.type == format.type() && row.channels() == count && row.bits[0] == format.bits(0))
      return target::Format(each);
  }
  failInternal(Origin::Unknown, "no format has {} channels of {}", count, format.name);
}

class Fetcher {
 public:
  Fetcher(StageFrame& frame, const VertexAttributes& attributes, const AttributeReads& reads)
      : frame_(frame), builder_(frame.builder), attributes_(attributes), reads_(reads) {}

  PlaceValues run() {
    for (uint32_t location = 0; location < ir::kLocations; ++location)
      if (reads_.places.componentsOf(ir::Slot(location))) sources_[location] = findSource(location);
    PlaceValues values;
    for (uint32_t location = 0; location < ir::kLocations; ++location)
      if (const unsigned wanted = reads_.places.componentsOf(ir::Slot(location)))
        std::ranges::copy(fetch(location, wanted), &values[4 * location]);
    return values;
  }

 private:
  struct Source {
    const VertexAttribute* attribute = nullptr;
    const ApiFormat* format = nullptr;
    uint32_t skippedBytes = 0;  // An attribute of more than 16 bytes fills the next location too.
  };

  Source findSource(uint32_t location) const {
    const bool isSecond = !attributes_[location].format && location > 0;
    const VertexAttribute& attribute = attributes_[location - isSecond];
    const ApiFormat* format = target::findApiFormat(attribute.format);
    if (isSecond) return format && format->bytes() > kSlotBytes ? Source{&attribute, format, kSlotBytes} : Source();
    if (attribute.format && (!format || !format->suitsVertices()))
      failUnsupported(Origin::Unknown, "the attribute at location {} has format {}, which a vertex cannot have",
                      location, format ? std::string(format->name) : std::to_string(attribute.format));
    return {&attribute, format};
  }

  Channels fetch(uint32_t location, unsigned wanted) {
    const Source& source = sources_[location];
    const bool isInteger =
        source.format ? target::info(source.format->hardware).isInteger() : reads_.integerLocations >> location & 1;
    const Value zero = builder_.word(0);
    Channels components = {zero, zero, zero, isInteger ? builder_.word(1) : builder_.floating(Type::B32, 1)};
    if (!source.format) return components;

    const ApiFormat& format = *source.format;
    const bool isRaw = format.bits(0) >= 32;
    const uint32_t present = isRaw ? std::min((format.bytes() - source.skippedBytes) / 4, 4U) : format.channels();
    unsigned needed = 0;
    for (unsigned i = 0; i < present; ++i) needed |= (wanted >> i & 1) << target::channelOf(format.swizzle[i]);
    if (!needed) return components;

    const unsigned first = std::countr_zero(needed), end = std::bit_width(needed);
    Channels channels;
    if (isRaw) {
      loadDwords(source, source.skippedBytes + 4 * first, std::span(channels).subspan(first, end - first));
    } else if (isPacked(format)) {
      load(source, 0, format.hardware, std::span(channels).first(end));
      if (channels[3] && format.bits(3) == 2 && frame_.target.chip.has(target::Erratum::UnsignedAlphaFetch))
        channels[3] = withSign(channels[3], format.type());
    } else {
      loadInPieces(source, needed, channels);
    }
    for (unsigned i = 0; i < present; ++i) components[i] = channels[target::channelOf(format.swizzle[i])];
    return components;
  }

  void loadDwords(const Source& source, uint32_t byte, std::span<Value> dwords) {
    const bool splits = dwords.size() == 3 && !frame_.target.chip.has(target::Feature::Gfx7Opcodes);
    load(source, byte, std::nullopt, dwords.first(dwords.size() - splits));
    if (splits) load(source, byte + 8, std::nullopt, dwords.last(1));
  }

  // The fetch took the two bits as unsigned. Of 0, 1/3, 2/3 and 1, the exponents end in just those bits.
  Value withSign(Value alpha, target::NumericType type) {
    using enum target::NumericType;
    constexpr uint32_t kExponentShift = 23;
    if (type != Snorm && type != Sscaled && type != Sint) return alpha;
    if (type == Sscaled) alpha = builder_.convert(Op::FToU, Type::B32, alpha);
    alpha = builder_.emit(Op::SBitField, alpha, builder_.word(type == Snorm ? kExponentShift : 0), builder_.word(2));
    if (type == Snorm) alpha = frame_.emit(Op::SMax, alpha, ~0U);
    return type == Sint ? alpha : builder_.convert(Op::SToF, Type::B32, alpha);
  }

  // On most chips, a typed load whose address is not a multiple of its size can hang the GPU.
  void loadInPieces(const Source& source, unsigned needed, Channels& channels) {
    const ApiFormat& format = *source.format;
    const uint32_t channelBytes = format.bits(0) / 8;
    while (needed) {
      const unsigned lowest = std::countr_zero(needed);
      unsigned count = 4;
      for (; count > 1; count /= 2) {
        const unsigned start = roundDown(lowest, count);
        const bool isAligned = frame_.model.has(StageTrait::UnalignedTypedFetch) ||
                               alignmentAt(source, start * channelBytes) >= count * channelBytes;
        if (start + count <= format.channels() && isAligned) break;
      }
      const unsigned start = roundDown(lowest, count);
      const unsigned used = std::bit_width(needed >> start & lowBits(count));
      load(source, start * channelBytes, formatOfChannels(format, count), std::span(channels).subspan(start, used));
      needed &= ~lowBits(start + count);
    }
  }

  // The stride and the buffer's address are unknown, but every attribute of a binding tells something about them.
  uint32_t alignmentAt(const Source& source, uint32_t byte) const {
    uint32_t alignment = 1;
    for (const Source& other : sources_) {
      if (!other.format || other.attribute->binding != source.attribute->binding) continue;
      const uint32_t distance = source.attribute->offset + byte - other.attribute->offset;
      alignment = std::max(alignment, 1U << std::countr_zero(distance | promisedAlignment(*other.format)));
    }
    return alignment;
  }

  void load(const Source& source, uint32_t byte, std::optional<target::Format> format, std::span<Value> dwords) {
    const VertexAttribute& attribute = *source.attribute;
    const Value descriptor =
        frame_.arguments.loadThrough(frame_.arguments.require(ArgumentKind::VertexBuffers), Type::B128,
                                     builder_.word(0), kBufferDescriptorBytes * attribute.binding);
    const Value index = attribute.perInstance ? instanceIndex(frame_, attribute.divisor) : vertexIndex(frame_);
    const uint32_t offset = attribute.offset + byte;
    // The oldest chips drop an access whose offset passes the stride, but they leave the scalar offset out of that.
    const bool checksStride = frame_.target.chip.has(target::Erratum::UncheckedScalarOffset);
    const uint32_t scalarOffset = checksStride ? offset : roundDown(offset, kRecordOffsetRange);
    const Value address =
        builder_.collect(std::array{index, builder_.undefined(Type::B32), builder_.word(scalarOffset)});
    const ir::Record record{uint16_t(offset - scalarOffset),
                            uint16_t(format ? target::formatNumber(frame_.target.chip, *format) : 0)};
    const Value loaded = builder_.emit({.op = Op::LoadRecord,
                                        .type = ir::typeOfBits(32 * dwords.size()),
                                        .flags = ir::Flag::ReadOnly,
                                        .operands = {descriptor, address},
                                        .immediate = ir::encode(record)});
    for (uint32_t i = 0; i < dwords.size(); ++i)
      dwords[i] = dwords.size() == 1 ? loaded : builder_.extract(Type::B32, loaded, 4 * i);
  }

  StageFrame& frame_;
  ir::Builder& builder_;
  const VertexAttributes& attributes_;
  const AttributeReads& reads_;
  std::array<Source, ir::kLocations> sources_;
};

}  // namespace

PlaceValues fetchAttributes(StageFrame& frame, const VertexAttributes& attributes, const AttributeReads& reads) {
  return Fetcher(frame, attributes, reads).run();
}

Value vertexIndex(StageFrame& frame) {
  const Value base = frame.arguments.require(ArgumentKind::BaseVertex);
  return frame.builder.emit(Op::Add, frame.vertexVgpr(0), base);
}

Value instanceIndex(StageFrame& frame, uint32_t divisor) {
  const Value base = frame.arguments.require(ArgumentKind::BaseInstance);
  if (divisor == 0) return base;
  const bool isLocal = frame.result.stage == HardwareStage::Local || frame.result.stage == HardwareStage::Hull;
  const Value instance = frame.vertexVgpr(isLocal ? frame.model.localInstanceVgpr : frame.model.instanceVgpr);
  return frame.builder.emit(Op::Add, divisor == 1 ? instance : frame.emit(Op::UDiv, instance, divisor), base);
}

}  // namespace wavecc::abi

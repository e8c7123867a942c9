#include "abi/image_properties.h"

#include "target/image_descriptors.h"

namespace wavecc::abi {

using ir::Op;
using ir::Value;

Value readImageProperty(ir::Builder& builder, Value descriptor, ir::ImageProperty property) {
  using namespace target::image_descriptor;
  const auto field = [&](unsigned word, BitField bits) {
    return builder.emit(Op::UBitField, builder.extract(ir::Type::B32, descriptor, 4 * word), builder.word(bits.shift),
                        builder.word(bits.width));
  };
  const Value one = builder.word(1);
  const auto count = [&](Value first, Value last) {
    return builder.emit(Op::Add, builder.emit(Op::Sub, last, first), one);
  };
  const auto extent = [&](Value last) {
    const Value halved = builder.emit(Op::UShr, builder.emit(Op::Add, last, one), field(3, kWord3BaseLevel));
    return builder.emit(Op::UMax, halved, one);
  };
  switch (property) {
    case ir::ImageProperty::Width: {
      const Value high = builder.emit(Op::Shl, field(2, kWord2WidthHigh), builder.word(kWord1WidthLow.width));
      return extent(builder.emit(Op::Add, high, field(1, kWord1WidthLow)));
    }
    case ir::ImageProperty::Height: return extent(field(2, kWord2Height));
    case ir::ImageProperty::Depth: return extent(field(4, kWord4Depth));
    case ir::ImageProperty::Layers: {
      const Value first = field(4, kWord4BaseLayer);
      return count(first, field(4, kWord4Depth));
    }
    case ir::ImageProperty::Levels: {
      const Value first = field(3, kWord3BaseLevel);
      return count(first, field(3, kWord3LastLevel));
    }
    case ir::ImageProperty::Samples: return builder.emit(Op::Shl, one, field(3, kWord3LastLevel));
  }
  failInternal(builder.origin(), "there is no image property {}", unsigned(property));
}

}  // namespace wavecc::abi

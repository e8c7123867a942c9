#include "abi/resources/image_properties.h"

#include "abi/hardware_numbers.h"
#include "target/image_descriptors.h"
#include "target/registers.h"

namespace wavecc::abi {

using ir::Op;
using ir::Value;

Value readImageProperty(ir::Builder& builder, const target::Chip& chip, Value descriptor, ir::ImageProperty property) {
  const target::ImageFields& fields = target::imageFields(chip);
  const auto field = [&](target::DescriptorField which) {
    return builder.emit(Op::UBitField, builder.extract(ir::Type::B32, descriptor, 4 * which.word),
                        builder.word(which.bits.shift), builder.word(which.bits.width));
  };
  const Value one = builder.word(1);
  if (builder.typeOf(descriptor) == ir::Type::B128) {
    const Value records = builder.extract(ir::Type::B32, descriptor, kDescriptorSizeByte);
    if (!chip.has(target::Erratum::RecordsInBytes)) return records;
    // A null descriptor has no stride.
    return builder.emit(Op::UDiv, records,
                        builder.emit(Op::UMax, field({1, target::buffer_descriptor::kWord1Stride}), one));
  }
  const auto count = [&](Value first, Value last) {
    return builder.emit(Op::Add, builder.emit(Op::Sub, last, first), one);
  };
  const auto extent = [&](Value last) {
    const Value halved = builder.emit(Op::UShr, builder.emit(Op::Add, last, one), field(fields.baseLevel));
    return builder.emit(Op::UMax, halved, one);
  };
  switch (property) {
    case ir::ImageProperty::Width: {
      if (!fields.widthHigh.bits.width) return extent(field(fields.widthLow));
      const Value high = builder.emit(Op::Shl, field(fields.widthHigh), builder.word(fields.widthLow.bits.width));
      return extent(builder.emit(Op::Add, high, field(fields.widthLow)));
    }
    case ir::ImageProperty::Height: return extent(field(fields.height));
    case ir::ImageProperty::Depth: return extent(field(fields.depth));
    case ir::ImageProperty::Layers: {
      const Value first = field(fields.baseLayer);
      return count(first, field(fields.lastLayer));
    }
    case ir::ImageProperty::Levels: {
      const Value first = field(fields.baseLevel);
      return count(first, field(fields.lastLevel));
    }
    case ir::ImageProperty::Samples: return builder.emit(Op::Shl, one, field(fields.lastLevel));
  }
  failInternal(builder.origin(), "there is no image property {}", unsigned(property));
}

}  // namespace wavecc::abi

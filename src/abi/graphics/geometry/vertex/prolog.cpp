#include "abi/graphics/geometry/vertex/prolog.h"

namespace wavecc::abi {

using ir::Op;
using ir::Value;

PlaceValues attributesFromProlog(MergedShader& merged, const AttributeReads& reads) {
  // The hardware and the driver give a prolog only what its shader asks for.
  vertexIndex(merged);
  instanceIndex(merged);
  merged.arguments.require(ArgumentKind::VertexBuffers);
  merged.arguments.require(ArgumentKind::NextPart);

  Arena& arena = *merged.shader().arena;
  merged.result.key = new (arena.allocate<PartKey>(1)) PartKey{&merged.target.chip,
                                                               merged.result.stage,
                                                               merged.shader().waveSize,
                                                               merged.target.addressHigh,
                                                               0,
                                                               Arguments(arena),
                                                               Vector<uint32_t>(arena, 1, reads.integerLocations)};

  PlaceValues values;
  reads.places.forEach(
      [&](ir::Place place) { values[place] = merged.arguments.require(ArgumentKind::PartValue, place); });
  return values;
}

HardwareShader makeProlog(const PartKey& key, const GraphicsState& state, Arena& arena) {
  const Layout noBindings = Layout::adopt(Vector<BindingLayout>(arena));
  const GraphicsTarget target{*key.chip, state, noBindings, key.addressHigh, ir::Effort::Simplify};
  MergedShader merged(key.stage, nullptr, nullptr, target, arena, key.waveSize);
  ir::Builder& builder = merged.builder;
  merged.result.handedOn = key.arguments;

  AttributeReads reads{.integerLocations = key.facts.empty() ? 0 : key.facts[0]};
  std::array<ir::Variable, ir::kPlaceCount> attributes;
  for (const Argument& argument : key.arguments) {
    if (argument.kind != ArgumentKind::PartValue) {
      merged.result.interface.arguments.push(argument);
      continue;
    }
    reads.places.add(argument.index);
    attributes[argument.index] = builder.declare(ir::Type::B32);
  }

  merged.beginHalf(MergedShader::Half::First);
  const PlaceValues fetched = fetchAttributes(merged, state.attributes, reads);
  reads.places.forEach([&](ir::Place place) { builder.write(attributes[place], fetched[place]); });
  builder.end();

  const Value next = builder.collect(merged.arguments.find(ArgumentKind::NextPart), builder.word(key.addressHigh));
  for (uint32_t position = 0; position < key.arguments.size(); ++position) {
    const Argument& argument = key.arguments[position];
    if (argument.kind == ArgumentKind::VertexBuffers || argument.kind == ArgumentKind::NextPart) continue;
    const Value value = argument.kind == ArgumentKind::PartValue ? builder.read(attributes[argument.index])
                                                                 : merged.arguments.find(argument.kind, argument.index);
    builder.emit({.op = Op::PassOn, .operands = {value}, .immediate = position});
  }
  builder.emit(Op::Jump, next);
  merged.result.function = builder.finish();
  return merged.result;
}

}  // namespace wavecc::abi

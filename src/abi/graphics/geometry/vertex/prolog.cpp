#include "abi/graphics/geometry/vertex/prolog.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Value;

// Of a part key.
enum Fact : uint8_t { IntegerLocations, MayShiftVertexVgprs, FactCount };

}  // namespace

PlaceValues attributesFromProlog(StageFrame& frame, const AttributeReads& reads) {
  // The hardware and the driver give a prolog only what its shader asks for.
  vertexIndex(frame);
  instanceIndex(frame);
  frame.arguments.require(ArgumentKind::VertexBuffers);
  frame.arguments.require(ArgumentKind::NextPart);

  Arena& arena = *frame.shader().arena;
  Vector<uint32_t> facts(arena);
  facts.append(std::array{reads.integerLocations, uint32_t{frame.mayShiftVertexVgprs}});
  frame.result.key = new (arena.allocate<PartKey>(1)) PartKey{&frame.target.chip,
                                                              frame.result.stage,
                                                              frame.shader().waveSize,
                                                              frame.target.addressHigh,
                                                              0,
                                                              Arguments(arena),
                                                              facts};

  PlaceValues values;
  reads.places.forEach(
      [&](ir::Place place) { values[place] = frame.arguments.require(ArgumentKind::PartValue, place); });
  return values;
}

HardwareShader makeProlog(const PartKey& key, const GraphicsState& state, Arena& arena) {
  if (key.facts.size() != FactCount) failDamagedKey();
  const Layout noBindings = Layout::adopt(Vector<BindingLayout>(arena));
  const GraphicsTarget target{*key.chip, state, noBindings, key.addressHigh, ir::Effort::Simplify};
  StageFrame frame(key.stage, nullptr, nullptr, target, arena, key.waveSize);
  ir::Builder& builder = frame.builder;
  frame.result.handedOn = key.arguments;
  frame.mayShiftVertexVgprs = key.facts[MayShiftVertexVgprs];

  AttributeReads reads{.integerLocations = key.facts[IntegerLocations]};
  std::array<ir::Variable, ir::kPlaceCount> attributes;
  for (const Argument& argument : key.arguments) {
    if (argument.kind != ArgumentKind::PartValue) {
      frame.result.interface.arguments.push(argument);
      continue;
    }
    reads.places.add(argument.index);
    attributes[argument.index] = builder.declare(ir::Type::B32);
  }

  const uint32_t givenCount = frame.result.interface.arguments.size();

  frame.beginHalf(StageFrame::Half::First);
  const PlaceValues fetched = fetchAttributes(frame, state.attributes, reads);
  reads.places.forEach([&](ir::Place place) { builder.write(attributes[place], fetched[place]); });
  frame.endHalf();

  const Value next = builder.collect(frame.arguments.require(ArgumentKind::NextPart), builder.word(key.addressHigh));
  // The shader asked for all that a prolog can need, so one that had to be added has no register.
  if (frame.result.interface.arguments.size() != givenCount) failDamagedKey();
  for (uint32_t position = 0; position < key.arguments.size(); ++position) {
    const Argument& argument = key.arguments[position];
    if (argument.kind == ArgumentKind::VertexBuffers || argument.kind == ArgumentKind::NextPart) continue;
    const Value value = argument.kind == ArgumentKind::PartValue ? builder.read(attributes[argument.index])
                                                                 : frame.arguments.find(argument.kind, argument.index);
    builder.emit({.op = Op::PassOn, .operands = {value}, .immediate = position});
  }
  builder.emit(Op::Jump, next);
  frame.result.function = builder.finish();
  return frame.result;
}

}  // namespace wavecc::abi

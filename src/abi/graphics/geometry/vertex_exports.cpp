#include "abi/graphics/geometry/vertex_exports.h"

#include <algorithm>

#include "abi/hardware_numbers.h"
#include "ir/hardware.h"
#include "target/graphics_registers.h"

namespace wavecc::abi {
namespace {

using ir::Op;
using ir::Slot;
using ir::Type;
using ir::Value;

constexpr BitField kAttributeBlock{0, 15};
constexpr uint32_t kAttributeBlockBytes = 512;
constexpr unsigned kViewportShift = 16;

using Dwords = std::array<Value, 4>;

unsigned maskOf(const Dwords& dwords) {
  unsigned mask = 0;
  for (unsigned i = 0; i < 4; ++i) mask |= unsigned{bool(dwords[i])} << i;
  return mask;
}

class VertexExporter {
 public:
  VertexExporter(StageFrame& frame, const PlaceValues& outputs)
      : frame_(frame), builder_(frame.builder), outputs_(outputs), parameters_(frame.result.parameters) {}

  void chooseParameters();
  void exportPositions(bool waitsForStores);
  void exportParameters();
  void storeParameters();

 private:
  Dwords dwordsOf(Slot slot) const {
    const Value* first = &outputs_[ir::placeOf(slot)];
    return {first[0], first[1], first[2], first[3]};
  }
  Value collect(Dwords dwords) {
    for (Value& dword : dwords)
      if (!dword) dword = builder_.undefined(Type::B32);
    return builder_.collect(dwords);
  }
  void send(unsigned target, const Dwords& dwords, bool done) {
    const ir::Export what{.target = uint8_t(target), .dwords = uint8_t(maskOf(dwords)), .done = done};
    builder_.emit({.op = Op::Export, .operands = {collect(dwords)}, .immediate = ir::encode(what)});
  }
  Dwords position();
  Dwords miscellaneous();
  std::array<Dwords, 2> distances() const;

  StageFrame& frame_;
  ir::Builder& builder_;
  const PlaceValues& outputs_;
  Vector<uint32_t>& parameters_;
};

// A fragment shader has the rest as system values.
bool canBeParameter(Slot slot) {
  return slot < Slot::PatchLocation0 || slot == Slot::Distances0 || slot == Slot::Distances1 ||
         slot == Slot::CullDistances0 || slot == Slot::CullDistances1 || slot == Slot::ViewportIndex ||
         slot == Slot::PrimitiveId;
}

void VertexExporter::chooseParameters() {
  // The hardware stage adds the primitive's id only if it is wanted.
  PlaceSet consumed;
  if (frame_.shader().stage != ir::Stage::Geometry) consumed.add(ir::placeOf(Slot::PrimitiveId));
  for (const ir::Varying& output : frame_.shader().graphics->outputs)
    if (output.consumed) consumed.add(output.place);
  for (uint32_t slot = 0; slot < kSlotCount; ++slot)
    if (consumed.componentsOf(Slot(slot)) && canBeParameter(Slot(slot)) && maskOf(dwordsOf(Slot(slot))))
      parameters_.push(slot);
  if (parameters_.size() > kMostParameters)
    failUnsupported(Origin::Unknown,
                    "the fragment shader would get {} vectors from each vertex, but {} has room for {}",
                    parameters_.size(), frame_.target.chip.name, kMostParameters);
  using namespace target::spi_vs_out_config;
  const Fields fields = fieldsOn(frame_.target.chip);
  frame_.setRegister(kAddress,
                     parameters_.empty() ? fields.noParameters.put(1) : fields.parameters.put(parameters_.size() - 1));
}

Dwords VertexExporter::position() {
  Dwords dwords = dwordsOf(Slot::Position);
  for (unsigned i = 0; i < 4; ++i)
    if (!dwords[i]) dwords[i] = builder_.floating(Type::B32, i == 3);
  return dwords;
}

Dwords VertexExporter::miscellaneous() {
  Value layer = dwordsOf(Slot::Layer)[0];
  Value viewport = dwordsOf(Slot::ViewportIndex)[0];
  if (!frame_.model.has(StageTrait::ViewportBesideLayer)) {
    frame_.setRegister(target::kVgtReuseOff, bool(viewport));
    return {dwordsOf(Slot::PointSize)[0], Value(), layer, viewport};
  }
  if (viewport) {
    viewport = frame_.emit(Op::Shl, viewport, kViewportShift);
    layer = layer ? builder_.emit(Op::Or, layer, viewport) : viewport;
  }
  return {dwordsOf(Slot::PointSize)[0], Value(), layer, Value()};
}

// The cull distances follow the clip distances, whether or not linking has put them there. None if none is written.
std::array<Dwords, 2> VertexExporter::distances() const {
  const ir::Graphics& graphics = *frame_.shader().graphics;
  const unsigned clips = graphics.clipDistances, planes = clips + graphics.cullDistances;
  std::array<Dwords, 2> vectors;
  bool writesAny = false;
  for (unsigned i = 0; i < planes; ++i) {
    Value distance = outputs_[ir::placeOf(Slot::Distances0, i)];
    if (!distance && i >= clips) distance = outputs_[ir::placeOf(Slot::CullDistances0, i - clips)];
    writesAny |= bool(distance);
    // One that is declared and never written must neither clip nor cull.
    vectors[i / 4][i % 4] = distance ? distance : builder_.word(0);
  }
  return writesAny ? vectors : std::array<Dwords, 2>();
}

void VertexExporter::exportPositions(bool waitsForStores) {
  const ir::Graphics& graphics = *frame_.shader().graphics;
  const auto [low, high] = distances();
  const unsigned clips = maskOf(low) ? graphics.clipDistances : 0;
  const unsigned planes = maskOf(low) ? clips + graphics.cullDistances : 0;
  const Dwords vectors[] = {position(), miscellaneous(), low, high};
  const auto count = unsigned(std::ranges::count_if(vectors, maskOf));

  uint32_t sent = 0, formats = 0;
  for (const Dwords& vector : vectors) {
    if (!maskOf(vector)) continue;
    formats |= target::spi_shader_pos_format::kFormats[sent].put(target::spi_shader_pos_format::kFourComponents);
    const bool isLast = sent + 1 == count;
    if (isLast && waitsForStores) frame_.finishStores();
    send(ir::Export::Position0 + sent++, vector, isLast);
  }
  frame_.setRegister(target::spi_shader_pos_format::kAddress, formats);

  // A clip distance culls too, which saves the clipper the primitives that lie wholly outside it.
  using namespace target::pa_cl_vs_out_cntl;
  const auto writes = [&](Slot slot) { return bool(dwordsOf(slot)[0]); };
  frame_.setRegister(
      kAddress,
      kClipDistances.put(uint32_t(lowBits(clips))) | kCullDistances.put(uint32_t(lowBits(planes))) |
          kPointSize.put(writes(Slot::PointSize)) | kLayer.put(writes(Slot::Layer)) |
          kViewportIndex.put(writes(Slot::ViewportIndex)) | kMiscellaneousVector.put(maskOf(vectors[1]) != 0) |
          kDistanceVectors.put(uint32_t(lowBits(divideRoundingUp(planes, 4)))) |
          kSideBus.put(frame_.model.has(StageTrait::DistancesOnSideBus) ? count > 1 : maskOf(vectors[1]) != 0));
}

void VertexExporter::exportParameters() {
  for (uint32_t i = 0; i < parameters_.size(); ++i)
    send(ir::Export::Parameter0 + i, dwordsOf(Slot(parameters_[i])), false);
}

// Whole vectors fill whole cache lines.
void VertexExporter::storeParameters() {
  if (parameters_.empty()) return;
  const Value descriptor = frame_.ringDescriptor(StageFrame::Ring::Attributes, kSlotBytes * parameters_.size());
  const Value block = frame_.field(frame_.sgpr(Sgpr::AttributeOffset), kAttributeBlock);
  const Value address = builder_.collect(std::array{frame_.laneInWorkgroup(), builder_.undefined(Type::B32),
                                                    frame_.emit(Op::Mul, block, kAttributeBlockBytes)});
  for (uint32_t i = 0; i < parameters_.size(); ++i)
    builder_.emit({.op = Op::StoreRecord,
                   .flags = ir::Flag::Coherent,
                   .operands = {descriptor, address, collect(dwordsOf(Slot(parameters_[i])))},
                   .immediate = ir::encode(ir::Record{uint16_t(kSlotBytes * i)})});
}

}  // namespace

void exportVertex(StageFrame& frame, PlaceValues outputs, bool writesMemory) {
  frame.builder.setOrigin(Origin::Unknown);
  if (frame.target.state.multiview) outputs[ir::placeOf(Slot::Layer)] = frame.viewIndex();
  VertexExporter exporter(frame, outputs);
  exporter.chooseParameters();

  // With no parameters to wait for, pixel waves start at the last position, and must see the shader's stores.
  const target::Chip& chip = frame.target.chip;
  const bool hasParameters = !frame.result.parameters.empty();
  const bool usesRing = chip.has(target::Feature::AttributeRing);
  if (usesRing) exporter.storeParameters();
  exporter.exportPositions(hasParameters ? chip.has(target::Erratum::LateAttributeStores) : writesMemory);
  if (!usesRing) exporter.exportParameters();
}

}  // namespace wavecc::abi

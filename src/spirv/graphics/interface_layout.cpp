#include "spirv/graphics/interface_layout.h"

#include <algorithm>

#include "spirv/graphics/stage_built_ins.h"
#include "spirv/memory/placement.h"
#include "support/bits.h"

namespace wavecc::spirv {
namespace {

using ir::Stage;
using ir::Varying;

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint32_t kMostParts = 1024;  // Of one vertex's type. Far fewer fit in the locations.

// What the decorations of a variable, and of the members around a scalar, say of it.
struct Traits {
  uint32_t location = kNone;
  uint32_t component = 0;
  uint32_t index = 0;
  spv::BuiltIn builtIn = spv::BuiltIn::Max;
  uint32_t stream = 0;
  uint32_t feedbackBuffer = kNone;
  uint32_t feedbackOffset = kNone;
  uint32_t feedbackStride = 0;
  bool flat = false;
  bool linear = false;
  bool centroid = false;
  bool sample = false;
  bool patch = false;
  bool perVertex = false;
  bool explicitVertex = false;

  void add(const Decoration& decoration) {
    using enum spv::Decoration;
    switch (decoration.kind) {
      case Location: location = decoration.value; break;
      case Component: component = decoration.value; break;
      case Index: index = decoration.value; break;
      case BuiltIn: builtIn = spv::BuiltIn(decoration.value); break;
      case Stream: stream = decoration.value; break;
      case XfbBuffer: feedbackBuffer = decoration.value; break;
      case Offset: feedbackOffset = decoration.value; break;
      case XfbStride: feedbackStride = decoration.value; break;
      case Flat: flat = true; break;
      case NoPerspective: linear = true; break;
      case Centroid: centroid = true; break;
      case Sample: sample = true; break;
      case Patch: patch = true; break;
      case PerVertexKHR: perVertex = true; break;
      case ExplicitInterpAMD: explicitVertex = true; break;
      default: break;
    }
  }

  ir::SystemValue weights() const {
    using enum ir::SystemValue;
    if (sample) return linear ? LinearSample : PerspectiveSample;
    if (centroid) return linear ? LinearCentroid : PerspectiveCentroid;
    return linear ? LinearCenter : PerspectiveCenter;
  }
};

class VariableWalker {
 public:
  VariableWalker(Context& context, const Instruction& variable, bool captures, Vector<InterfaceScalar>& scalars)
      : context_(context),
        module_(context.module),
        graphics_(*context.shader.graphics),
        stage_(context.shader.stage),
        variable_(variable),
        isOutput_(storageOf(variable) == spv::StorageClass::Output),
        captures_(captures && isOutput_),
        scalars_(scalars) {}

  InterfaceVariable run() {
    const Type* type = &context_.types.pointee(variable_, variable_[1]);
    context_.requireValueType(variable_, *type);
    Traits traits;
    decorate(traits, variable_.result(), Decoration::kNoMember);
    InterfaceVariable result{.id = variable_.result(), .isOutput = isOutput_, .first = scalars_.size()};
    if (hasVertices(*type, traits)) {
      if (type->kind != Type::Kind::Array || !type->scalarCount)
        variable_.invalid("%{} must be an array with an element for each vertex", result.id);
      result.vertices = type->length;
      type = type->element;
    }
    if (type->partCount > kMostParts || type->holdsDescriptors)
      variable_.invalid("no {} can have the type %{}", side(), type->id);
    walk(*type, traits);
    result.count = type->scalarCount;
    return result;
  }

 private:
  const char* side() const { return isOutput_ ? "output" : "input"; }

  void decorate(Traits& traits, uint32_t id, uint32_t member) {
    for (DecorationId next = module_.firstDecoration(id); next; next = module_.decorations[next].next) {
      context_.spend(variable_, 1);
      if (module_.decorations[next].member == member) traits.add(module_.decorations[next]);
    }
  }

  // A block may leave these decorations to its members.
  bool hasVertices(const Type& type, Traits traits) {
    spv::BuiltIn builtIn = traits.builtIn;
    const Type* block = &type;
    while (block->kind == Type::Kind::Array) block = block->element;
    if (block->kind == Type::Kind::Struct) decorate(traits, block->id, 0);
    if (block == &type) builtIn = traits.builtIn;
    if (stage_ == Stage::Fragment) return traits.perVertex && !isOutput_;
    if (stage_ == Stage::Vertex || (isOutput_ && stage_ != Stage::TessellationControl) || traits.patch) return false;
    return builtIn == spv::BuiltIn::Max || builtIn <= spv::BuiltIn::CullDistance;
  }

  // Moves the traits' location, component of a built-in and feedback offset past the type.
  void walk(const Type& type, Traits& traits) {
    if (type.kind == Type::Kind::Struct) return walkMembers(type, traits);
    if (type.kind != Type::Kind::Array && type.kind != Type::Kind::Matrix) return addVector(type, traits);
    if (!type.scalarCount) variable_.invalid("the array %{} is empty", type.id);
    for (uint32_t i = 0; i < type.length; ++i) {
      walk(*type.element, traits);
      // Each block of an array has a buffer of its own.
      if (module_.marks(type.element->id).has(Mark::Block) && traits.feedbackBuffer != kNone) ++traits.feedbackBuffer;
    }
  }

  void walkMembers(const Type& type, Traits& outer) {
    const bool inherits = outer.feedbackOffset != kNone && !module_.marks(type.id).has(Mark::Block);
    if (inherits) outer.feedbackOffset = roundUp(outer.feedbackOffset, type.packedAlignment);
    for (uint32_t i = 0; i < type.length; ++i) {
      Traits traits = outer;
      traits.component = 0;
      decorate(traits, type.id, i);
      if (inherits) traits.feedbackOffset = outer.feedbackOffset;
      walk(type.part(i), traits);
      outer.location = traits.location;
      if (outer.feedbackOffset != kNone) outer.feedbackOffset = traits.feedbackOffset;
    }
    if (inherits) outer.feedbackOffset = roundUp(outer.feedbackOffset, type.packedAlignment);
  }

  void addVector(const Type& type, Traits& traits) {
    const Type& element = type.element ? *type.element : type;
    const uint32_t dwords = ir::dwordsOf(element.scalar);
    const bool isBuiltIn = traits.builtIn != spv::BuiltIn::Max;
    const ir::Place first = isBuiltIn ? 0 : takeLocations(element, type.scalarCount * dwords, traits);
    if (stage_ == Stage::Fragment && !isOutput_) {
      graphics_.fragment.perSample |= traits.sample || runsForEachSample(traits.builtIn);
      graphics_.fragment.orderedVertices |= traits.perVertex || traits.builtIn == spv::BuiltIn::BaryCoordKHR ||
                                            traits.builtIn == spv::BuiltIn::BaryCoordNoPerspKHR;
    }
    for (uint32_t i = 0; i < type.scalarCount; ++i) {
      InterfaceScalar scalar{.type = element.scalar,
                             .builtIn = spv::BuiltIn::Max,
                             .varying = describe(element, traits),
                             .weights = traits.weights()};
      scalar.varying.place = first + i * dwords;
      if (isBuiltIn) placeBuiltIn(scalar, traits);
      if (captures_ && traits.feedbackOffset != kNone) capture(scalar, traits);
      scalars_.push(scalar);
    }
  }

  ir::Place takeLocations(const Type& element, uint32_t dwords, Traits& traits) const {
    if (traits.location == kNone) variable_.invalid("the {} %{} has no Location", side(), variable_.result());
    if (element.width() < 16 || (element.kind != Type::Kind::Scalar && !element.isDeviceAddress()))
      variable_.invalid("the {} at location {} must hold numbers of 16, 32 or 64 bits", side(), traits.location);
    if (traits.component > 3 || (traits.component && traits.component + dwords > 4))
      variable_.invalid("the {} at location {} does not fit from component {}", side(), traits.location,
                        traits.component);
    const bool isColour = isOutput_ && stage_ == Stage::Fragment;
    if (isColour && traits.index && (traits.index > 1 || traits.location))
      variable_.unsupported("only location 0 can have a second source, with Index 1");
    const uint64_t location = uint64_t{traits.location} + (isColour ? traits.index : 0);
    const uint32_t count = divideRoundingUp(dwords, 4);
    if (const uint32_t limit = isColour ? ir::kColourTargets : ir::kLocations; location + count > limit)
      variable_.unsupported("the {} at location {} goes past the last, which is {}", side(), location, limit - 1);
    traits.location += count;
    const bool perPatch =
        traits.patch && stage_ == (isOutput_ ? Stage::TessellationControl : Stage::TessellationEvaluation);
    return ir::placeOf(perPatch ? ir::Slot::PatchLocation0 : ir::Slot::Location0,
                       4 * uint32_t(location) + traits.component);
  }

  Varying describe(const Type& element, const Traits& traits) const {
    Varying varying{.bits = uint8_t(element.width()), .origin = variable_.origin()};
    if (element.category != Category::Float) {
      const bool isSigned = element.category == Category::Integer && module_.definition(variable_, element.id)[3];
      varying.number = isSigned ? Varying::Number::Signed : Varying::Number::Unsigned;
    }
    if (traits.flat || varying.number != Varying::Number::Float || varying.bits == 64)
      varying.interpolation = Varying::Interpolation::Flat;
    if (traits.perVertex || traits.explicitVertex) varying.interpolation = Varying::Interpolation::PerVertex;
    if (traits.stream >= ir::kStreams) variable_.unsupported("there is no stream {}", traits.stream);
    if (isOutput_ && stage_ == Stage::Geometry) varying.stream = uint8_t(traits.stream);
    return varying;
  }

  void placeBuiltIn(InterfaceScalar& scalar, Traits& traits) const {
    const uint32_t component = traits.component++;
    const std::optional<BuiltInSlot> slot = slotOfBuiltIn(traits.builtIn, stage_, isOutput_);
    if (!slot) {
      scalar.builtIn = traits.builtIn;
      scalar.component = component;
      return;
    }
    if (component >= slot->dwords || scalar.type != ir::Type::B32)
      variable_.invalid("the built-in {} holds at most {} numbers of 32 bits", nameOf(traits.builtIn), slot->dwords);
    scalar.varying.place = ir::placeOf(slot->slot, component);
  }

  void capture(InterfaceScalar& scalar, Traits& traits) const {
    if (traits.feedbackBuffer == kNone) return;
    if (traits.feedbackBuffer >= ir::kFeedbackBuffers)
      variable_.unsupported("there is no feedback buffer {}", traits.feedbackBuffer);
    const uint32_t bytes = std::max(ir::bytesOf(scalar.type), 1U);
    if (traits.feedbackOffset > ir::limits::kFeedbackBytes - bytes ||
        traits.feedbackStride > ir::limits::kFeedbackBytes)
      variable_.unsupported("a vertex takes over {} bytes of feedback buffer {}", ir::limits::kFeedbackBytes,
                            traits.feedbackBuffer);
    scalar.varying.feedbackBuffer = uint8_t(traits.feedbackBuffer);
    scalar.varying.feedbackOffset = uint16_t(roundUp(traits.feedbackOffset, bytes));
    traits.feedbackOffset = scalar.varying.feedbackOffset + bytes;
    if (traits.feedbackStride) graphics_.feedbackStrides[traits.feedbackBuffer] = uint16_t(traits.feedbackStride);
  }

  Context& context_;
  const Module& module_;
  ir::Graphics& graphics_;
  Stage stage_;
  const Instruction& variable_;
  bool isOutput_;
  bool captures_;
  Vector<InterfaceScalar>& scalars_;
};

// Inputs may alias each other.
void putInOrder(Vector<Varying>& list, bool areOutputs) {
  std::ranges::sort(list, {}, [](const Varying& each) { return std::pair(each.place, each.origin); });
  uint32_t kept = 0;
  for (const Varying next : list) {
    if (kept == 0 || list[kept - 1].place != next.place) {
      list[kept++] = next;
    } else if (areOutputs) {
      failInvalid(next.origin, "two outputs share {}", ir::describePlace(next.place));
    } else {
      list[kept - 1].indexed |= next.indexed;
    }
  }
  list.truncate(kept);
}

}  // namespace

InterfaceLayout layOutInterface(Context& context, const Instruction& entryPoint, bool captures) {
  InterfaceLayout layout{Vector<InterfaceVariable>(context.arena), Vector<InterfaceScalar>(context.arena)};
  layout.scalars.reserve(64);
  for (uint32_t word = entryPoint.wordAfterString(3); word < entryPoint.size(); ++word) {
    const Instruction variable = context.module.definition(entryPoint, entryPoint[word], spv::Op::OpVariable);
    const spv::StorageClass storage = storageOf(variable);
    if (storage != spv::StorageClass::Input && storage != spv::StorageClass::Output) continue;
    context.spend(variable, layout.variables.size());
    if (std::ranges::count(layout.variables, variable.result(), &InterfaceVariable::id)) continue;
    layout.variables.push(VariableWalker(context, variable, captures, layout.scalars).run());
  }
  return layout;
}

void listVaryings(InterfaceLayout& layout, ir::Graphics& graphics) {
  for (const InterfaceVariable& variable : layout.variables) {
    for (const InterfaceScalar& scalar : layout.scalarsOf(variable)) {
      Varying varying = scalar.varying;
      for (uint32_t i = 0; scalar.isVarying() && i < ir::dwordsOf(scalar.type); ++i) {
        (variable.isOutput ? graphics.outputs : graphics.inputs).push(varying);
        ++varying.place;
        varying.feedbackOffset += sizeof(uint32_t);
      }
    }
  }
  putInOrder(graphics.inputs, false);
  putInOrder(graphics.outputs, true);
}

}  // namespace wavecc::spirv

#include "opt/link.h"

#include <tuple>

#include "ir/rebuilder.h"
#include "opt/link/matching.h"
#include "opt/link/packing.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Each takes a copy of a stage, and real code needs one at most.
constexpr uint32_t kMostLateRounds = 16;

// What stands in for an input: a constant, or else another input.
struct Substitute {
  Place place;
  std::optional<uint64_t> bits;
  Place twin = 0;
};

class Pruner final : public Rebuilder {
 public:
  Pruner(const Function& function, Effort effort, const PlaceSet& live, std::span<const Substitute> substitutes)
      : Rebuilder(function, effort), live_(live), substitutes_(substitutes) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    const std::optional<uint64_t> place = namesPlace(instruction.op) ? placeReached(source, source[old]) : std::nullopt;
    if (!place) return Rebuilder::rewrite(old, instruction);
    const Graphics& graphics = *source.shader->graphics;
    const bool isInput = readsInput(instruction.op);
    if (!findVarying(isInput ? graphics.inputs : graphics.outputs, *place))
      return instruction.op == Op::Output ? Value() : builder.undefined(instruction.type);
    if (instruction.op == Op::Output && (!live_[*place] || builder[instruction.data()].op == Op::Undef)) return {};

    Instruction access = instruction;
    access.immediate = Place(*place);
    if (access.op != Op::Interpolate) access.operands[1] = builder.word(0);
    for (const Substitute& substitute : isInput ? substitutes_ : std::span<const Substitute>()) {
      if (substitute.place != *place) continue;
      if (substitute.bits) return builder.constant(access.type, *substitute.bits);
      access.immediate = substitute.twin;
    }
    return builder.emit(access);
  }

  const PlaceSet& live_;
  std::span<const Substitute> substitutes_;
};

class Linker {
 public:
  Linker(std::span<Function> stages, const LinkOptions& options)
      : stages_(stages), options_(options), arena_(stages[0].arena()), traffic_(arena_) {
    traffic_.reserve(uint32_t(stages.size()));
    for (const Function& stage : stages) traffic_.push(Traffic(stage));
  }

  void run(WarningSink& warnings) {
    for (uint32_t index = 1; index < stages_.size(); ++index) {
      checkInterface(shader(index - 1), shader(index), traffic_[index].read, warnings);
      if (shader(index).stage == Stage::TessellationEvaluation)
        mergeTessellationModes(graphics(index - 1).tessellation, graphics(index).tessellation);
    }
    for (auto index = uint32_t(stages_.size()); index-- > 0;) prune(index);

    Packing inputs;
    for (uint32_t index = 0; index < stages_.size(); ++index) {
      listInputs(index);
      listOutputs(index);
      const Packing outputs = packOutputs(index);
      stages_[index] = movePlaces(stages_[index], inputs, outputs);
      inputs = outputs;
    }
  }

 private:
  Shader& shader(uint32_t index) const { return *stages_[index].shader; }
  Graphics& graphics(uint32_t index) const { return *shader(index).graphics; }
  bool isLast(uint32_t index) const { return index + 1 == stages_.size(); }
  bool feedsRasteriser(uint32_t index) const {
    if (!isLast(index)) return shader(index + 1).stage == Stage::Fragment;
    return shader(index).stage != Stage::Fragment && shader(index).stage != Stage::TessellationControl;
  }
  bool isRasterised(uint32_t index, const Varying& output) const {
    return shader(index).stage != Stage::Geometry || output.stream == options_.rasterisedStream;
  }

  // Of the outputs of a stage.
  PlaceSet pinned(uint32_t index) const {
    return isLast(index) ? traffic_[index].indexedOutputs
                         : traffic_[index].indexedOutputs | traffic_[index + 1].indexedInputs;
  }

  bool isConsumed(uint32_t index, const Varying& output) const {
    if (!isRasterised(index, output)) return false;
    if (!isLast(index)) return traffic_[index + 1].read[output.place];
    const Slot slot = slotOf(output.place);
    if (shader(index).stage == Stage::Fragment)
      return traffic_[index].written[output.place] &&
             (!isLocation(output.place) || (options_.colourLocations >> unsigned(slot) & 1));
    const bool isFixed = slot == Slot::Position || slot == Slot::PointSize || slot == Slot::Layer;
    return traffic_[index].written[output.place] && !(isFixed && feedsRasteriser(index));
  }

  bool isLive(uint32_t index, const Varying& output) const {
    if (isConsumed(index, output) || traffic_[index].readBack[output.place]) return true;
    const Slot slot = slotOf(output.place);
    if (!feedsRasteriser(index)) return slot == Slot::OuterLevels || slot == Slot::InnerLevels;
    return output.feedbackBuffer != Varying::kNotCaptured ||
           (!isLocation(output.place) && slot != Slot::PrimitiveId && isRasterised(index, output));
  }

  // Whether the hardware gives a fragment shader this input, and no stage does.
  bool isGenerated(uint32_t index, Slot slot) const {
    return slot == Slot::PointCoord || (slot == Slot::PrimitiveId && shader(index - 1).stage != Stage::Geometry);
  }

  Vector<Substitute> findSubstitutes(uint32_t index) const {
    Vector<Substitute> substitutes(arena_);
    if (index == 0) return substitutes;
    const Traffic& before = traffic_[index - 1];
    const PlaceSet movable = traffic_[index].read & ~pinned(index - 1);
    const Stage producer = shader(index - 1).stage;
    const bool writesOnce = producer == Stage::Vertex || producer == Stage::TessellationEvaluation;
    // Folding may round otherwise than the hardware, and so than a pipeline in which the input is no constant.
    const bool optimises = options_.effort == Effort::Simplify && !graphics(index).hasInvariants;

    for (const Varying& input : graphics(index).inputs) {
      if (!movable[input.place] || isGenerated(index, slotOf(input.place))) continue;
      const Value value = before.values[input.place];
      if (!before.written[input.place] ||
          !isRasterised(index - 1, *findVarying(graphics(index - 1).outputs, input.place))) {
        substitutes.push({input.place, 0});
      } else if (const auto bits = value && optimises ? stages_[index - 1].constantOf(value) : std::nullopt) {
        substitutes.push({input.place, bits});
      } else if (value && optimises && writesOnce && isLocation(input.place)) {
        const Varying* twin = graphics(index).inputs.begin();
        while (!movable[twin->place] || before.values[twin->place] != value ||
               twin->interpolation != input.interpolation)
          ++twin;
        if (twin != &input) substitutes.push({.place = input.place, .twin = twin->place});
      }
    }
    return substitutes;
  }

  void prune(uint32_t index) {
    PlaceSet live;
    for (const Varying& output : graphics(index).outputs) live[output.place] = isLive(index, output);
    const Vector<Substitute> substitutes = findSubstitutes(index);
    if (!traffic_[index].isUntidy && substitutes.empty() && (traffic_[index].written & ~live).none()) return;
    stages_[index] = Pruner(stages_[index], options_.effort, live, substitutes).run();
    traffic_[index] = Traffic(stages_[index]);
    // A substitute may have made an offset constant, and so may each copy, by finding a phi that never changes.
    for (uint32_t round = 0; traffic_[index].isUntidy; ++round) {
      if (round == kMostLateRounds)
        failUnsupported(Origin::Unknown, "over {} offsets of varyings each prove constant only once another has",
                        kMostLateRounds);
      stages_[index] = Pruner(stages_[index], options_.effort, live, {}).run();
      traffic_[index] = Traffic(stages_[index]);
    }
  }

  void listInputs(uint32_t index) {
    Vector<Varying>& inputs = graphics(index).inputs;
    const PlaceSet indexed = index ? pinned(index - 1) : traffic_[0].indexedInputs;
    uint32_t kept = 0;
    for (Varying input : inputs) {
      input.indexed = indexed[input.place];
      if (traffic_[index].read[input.place]) inputs[kept++] = input;
    }
    inputs.truncate(kept);
  }

  void listOutputs(uint32_t index) {
    Vector<Varying>& outputs = graphics(index).outputs;
    const PlaceSet indexed = pinned(index);
    const PlaceSet used = traffic_[index].written | traffic_[index].readBack;
    uint32_t kept = 0;
    // A feedback buffer fills up even if nothing in it is written, so it keeps one output at least.
    std::bitset<kFeedbackBuffers> listedBuffers;
    for (const Varying& output : outputs)
      if (used[output.place] && output.feedbackBuffer < kFeedbackBuffers) listedBuffers.set(output.feedbackBuffer);
    for (Varying output : outputs) {
      output.consumed = isConsumed(index, output);
      output.indexed = indexed[output.place];
      if (!feedsRasteriser(index)) output.feedbackBuffer = Varying::kNotCaptured;
      const bool listsBuffer = output.feedbackBuffer < kFeedbackBuffers && !listedBuffers[output.feedbackBuffer];
      if (listsBuffer) listedBuffers.set(output.feedbackBuffer);
      if (output.consumed || used[output.place] || listsBuffer) outputs[kept++] = output;
    }
    outputs.truncate(kept);
  }

  Packing packOutputs(uint32_t index) {
    Packing packing;
    if (shader(index).stage == Stage::Fragment) return packing;
    std::tie(graphics(index).clipDistances, graphics(index).cullDistances) = countDistances(graphics(index).outputs);
    // A stage that is compiled apart cannot know how many clip distances lie before the cull distances.
    if (isLast(index)) return packing;
    packing.joinDistances(graphics(index).clipDistances);
    packing.packLocations(graphics(index).outputs, shader(index + 1));
    return packing;
  }

  std::span<Function> stages_;
  const LinkOptions& options_;
  Arena& arena_;
  Vector<Traffic> traffic_;
};

}  // namespace

void linkStages(std::span<Function> stages, const LinkOptions& options, WarningSink& warnings) {
  Linker(stages, options).run(warnings);
}

}  // namespace wavecc::opt

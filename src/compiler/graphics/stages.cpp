#include "compiler/graphics/stages.h"

#include <algorithm>

#include "compiler/graphics/state.h"
#include "compiler/locator.h"
#include "opt/link.h"

namespace wavecc::compiler {
namespace {

using ir::Stage;

bool canFollow(Stage first, Stage second) {
  return (first == Stage::TessellationControl) == (second == Stage::TessellationEvaluation);
}

// Hardware shaders merge stages, so each origin must say which it is from.
void tagOrigins(ir::Function& function, uint32_t index) {
  for (ir::Instruction& each : function.instructions) each.origin = originInStage(each.origin, index);
  ir::Shader& shader = *function.shader;
  for (ir::Binding& each : shader.bindings) each.origin = originInStage(each.origin, index);
  for (ir::Varying& each : shader.graphics->inputs) each.origin = originInStage(each.origin, index);
  for (ir::Varying& each : shader.graphics->outputs) each.origin = originInStage(each.origin, index);
}

uint32_t tighter(uint32_t limit, uint32_t other) { return limit && (!other || limit < other) ? limit : other; }

class Objections final : public WarningSink {
 public:
  explicit Objections(Observer& observer) : observer_(observer) {}
  void warn(Origin origin, const std::string& message) override { observer_.object(origin, message); }

 private:
  Observer& observer_;
};

class GraphicsJob {
 public:
  GraphicsJob(const Request& request, const Job& job, std::span<const ir::Function> functions)
      : request_(request), job_(job), arena_(functions[0].arena()), functions_(arena_), indices_(arena_) {
    for (uint32_t index = 0; index < functions.size(); ++index) indices_.push(index);
    std::ranges::sort(indices_, {}, [&](uint32_t index) { return std::pair(functions[index].shader->stage, index); });
    for (const uint32_t index : indices_) functions_.push(functions[index]);
  }

  Vector<Compiled> run() {
    checkOrder();
    const GraphicsRequest& state = completeState(request_.graphics, functions_, arena_);
    const abi::Layout layout = request_.layout ? *request_.layout : inferLayout();
    for (uint32_t i = 0; i < functions_.size(); ++i) optimise(i);
    if ((state.flags & WAVECC_GRAPHICS_WHOLE_PIPELINE) && !find(Stage::Fragment)) addEmptyFragmentStage();
    link(state.state);

    const abi::GraphicsTarget target{job_.chip, state.state, layout, request_.addressHigh, job_.effort};
    const ir::Function* fragment = find(Stage::Fragment);
    Vector<Compiled> results(arena_);
    if (stageAt(0) != Stage::Fragment) {
      attend(0);
      for (const abi::HardwareShader& shader : abi::lowerGeometryStages(geometryStages(), target))
        results.push(finish(shader));
    }
    if (fragment) {
      attend(functions_.size() - 1);
      abi::GraphicsState seen = state.state;
      seen.primitive = rasterisedPrimitive(seen.primitive);
      results.push(
          finish(abi::lowerFragmentStage(*fragment, {job_.chip, seen, layout, request_.addressHigh, job_.effort})));
    }
    for (Compiled& result : results) result.state = &state;
    return results;
  }

 private:
  Stage stageAt(uint32_t position) const { return functions_[position].shader->stage; }
  void attend(uint32_t position) const { job_.observer.attend(indices_[position], stageAt(position)); }

  const ir::Function* find(Stage stage) const {
    for (const ir::Function& function : functions_)
      if (function.shader->stage == stage) return &function;
    return nullptr;
  }

  ir::Primitive rasterisedPrimitive(ir::Primitive drawn) const {
    if (const ir::Function* geometry = find(Stage::Geometry)) return geometry->shader->graphics->geometry.output;
    const ir::Function* evaluation = find(Stage::TessellationEvaluation);
    if (!evaluation) return drawn;
    const ir::TessellationModes& modes = evaluation->shader->graphics->tessellation;
    if (modes.points) return ir::Primitive::Points;
    return modes.domain == ir::TessellationModes::Domain::Isolines ? ir::Primitive::Lines : ir::Primitive::Triangles;
  }

  void checkOrder() const {
    for (uint32_t i = 1; i < functions_.size(); ++i) {
      attend(i);
      const Stage first = stageAt(i - 1);
      const Stage second = stageAt(i);
      if (first == second) failInvalid(Origin::Unknown, "the pipeline has two {} stages", ir::nameOf(first));
      if (!canFollow(first, second))
        failInvalid(Origin::Unknown, "a tessellation stage is missing between the {} and the {} stage",
                    ir::nameOf(first), ir::nameOf(second));
      const bool merges = second == Stage::TessellationControl || second == Stage::Geometry;
      if (merges && functions_[i - 1].shader->waveSize != functions_[i].shader->waveSize)
        failUnsupported(Origin::Unknown, "the {} and the {} stage share a wave, so they need the same wave size",
                        ir::nameOf(first), ir::nameOf(second));
    }
  }

  abi::Layout inferLayout() const {
    ir::Shader all(arena_);
    for (const ir::Function& function : functions_) all.bindings.append(function.shader->bindings);
    return abi::Layout::infer(all);
  }

  void optimise(uint32_t position) {
    attend(position);
    if (position > 0 && stageAt(position) == Stage::TessellationEvaluation) readAgainWithDomain(position);
    tagOrigins(functions_[position], indices_[position]);
    functions_[position] = job_.run(Phase::Read, functions_[position]);
  }

  // The third coordinate depends on the domain, which the reader took to be triangles unless it was told.
  void readAgainWithDomain(uint32_t position) {
    ir::Shader& shader = *functions_[position].shader;
    if (shader.graphics->tessellation.domain != ir::TessellationModes::Domain::Unknown) return;
    StageRequest stage = request_.stages[indices_[position]];
    stage.reading.controlModes = &functions_[position - 1].shader->graphics->tessellation;
    functions_[position] = job_.read(stage, shader = ir::Shader(arena_));
  }

  void addEmptyFragmentStage() {
    ir::Shader& shader = *new (arena_.allocate<ir::Shader>(1)) ir::Shader(arena_);
    shader.stage = Stage::Fragment;
    shader.waveSize = functions_.back().shader->waveSize;
    shader.graphics = new (arena_.allocate<ir::Graphics>(1)) ir::Graphics(arena_);
    functions_.push(ir::Builder(shader, job_.effort, 16).finish());
    indices_.push(uint32_t{indices_.back()});
  }

  void link(const abi::GraphicsState& state) {
    opt::LinkOptions options{.effort = job_.effort, .rasterisedStream = state.rasterisedStream};
    if (!state.fragmentEpilog) {
      options.colourLocations = uint32_t{state.alphaToCoverage} | uint32_t{state.dualSourceBlend} << 1;
      for (uint32_t i = 0; i < ir::kColourTargets; ++i)
        options.colourLocations |= uint32_t{state.targets[i].format != 0} << i;
    }
    Objections objections(job_.observer);
    opt::linkStages(functions_, options, objections);
    for (uint32_t i = 0; i < functions_.size(); ++i) {
      attend(i);
      job_.finishPass("link", functions_[i]);
      functions_[i] = job_.run(Phase::Linked, functions_[i]);
    }
  }

  abi::GeometryStages geometryStages() const {
    const ir::Function* fragment = find(Stage::Fragment);
    const bool readsId = !fragment || std::ranges::count(fragment->shader->graphics->inputs,
                                                         ir::placeOf(ir::Slot::PrimitiveId), &ir::Varying::place);
    return {find(Stage::Vertex), find(Stage::TessellationControl), find(Stage::TessellationEvaluation),
            find(Stage::Geometry), readsId};
  }

  Compiled finish(const abi::HardwareShader& shader) const {
    backend::Options options{.optimise = job_.effort == ir::Effort::Simplify, .validate = job_.validate};
    for (uint32_t i = 0; i < functions_.size(); ++i) {
      if (!shader.stages.has(stageAt(i))) continue;
      job_.observer.attend(indices_[i], shader.stages);
      const backend::Options& own = request_.stages[indices_[i]].backend;
      options.usesLlvm |= own.usesLlvm;
      options.keepsLlvmIr = own.keepsLlvmIr;
      options.sgprLimit = tighter(options.sgprLimit, own.sgprLimit);
      options.vgprLimit = tighter(options.vgprLimit, own.vgprLimit);
    }
    return finishHardwareShader(shader, job_, options);
  }

  const Request& request_;
  const Job& job_;
  Arena& arena_;
  Vector<ir::Function> functions_;  // In the pipeline's order.
  Vector<uint32_t> indices_;        // Of each, in the request.
};

}  // namespace

Vector<Compiled> compileGraphics(const Request& request, const Job& job, std::span<const ir::Function> functions) {
  return GraphicsJob(request, job, functions).run();
}

Compiled finishHardwareShader(const abi::HardwareShader& lowered, const Job& job, backend::Options options) {
  abi::HardwareShader& shader =
      *new (lowered.function.arena().allocate<abi::HardwareShader>(1)) abi::HardwareShader(lowered);
  job.finishPass("abi", shader.function);
  shader.function = job.runLowered(shader.function, options);
  options.handedOn = &shader.handedOn;
  const backend::Program program = job.runBackEnd(shader.function, shader.interface.arguments, options);
  const abi::ProgramRegisters registers = abi::finishRegisters(shader, job.demandOf(program), job.chip);
  return {shader.function, shader.interface, program, registers, &shader};
}

}  // namespace wavecc::compiler

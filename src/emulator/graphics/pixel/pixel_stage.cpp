#include "emulator/graphics/pixel/pixel_stage.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "support/float_environment.h"

namespace wavecc::emulator {
namespace {

using namespace target;

constexpr uint32_t kBatchWaves = 128;
// With fewer, a thread costs more than it saves, since each decodes the program for itself.
constexpr uint32_t kWavesPerThread = 32;

constexpr BitField kParameterPlace{0, 31};  // The bits of the primitive mask that M0 must have.

StageShape shapeOf(const DrawContext& context) {
  const uint32_t waveSize =
      waveSizeOf(context.chip, spi_ps_in_control::kWave32.get(context.registers.get(spi_ps_in_control::kAddress)));
  return {ProgramKind::Pixel, waveSize, waveSize};
}

}  // namespace

// Runs one wave after another on one thread.
class PixelStage::Shader : StagePort {
 public:
  Shader(PixelStage& stage, uint32_t slot) : stage_(stage), program_(stage.context_, stage.shape_, slot) {}

  // Takes waves until there are none left, or one faults.
  void run(std::atomic<uint32_t>& next, uint32_t waves) {
    const DefaultFloatEnvironment environment;
    instructions = 0;
    try {
      for (uint32_t index = next++; index < waves; index = next++) shade(index);
    } catch (WaveFault& thrown) {
      found = std::move(thrown.fault);
      next = waves;
    }
  }

  uint64_t instructions = 0;
  std::optional<Fault> found;

 private:
  void shade(uint32_t index) {
    quads_ = stage_.quadsOf(index);
    exports_ = &stage_.exports_[index];
    instructions += program_.run(stage_.earlierWaves_ + index, stage_.shape_.waveSize, *this, [&](Wave& wave) {
      primitiveMask_ = stage_.inputs_.set(wave, program_, quads_);
      exports_->begin(stage_.merger_.exportRules(), wave.exec());
    });
  }

  void exportValues(Wave& wave, const isa::Instruction& instruction) override { exports_->add(wave, instruction); }
  void end(Wave&) override { exports_->checkComplete(); }

  ParameterVertices parameter(Wave& wave, uint32_t quad, uint32_t dword) override {
    requireExport(kParameterPlace.get(wave.scalar(isa::Operand::M0) ^ primitiveMask_) == 0,
                  "M0 is not the wave's primitive mask");
    // Lanes past the last quad are taken for more of the last primitive.
    const Setup& setup = *quads_[std::min<size_t>(quad, quads_.size() - 1)].setup;
    requireExport(dword < setup.parameters.size(), "SPI_PS_IN_CONTROL has only {} parameters",
                  setup.parameters.size() / 4);
    requireExport(!(setup.unwrittenParameters >> dword / 4 & 1),
                  "the geometry stage has not written what SPI_PS_INPUT_CNTL_{} names", dword / 4);
    return setup.parameters[dword];
  }

  PixelStage& stage_;
  StageProgram program_;
  std::span<const Quad> quads_;
  PixelExports* exports_ = nullptr;
  uint32_t primitiveMask_ = 0;
};

PixelStage::PixelStage(DrawContext& context, const SamplePattern& pattern)
    : context_(context),
      shape_(shapeOf(context)),
      shadedSamples_(std::min(1U << context.registers.get(shadedSamplesLog2(context.chip)), pattern.samples())),
      coversAfterTests_(db_shader_control::kCoverageAfterDepth.get(context.registers.get(db_shader_control::kAddress))),
      merger_(context, pattern),
      parameters_(context.registers),
      inputs_(context, pattern, shadedSamples_ > 1) {}

PixelStage::~PixelStage() = default;

void PixelStage::begin(const RasterPrimitive& primitive, const Interpolants& interpolants) {
  const bool isLastUsed = !quads_.empty() && quads_.back().setup == &setups_.back();
  if (!setups_.empty() && !isLastUsed) setups_.pop_back();
  setups_.push_back({primitive.facts, interpolants});
  parameters_.fill(primitive, setups_.back());
}

void PixelStage::add(QuadPlace place, QuadSamples covered) {
  const Setup& setup = setups_.back();
  const QuadSamples passed = merger_.testEarly(setup, place, covered);
  if (!merger_.needsShader()) return;
  // With fewer runs than samples, run i has the samples whose numbers leave the remainder i.
  const uint32_t firstRun = lowBits(kMostSamples) / lowBits(shadedSamples_);
  for (uint32_t run = 0; run < shadedSamples_; ++run) {
    Quad quad = {&setup, place, coversAfterTests_ ? passed : covered, passed, run};
    for (uint8_t& samples : quad.shaded) {
      samples &= firstRun << run;
      context_.result.counters.pixelInvocations += samples != 0;
    }
    if (quad.shaded != QuadSamples{}) quads_.push_back(quad);
  }
  if (quads_.size() >= kBatchWaves * waveQuads()) flush();
}

std::span<const Quad> PixelStage::quadsOf(uint32_t wave) const {
  const std::span<const Quad> rest = std::span(quads_).subspan(wave * waveQuads());
  return rest.first(std::min<size_t>(rest.size(), waveQuads()));
}

void PixelStage::flush() {
  if (quads_.empty()) return;
  const uint32_t waves = divideRoundingUp(quads_.size(), waveQuads());
  if (exports_.size() < waves) exports_.resize(waves);
  shadeBatch(waves);
  for (uint32_t wave = 0; wave < waves; ++wave) merger_.merge(quadsOf(wave), exports_[wave]);
  earlierWaves_ += waves;
  quads_.clear();
  // The last shape may have more to come.
  setups_.erase(setups_.begin(), setups_.end() - 1);
}

// Waves are taken in order, so the first that faults is always reached, whatever the threads do.
void PixelStage::shadeBatch(uint32_t waves) {
  static const uint32_t cores = std::thread::hardware_concurrency();
  const uint32_t threads =
      std::max(std::min(context_.settings.threads ? context_.settings.threads : cores, waves / kWavesPerThread), 1U);
  while (shaders_.size() < threads) shaders_.push_back(std::make_unique<Shader>(*this, shaders_.size()));

  std::atomic<uint32_t> next = 0;
  std::vector<std::future<void>> others;
  for (uint32_t i = 1; i < threads; ++i)
    others.push_back(std::async(std::launch::async, &Shader::run, shaders_[i].get(), std::ref(next), waves));
  shaders_[0]->run(next, waves);
  for (std::future<void>& other : others) other.get();

  std::optional<Fault> first;
  for (const std::unique_ptr<Shader>& shader : std::span(shaders_).first(threads)) {
    context_.result.instructions += shader->instructions;
    if (shader->found && (!first || shader->found->workgroup < first->workgroup)) first = shader->found;
  }
  if (first) throw WaveFault(std::move(*first));
}

}  // namespace wavecc::emulator

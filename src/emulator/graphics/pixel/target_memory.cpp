#include "emulator/graphics/pixel/target_memory.h"

#include "emulator/graphics/stage_program.h"

namespace wavecc::emulator {
namespace {

// Within these bounds, no sum of pitches overflows.
target::LevelLayout checkedLevel(const target::ImageDescription& image, uint32_t samples) {
  requireState(image.shape.samples == samples, "a target has another number of samples than the rasteriser");
  requireState(image.shape.levels <= target::kMostImageLevels, "a target has too many levels");
  requireState(image.firstLevel < image.shape.levels, "a target's view names a level that it lacks");
  requireState(image.layerCount - 1 < target::kMostImageLayers, "a target's view has no layers, or too many");
  return target::levelLayout(image.shape, image.firstLevel);
}

}  // namespace

TargetMemory::TargetMemory(const Memory& memory, const target::ImageDescription& image, uint32_t samples)
    : format_(image.shape.format),
      level_(checkedLevel(image, samples)),
      layerPitch_(image.type == target::ImageType::D3 ? level_.slicePitch : target::layerPitch(image.shape)),
      lastLayer_(image.layerCount - 1),
      sampleBytes_(info(format_).bytes()) {
  firstLayer_ = memory
                    .view(image.address + image.firstLayer * layerPitch_,
                          lastLayer_ * layerPitch_ + level_.offset + level_.slicePitch)
                    .data();
}

}  // namespace wavecc::emulator

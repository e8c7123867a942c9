#include "abi/graphics/stage_model.h"

namespace wavecc::abi {
namespace {

using enum StageTrait;
using enum target::Generation;
using Traits = EnumSet<StageTrait>;

constexpr Traits kSince10 = {ViewportBesideLayer, DistributesPatches, OptionalPixelExport};
constexpr Traits kRdna2 = kSince10 | Traits{DistancesOnSideBus, OrdersVertices};

// Newest first.
// clang-format off
constexpr StageModel kModels[] = {
    {Gfx12,   1, 1, 0,  6, kRdna2 | SplitsAfterTessellator},
    {Gfx11,   3, 3, 0,  6, kRdna2 | SplitsAfterTessellator},
    {Gfx10_3, 3, 3, 3, 29, kRdna2},
    {Gfx10,   3, 3, 3, 24, kSince10 | Traits{LateVertexLimit, AllocatesAfterLaunch}},
    {Gfx9,    1, 2, 0,  0, {UnalignedTypedFetch, ViewportBesideLayer}},
    {Gfx7,    1, 2, 0,  0, UnalignedTypedFetch},
    {Gfx6,    1, 2, 0,  0, HullInOneWave},
};
// clang-format on

}  // namespace

const StageModel& stageModelOf(const target::Chip& chip) {
  const StageModel* model = kModels;
  while (model->since > chip.generation) ++model;
  return *model;
}

}  // namespace wavecc::abi

#include "drivers/opencl/memory/sampler.h"

#include "drivers/opencl/api/entry_point.h"
#include "target/image_descriptors.h"

namespace wavecc::opencl {
namespace {

target::AddressMode addressModeOf(cl_ulong mode) {
  switch (mode) {
    case CL_ADDRESS_NONE:
    case CL_ADDRESS_CLAMP: return target::AddressMode::ClampToBorder;
    case CL_ADDRESS_CLAMP_TO_EDGE: return target::AddressMode::ClampToEdge;
    case CL_ADDRESS_REPEAT: return target::AddressMode::Repeat;
    case CL_ADDRESS_MIRRORED_REPEAT: return target::AddressMode::MirroredRepeat;
    default: throw Failure{CL_INVALID_VALUE};
  }
}

Ref<Sampler> createSampler(Context& context, cl_bool normalised, cl_addressing_mode addressing, cl_filter_mode filter) {
  return Sampler::create(context, normalised, addressing, filter);
}

Ref<Sampler> createSamplerWithProperties(Context& context, const cl_sampler_properties* list) {
  const Properties<cl_sampler_properties> properties(
      list, {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE}, CL_INVALID_VALUE);
  const Ref<Sampler> sampler = Sampler::create(context, properties.valueOf(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
                                               properties.valueOf(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                                               properties.valueOf(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
  sampler->properties = properties;
  return sampler;
}

Info getSamplerInfo(Sampler& sampler, cl_sampler_info name) {
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return sampler.referenceCount();
    case CL_SAMPLER_CONTEXT: return sampler.context->handle();
    case CL_SAMPLER_NORMALIZED_COORDS: return sampler.isNormalised;
    case CL_SAMPLER_ADDRESSING_MODE: return sampler.addressing;
    case CL_SAMPLER_FILTER_MODE: return sampler.filter;
    case CL_SAMPLER_PROPERTIES: return sampler.properties.info();
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

Sampler::Sampler(Context& owner, cl_ulong normalisedCoordinates, cl_ulong addressingMode, cl_ulong filterMode)
    : context(owner.share()), isNormalised(normalisedCoordinates), addressing(addressingMode), filter(filterMode) {
  require(normalisedCoordinates <= CL_TRUE && (filterMode == CL_FILTER_NEAREST || filterMode == CL_FILTER_LINEAR));
  const target::AddressMode mode = addressModeOf(addressingMode);
  const target::Filter kind = filter == CL_FILTER_LINEAR ? target::Filter::Linear : target::Filter::Nearest;
  std::ranges::copy(target::singleLevelSamplerDescriptor({.magFilter = kind,
                                                          .minFilter = kind,
                                                          .mipFilter = target::MipFilter::None,
                                                          .addressModes = {mode, mode, mode},
                                                          .isUnnormalised = !isNormalised}),
                    argument.descriptor);
}

void addSamplerEntries(Table& table) {
  table.clCreateSampler = Entry<createSampler>::call;
  table.clCreateSamplerWithProperties = Entry<createSamplerWithProperties>::call;
  table.clRetainSampler = Entry<retainObject<Sampler>>::call;
  table.clReleaseSampler = Entry<releaseObject<Sampler>>::call;
  table.clGetSamplerInfo = Entry<getSamplerInfo>::call;
}

}  // namespace wavecc::opencl

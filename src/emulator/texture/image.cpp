// Image instructions. All that they know of an image or a sampler comes from its descriptor.
#include <bit>

#include "emulator/access/transfer.h"
#include "emulator/texture/image_address.h"
#include "emulator/texture/texel_memory.h"
#include "emulator/texture/texel_registers.h"

namespace wavecc::emulator {
namespace {

using isa::ImageDimension;
using isa::ImageKind;
using isa::Opcode;
using isa::Operand;
using target::Texel;

constexpr struct {
  Opcode opcode;
  std::string_view operation;
  char kind;
} kAtomics[] = {
    {Opcode::image_atomic_swap, "swap", 'b'}, {Opcode::image_atomic_cmpswap, "cmpswap", 'b'},
    {Opcode::image_atomic_add, "add", 'u'},   {Opcode::image_atomic_sub, "sub", 'u'},
    {Opcode::image_atomic_smin, "min", 'i'},  {Opcode::image_atomic_smax, "max", 'i'},
    {Opcode::image_atomic_umin, "min", 'u'},  {Opcode::image_atomic_umax, "max", 'u'},
    {Opcode::image_atomic_fmin, "min", 'f'},  {Opcode::image_atomic_fmax, "max", 'f'},
    {Opcode::image_atomic_and, "and", 'b'},   {Opcode::image_atomic_or, "or", 'b'},
    {Opcode::image_atomic_xor, "xor", 'b'},   {Opcode::image_atomic_fcmpswap, "cmpswap", 'f'},
    {Opcode::image_atomic_inc, "inc", 'u'},   {Opcode::image_atomic_dec, "dec", 'u'},
};

// Without a function if the instruction is no atomic.
Transfer atomicOf(const Site& site) {
  Transfer transfer = {.bytes = uint8_t(4 * site.resultDwords()),
                       .result = site.instruction.results[0],
                       .data = site.instruction.sources[3]};
  for (const auto& [opcode, operation, kind] : kAtomics)
    if (opcode == site.instruction.opcode)
      transfer.atomic = findAtomic(operation, kind + std::to_string(8 * transfer.bytes));
  if (isa::isImageCompareSwap(site.instruction.opcode)) transfer.second = transfer.data + transfer.dwords();
  return transfer;
}

template <typename Descriptor>
Descriptor readDescriptor(Wave& wave, Operand first) {
  Descriptor words;
  for (unsigned i = 0; i < words.size(); ++i) words[i] = wave.scalar(first + i);
  return words;
}

// Types and dimensions are numbered in the same order.
ImageDimension dimensionOf(target::ImageType type) {
  return ImageDimension(unsigned(type) - unsigned(target::ImageType::D1));
}

Texel sizeOf(const Surface& surface, uint32_t level) {
  const target::ImageDescription& image = surface.description();
  if (level >= image.levelCount) return {0, 0, 0, image.levelCount};
  const target::Extent& size = surface.size(level);
  Texel result = {size[0], size[1], size[2], image.levelCount};
  if (image.type != target::ImageType::D3) result[info(dimensionOf(image.type)).axes] = image.layerCount;
  return result;
}

class ImageAccess {
 public:
  explicit ImageAccess(const Site& site)
      : chip_(site.dispatch.chip),
        instruction_(site.instruction),
        info_(isa::imageInfo(instruction_.opcode)),
        control_(isa::imageControl(instruction_)),
        address_(instruction_),
        data_{site.has(isa::Trait::Load) ? instruction_.results[0] : instruction_.sources[3],
              info_.kind == ImageKind::Gather ? uint8_t{0xf} : control_.components, control_.data16},
        atomic_(atomicOf(site)),
        issue_(site) {}

  void operator()(Wave& wave) const {
    const auto words = readDescriptor<target::ImageDescriptor>(wave, instruction_.sources[0]);
    if (wave.exec() && words != target::ImageDescriptor{}) {
      Surface surface(wave, describe(words));
      access(wave, surface);
    } else if (atomic_.atomic) {
      atomic_.giveOldValues(wave, {});
    } else if (info_.kind != ImageKind::Store) {
      load(wave, target::Format::R32Uint, [](uint32_t) { return Texel{}; });
    }
    issue_(wave, Queue::VectorMemory);
  }

 private:
  target::ImageDescription describe(const target::ImageDescriptor& words) const {
    const std::optional<target::ImageDescription> image = target::describeImage(*chip_, words);
    if (!image) {
      fault(Fault::Kind::Descriptor, kWholeWave,
            "the words {:#x} {:#x} {:#x} {:#x} {:#x} {:#x} describe no linear image", words[0], words[1], words[2],
            words[3], words[4], words[5]);
    }
    if (image->shape.levels > Surface::kMostLevels)
      fault(Fault::Kind::Descriptor, kWholeWave, "the emulator has no image of {} levels", image->shape.levels);
    const ImageDimension own = control_.dimension, other = dimensionOf(image->type);
    const bool agree =
        info(own).axes == info(other).axes &&
        (own >= ImageDimension::Multisampled) == (other >= ImageDimension::Multisampled) &&
        ((own == ImageDimension::Cube) == (other == ImageDimension::Cube) || !isa::usesSampler(instruction_));
    if (!agree && info_.kind != ImageKind::Query)
      fault(Fault::Kind::Descriptor, kWholeWave, "a {} image is used as {}", info(other).name, info(own).name);
    return *image;
  }

  void access(Wave& wave, Surface& surface) const {
    if (atomic_.atomic) return update(wave, surface);
    if (isa::usesSampler(instruction_)) return sample(wave, surface);
    if (info_.kind == ImageKind::Store) return store(wave, surface);
    load(wave, surface.format(), [&](uint32_t lane) {
      if (info_.kind == ImageKind::Query) return sizeOf(surface, address_.level(wave, lane));
      return surface.swizzled(surface.read(address_.position(wave, lane), lane));
    });
  }

  // A lane may read its neighbours' addresses, so all texels are found before any is written.
  template <typename Find>
  void load(Wave& wave, target::Format format, Find find) const {
    std::array<Texel, 64> texels;
    for (const uint32_t lane : wave.activeLanes()) texels[lane] = find(lane);
    for (const uint32_t lane : wave.activeLanes()) {
      data_.write(wave, lane, format, texels[lane]);
      // Nothing is sparse, so no access fails.
      if (control_.hasStatus) wave.lane(data_.first + (isa::imageResultDwords(instruction_) - 1), lane) = 0;
    }
  }

  void store(Wave& wave, Surface& surface) const {
    for (const uint32_t lane : wave.activeLanes()) {
      const Place place = surface.locate(address_.position(wave, lane), lane);
      if (!place.bytesInRange) continue;
      const Texel components = data_.read(wave, lane, surface.format());
      storeTexel(surface.format(), target::unswizzled(surface.description().swizzle, components), place);
    }
  }

  void update(Wave& wave, Surface& surface) const {
    const target::FormatInfo& format = info(surface.format());
    if (format.bytes() != atomic_.bytes)
      fault(Fault::Kind::Descriptor, kWholeWave, "an atomic of {} bytes is used on {} texels", atomic_.bytes,
            format.name);
    Places places;
    for (const uint32_t lane : wave.activeLanes()) places[lane] = surface.locate(address_.position(wave, lane), lane);
    atomic_.run(wave, places);
  }

  void sample(Wave& wave, Surface& surface) const {
    const auto words = readDescriptor<target::SamplerDescriptor>(wave, instruction_.sources[2]);
    std::optional<target::SamplerDescription> description = target::describeSampler(*chip_, words);
    if (!description) {
      fault(Fault::Kind::Descriptor, kWholeWave,
            "the words {:#x} {:#x} {:#x} {:#x} describe no sampler that the emulator has", words[0], words[1], words[2],
            words[3]);
    }
    description->isUnnormalised |= control_.isUnnormalised;
    Sampler sampler(surface, *description, info(control_.dimension).axes);
    load(wave, surface.format(), [&](uint32_t lane) {
      const SampleRequest request = address_.request(wave, lane, surface, sampler);
      if (info_.kind == ImageKind::Sample) return sampler.sample(request);
      if (info_.kind == ImageKind::LodQuery) return sampler.queryLod(request);
      return sampler.gather(request, std::countr_zero(control_.components), info_.parts.has(isa::ImagePart::LevelZero),
                            chip_->has(target::Erratum::IntegerGather));
    });
  }

  const target::Chip* chip_;
  isa::Instruction instruction_;
  isa::ImageInfo info_;
  isa::ImageControl control_;
  ImageAddress address_;
  TexelRegisters data_;
  Transfer atomic_;
  Issue issue_;
};

// Where the instruction says only whether there is a layer, the descriptor decides how long its address is.
Action accessByDescriptor(const Site& site) {
  return [&dispatch = site.dispatch, &settings = site.settings, original = site.instruction,
          offset = site.offset](Wave& wave) {
    using enum ImageDimension;
    constexpr ImageDimension kPlain[] = {D1, D2, D3, Cube, D1, D2, Multisampled, Multisampled};
    constexpr ImageDimension kLayered[] = {D1Array,           D2Array,          D3, Cube, D1Array, D2Array,
                                           MultisampledArray, MultisampledArray};
    const uint32_t type = target::image_descriptor::kWord3Type.get(wave.scalar(original.sources[0] + 3));
    isa::ImageControl control = isa::imageControl(original);
    if (wave.exec() && type >= uint32_t(target::ImageType::D1))
      control.dimension =
          (isa::declaresArray(control.dimension) ? kLayered : kPlain)[unsigned(dimensionOf(target::ImageType(type)))];
    isa::Instruction whole = original;
    whole.modifiers.immediate = isa::packImageControl(control);
    if (const char* reason = isa::whyIllegalImageControl(*dispatch.chip, whole))
      fault(Fault::Kind::Descriptor, kWholeWave, "the image does not suit the instruction: {}", reason);
    for (const isa::RegisterRange range : isa::imageAddressRanges(whole))
      checkDeclared(range, *dispatch.chip, wave.vgprCounts);
    wave.scoreboard.check(whole, wave.size, wave.exec());
    const ImageAccess access({dispatch, settings, whole, offset});
    access(wave);
  };
}

}  // namespace

Action prepareImage(const Site& site) {
  if (site.instruction.encoding != isa::Encoding::Mimg) return {};
  return site.chip().has(target::Feature::ScatteredAddresses) ? ImageAccess(site) : accessByDescriptor(site);
}

}  // namespace wavecc::emulator

// buffer_load_format and buffer_store_format, which convert texels as the buffer's descriptor says, and the tbuffer
// forms, which name the format themselves.
#include <algorithm>
#include <bit>

#include "emulator/access/transfer.h"
#include "emulator/texture/texel_memory.h"
#include "emulator/texture/texel_registers.h"
#include "isa/graphics.h"
#include "target/image_descriptors.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

target::Swizzle naturalSwizzle(target::Format format) {
  target::Swizzle swizzle = {target::Select::Zero, target::Select::Zero, target::Select::Zero, target::Select::One};
  std::copy_n(target::kIdentitySwizzle.begin(), info(format).channels(), swizzle.begin());
  return swizzle;
}

// A misaligned fetch can hang the chip. The host's copy of every memory is aligned as the GPU's is.
void checkAlignment(const target::FormatInfo& format, const std::byte* texel, uint32_t lane) {
  const uint32_t alignment = format.bits[0] % 8 == 0 ? format.bits[0] / 8 : format.bytes();
  if (reinterpret_cast<uintptr_t>(texel) % alignment != 0)
    fault(Fault::Kind::Alignment, lane, "a typed access of {} is not aligned to {} bytes", format.name, alignment);
}

// What Erratum::UnsignedAlphaFetch makes of a fetch.
void dropAlphaSign(const target::FormatInfo& format, const Place& place, target::Texel& channels) {
  using enum target::NumericType;
  if (format.bits[3] != 2) return;
  const uint32_t alpha = loadFrom<uint32_t>(place, 0) >> 30;
  if (format.type == Sint) channels[3] = alpha;
  if (format.type == Sscaled || format.type == Snorm)
    channels[3] = std::bit_cast<uint32_t>(float(alpha) / (format.type == Snorm ? 3.0F : 1.0F));
}

class TypedAccess {
 public:
  TypedAccess(const Site& site, TexelRegisters data)
      : chip_(site.dispatch.chip),
        instruction_(site.instruction),
        use_(site.instruction, true),
        data_(data),
        issue_(site),
        scalarOffset_(site, 2) {}

  void operator()(Wave& wave) const {
    const uint32_t word3 = wave.scalar(instruction_.sources[0] + 3);
    // Even where the instruction names a format, a descriptor that has none is unbound.
    uint32_t number = target::buffer_descriptor::formatOf(*chip_, word3);
    if (number && namesFormat()) number = isa::bufferFormat(instruction_);
    const std::optional<target::Format> format = target::findFormat(*chip_, number);
    if (format && info(*format).suitsBuffers()) {
      move(wave, *format, namesFormat() ? naturalSwizzle(*format) : target::unpackSwizzle(word3));
    } else if (number && wave.exec()) {
      fault(Fault::Kind::Descriptor, kWholeWave, "the emulator has no buffer format with the number {}", number);
    } else if (isLoad()) {
      for (const uint32_t lane : wave.activeLanes()) data_.write(wave, lane, target::Format::R32Uint, {});
    }
    issue_(wave, Queue::VectorMemory);
  }

 private:
  bool namesFormat() const { return instruction_.encoding == isa::Encoding::Mtbuf; }
  bool isLoad() const { return instruction_.results[0] != isa::Operand::None; }

  void move(Wave& wave, target::Format format, const target::Swizzle& swizzle) const {
    const BufferDescriptor descriptor(wave, use_);
    const uint32_t bytes = info(format).bytes();
    const uint32_t scalarOffset = scalarOffset_.read(wave);
    GlobalMemory memory(wave);
    for (const uint32_t lane : wave.activeLanes()) {
      const Place place = descriptor.locate(memory, scalarOffset, bytes, lane);
      const bool isInRange = place.bytesInRange == bytes;
      if (isInRange && place.stride != 4) faultUnsupported("a formatted access to scratch");
      if (isInRange && namesFormat()) checkAlignment(info(format), place.dword, lane);
      if (isLoad()) {
        target::Texel channels = isInRange ? loadTexel(format, place) : target::Texel{};
        if (isInRange && chip_->has(target::Erratum::UnsignedAlphaFetch)) dropAlphaSign(info(format), place, channels);
        data_.write(wave, lane, format, target::swizzled(format, swizzle, channels));
      } else if (isInRange) {
        storeTexel(format, target::unswizzled(swizzle, data_.read(wave, lane, format)), place);
      }
    }
  }

  const target::Chip* chip_;
  isa::Instruction instruction_;
  BufferUse use_;
  TexelRegisters data_;
  Issue issue_;
  ScalarSource scalarOffset_;
};

}  // namespace

Action prepareTypedBuffer(const Site& site) {
  constexpr std::string_view kFormat = "_format_";
  const std::string_view name = isa::name(site.instruction.opcode);
  const size_t place = name.find(kFormat);
  if (place == std::string_view::npos) return {};
  return TypedAccess(site,
                     {.first = site.has(isa::Trait::Load) ? site.instruction.results[0] : site.instruction.sources[3],
                      .components = uint8_t(lowBits(name.size() - place - kFormat.size())),
                      .is16Bit = name.find("_d16_") != std::string_view::npos,
                      .startsInHighHalf = name.find("_hi_") != std::string_view::npos});
}

}  // namespace wavecc::emulator

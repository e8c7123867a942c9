#include "test_image.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>

namespace wavecc::emulator {
namespace {

struct Inputs {
  target::ImageDescriptor image = {};
  target::SamplerDescriptor sampler = {};
  std::array<uint32_t, 12> address = {};
  target::Texel data = {};
};

// The assembler is slow to start, so each instruction is assembled once.
TestProgram& programFor(const Configuration& configuration, const std::string& instruction) {
  static std::map<std::string, TestProgram> programs;
  const std::string text = std::string(kDescribeOutput) + R"(
      s_load_dwordx8 s[16:23], s[2:3], 0
      s_mov_b32 s32, 32
      s_load_dwordx4 s[24:27], s[2:3], s32
      s_mov_b32 s6, 256
      s_mov_b32 s33, 0
      buffer_load_dwordx4 v[1:4], off, s[4:7], s33 offset:48
      buffer_load_dwordx4 v[5:8], off, s[4:7], s33 offset:64
      buffer_load_dwordx3 v[9:11], off, s[4:7], s33 offset:80
      buffer_load_dwordx4 v[12:15], off, s[4:7], s33 offset:96
      s_waitcnt 0
      )" + instruction + R"(
      s_waitcnt 0
      v_lshlrev_b32 v0, 4, v0
      buffer_store_dwordx4 v[12:15], v0, s[28:31], s33 offen)";
  return programs.try_emplace(configuration.name() + instruction, configuration, text).first->second;
}

}  // namespace

TestImage::TestImage(const Configuration& configuration, target::ImageType type, const target::ImageShape& shape,
                     uint32_t layers, const Fill& fill)
    : image{.type = type, .shape = shape, .levelCount = shape.levels, .layerCount = layers},
      bytes(layers * target::layerPitch(shape)),
      configuration_(configuration) {
  for (uint32_t level = 0; level < shape.levels; ++level) {
    const target::LevelLayout layout = target::levelLayout(shape, level);
    const auto [width, height, depth] = layout.size;
    for (uint32_t i = 0; i < width * height * depth * layers; ++i) {
      const uint32_t x = i % width, y = i / width % height, slice = i / width / height;
      std::byte* texel = &bytes[slice / depth * target::layerPitch(shape) + layout.offsetOf(x, y, slice % depth)];
      for (uint32_t sample = 0; sample < shape.samples; ++sample)
        target::packTexel(shape.format, fill(x, y, slice, level, sample), texel + sample * info(shape.format).bytes());
    }
  }
}

target::Texel TestImage::run(const std::string& instruction, const std::vector<Word>& address, target::Texel data) {
  const target::Chip& chip = configuration_.chip();
  TestProgram& program = programFor(configuration_, instruction);
  image.address = program.memory.upload("image", bytes);
  Inputs inputs = {.sampler = target::samplerDescriptor(chip, sampler), .data = data};
  if (isBuffer) {
    std::ranges::copy(
        target::typedBufferDescriptor(chip, image.address, image.shape.size[0], image.shape.format, image.swizzle),
        inputs.image.begin());
  } else if (!isNull) {
    inputs.image = target::imageDescriptor(chip, image);
  }
  std::ranges::transform(address, inputs.address.begin(), &Word::bits);
  const uint64_t inputAddress = program.dispatch.userData[2] | uint64_t{program.dispatch.userData[3]} << 32;
  std::memcpy(program.memory.view(inputAddress, sizeof inputs).data(), &inputs, sizeof inputs);

  const Result result = program.run();
  if (result.fault) throw std::runtime_error(result.fault->message());
  std::ranges::copy(program.memory.view(image.address, bytes.size()), bytes.begin());
  return {program.output(0), program.output(1), program.output(2), program.output(3)};
}

}  // namespace wavecc::emulator

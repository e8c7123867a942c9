#include "cli/run/images.h"

#include <algorithm>
#include <cctype>

#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/run/data.h"
#include "formats/png.h"
#include "runner/image.h"
#include "support/text.h"

namespace wavecc::cli {
namespace {

using formats::Picture;
using target::Format;
using target::ImageType;

constexpr uint64_t kMostImageBytes = uint64_t{1} << 30;
constexpr uint32_t kCubeFaces = 6;

// Each list is in the order of its enumeration.
constexpr std::string_view kFilters[] = {"nearest", "linear"};
constexpr std::string_view kAddressModes[] = {"repeat", "mirror", "clamp", "mirror-clamp", {}, {}, "border"};
constexpr std::string_view kBorderColours[] = {"transparent", "black", "white"};
constexpr std::string_view kComparisons[] = {"never",   "less",      "equal",         "less-equal",
                                             "greater", "not-equal", "greater-equal", "always"};

bool isSameWord(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

template <typename Enum>
bool choose(std::string_view word, std::span<const std::string_view> names, Enum& choice) {
  const auto found = std::ranges::find(names, word);
  if (word.empty() || found == names.end()) return false;
  choice = Enum(found - names.begin());
  return true;
}

// Takes "FORMAT:" from the start of the text, if it is there.
std::optional<Format> popFormat(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view name = popUntil(rest, ':');
  for (unsigned index = 0; index < unsigned(Format::Count); ++index) {
    if (!isSameWord(name, target::info(Format(index)).name)) continue;
    text = rest;
    return Format(index);
  }
  return std::nullopt;
}

[[noreturn]] void failImageUsage(std::string_view whole) {
  failUsage("--image takes FILE.png, FORMAT:FILE.png or FORMAT:SIZE, as in rgba8unorm:64x64, not '{}'", whole);
}

uint32_t countOf(std::string_view digits, std::string_view whole) {
  const std::optional<uint64_t> count = parseCount(digits);
  if (!count || *count > UINT32_MAX) failImageUsage(whole);
  return uint32_t(*count);
}

// The format whose bytes a picture has, when it stands for texels of `format`.
Format pictureFormatFor(Format format) {
  if (target::info(format).isInteger()) return Format::Rgba8Uint;
  return target::info(format).type == target::NumericType::Srgb ? Format::Rgba8Srgb : Format::Rgba8Unorm;
}

std::vector<std::byte> convert(std::span<const std::byte> texels, Format from, Format to) {
  const target::FormatInfo& source = target::info(from);
  const size_t count = texels.size() / source.bytes();
  const size_t step = target::info(to).bytes();
  std::vector<std::byte> converted(count * step);
  for (size_t i = 0; i < count; ++i) {
    target::Texel texel = target::unpackTexel(from, &texels[i * source.bytes()]);
    if (source.type == target::NumericType::Sint)
      for (uint32_t& channel : texel) channel = std::max(int32_t(channel), 0);
    if (source.isInteger() && source.channels() < 4) texel[3] = UINT8_MAX;
    target::packTexel(to, texel, &converted[i * step]);
  }
  return converted;
}

// What the value of --image says.
struct ImageRequest {
  explicit ImageRequest(std::string_view whole) : source(whole) {
    const std::optional<Format> format = popFormat(source);
    shape.format = format.value_or(Format::Rgba8Unorm);
    while (popOption(whole)) {
    }
    if (isPngPath(source)) return;
    const auto axes = unsigned(std::ranges::count(source, 'x')) + 1;
    if (!format || axes > shape.size.size()) failImageUsage(whole);
    std::string_view rest = source;
    for (unsigned axis = 0; axis < axes; ++axis) shape.size[axis] = countOf(popUntil(rest, 'x'), whole);
    if (type != ImageType::Cube) type = ImageType(unsigned(ImageType::D1) + axes - 1);
  }

  // From the end, since the name of a file may have commas.
  bool popOption(std::string_view whole) {
    const size_t comma = source.rfind(',');
    if (comma == std::string_view::npos) return false;
    std::string_view value = source.substr(comma + 1);
    if (value == "cube") {
      type = ImageType::Cube;
    } else if (popUntil(value, '=') == "layers") {
      layers = countOf(value, whole);
    } else {
      return false;
    }
    source = source.substr(0, comma);
    return true;
  }

  uint32_t layerCount() const { return layers.value_or(type == ImageType::Cube ? kCubeFaces : 1); }

  std::string_view source;
  ImageType type = ImageType::D2;
  target::ImageShape shape;
  std::optional<uint32_t> layers;
};

Picture loadPicture(const std::string& path) {
  return aboutFile(path, [&] {
    return formats::decodePng(frontend::readInput(path).bytes, kMostImageBytes / sizeof(target::Texel));
  });
}

}  // namespace

bool isPngPath(std::string_view path) { return frontend::extensionOf(path) == "png"; }

void Images::add(runner::Slot slot, std::string_view text) {
  if (texelsAt(slot)) failUsage("--image {} is given twice", slot.text());
  if (runner::mainPartOf(launch_.bindingAt(slot).type) == runner::Part::TexelBuffer) return addTexelBuffer(slot, text);

  ImageRequest request(text);
  const uint32_t layers = request.layerCount();
  std::vector<std::byte> texels;
  if (isPngPath(request.source)) {
    const Picture picture = loadPicture(std::string(request.source));
    if (!layers || picture.height % layers)
      failUsage("--image {}: {} rows do not make {} layers", slot.text(), picture.height, layers);
    request.shape.size = {picture.width, picture.height / layers, 1};
    texels = convert(bytesOf(picture.pixels), pictureFormatFor(request.shape.format), request.shape.format);
  }
  const target::ImageDescription image = runner::wholeImage(request.type, request.shape, layers);
  if (runner::packedBytes(image) > kMostImageBytes) failUsage("--image {} is over 1 GiB", slot.text());
  texels.resize(runner::packedBytes(image));
  const target::ImageDescription placed = launch_.createImage("image " + slot.text(), image, texels);
  launch_.bind(slot, placed);
  entries_[slot] = {placed, std::move(texels)};
}

void Images::addTexelBuffer(runner::Slot slot, std::string_view text) {
  const std::optional<Format> format = popFormat(text);
  if (!format) failUsage("{} is a texel buffer, so --image takes FORMAT:DATA, not '{}'", slot.text(), text);
  const std::string data = loadData(std::string(text));
  launch_.bind(slot, launch_.createBuffer("texel buffer " + slot.text(), bytesOf(data)), *format);
}

void Images::addSampler(runner::Slot slot, std::string_view text) {
  target::SamplerDescription sampler;
  while (!text.empty()) {
    const std::string_view word = popUntil(text, ',');
    if (word == "unnormalised") {
      sampler.isUnnormalised = true;
    } else if (!choose(word, kFilters, sampler.magFilter) && !choose(word, kAddressModes, sampler.addressModes[0]) &&
               !choose(word, kBorderColours, sampler.borderColour) && !choose(word, kComparisons, sampler.comparison)) {
      failUsage("--sampler takes words such as linear, nearest, repeat, mirror, clamp and border, not '{}'", word);
    }
  }
  sampler.minFilter = sampler.magFilter;
  sampler.addressModes[1] = sampler.addressModes[2] = sampler.addressModes[0];
  launch_.bind(slot, sampler);
}

std::optional<std::span<const std::byte>> Images::texelsAt(runner::Slot slot) const {
  if (const auto entry = entries_.find(slot); entry != entries_.end()) return entry->second.texels;
  if (const std::optional<runner::Buffer> buffer = launch_.bufferAt(slot)) return launch_.contents(*buffer);
  return std::nullopt;
}

void Images::fetch() {
  for (auto& [slot, entry] : entries_) std::ranges::copy(launch_.texels(entry.image), entry.texels.begin());
}

std::string Images::pngAt(runner::Slot slot) const {
  const auto& [image, texels] = entries_.at(slot);
  const auto [width, height, depth] = image.shape.size;
  const std::vector<std::byte> pixels = convert(texels, image.shape.format, pictureFormatFor(image.shape.format));
  return formats::encodePng({width, height * depth * image.layerCount, std::string(charactersOf(pixels))});
}

}  // namespace wavecc::cli

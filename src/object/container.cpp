#include "object/container.h"

#include <xxhash.h>

#include <algorithm>
#include <type_traits>

#include "object/byte_reader.h"

namespace wavecc::object {
namespace {

constexpr std::string_view kMagic = "WVCC";
constexpr uint32_t kVersion = 1;
constexpr size_t kHeaderBytes = kMagic.size() + sizeof kVersion;

// The one list of fields, for both directions.
template <typename Stream, typename Shader>
void transfer(Stream& stream, Shader& shader) {
  stream(shader.waveSize);
  stream(shader.workgroupSize);
  stream(shader.pushConstantBytes);
  stream(shader.addressWindow);
  stream(shader.executableBytes);
  stream(shader.constantDataOffset);
  stream(shader.registers);
  stream(shader.arguments);
  stream(shader.bindings);
  stream(shader.code);
}

struct Writer {
  std::string bytes;

  template <typename T>
  void operator()(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>, "padding would make files differ");
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  template <typename T>
  void operator()(const std::vector<T>& list) {
    (*this)(uint32_t(list.size()));
    for (const T& element : list) (*this)(element);
  }
};

struct Reader {
  ByteReader bytes;
  uint64_t offset;

  template <typename T>
  void operator()(T& value) {
    value = bytes.read<T>(offset, "a field");
    offset += sizeof value;
  }

  template <typename T>
  void operator()(std::vector<T>& list) {
    uint32_t count = 0;
    (*this)(count);
    while (list.size() < count) (*this)(list.emplace_back());
  }
};

// The file less its hash, once that is known to be right.
ByteReader verifiedContents(const ByteReader& file) {
  if (file.size() < kHeaderBytes + sizeof(uint64_t)) failInvalid(Origin::Unknown, "the shader container is cut short");
  if (const auto version = file.read<uint32_t>(kMagic.size(), "the version"); version != kVersion) {
    failUnsupported(Origin::Unknown, "the shader container has version {}, and this wavecc reads version {}", version,
                    kVersion);
  }
  const ByteReader contents = file.part(0, file.size() - sizeof(uint64_t), "the contents");
  if (file.read<uint64_t>(contents.size(), "the checksum") != XXH3_64bits(contents.bytes().data(), contents.size())) {
    failInvalid(Origin::Unknown, "the shader container is cut short or damaged: its checksum is wrong");
  }
  return contents;
}

}  // namespace

bool isContainer(std::span<const std::byte> file) { return ByteReader(file).text().starts_with(kMagic); }

std::string writeContainer(const Container& container) {
  Writer writer{std::string(kMagic)};
  writer(kVersion);
  writer(uint32_t{container.chip->elfMachine});
  transfer(writer, container);
  writer(uint64_t{XXH3_64bits(writer.bytes.data(), writer.bytes.size())});
  return writer.bytes;
}

Container readContainer(std::span<const std::byte> file) {
  if (!isContainer(file)) failInvalid(Origin::Unknown, "the file is not a shader container");
  Reader reader{verifiedContents(ByteReader(file)), kHeaderBytes};
  uint32_t machine = 0;
  reader(machine);
  const std::span<const target::Chip> chips = target::chips();
  const auto chip = std::ranges::find(chips, machine, &target::Chip::elfMachine);
  if (chip == chips.end()) failUnsupported(Origin::Unknown, "the shader is for an unknown chip, {:#x}", machine);

  Container container{.chip = &*chip};
  transfer(reader, container);
  if ((container.waveSize != 32 && container.waveSize != 64) ||
      container.executableBytes > container.constantDataOffset ||
      container.constantDataOffset > 4 * container.code.size()) {
    failInvalid(Origin::Unknown, "the shader container is damaged: its sizes do not agree");
  }
  return container;
}

}  // namespace wavecc::object

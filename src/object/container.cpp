#include "object/container.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <type_traits>

#include "object/byte_reader.h"

namespace wavecc::object {
namespace {

constexpr std::string_view kMagic = "WVCC";
constexpr uint32_t kVersion = 3;
constexpr size_t kHeaderBytes = kMagic.size() + sizeof kVersion;

template <typename T>
concept List = requires(T list) { list.push_back({}); };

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
  stream(shader.name);
  stream(shader.stages);
  stream(shader.hardwareStage);
  stream(shader.programRegister);
  stream(shader.programHighRegister);
  stream(shader.registerValues);
  stream(shader.parameters);
  stream(shader.parameterControls);
  stream(shader.partKey);
}

struct Writer {
  std::string bytes;

  template <typename T>
  void operator()(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>, "padding would make files differ");
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  template <List T>
  void operator()(const T& list) {
    (*this)(uint32_t(list.size()));
    for (const auto& element : list) (*this)(element);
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

  template <List T>
  void operator()(T& list) {
    uint32_t count = 0;
    (*this)(count);
    while (list.size() < count) {
      list.push_back({});
      (*this)(list.back());
    }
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

StoredShader readShader(Reader& reader) {
  uint32_t machine = 0;
  reader(machine);
  const std::span<const target::Chip> chips = target::chips();
  const auto chip = std::ranges::find(chips, machine, &target::Chip::elfMachine);
  if (chip == chips.end()) failUnsupported(Origin::Unknown, "the shader is for an unknown chip, {:#x}", machine);

  StoredShader shader{.chip = &*chip};
  transfer(reader, shader);
  if ((shader.waveSize != 32 && shader.waveSize != 64) || shader.executableBytes > shader.constantDataOffset ||
      shader.constantDataOffset > 4 * shader.code.size()) {
    failInvalid(Origin::Unknown, "the shader container is damaged: its sizes do not agree");
  }
  return shader;
}

}  // namespace

bool isContainer(std::span<const std::byte> file) { return ByteReader(file).text().starts_with(kMagic); }

std::string writeContainer(const Container& container) {
  Writer writer{std::string(kMagic)};
  writer(kVersion);
  writer(uint32_t(container.size()));
  for (const StoredShader& shader : container) {
    writer(uint32_t{shader.chip->elfMachine});
    transfer(writer, shader);
  }
  writer(uint64_t{XXH3_64bits(writer.bytes.data(), writer.bytes.size())});
  return writer.bytes;
}

Container readContainer(std::span<const std::byte> file) {
  if (!isContainer(file)) failInvalid(Origin::Unknown, "the file is not a shader container");
  Reader reader{verifiedContents(ByteReader(file)), kHeaderBytes};
  uint32_t count = 0;
  reader(count);
  if (count == 0) failInvalid(Origin::Unknown, "the shader container is empty");
  Container container;
  while (container.size() < count) container.push_back(readShader(reader));
  return container;
}

}  // namespace wavecc::object

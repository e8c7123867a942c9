// MessagePack is read in place, with no tree and no recursion: a document can be no deeper than the code that walks it.
#include "object/metadata.h"

namespace wavecc::object {
namespace {

enum class Type : uint8_t { Other, Boolean, Integer, String, Array, Map };

// A run of first bytes. The value or length is the distance into the run, or follows in `valueBytes`.
struct Format {
  uint8_t first;
  uint8_t last;
  Type type;
  uint8_t valueBytes;
};

constexpr Format kFormats[] = {
    {0x00, 0x7f, Type::Integer, 0}, {0x80, 0x8f, Type::Map, 0},     {0x90, 0x9f, Type::Array, 0},
    {0xa0, 0xbf, Type::String, 0},  {0xc0, 0xc0, Type::Other, 0},   {0xc2, 0xc3, Type::Boolean, 0},
    {0xc4, 0xc4, Type::String, 1},  {0xc5, 0xc5, Type::String, 2},  {0xc6, 0xc6, Type::String, 4},
    {0xca, 0xca, Type::Other, 4},   {0xcb, 0xcb, Type::Other, 8},   {0xcc, 0xcc, Type::Integer, 1},
    {0xcd, 0xcd, Type::Integer, 2}, {0xce, 0xce, Type::Integer, 4}, {0xcf, 0xcf, Type::Integer, 8},
    {0xd0, 0xd0, Type::Other, 1},   {0xd1, 0xd1, Type::Other, 2},   {0xd2, 0xd2, Type::Other, 4},
    {0xd3, 0xd3, Type::Other, 8},   {0xd9, 0xd9, Type::String, 1},  {0xda, 0xda, Type::String, 2},
    {0xdb, 0xdb, Type::String, 4},  {0xdc, 0xdc, Type::Array, 2},   {0xdd, 0xdd, Type::Array, 4},
    {0xde, 0xde, Type::Map, 2},     {0xdf, 0xdf, Type::Map, 4},     {0xe0, 0xff, Type::Other, 0},
};

class MessageReader {
 public:
  explicit MessageReader(ByteReader bytes) : bytes_(bytes) {}

  uint32_t integer() { return expect(Type::Integer, "an unsigned 32-bit integer").value; }
  std::string_view string() { return expect(Type::String, "a string").text; }
  uint32_t arraySize() { return expect(Type::Array, "an array").value; }
  uint32_t mapSize() { return expect(Type::Map, "a map").value; }
  bool flag() { return skip() != 0; }

  // Passes over a value with all that it contains, and gives its number or length.
  uint64_t skip() {
    const Token first = next();
    for (uint64_t left = first.children(); left > 0; --left) left += next().children();
    return first.value;
  }

 private:
  struct Token {
    Type type;
    uint64_t value;
    std::string_view text;

    uint64_t children() const { return type == Type::Map ? 2 * value : type == Type::Array ? value : 0; }
  };

  uint8_t byte() { return bytes_.read<uint8_t>(offset_++, "a metadata value"); }

  Token next() {
    const uint8_t first = byte();
    for (const Format& format : kFormats) {
      if (first < format.first || first > format.last) continue;
      Token token = {format.type, uint64_t(first - format.first), {}};
      for (unsigned i = 0; i < format.valueBytes; ++i) token.value = token.value << 8 | byte();
      if (token.type == Type::String) token.text = bytes_.part(offset_, token.value, "a metadata string").text();
      offset_ += token.text.size();
      return token;
    }
    failInvalid(Origin::Unknown, "the code object's metadata has the unknown tag {:#x} at offset {}", first,
                offset_ - 1);
  }

  Token expect(Type type, std::string_view what) {
    const uint64_t start = offset_;
    const Token token = next();
    if (token.type != type || token.value > UINT32_MAX)
      failInvalid(Origin::Unknown, "the code object's metadata lacks {} at offset {}", what, start);
    return token;
  }

  ByteReader bytes_;
  uint64_t offset_ = 0;
};

KernelArgument readArgument(MessageReader& reader) {
  KernelArgument argument;
  for (uint32_t left = reader.mapSize(); left > 0; --left) {
    const std::string_view key = reader.string();
    if (key == ".name") {
      argument.name = reader.string();
    } else if (key == ".type_name") {
      argument.typeName = reader.string();
    } else if (key == ".value_kind") {
      argument.kind = reader.string();
    } else if (key == ".offset") {
      argument.offset = reader.integer();
    } else if (key == ".size") {
      argument.size = reader.integer();
    } else if (key == ".pointee_align") {
      argument.pointeeAlignment = reader.integer();
    } else if (key == ".address_space") {
      argument.addressSpace = reader.string();
    } else if (key == ".access") {
      argument.access = reader.string();
    } else if (key == ".is_const") {
      argument.isConst = reader.flag();
    } else if (key == ".is_restrict") {
      argument.isRestrict = reader.flag();
    } else if (key == ".is_volatile") {
      argument.isVolatile = reader.flag();
    } else {
      reader.skip();
    }
  }
  if (argument.kind.empty()) failInvalid(Origin::Unknown, "the code object's metadata has an argument of no kind");
  return argument;
}

std::array<uint32_t, 3> readExtent(MessageReader& reader) {
  if (reader.arraySize() != 3) failInvalid(Origin::Unknown, "a workgroup size does not have three numbers");
  return {reader.integer(), reader.integer(), reader.integer()};
}

KernelMetadata readKernel(MessageReader& reader) {
  KernelMetadata metadata;
  Kernel& kernel = metadata.kernel;
  for (uint32_t left = reader.mapSize(); left > 0; --left) {
    const std::string_view key = reader.string();
    if (key == ".name") {
      kernel.name = reader.string();
    } else if (key == ".symbol") {
      metadata.descriptorSymbol = reader.string();
    } else if (key == ".max_flat_workgroup_size") {
      kernel.maxWorkgroupSize = reader.integer();
    } else if (key == ".reqd_workgroup_size") {
      kernel.requiredWorkgroupSize = readExtent(reader);
    } else if (key == ".workgroup_size_hint") {
      kernel.workgroupSizeHint = readExtent(reader);
    } else if (key == ".vec_type_hint") {
      kernel.vectorTypeHint = reader.string();
    } else if (key == ".sgpr_spill_count") {
      kernel.spilledSgprs = reader.integer();
    } else if (key == ".vgpr_spill_count") {
      kernel.spilledVgprs = reader.integer();
    } else if (key == ".uniform_work_group_size") {
      kernel.needsWholeWorkgroups = reader.flag();
    } else if (key == ".args") {
      for (uint32_t count = reader.arraySize(); count > 0; --count) kernel.arguments.push_back(readArgument(reader));
    } else {
      reader.skip();
    }
  }
  if (metadata.descriptorSymbol.empty())
    failInvalid(Origin::Unknown, "the code object's metadata has a kernel with no symbol");
  return metadata;
}

}  // namespace

Metadata readMetadata(ByteReader note) {
  MessageReader reader(note);
  Metadata metadata;
  for (uint32_t left = reader.mapSize(); left > 0; --left) {
    const std::string_view key = reader.string();
    if (key == "amdhsa.kernels") {
      for (uint32_t count = reader.arraySize(); count > 0; --count) metadata.kernels.push_back(readKernel(reader));
    } else if (key == "amdhsa.printf") {
      for (uint32_t count = reader.arraySize(); count > 0; --count)
        metadata.printfFormats.emplace_back(reader.string());
    } else {
      reader.skip();
    }
  }
  return metadata;
}

}  // namespace wavecc::object

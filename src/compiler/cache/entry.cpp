// A struct is packed as its bytes, with its pointers null, and then what they pointed to. So the bytes hold no address.
#include "compiler/cache/entry.h"

#include <algorithm>
#include <utility>

#include "compiler/cache/build_id.h"
#include "compiler/records.h"

namespace wavecc::compiler {
namespace {

// Every item starts at a multiple of this, so that code can be used where it lies.
constexpr size_t kAlignment = 8;

size_t padded(size_t bytes) { return (bytes + kAlignment - 1) & ~(kAlignment - 1); }

// Bytes that cannot be an entry.
struct Unusable : std::exception {};

class Packer {
 public:
  enum class Blocks : bool { Whole, Digested };

  Packer(Arena& arena, Blocks blocks, CallersStages stages = {}) : bytes_(arena), blocks_(blocks), stages_(stages) {}

  std::span<std::byte> bytes() { return bytes_.slice(0, bytes_.size()); }

  template <typename Value>
  void put(const Value& value) {
    append(&value, sizeof value);
  }

  template <typename Record>
  void putRecord(const Record* theirs) {
    Record own = adopt(theirs, "struct");
    own.size = sizeof own;
    const uint32_t start = bytes_.size();
    put(own);
    followPointers(*this, own);
    std::memcpy(&bytes_[start], &own, sizeof own);
  }

  template <typename Record>
  void record(const Record*& pointer) {
    put(uint64_t{pointer != nullptr});
    if (pointer) putRecord(std::exchange(pointer, nullptr));
  }

  template <typename Record>
  void list(const Record* const*& records, size_t count) {
    for (const Record* each : std::span(std::exchange(records, nullptr), count)) putRecord(each);
  }

  void text(const char*& pointer) {
    const uint64_t size = pointer ? std::strlen(pointer) + 1 : 0;
    put(size);
    append(std::exchange(pointer, nullptr), size);
  }

  void block(const void*& pointer, size_t size) {
    const auto* data = static_cast<const std::byte*>(std::exchange(pointer, nullptr));
    if (blocks_ == Blocks::Digested) return put(digestOf({data, size}));
    append(data, size);
  }

  void words(const uint32_t*& pointer, size_t count) {
    append(std::exchange(pointer, nullptr), count * sizeof(uint32_t));
  }

  void callersStage(const wavecc_stage*& stage) {
    put(uint64_t(std::ranges::find(stages_, std::exchange(stage, nullptr)) - stages_.begin()));
  }

 private:
  void append(const void* data, size_t size) {
    const uint32_t start = bytes_.size();
    if (size > kLargestEntry - start) throw Unusable();
    if (size == 0) return;
    bytes_.resize(start + padded(size));
    std::memcpy(&bytes_[start], data, size);
  }

  Vector<std::byte> bytes_;
  Blocks blocks_;
  CallersStages stages_;
};

// Whether a record has every pointer that the C API promises an embedder.
bool isWhole(const auto&) { return true; }
bool isWhole(const wavecc_statistic& the) { return the.name && the.description; }
bool isWhole(const wavecc_code_range& the) { return the.location; }
bool isWhole(const wavecc_diagnostic& the) { return the.message && the.location; }
bool isWhole(const wavecc_graphics_executable& the) { return the.state; }
bool isWhole(const wavecc_executable& the) { return the.name && the.chip && the.registers && the.layout; }
bool isWhole(const wavecc_parameter& the) { return the.name && the.type_name; }
bool isWhole(const wavecc_kernel& the) { return the.name && the.vector_type_hint && the.registers; }
bool isWhole(const wavecc_code_object& the) { return the.chip; }

// A checksum does not stop bytes that were made up, so nothing here reads outside the entry.
class Unpacker {
 public:
  Unpacker(Bytes bytes, CallersStages stages, Arena& arena) : rest_(bytes), stages_(stages), arena_(arena) {}

  template <typename Value>
  Value get() {
    Value value;
    std::memcpy(&value, take(sizeof value), sizeof value);
    return value;
  }

  template <typename Record>
  const Record* getRecord() {
    auto own = get<Record>();
    followPointers(*this, own);
    if (!isWhole(own)) throw Unusable();
    return lend(arena_, own);
  }

  template <typename Record>
  void record(const Record*& pointer) {
    pointer = get<uint64_t>() ? getRecord<Record>() : nullptr;
  }

  template <typename Record>
  void list(const Record* const*& records, size_t count) {
    Vector<const Record*> found(arena_);
    while (found.size() < count) found.push(getRecord<Record>());
    records = found.data();
  }

  void text(const char*& pointer) {
    const auto size = get<uint64_t>();
    pointer = size ? reinterpret_cast<const char*>(take(size)) : nullptr;
    if (size && pointer[size - 1]) throw Unusable();
  }

  void block(const void*& pointer, size_t size) { pointer = take(size); }
  void words(const uint32_t*& pointer, size_t count) {
    pointer = reinterpret_cast<const uint32_t*>(take(count * sizeof(uint32_t)));
  }

  void callersStage(const wavecc_stage*& stage) {
    const auto index = get<uint64_t>();
    stage = index < stages_.size() ? stages_[index] : nullptr;
  }

 private:
  const std::byte* take(size_t size) {
    if (size > rest_.size() || padded(size) > rest_.size()) throw Unusable();
    return std::exchange(rest_, rest_.subspan(padded(size))).data();
  }

  Bytes rest_;
  CallersStages stages_;
  Arena& arena_;
};

Digest checksumOf(Bytes entry) { return digestOf(entry.subspan(sizeof(Digest))); }

template <typename Record>
Digest keyOfRecord(const Record& record, Arena& arena) {
  Packer packer(arena, Packer::Blocks::Digested);
  packer.put(buildId());
  try {
    packer.putRecord(&record);
  } catch (const Unusable&) {
    failUnsupported(Origin::Unknown, "the description of what to compile is larger than {} MiB", kLargestEntry >> 20);
  }
  return digestOf(packer.bytes());
}

}  // namespace

Digest keyOf(const wavecc_pipeline& pipeline, Arena& arena) { return keyOfRecord(pipeline, arena); }
Digest keyOf(const wavecc_program& program, Arena& arena) { return keyOfRecord(program, arena); }

Bytes packEntry(const Digest& key, const Result& result, CallersStages stages, Arena& arena) {
  Packer packer(arena, Packer::Blocks::Whole, stages);
  packer.put(Digest());
  packer.put(key);
  try {
    packer.putRecord(&result);
  } catch (const Unusable&) {
    return {};
  }
  const Digest checksum = checksumOf(packer.bytes());
  std::memcpy(packer.bytes().data(), checksum.data(), sizeof checksum);
  return packer.bytes();
}

const Result* unpackEntry(Bytes entry, const Digest& key, CallersStages stages, Arena& arena) {
  if (entry.empty()) return nullptr;  // The usual miss should not cost an exception.
  try {
    Unpacker unpacker(entry, stages, arena);
    const auto checksum = unpacker.get<Digest>();
    if (unpacker.get<Digest>() != key || checksum != checksumOf(entry)) return nullptr;
    return unpacker.getRecord<Result>();
  } catch (const Unusable&) {
    return nullptr;
  }
}

}  // namespace wavecc::compiler

// A key is words: a checksum, the fixed fields, the arguments, and then the facts.
#include "abi/graphics/part_key.h"

#include <bitset>
#include <cstring>
#include <numeric>

#include "abi/graphics/pixel/exports.h"

namespace wavecc::abi {
namespace {

enum Word : uint8_t { Checksum, Machine, Stage, WaveSize, AddressHigh, Rsrc1, ArgumentCount, FixedWords };

constexpr uint32_t kWordsPerArgument = 4;

// FNV-1a. It starts from the size of the list of kinds, since a key holds their numbers.
uint32_t checksumOf(std::span<const uint32_t> words) {
  return std::accumulate(words.begin() + 1, words.end(), 0x811c9dc5U + uint32_t(std::size(kArgumentRows)),
                         [](uint32_t sum, uint32_t word) { return (sum ^ word) * 0x01000193U; });
}

// Anyone can compute a checksum. So this takes only arguments that exist, each in registers of its own.
class ArgumentReader {
 public:
  explicit ArgumentReader(bool isEpilog) : isEpilog_(isEpilog) {}

  Argument read(std::span<const uint32_t> words) {
    const uint32_t kind = words[0], first = words[1], dwords = words[2], index = words[3];
    if (kind >= std::size(kArgumentRows) || dwords != kArgumentRows[kind].dwords || index > UINT16_MAX)
      failDamagedKey();
    const Argument argument{ArgumentKind(kind), uint8_t(first), uint8_t(dwords), uint16_t(index)};
    if (argument.kind == ArgumentKind::PartValue ? index >= (isEpilog_ ? PixelOutputs::kCount : 4 * ir::kLocations)
                                                 : isEpilog_)
      failDamagedKey();
    if (first > (argument.isVgpr() ? kMostVgprs : kMostSgprs) - dwords) failDamagedKey();
    for (uint32_t each = first; each < first + dwords; ++each) {
      std::bitset<kMostVgprs>& taken = taken_[argument.isVgpr()];
      if (taken[each]) failDamagedKey();
      taken.set(each);
    }
    return argument;
  }

 private:
  // More than any stage has, and few enough to leave a back end its own.
  static constexpr uint32_t kMostSgprs = 64, kMostVgprs = 192;

  bool isEpilog_;
  std::array<std::bitset<kMostVgprs>, 2> taken_;
};

}  // namespace

void failDamagedKey() { failInvalid(Origin::Unknown, "the part key is damaged, or is from another version"); }

Vector<uint8_t> packPartKey(const PartKey& key, Arena& arena) {
  Vector<uint32_t> words(arena);
  words.append(std::array{0U, uint32_t{key.chip->elfMachine}, uint32_t(key.stage), key.waveSize, key.addressHigh,
                          key.rsrc1, key.arguments.size()});
  for (const Argument& argument : key.arguments)
    words.append(std::array<uint32_t, kWordsPerArgument>{uint32_t(argument.kind), argument.firstRegister,
                                                         argument.dwords, argument.index});
  words.append(key.facts);
  words[Checksum] = checksumOf(words);

  Vector<uint8_t> bytes(arena, 4 * words.size());
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

PartKey unpackPartKey(std::span<const uint8_t> bytes, Arena& arena) {
  if (bytes.size() < sizeof(uint32_t) * FixedWords || bytes.size() % 4 || bytes.size() > UINT16_MAX) failDamagedKey();
  Vector<uint32_t> words(arena, uint32_t(bytes.size() / 4));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  const uint64_t firstFact = FixedWords + uint64_t{kWordsPerArgument} * words[ArgumentCount];
  if (words[Checksum] != checksumOf(words) || firstFact > words.size()) failDamagedKey();

  PartKey key{nullptr,          HardwareStage(words[Stage]), words[WaveSize], words[AddressHigh], words[Rsrc1],
              Arguments(arena), Vector<uint32_t>(arena)};
  for (const target::Chip& chip : target::chips())
    if (chip.elfMachine == words[Machine]) key.chip = &chip;
  if (!key.chip || words[Stage] > uint32_t(HardwareStage::Vertex)) failDamagedKey();
  if (key.waveSize != 64 && (key.waveSize != 32 || !key.chip->has(target::Feature::Wave32))) failDamagedKey();
  ArgumentReader reader(key.stage == HardwareStage::Pixel);
  for (uint32_t i = FixedWords; i < firstFact; i += kWordsPerArgument)
    key.arguments.push(reader.read(words.slice(i, kWordsPerArgument)));
  key.facts.append(words.slice(uint32_t(firstFact), words.size() - uint32_t(firstFact)));
  return key;
}

const target::Chip& chipOfPartKey(std::span<const uint8_t> key) {
  Arena arena;
  return *unpackPartKey(key, arena).chip;
}

}  // namespace wavecc::abi

#include "emulator/access/transfer.h"

#include <bit>
#include <charconv>

#include "emulator/access/place_bytes.h"
#include "target/registers.h"

namespace wavecc::emulator {
namespace {

using isa::Operand;
using isa::Trait;

template <typename T>
void moveRows(const Transfer& transfer, Wave& wave, const Places& places) {
  const uint32_t sign = uint32_t{transfer.isSigned} << (8 * sizeof(T) - 1);
  const uint32_t shift = transfer.part.shift, changed = transfer.part.put(~0U);
  for (unsigned half = 0; half < wave.halves(); ++half) {
    const LanesOf active = {uint32_t(wave.exec() >> half * kRowLanes)};
    const Place* place = &places[half * kRowLanes];
    for (unsigned i = 0; i < transfer.dwords(); ++i) {
      if (transfer.result == Operand::None) {
        const Row& row = wave.row(transfer.data + i, half);
        for (const uint32_t lane : active) storeTo(place[lane], 4 * i, T(row[lane] >> shift));
      } else {
        Row& row = wave.row(transfer.result + i, half);
        for (const uint32_t lane : active)
          row[lane] = (row[lane] & ~changed) | (((loadFrom<T>(place[lane], 4 * i) ^ sign) - sign) << shift & changed);
      }
    }
  }
}

// The number of bits in a word such as "u16", or zero.
unsigned bitsOfType(std::string_view word) {
  unsigned bits = 0;
  if (std::string_view("buif").find(word[0]) != std::string_view::npos)
    std::from_chars(word.data() + 1, word.data() + word.size(), bits);
  return bits;
}

}  // namespace

std::optional<Transfer> Transfer::of(const Site& site) {
  const isa::Instruction& instruction = site.instruction;
  Transfer transfer;
  std::string_view operation, type;
  const std::string_view name = isa::name(instruction.opcode);
  for (size_t start = name.find('_') + 1, end = 0; end != std::string_view::npos; start = end + 1) {
    end = name.find('_', start);
    const std::string_view word = name.substr(start, end - start);
    if (operation.empty() || operation == "atomic") operation = word;
    if (bitsOfType(word)) type = word;
    if (word == "d16") transfer.part.width = 16;
    if (word == "hi") transfer.part.shift = 16;
  }
  if (type.empty()) return std::nullopt;

  transfer.bytes = bitsOfType(type) / 8;
  transfer.isSigned = type[0] == 'i';
  transfer.result = instruction.results[0];
  const bool isLds = instruction.encoding == isa::Encoding::Ds;
  transfer.data = instruction.sources[isLds ? 1 : 3];
  if (site.has(Trait::Atomic)) {
    transfer.atomic = findAtomic(operation, type);
    if (!transfer.atomic) return std::nullopt;
    if (isLds) transfer.second = instruction.sources[2];
    if (operation == "cmpswap") transfer.second = transfer.data + transfer.dwords();
  }
  return transfer;
}

uint32_t Transfer::ldsAlignment(const Dispatch& dispatch) const {
  const target::Chip& chip = *dispatch.chip;
  const bool goesWrong =
      bytes > 4 && chip.has(target::Erratum::MisalignedLdsAccess) && target::rsrc1::kWgpMode.get(dispatch.rsrc1);
  return dispatch.unalignedLds && rulesOf(chip).unalignedLds && !atomic && !goesWrong ? 1
                                                                                      : std::bit_ceil(uint32_t{bytes});
}

void Transfer::run(Wave& wave, const Places& places) const {
  if (atomic) {
    giveOldValues(wave, update(wave, places));
  } else if (bytes == 1) {
    moveRows<uint8_t>(*this, wave, places);
  } else if (bytes == 2) {
    moveRows<uint16_t>(*this, wave, places);
  } else {
    moveRows<uint32_t>(*this, wave, places);
  }
}

Transfer::Values Transfer::update(Wave& wave, const Places& places) const {
  Values values{};
  for (const uint32_t lane : wave.activeLanes()) {
    const Place& place = places[lane];
    if (place.bytesInRange < bytes) continue;
    values[lane] = atomic(atomicTarget(place, bytes, lane), wave.readLane(data, dwords(), lane),
                          second == Operand::None ? 0 : wave.readLane(second, dwords(), lane));
  }
  return values;
}

void Transfer::giveOldValues(Wave& wave, const Values& values) const {
  if (result == Operand::None) return;
  for (const uint32_t lane : wave.activeLanes())
    for (unsigned i = 0; i < dwords(); ++i) wave.lane(result + i, lane) = uint32_t(values[lane] >> 32 * i);
}

Issue::Issue(const Site& site)
    : operation_{.offset = site.offset, .usesSampler = isa::usesSampler(site.instruction)},
      writes_(site.has(Trait::Store) || site.has(Trait::Atomic)),
      polls_(bypassesCaches(site.instruction)),
      endangersAllLanes_(site.dispatch.chip->has(target::Erratum::LoadEndangersInactiveLanes)) {
  if (const Operand result = site.instruction.results[0]; result != Operand::None)
    operation_.result = {result, uint16_t(site.resultDwords())};
  if (site.chip().has(target::Erratum::LateStoreData) && isa::isVgpr(site.instruction.sources[3])) {
    for (unsigned i = 0; i < isa::sourceDwords(site.instruction, 3, site.dispatch.waveSize); ++i)
      operation_.sources.at(i) = site.instruction.sources[3] + i;
  }
}

void Issue::operator()(Wave& wave, Queue queue, bool movesData) const {
  // The stores' own counter guards no register.
  if (queue == Queue::VectorMemory && operation_.result.count == 0 && wave.chip->has(target::Feature::StoreCounter))
    return;
  if (operation_.usesSampler && wave.chip->has(target::Feature::SplitCounters)) queue = Queue::Sampler;
  InFlight operation = operation_;
  if (!endangersAllLanes_) operation.lanes = wave.exec();
  operation.writesLds = writes_ && (queue == Queue::Lds || queue == Queue::Unordered) && wave.exec() != 0;
  wave.scoreboard.issue(queue, movesData ? operation : InFlight());
  wave.polled |= polls_;
}

}  // namespace wavecc::emulator

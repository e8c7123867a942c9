// A key with a right checksum may still hold anything.
#include "abi/graphics/part_key.h"

#include <gtest/gtest.h>

namespace wavecc::abi {
namespace {

using enum ArgumentKind;

// Of a vertex shader in the VS stage that reads one dword.
PartKey prologKey(Arena& arena) {
  PartKey key{target::findChip("gfx900"), HardwareStage::Vertex,     64, 0, 0,
              Arguments(arena),           Vector<uint32_t>(arena, 2)};
  key.arguments.append(std::initializer_list<Argument>{{NextPart, 2, 1, 0},
                                                       {VertexBuffers, 3, 1, 0},
                                                       {BaseVertex, 4, 1, 0},
                                                       {StageVgpr, 0, 1, 0},
                                                       {PartValue, 4, 1, 0}});
  return key;
}

TEST(PartKey, IsRefusedIfAnyFieldIsUnfit) {
  Arena arena;
  const auto make = [&](const PartKey& key) { return makePart(packPartKey(key, arena), {}, arena); };
  EXPECT_EQ(make(prologKey(arena)).handedOn.size(), 5U);

  const std::pair<const char*, void (*)(PartKey&)> faults[] = {
      {"no such stage", [](PartKey& key) { key.stage = HardwareStage(uint8_t(key.stage) + 1); }},
      {"an epilog with SGPRs", [](PartKey& key) { key.stage = HardwareStage::Pixel; }},
      {"no lanes", [](PartKey& key) { key.waveSize = 0; }},
      {"a wave size that the chip lacks", [](PartKey& key) { key.waveSize = 32; }},
      {"no such kind", [](PartKey& key) { key.arguments[2].kind = ArgumentKind(std::size(kArgumentRows)); }},
      {"a wrong width", [](PartKey& key) { key.arguments[2].dwords = 200; }},
      {"no such register", [](PartKey& key) { key.arguments[2].firstRegister = 255; }},
      {"a register twice", [](PartKey& key) { key.arguments[2].firstRegister = 3; }},
      {"no such attribute", [](PartKey& key) { key.arguments[4].index = UINT16_MAX; }},
      {"nowhere to go on", [](PartKey& key) { key.arguments[0].kind = DrawIndex; }},
      {"too few facts", [](PartKey& key) { key.facts.clear(); }},
  };
  for (const auto& [name, damage] : faults) {
    PartKey key = prologKey(arena);
    damage(key);
    EXPECT_THROW(make(key), Error) << name;
  }
}

}  // namespace
}  // namespace wavecc::abi

#include "object/code_object.h"

#include <elf.h>
#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "support/diagnostic.h"

namespace wavecc::object {
namespace {

std::string sample() {
  std::ostringstream file;
  file << std::ifstream(SAMPLE_PATH, std::ios::binary).rdbuf();
  return file.str();
}

CodeObject read(std::string_view file) { return readCodeObject(std::as_bytes(std::span(file))); }

std::string errorOf(std::string_view file) {
  try {
    read(file);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

// The sample, then some zeros, and then its segment table with more entries.
std::string withSegments(const Elf64_Phdr& segment, uint16_t count = 1, size_t zeros = 0) {
  std::string file = sample().append(zeros, 0);
  Elf64_Ehdr header;
  std::memcpy(&header, file.data(), sizeof header);
  const std::string table = file.substr(header.e_phoff, header.e_phnum * sizeof segment);
  header.e_phoff = file.size();
  header.e_phnum += count;
  std::memcpy(file.data(), &header, sizeof header);
  file += table;
  for (unsigned i = 0; i < count; ++i) file.append(reinterpret_cast<const char*>(&segment), sizeof segment);
  return file;
}

TEST(CodeObject, DescribesKernelsAndTheirArguments) {
  const CodeObject object = read(sample());
  EXPECT_EQ(object.chip->name, "gfx1100");
  EXPECT_EQ(object.version, 6U);
  ASSERT_EQ(object.kernels.size(), 2U);
  EXPECT_EQ(object.findKernel("third"), nullptr);

  const Kernel& kernel = *object.findKernel("first");
  EXPECT_EQ(kernel.waveSize(), 64U);
  EXPECT_EQ(kernel.descriptor.ldsBytes, 20U);
  EXPECT_EQ(kernel.requiredWorkgroupSize, (std::array<uint32_t, 3>{8, 4, 1}));
  ASSERT_GT(kernel.arguments.size(), 3U);
  EXPECT_TRUE(kernel.arguments[0].isBuffer());
  EXPECT_EQ(kernel.arguments[1].typeName, "short");
  EXPECT_EQ(kernel.arguments[1].offset, 8U);
  EXPECT_EQ(kernel.arguments[1].size, 2U);
  EXPECT_TRUE(kernel.arguments[2].isLocalPointer());
  EXPECT_EQ(kernel.arguments[2].pointeeAlignment, 8U);
  EXPECT_EQ(kernel.arguments[3].kind, "hidden_block_count_x");
}

TEST(CodeObject, FindsEachKernelsCodeOnce) {
  constexpr uint32_t kEndProgram = 0xbfb00000;
  const CodeObject object = read(sample());
  std::vector<std::string> functions;
  for (const Symbol& symbol : object.symbols) {
    if (!symbol.isFunction) continue;
    functions.push_back(symbol.name);
    EXPECT_EQ(symbol.address, object.findKernel(symbol.name)->codeAddress);
    EXPECT_EQ(object.codeOf(symbol).back(), kEndProgram);
  }
  EXPECT_EQ(functions, (std::vector<std::string>{"first", "second"}));
}

TEST(CodeObject, RelocatesPointers) {
  constexpr uint64_t kBase = 0x7654'0000'0000;
  const CodeObject object = read(sample());
  std::vector<std::byte> image = object.image;
  relocate(object, image, kBase);
  std::vector<int> pointees;
  for (const Relocation& relocation : object.relocations) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, &image.at(relocation.place), 8);
    pointees.push_back(int(image.at(pointer - kBase)));
  }
  EXPECT_EQ(pointees, (std::vector<int>{33, 11}));
}

TEST(CodeObject, NamesWhatItCannotRead) {
  const auto with = [](size_t offset, char value) { return errorOf(sample().replace(offset, 1, 1, value)); };
  EXPECT_EQ(errorOf("text"), "the file is not a code object: it lacks the ELF signature");
  EXPECT_EQ(with(EI_OSABI, 0), "the ELF file is not an AMDHSA code object");
  EXPECT_EQ(with(EI_ABIVERSION, 2), "code object version 4 is not supported, only 5 and 6");
  EXPECT_EQ(with(offsetof(Elf64_Ehdr, e_type), ET_REL),
            "the code object is not linked: pass it through ld.lld -shared");
  EXPECT_EQ(with(offsetof(Elf64_Ehdr, e_flags), 1), "the code object is for an unsupported GPU (ELF machine 0x1)");
}

TEST(CodeObject, RefusesEveryTruncation) {
  const std::string file = sample();
  for (size_t size = 0; size < file.size(); size += 7) ASSERT_NE(errorOf(file.substr(0, size)), "") << size;
}

TEST(CodeObject, RefusesHeadersThatNameTheSameBytesAgainAndAgain) {
  const size_t size = sample().size();
  EXPECT_EQ(errorOf(withSegments({.p_type = PT_LOAD, .p_filesz = size, .p_memsz = size}, 100)),
            "the code object is damaged: its parts overlap many times over");
  const size_t zeros = 100 * sizeof(Elf64_Nhdr);
  EXPECT_EQ(errorOf(withSegments({.p_type = PT_NOTE, .p_offset = size, .p_filesz = zeros}, 100, zeros)),
            "the code object is damaged: its notes overlap");
}

TEST(CodeObject, TakesNoMemoryForZeroFilledData) {
  constexpr uint64_t kStart = 1 << 16, kBytes = 900 << 20;
  const CodeObject object =
      read(withSegments({.p_type = PT_LOAD, .p_vaddr = kStart, .p_filesz = 8, .p_memsz = kBytes}));
  EXPECT_EQ(object.image.size(), kStart + 8);
  EXPECT_EQ(object.loadedBytes, kStart + kBytes);
}

TEST(CodeObject, RefusesContentsFarBeyondTheSizeOfTheFile) {
  EXPECT_EQ(errorOf(withSegments({.p_type = PT_LOAD, .p_vaddr = 900 << 20, .p_filesz = 8, .p_memsz = 8})),
            "the gaps between the code object's segments pass 1048576 bytes");
}

TEST(CodeObject, RefusesMetadataThatLacksWhatEachEntryNeeds) {
  const auto without = [](const std::string& key) {
    std::string file = sample();
    return errorOf(file.replace(file.find(key), 1, "_"));
  };
  EXPECT_EQ(without(".value_kind"), "the code object's metadata has an argument of no kind");
  EXPECT_EQ(without(".symbol"), "the code object's metadata has a kernel with no symbol");
}

TEST(CodeObject, KeepsItsAddressesInsideTheImageWhateverByteIsDamaged) {
  const std::string file = sample();
  size_t refused = 0;
  for (size_t at = 0; at < file.size(); ++at) {
    std::string damaged = file;
    damaged[at] = char(~damaged[at]);
    try {
      const CodeObject object = read(damaged);
      for (const Kernel& kernel : object.kernels) ASSERT_LT(kernel.codeAddress, object.image.size()) << at;
      ASSERT_LE(object.image.size(), object.loadedBytes) << at;
      for (const Symbol& symbol : object.symbols)
        ASSERT_LE(symbol.address + symbol.size, symbol.isFunction ? object.image.size() : object.loadedBytes) << at;
      for (const Relocation& each : object.relocations) ASSERT_LE(each.place + each.bytes, object.image.size()) << at;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100U);
}

}  // namespace
}  // namespace wavecc::object

#include "harness/assembler.h"

#include <elf.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

#include "isa/text/disassemble.h"

namespace wavecc::harness {
namespace {

template <typename T>
T readAt(const std::string& bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.substr(offset, sizeof(T)).data(), sizeof(T));
  return value;
}

std::vector<uint32_t> executableSection(const std::string& elf) {
  const auto header = readAt<Elf64_Ehdr>(elf, 0);
  for (unsigned i = 0; i < header.e_shnum; ++i) {
    const auto section = readAt<Elf64_Shdr>(elf, header.e_shoff + i * sizeof(Elf64_Shdr));
    if (!(section.sh_flags & SHF_EXECINSTR)) continue;
    std::vector<uint32_t> words(section.sh_size / 4);
    for (size_t j = 0; j < words.size(); ++j) words[j] = readAt<uint32_t>(elf, section.sh_offset + j * 4);
    return words;
  }
  return {};
}

}  // namespace

std::vector<uint32_t> assemble(const target::Chip& chip, unsigned waveSize, std::string_view text) {
  char path[] = "/tmp/wavecc-assembly-XXXXXX";
  const int source = mkstemp(path);
  if (source < 0 || write(source, text.data(), text.size()) != ssize_t(text.size()))
    throw std::runtime_error("cannot write the assembler's input");
  close(source);

  const std::string command =
      fmt::format("llvm-mc-22 -triple=amdgcn -mcpu={} -mattr={} -filetype=obj --no-warn -o - <{} 2>&1", chip.name,
                  isa::assemblerFeatures(chip, waveSize), path);
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): the command is ours.
  if (!pipe) throw std::runtime_error("cannot start llvm-mc-22");
  std::string output;
  char buffer[1 << 16];
  while (!feof(pipe) && !ferror(pipe)) output.append(buffer, fread(buffer, 1, sizeof(buffer), pipe));
  const int status = pclose(pipe);
  unlink(path);
  if (status != 0) throw std::runtime_error("llvm-mc-22 failed:\n" + output.substr(0, output.find(ELFMAG)));
  return executableSection(output);
}

}  // namespace wavecc::harness

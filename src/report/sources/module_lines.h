// From places in one module to lines that a person can read: those of its source, or else of its SPIR-V as text.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "report/sources/sources.h"

namespace wavecc::report {

class ModuleLines {
 public:
  // `bytes` must outlast this. They are SPIR-V that has compiled, or else IR text.
  ModuleLines(std::string path, std::span<const std::byte> bytes, Sources& sources);

  bool hasEntryPoint(const std::string& name) const;

  // The text is that which the module holds, since the file may have changed. With IR text, `file` is empty.
  SourceLine inSource(const std::string& file, uint32_t line);
  // Unknown if spirv-dis is missing, or is older than the module.
  SourceLine inSpirv(uint32_t wordOffset);

 private:
  void read(std::span<const uint32_t> words);
  void disassemble();

  std::string path_;
  std::string_view bytes_;
  Sources* sources_;
  std::vector<std::string> entryPoints_;
  std::map<std::string, std::string> texts_;  // These two are by the file's name.
  std::map<std::string, uint32_t> files_;
  std::optional<std::map<uint32_t, SourceLine>> spirvLines_;  // By word offset.
};

}  // namespace wavecc::report

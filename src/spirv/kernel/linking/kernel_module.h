// All that is known of a module of kernels before any is read: its types, entry points and symbols. It never changes.
#pragma once

#include "spirv/kernel/linking/name_table.h"
#include "spirv/module/types.h"
#include "spirv/reader.h"

namespace wavecc::spirv {

struct KernelEntryPoint {
  Instruction instruction;
  std::optional<Instruction> size, sizeHint, vectorTypeHint;  // Execution modes.

  std::string_view name() const { return instruction.string(3); }
};

// What a LinkageAttributes decoration says.
struct Linkage {
  std::string_view name;
  uint32_t id;
  spv::LinkageType type;
  Origin origin;
};

class KernelModule {
 public:
  KernelModule(std::span<const uint32_t> words, std::span<const Specialization> specializations, Arena& arena);

  const Linkage* linkageOf(uint32_t id) const;
  const Linkage* exportNamed(std::string_view name) const;
  std::string_view nameOf(uint32_t id) const;  // Empty unless there is an OpName.
  // What follows `prefix` in the OpString that starts with it. A prefix is "kernel_<fact>.<kernel>.".
  std::optional<std::string_view> parameterNote(std::string_view prefix) const;

  Module module;
  Types types;
  Vector<KernelEntryPoint> entryPoints;
  Vector<Linkage> linkages;
  Vector<ir::SourceFile> files;
  Vector<ir::SourceLine> lines;
  uint32_t sourceVersion = 0;

 private:
  void readEntryPoints(Arena& arena);
  void readLinkages();
  void readNames();
  void declareTypes(std::span<const Specialization> specializations);

  HashMap<uint32_t> linkageIndices_;  // By id.
  NameTable<uint32_t> exportIndices_;
  HashMap<std::string_view> names_;
  NameTable<std::string_view> parameterNotes_;
};

}  // namespace wavecc::spirv

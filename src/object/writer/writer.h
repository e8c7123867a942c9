// Writes a linked AMDHSA code object, version 5, with no linker. The same contents give the same bytes.
#pragma once

#include "object/code_object.h"
#include "support/vector.h"

namespace wavecc::object {

// The words are those of LLVM's AMDGPUUsage. What is empty, zero or false is left out of the metadata.
struct ArgumentEntry {
  std::string_view kind;
  uint32_t offset;
  uint32_t size;
  std::string_view name;
  std::string_view typeName;
  std::string_view addressSpace;
  std::string_view access;
  std::string_view actualAccess;
  uint32_t pointeeAlignment = 0;
  bool isConst = false;
  bool isRestrict = false;
  bool isVolatile = false;
};

// Two words of code that take the distance from `fromWord` to a variable.
struct CodeReference {
  uint32_t variable;
  uint32_t fromWord;
  uint32_t lowWord;
  uint32_t highWord;
};

struct KernelEntry {
  std::string_view name;
  std::span<const uint32_t> code;
  std::span<const uint32_t> padding;  // What must follow the code, if no other kernel does.
  std::span<const CodeReference> references;
  KernelDescriptor descriptor;

  std::span<const ArgumentEntry> arguments;
  uint32_t kernargAlignment;
  uint32_t maxWorkgroupSize;
  std::array<uint32_t, 3> requiredWorkgroupSize;
  std::array<uint32_t, 3> workgroupSizeHint;
  std::string_view vectorTypeHint;
  std::array<uint32_t, 2> languageVersion;  // Of OpenCL C.
  uint32_t sgprs;
  uint32_t vgprs;
  uint32_t spilledSgprs;
  uint32_t spilledVgprs;

  uint32_t fileOffset = 0;  // Of the code. The writer sets it.
};

struct VariableEntry {
  std::string_view name;  // Empty unless it is exported.
  uint32_t bytes;
  uint32_t alignment;
  bool writable;
  std::span<const uint8_t> contents;  // Zeros follow.
};

// The loader writes the address of `target`, plus `addend`, into `holder`. Four bytes take its low half.
struct PointerEntry {
  uint32_t holder;
  uint32_t offset;
  uint32_t bytes;
  uint32_t target;
  int64_t addend;
};

struct Contents {
  const target::Chip& chip;
  std::span<KernelEntry> kernels;
  std::span<const VariableEntry> variables;
  std::span<const PointerEntry> pointers;
  std::span<const std::string_view> printfFormats;  // As amdhsa.printf has them.
};

std::span<const std::byte> writeCodeObject(const Contents& contents, Arena& arena);

}  // namespace wavecc::object

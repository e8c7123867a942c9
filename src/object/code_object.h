// AMDHSA code objects, versions 5 and 6: linked ELF files that hold kernels and describe their arguments.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/enum_set.h"
#include "target/chip.h"

namespace wavecc::object {

// Bits of a descriptor's kernel_code_properties. The first seven ask for user SGPRs, which come in this order.
enum class KernelProperty : uint8_t {
  PrivateSegmentBuffer,
  DispatchPointer,
  QueuePointer,
  KernargPointer,
  DispatchId,
  FlatScratchInit,
  PrivateSegmentSize,
  Wave32 = 10,
  DynamicStack,
};

struct KernelDescriptor {
  uint32_t ldsBytes = 0;
  uint32_t scratchBytesPerLane = 0;
  uint32_t kernargBytes = 0;
  uint32_t rsrc1 = 0;
  uint32_t rsrc2 = 0;  // Its LDS field is zero: the launcher fills it in.
  uint32_t rsrc3 = 0;
  EnumSet<KernelProperty, uint16_t> properties;
};

struct KernelArgument {
  std::string name;      // May be empty,
  std::string typeName;  // as may this.
  std::string kind;      // "by_value", "global_buffer", "dynamic_shared_pointer", "hidden_block_count_x" and so on.
  uint32_t offset = 0;
  uint32_t size = 0;
  uint32_t pointeeAlignment = 1;
  std::string addressSpace;  // Of a pointer: "global", "constant" or "local".
  std::string access;        // Of an image: "read_only", "write_only" or "read_write".
  bool isConst = false;
  bool isRestrict = false;
  bool isVolatile = false;

  bool isHidden() const { return kind.starts_with("hidden_"); }
  bool isBuffer() const { return kind == "global_buffer"; }
  bool isLocalPointer() const { return kind == "dynamic_shared_pointer"; }
};

// Addresses in a code object count from the start of its image.
struct Kernel {
  std::string name;
  uint64_t descriptorAddress = 0;
  uint64_t codeAddress = 0;
  KernelDescriptor descriptor;
  std::vector<KernelArgument> arguments;  // Hidden ones too.
  uint32_t maxWorkgroupSize = 0;
  std::optional<std::array<uint32_t, 3>> requiredWorkgroupSize;
  bool needsWholeWorkgroups = false;
  std::optional<std::array<uint32_t, 3>> workgroupSizeHint;
  std::string vectorTypeHint;
  uint32_t spilledSgprs = 0;
  uint32_t spilledVgprs = 0;

  uint32_t waveSize() const { return descriptor.properties.has(KernelProperty::Wave32) ? 32 : 64; }
};

struct Symbol {
  std::string name;
  uint64_t address = 0;
  uint64_t size = 0;
  bool isFunction = false;  // A kernel's code, or a function that it calls.
};

// Asks the loader to write some bits of a loaded address into the image.
struct Relocation {
  uint64_t place = 0;
  uint64_t target = 0;
  uint8_t shift = 0;
  uint8_t bytes = 0;
};

struct CodeObject {
  const target::Chip* chip = nullptr;
  uint32_t version = 0;
  std::vector<std::byte> image;  // What the file holds of each segment, at its address: all code and relocated words.
  uint64_t loadedBytes = 0;      // The image, and the zeros that a loader adds after it.
  std::vector<Relocation> relocations;
  std::vector<Symbol> symbols;  // Defined ones, by address.
  std::vector<Kernel> kernels;
  std::vector<std::string> printfFormats;  // As wavecc/kernel_runtime.h describes them.

  const Kernel* findKernel(std::string_view name) const;
  std::vector<uint32_t> codeOf(const Symbol& function) const;
};

bool isElf(std::span<const std::byte> file);

// Throws an Error that names the cause if the file is damaged, or is for a chip that wavecc lacks.
CodeObject readCodeObject(std::span<const std::byte> file);

// Relocates a copy of `object.image` for the GPU address at which it lies.
void relocate(const CodeObject& object, std::span<std::byte> image, uint64_t address);

}  // namespace wavecc::object

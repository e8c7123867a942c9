#include "object/writer/metadata_writer.h"

#include <string>

#include "target/registers.h"

namespace wavecc::object {
namespace {

// The first bytes of one type: for a number that fits in that byte, and for one that follows in 32 bits.
struct Tags {
  uint8_t small;
  uint8_t smallCount;
  uint8_t wide;
};

constexpr Tags kInteger = {0x00, 128, 0xce};
constexpr Tags kString = {0xa0, 32, 0xdb};
constexpr Tags kArray = {0x90, 16, 0xdd};
constexpr uint8_t kMap16 = 0xde;
constexpr uint8_t kFalse = 0xc2;
constexpr std::array<uint32_t, 2> kMetadataVersion = {1, 2};

// A map, whose size is counted as it is filled. Keys go in sorted order, as LLVM's do.
class MapWriter {
 public:
  explicit MapWriter(Vector<std::byte>& bytes) : bytes_(bytes) {
    put(kMap16);
    put(0);
    put(0);
    countAt_ = bytes.size() - 1;
  }

  void number(std::string_view name, uint32_t value) { key(name).head(kInteger, value); }
  void flag(std::string_view name, bool value) { key(name).put(kFalse + value); }
  void text(std::string_view name, std::string_view value, std::string_view suffix = {}) {
    if (!value.empty()) key(name).string(value, suffix);
  }
  // Leaves out a list that starts with zero.
  void numbers(std::string_view name, std::span<const uint32_t> values) {
    if (values[0] == 0) return;
    array(name, values.size());
    for (const uint32_t value : values) head(kInteger, value);
  }
  // Its elements must be written next.
  void array(std::string_view name, size_t count) { key(name).head(kArray, uint32_t(count)); }

  void string(std::string_view value, std::string_view suffix = {}) {
    head(kString, uint32_t(value.size() + suffix.size()));
    bytes_.append(std::as_bytes(std::span(value)));
    bytes_.append(std::as_bytes(std::span(suffix)));
  }

 private:
  MapWriter& key(std::string_view name) {
    bytes_[countAt_] = std::byte(uint8_t(bytes_[countAt_]) + 1);
    string(name);
    return *this;
  }

  void put(uint32_t byte) { bytes_.push(std::byte(byte)); }

  void head(Tags tags, uint32_t value) {
    if (value < tags.smallCount) return put(tags.small + value);
    put(tags.wide);
    for (int shift = 24; shift >= 0; shift -= 8) put(value >> shift);
  }

  Vector<std::byte>& bytes_;
  uint32_t countAt_;
};

void writeArgument(Vector<std::byte>& bytes, const ArgumentEntry& argument) {
  MapWriter map(bytes);
  map.text(".access", argument.access);
  map.text(".actual_access", argument.actualAccess);
  map.text(".address_space", argument.addressSpace);
  if (argument.isConst) map.flag(".is_const", true);
  if (argument.isRestrict) map.flag(".is_restrict", true);
  if (argument.isVolatile) map.flag(".is_volatile", true);
  map.text(".name", argument.name);
  map.number(".offset", argument.offset);
  if (argument.pointeeAlignment) map.number(".pointee_align", argument.pointeeAlignment);
  map.number(".size", argument.size);
  map.text(".type_name", argument.typeName);
  map.text(".value_kind", argument.kind);
}

void writeKernel(Vector<std::byte>& bytes, const KernelEntry& kernel, const target::Chip& chip) {
  const KernelDescriptor& descriptor = kernel.descriptor;
  MapWriter map(bytes);
  map.array(".args", kernel.arguments.size());
  for (const ArgumentEntry& argument : kernel.arguments) writeArgument(bytes, argument);
  map.number(".group_segment_fixed_size", descriptor.ldsBytes);
  map.number(".kernarg_segment_align", kernel.kernargAlignment);
  map.number(".kernarg_segment_size", descriptor.kernargBytes);
  if (kernel.languageVersion[0]) map.text(".language", "OpenCL C");
  map.numbers(".language_version", kernel.languageVersion);
  map.number(".max_flat_workgroup_size", kernel.maxWorkgroupSize);
  map.text(".name", kernel.name);
  map.number(".private_segment_fixed_size", descriptor.scratchBytesPerLane);
  map.numbers(".reqd_workgroup_size", kernel.requiredWorkgroupSize);
  map.number(".sgpr_count", kernel.sgprs);
  map.number(".sgpr_spill_count", kernel.spilledSgprs);
  map.text(".symbol", kernel.name, kDescriptorSuffix);
  map.number(".uniform_work_group_size", 1);
  map.flag(".uses_dynamic_stack", descriptor.properties.has(KernelProperty::DynamicStack));
  map.text(".vec_type_hint", kernel.vectorTypeHint);
  map.number(".vgpr_count", kernel.vgprs);
  map.number(".vgpr_spill_count", kernel.spilledVgprs);
  map.number(".wavefront_size", descriptor.properties.has(KernelProperty::Wave32) ? 32 : 64);
  if (chip.has(target::Feature::WorkgroupProcessors))
    map.number(".workgroup_processor_mode", target::rsrc1::kWgpMode.get(descriptor.rsrc1));
  map.numbers(".workgroup_size_hint", kernel.workgroupSizeHint);
}

}  // namespace

Vector<std::byte> writeMetadata(const Contents& contents, Arena& arena) {
  constexpr uint32_t kUsualBytesPerKernel = 2048;
  Vector<std::byte> bytes(arena);
  bytes.reserve(kUsualBytesPerKernel * uint32_t(contents.kernels.size()));
  MapWriter map(bytes);
  map.array("amdhsa.kernels", contents.kernels.size());
  for (const KernelEntry& kernel : contents.kernels) writeKernel(bytes, kernel, contents.chip);
  if (!contents.printfFormats.empty()) map.array("amdhsa.printf", contents.printfFormats.size());
  for (const std::string_view format : contents.printfFormats) map.string(format);
  std::string targetId(contents.chip.name);
  if (contents.chip.has(target::Feature::SramEcc)) targetId += ":sramecc-";
  if (contents.chip.has(target::Feature::Xnack)) targetId += ":xnack-";
  map.text("amdhsa.target", "amdgcn-amd-amdhsa--", targetId);
  map.numbers("amdhsa.version", kMetadataVersion);
  return bytes;
}

}  // namespace wavecc::object

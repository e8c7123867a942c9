#include "runner/launch.h"

#include <algorithm>
#include <cstring>

#include "runner/image.h"
#include "support/diagnostic.h"

namespace wavecc::runner {

using emulator::Placement;

// Each is written before a dispatch, whether or not anything is bound to it.
constexpr uint64_t kMostDescriptors = 1 << 20;

// The memory that lasts for one dispatch, and the user data that points to it.
class Launch::Submission {
 public:
  explicit Submission(Launch& launch) : launch_(launch), executable_(launch.executable_), memory_(launch.memory_) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): releasing fails only for an address that was never allocated.
  ~Submission() {
    for (const uint64_t address : regions_) memory_.release(address);
  }

  void prepare(emulator::Dispatch& dispatch, const emulator::Settings& settings) {
    if (dispatch.scratchBytesPerWave)
      dispatch.scratchAddress = allocate("scratch", emulator::scratchBytesNeeded(dispatch, settings));
    for (const wavecc_argument& argument : executable_.arguments)
      if (argument.file == WAVECC_USER_SGPR) setUserData(dispatch, argument, valueOf(argument, dispatch));
  }

 private:
  uint64_t valueOf(const wavecc_argument& argument, const emulator::Dispatch& dispatch) {
    switch (argument.kind) {
      case WAVECC_ARGUMENT_SCRATCH_BASE: return WAVECC_SCRATCH_BASE(dispatch.scratchAddress);
      case WAVECC_ARGUMENT_DESCRIPTOR_SET: return writeSet(argument.index);
      case WAVECC_ARGUMENT_DESCRIPTOR_SET_TABLE: return writeSetTable();
      case WAVECC_ARGUMENT_PUSH_CONSTANT_POINTER: return writePushConstants();
      case WAVECC_ARGUMENT_PUSH_CONSTANT: return pushConstantDword(argument.index);
      case WAVECC_ARGUMENT_WORKGROUP_COUNT: return dispatch.groupCount.at(argument.index);
      default: failUnsupported(Origin::Unknown, "the executable takes an argument of unknown kind {}", argument.kind);
    }
  }

  uint64_t allocate(std::string name, uint64_t size, Placement placement = Placement::Anywhere) {
    return regions_.emplace_back(memory_.allocate(std::move(name), size, placement));
  }

  void write(uint64_t address, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, memory_.view(address, bytes.size()).begin());
  }

  uint64_t writeSet(uint32_t set) {
    uint64_t size = 0;
    for (const wavecc_binding& each : executable_.bindings)
      if (each.set == set) size = std::max(size, offsetOf(each, each.count));
    const uint64_t address = allocate(fmt::format("descriptor set {}", set), size, Placement::Window);
    for (const wavecc_binding& each : executable_.bindings)
      if (each.set == set && (each.flags & WAVECC_BINDING_USED)) writeBinding(address, each);
    return address;
  }

  static uint64_t offsetOf(const wavecc_binding& binding, uint32_t element) {
    return binding.offset + uint64_t{element} * binding.stride;
  }

  void writeBinding(uint64_t setAddress, const wavecc_binding& binding) {
    descriptors_ += binding.count;
    if (descriptors_ > kMostDescriptors)
      failUnsupported(Origin::Unknown, "the bindings that the shader uses have more than {} elements",
                      kMostDescriptors);
    const std::string name = Slot{binding.set, binding.binding}.text();
    const uint64_t nowhere = allocate("the unbound elements of " + name, 0);
    const Part part = mainPartOf(binding.type);
    bool anyBound = part == Part::Sampler;
    for (uint32_t element = 0; element < binding.count; ++element) {
      const auto bound = launch_.bound_.find({binding.set, binding.binding, element});
      const Resource resource = bound == launch_.bound_.end() ? Resource() : bound->second;
      anyBound |= resource.buffer || resource.image;
      const std::vector<uint32_t> words = descriptorOf(*launch_.chip_, binding.type, resource, nowhere);
      write(setAddress + offsetOf(binding, element), std::as_bytes(std::span(words)));
    }
    if (!anyBound)
      failInvalid(Origin::Unknown, "the shader uses the {} at {}, but none is bound there", nameOf(part), name);
  }

  uint64_t writeSetTable() {
    std::vector<uint32_t> pointers;
    for (const wavecc_binding& each : executable_.bindings) {
      if (!(each.flags & WAVECC_BINDING_USED) || each.set < pointers.size()) continue;
      pointers.resize(each.set + 1);
      pointers.back() = uint32_t(writeSet(each.set));
    }
    const uint64_t address = allocate("the table of descriptor sets", 4 * pointers.size(), Placement::Window);
    write(address, std::as_bytes(std::span(pointers)));
    return address;
  }

  void requirePushConstantByte(uint32_t offset) const {
    if (offset >= launch_.pushConstants_.size())
      failInvalid(Origin::Unknown, "the shader has {} bytes of push constants, but is given {}",
                  executable_.pushConstantBytes, launch_.pushConstants_.size());
  }

  // Which of them the code reaches through the pointer is not known, so all that it declares must be there.
  uint64_t writePushConstants() {
    const std::vector<std::byte>& bytes = launch_.pushConstants_;
    requirePushConstantByte(std::max(executable_.pushConstantBytes, 1U) - 1);
    const uint64_t address = allocate("the push constants", roundUp(uint32_t(bytes.size()), 4), Placement::Window);
    write(address, bytes);
    return address;
  }

  uint32_t pushConstantDword(uint32_t index) const {
    const std::vector<std::byte>& bytes = launch_.pushConstants_;
    requirePushConstantByte(4 * index);
    uint32_t dword = 0;
    std::memcpy(&dword, &bytes[4 * index], std::min(sizeof dword, bytes.size() - 4 * index));
    return dword;
  }

  const Launch& launch_;
  const Executable& executable_;
  emulator::Memory& memory_;
  std::vector<uint64_t> regions_;
  uint64_t descriptors_ = 0;
};

std::string Slot::text() const {
  return element ? fmt::format("{}:{}:{}", set, binding, element) : fmt::format("{}:{}", set, binding);
}

std::string Outcome::message() const {
  if (!fault) return {};
  const std::string place = location.text();
  return place.empty() ? fault->message() : place + ": " + fault->message();
}

emulator::Dispatch dispatchOf(const Executable& executable, const target::Chip& chip, uint64_t codeAddress,
                              emulator::Extent groupCount) {
  if (std::max(groupCount[1], groupCount[2]) > WAVECC_MOST_WORKGROUPS_YZ)
    failInvalid(Origin::Unknown, "a dispatch has at most {} workgroups in y and in z", int{WAVECC_MOST_WORKGROUPS_YZ});
  const wavecc_registers& registers = executable.registers;
  return {.chip = &chip,
          .codeAddress = codeAddress,
          .rsrc1 = registers.rsrc1,
          .rsrc2 = registers.rsrc2,
          .rsrc3 = registers.rsrc3,
          .waveSize = executable.waveSize,
          .workgroupSize = executable.workgroupSize,
          .groupCount = groupCount,
          .scratchBytesPerWave = registers.scratch_bytes_per_wave};
}

void setUserData(emulator::Dispatch& dispatch, const wavecc_argument& argument, uint64_t value) {
  for (uint32_t i = 0; i < argument.register_count; ++i)
    dispatch.userData.at(argument.first_register + i) = uint32_t(value >> (32 * i));
}

Launch::Launch(Executable executable)
    : executable_(std::move(executable)),
      chip_(target::findChip(executable_.chip)),
      memory_(uint32_t(executable_.addressWindow >> 32)),
      codeAddress_(memory_.upload("the code", std::as_bytes(std::span(executable_.code)))) {
  if (!chip_) failUnsupported(Origin::Unknown, "the emulator has no chip '{}'", executable_.chip);
}

Buffer Launch::createBuffer(std::string name, std::span<const std::byte> contents) {
  return {memory_.upload(std::move(name), contents), contents.size()};
}

Buffer Launch::createBuffer(std::string name, uint64_t size) { return {memory_.allocate(std::move(name), size), size}; }

target::ImageDescription Launch::createImage(std::string name, target::ImageDescription image,
                                             std::span<const std::byte> texels) {
  const Buffer memory = createBuffer(std::move(name), image.layerCount * target::layerPitch(image.shape));
  unpackImage(image, texels, contents(memory));
  image.address = memory.address;
  return image;
}

std::vector<std::byte> Launch::texels(const target::ImageDescription& image) const {
  return packImage(image, contents({image.address, image.layerCount * target::layerPitch(image.shape)}));
}

const wavecc_binding& Launch::bindingAt(Slot slot) const {
  const auto binding = std::ranges::find_if(executable_.bindings, [&](const wavecc_binding& each) {
    return each.set == slot.set && each.binding == slot.binding;
  });
  if (binding == executable_.bindings.end())
    failInvalid(Origin::Unknown, "the shader has no binding {}:{}", slot.set, slot.binding);
  if (slot.element >= binding->count)
    failInvalid(Origin::Unknown, "{} is past the last element of its binding, which has {}", slot.text(),
                binding->count);
  return *binding;
}

Resource& Launch::resourceAt(Slot slot, Part part) {
  const wavecc_descriptor_type type = bindingAt(slot).type;
  if (!hasPart(type, part))
    failInvalid(Origin::Unknown, "{} takes no {}: it is for the shader's {}", slot.text(), nameOf(part),
                nameOf(mainPartOf(type)));
  return bound_[slot];
}

Resource& Launch::bindBuffer(Slot slot, Buffer buffer, Part part) {
  if (buffer.size > UINT32_MAX)
    failUnsupported(Origin::Unknown, "a descriptor cannot hold the {} bytes of the buffer at {}", buffer.size,
                    slot.text());
  Resource& resource = resourceAt(slot, part);
  resource.buffer = buffer;
  return resource;
}

void Launch::bind(Slot slot, Buffer buffer) { bindBuffer(slot, buffer, Part::Buffer); }

void Launch::bind(Slot slot, Buffer buffer, target::Format texelFormat) {
  if (!target::info(texelFormat).suitsBuffers())
    failInvalid(Origin::Unknown, "a texel buffer cannot have the format {}", target::info(texelFormat).name);
  bindBuffer(slot, buffer, Part::TexelBuffer).texelFormat = texelFormat;
}

Buffer Launch::bind(Slot slot, std::span<const std::byte> contents) {
  const Buffer buffer = createBuffer("buffer " + slot.text(), contents);
  bind(slot, buffer);
  return buffer;
}

std::optional<Buffer> Launch::bufferAt(Slot slot) const {
  const auto found = bound_.find(slot);
  return found == bound_.end() ? std::nullopt : found->second.buffer;
}

Outcome Launch::run(emulator::Extent groupCount, const emulator::Settings& settings) {
  emulator::Dispatch dispatch = dispatchOf(executable_, *chip_, codeAddress_, groupCount);
  Submission submission(*this);
  submission.prepare(dispatch, settings);
  const emulator::Result result = emulator::run(memory_, dispatch, settings);
  return {result.instructions, result.fault, result.fault ? executable_.locate(result.fault->offset) : Location()};
}

}  // namespace wavecc::runner

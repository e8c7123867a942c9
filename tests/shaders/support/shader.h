// A shader that reports values, and the same computation on the host:
//
//   Shader("void main() { put(id * inputs[id]); }").expect([](Lane& lane) { lane.put(lane.id * inputs[lane.id]); });
//
// Each invocation's put() calls must match in number and value, in every configuration. A shader has `id`, its number
// in the whole dispatch, `local` and `group`, and `inputs`. Bindings 0 and 1 of set 0 are taken.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/job.h"
#include "shaders/support/value.h"

namespace wavecc::shaders {

using harness::Bytes;
using harness::Slot;

// Random words.
extern const std::array<uint32_t, 4096> inputs;

struct Lane {
  template <typename Value>
  void put(Value value) {
    if constexpr (std::is_same_v<Value, Expected>) {
      results.push_back(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      put(sizeof value == sizeof(float) ? kFloat : kDouble, value);
    } else {
      results.push_back(Expected::exactly(uint64_t(value)));
    }
  }
  void put(Scalar type, Real value) {
    results.push_back(type.isFloat() ? Expected::between(type, value, value) : Expected::exactly(type.encode(value)));
  }

  uint32_t id;
  uint32_t local;
  uint32_t group;
  uint32_t waveSize;
  std::vector<Expected> results;
};

// The parts of a SPIR-V module that a test adds to a frame. The frame gives %void, %bool, %uint, %int, %float, %id,
// %input (inputs[id]), %entry (the first block), a constant for each name like %u7, and `PUT %value` for a %uint.
struct Assembly {
  std::string capabilities;
  std::string interface;  // From SPIR-V 1.4, it must have the frame's %inputs, %results and %nextWord.
  std::string modes;
  std::string decorations;
  std::string declarations;
  std::string variables;
  std::string body;  // The rest of the first block, and the blocks after it.
  std::string functions;
  uint32_t minorVersion = 3;
};

template <typename Elements>
Bytes bytesOf(const Elements& elements) {
  const auto* first = reinterpret_cast<const uint8_t*>(std::data(elements));
  return {first, first + std::span(elements).size_bytes()};
}

class Shader {
 public:
  using Host = std::function<void(Lane&)>;
  using Namer = std::function<std::string(uint32_t id, uint32_t result)>;

  explicit Shader(std::string glsl) : glsl_(std::move(glsl)) {}
  explicit Shader(Assembly assembly) : assembly_(std::move(assembly)) {}

  // Unless these say otherwise, two workgroups of 75 lanes: the last wave of each is partial.
  Shader& workgroup(uint32_t x, uint32_t y = 1, uint32_t z = 1);
  Shader& groups(uint32_t x, uint32_t y = 1, uint32_t z = 1);

  Shader& workgroupQualifiers(std::string glsl);  // Another way to declare the size that workgroup() gives.
  Shader& version(uint32_t minorVersion);         // Of the SPIR-V that GLSL becomes.
  Shader& push(Bytes bytes);
  Shader& constant(uint32_t id, uint64_t bits);
  Shader& buffer(Slot slot, Bytes before);
  Shader& buffer(Slot slot, Bytes before, Bytes after);  // Checks it afterwards.
  // These two say what the buffer of a slot is.
  Shader& image(Slot slot, const harness::Image& image);
  Shader& texelFormat(Slot slot, target::Format format);
  Shader& sampler(Slot slot, const target::SamplerDescription& sampler);
  Shader& address(uint32_t pushOffset, Slot slot);
  Shader& nameResults(Namer namer);

  // A chip that fails the test must refuse the shader, with those words.
  Shader& needs(bool (*test)(const target::Chip&), std::string refusal);

  // Only the plain configurations, for a shader that is slow to compile.
  Shader& plainOnly();

  // Returns the statistics of the first configuration.
  std::map<std::string, uint64_t> expect(const Host& host);

  // The dispatch, with room for that many results from each invocation.
  harness::Job job(uint32_t results) const;

 private:
  uint32_t workgroupSize() const { return workgroup_[0] * workgroup_[1] * workgroup_[2]; }
  uint32_t invocations() const { return workgroupSize() * job_.groups[0] * job_.groups[1] * job_.groups[2]; }
  std::string wrongResults(const std::vector<Lane>& lanes, const Bytes& results) const;
  std::string wrongBuffers(const harness::Run& run) const;

  std::string glsl_;
  Assembly assembly_;
  std::array<uint32_t, 3> workgroup_{75, 1, 1};
  std::string workgroupQualifiers_;
  uint32_t minorVersion_ = 6;
  bool plainOnly_ = false;
  bool (*suits_)(const target::Chip&) = nullptr;
  std::string refusal_;
  harness::Job job_{.groups = {2, 1, 1}};
  std::map<Slot, Bytes> after_;
  Namer namer_;
};

// Runs a block that is valid as both GLSL and C++, and compares the two.
#define EXPECT_LIKE_HOST(...)                                 \
  Shader("void main() " #__VA_ARGS__).expect([](Lane& lane) { \
    [[maybe_unused]] const uint32_t id = lane.id;             \
    [[maybe_unused]] const uint32_t group = lane.group;       \
    const auto put = [&](auto value) { lane.put(value); };    \
    __VA_ARGS__                                               \
  })

}  // namespace wavecc::shaders

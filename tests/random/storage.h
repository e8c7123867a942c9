// The memory that every random program has. Each place is a struct of arrays that GLSL and C lay out alike.
//
// An invocation writes only its own Lane, Cell and Private, so the order in which invocations run does not matter.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "random/program.h"

namespace wavecc::random {

enum class Place : uint8_t { Inputs, Push, Lane, Cell, Private };

struct Member {
  Type type;
  const char* name;
  uint32_t length;
};

constexpr uint32_t kMaxInvocations = 512;
constexpr uint32_t kResultWords = 96;  // The length of a Lane's last member, where a program leaves its variables.

std::span<const Member> members(Place place);

struct Memory {
  std::vector<uint8_t> inputs;
  std::vector<uint8_t> push;
  std::vector<uint8_t> outputs;
};

Memory initialMemory(const Program& program);

// Such as "lanes[3].words[1]".
std::string describeOutput(size_t byteOffset);

}  // namespace wavecc::random

// The little that Vulkan must be told about a compute module, read from the module itself.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace wavecc::bench {

using SetAndBinding = std::pair<uint32_t, uint32_t>;

struct Interface {
  struct Binding {
    bool isUniform;
    uint32_t count;  // Zero for an unsized array.
  };
  struct Constant {
    bool isFloat;
    uint32_t bytes;
  };

  std::string entry;
  std::map<SetAndBinding, Binding> bindings;
  std::map<uint32_t, Constant> constants;  // By specialisation id.
};

Interface readInterface(const std::vector<uint32_t>& module);

}  // namespace wavecc::bench

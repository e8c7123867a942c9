// OpenCL C, compiled for one chip and wave size, checked for hazards, and loaded on the emulator.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "emulator/configurations.h"
#include "emulator/kernel_launch.h"

namespace wavecc::test {

// Throws if the source does not compile, or a launch faults.
class Program {
 public:
  Program(const std::string& source, emulator::Configuration configuration, const std::string& options = "");

  template <typename Element>
  uint64_t upload(const std::vector<Element>& elements) {
    return memory.upload("buffer", std::as_bytes(std::span(elements)));
  }
  template <typename Element>
  std::vector<Element> download(uint64_t address, size_t count) const {
    std::vector<Element> elements(count);
    std::memcpy(elements.data(), memory.view(address, count * sizeof(Element)).data(), count * sizeof(Element));
    return elements;
  }

  // Every argument is an address. Gives what the kernel printed.
  std::string run(const std::string& kernel, const std::vector<uint64_t>& arguments, uint32_t lanes = 1,
                  uint32_t lanesPerGroup = 1);

  emulator::Memory memory;
  size_t printfBytes = 1024;

 private:
  object::CodeObject object_;
  uint64_t address_;
};

}  // namespace wavecc::test

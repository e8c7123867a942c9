// libclc's SPIR-V, which a compiler reads and indexes once, when the first kernel needs one of its functions.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace wavecc::spirv {
class KernelLibrary;
}

namespace wavecc::compiler {

// Any thread may use it.
class MathsLibraries {
 public:
  // A null folder is the default one, here and below. Throws an Error if the file cannot be read.
  const spirv::KernelLibrary& load(const char* folder, uint32_t pointerBits);

  // Text that changes when a library in the folder does, for the key of a cache.
  static std::string identify(const char* folder);

 private:
  struct Loaded {
    std::string path;
    std::vector<uint32_t> words;
    std::shared_ptr<const spirv::KernelLibrary> index;
  };

  std::mutex mutex_;
  std::list<Loaded> loaded_;
};

}  // namespace wavecc::compiler

#include "random/host.h"

#include <dlfcn.h>

#include <stdexcept>

#include "frontend/process.h"
#include "random/storage.h"

namespace wavecc::random {

std::shared_ptr<void> loadOnHost(const std::string& source) {
  const frontend::TemporaryFile file;
  const frontend::Outcome outcome =
      frontend::runProgram({WAVECC_HOST_COMPILER,
                            {"-O0", "-fwrapv", "-w", "-pipe", "-shared", "-fPIC", "-xc", "-", "-lm", "-o", file.path()},
                            source});
  if (outcome.status != 0) throw std::runtime_error("the host compiler failed: " + outcome.errors);
  void* library = dlopen(file.path().c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return {library, dlclose};
}

std::vector<harness::Bytes> runOnHost(std::span<const Program> programs) {
  std::string source = printCPrelude();
  for (const Program& program : programs) source += printC(program);
  const std::shared_ptr<void> library = loadOnHost(source);

  std::vector<harness::Bytes> outputs;
  for (const Program& program : programs) {
    const std::string name = "run" + std::to_string(program.seed);
    const auto entry = reinterpret_cast<void (*)(const void*, const void*, void*)>(dlsym(library.get(), name.c_str()));
    Memory memory = initialMemory(program);
    entry(memory.inputs.data(), memory.push.data(), memory.outputs.data());
    outputs.push_back(std::move(memory.outputs));
  }
  return outputs;
}

}  // namespace wavecc::random

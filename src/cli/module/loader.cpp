#include <dlfcn.h>

#include "cli/failure.h"
#include "cli/module/module.h"
#include "wavecc/wavecc.h"

namespace wavecc::cli {
namespace {

// Beside libwavecc, wherever that was installed.
std::string pathOfModule() {
  Dl_info library{};
  const std::string_view path = dladdr(wavecc_version(), &library) ? library.dli_fname : "";
  return std::string(path.substr(0, path.rfind('/') + 1)) + "libwavecc-commands.so";
}

[[noreturn]] void failToLoad(const std::string& cause) { throw Failure(diagnosticLine("wavecc", "error", cause)); }

}  // namespace

// The module is never closed, since the exceptions that it throws need its code.
Status runFromModule(Loaded command, const Options& options) {
  const std::string path = pathOfModule();
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) failToLoad(fmt::format("this command needs a module that cannot be loaded ({})", dlerror()));
  const auto* module = static_cast<const CommandModule*>(dlsym(library, "wavecc_commands"));
  if (!module || std::string_view(module->interfaceId) != WAVECC_MODULE_ID)
    failToLoad(fmt::format("{} is not the module of this version of wavecc", path));
  return module->run(command, options);
}

}  // namespace wavecc::cli

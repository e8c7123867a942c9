#include "compiler/llvm_plugin.h"

#include <dlfcn.h>

#include <cstdlib>

namespace wavecc::compiler {
namespace {

// Beside this library, unless the environment names it.
std::string pathOfPlugin() {
  if (const char* path = secure_getenv("WAVECC_LLVM_PLUGIN"); path && *path) return path;
  Dl_info self{};
  const std::string_view path = dladdr(reinterpret_cast<void*>(pathOfPlugin), &self) ? self.dli_fname : "";
  return std::string(path.substr(0, path.rfind('/') + 1)) + "libwavecc-llvm.so";
}

}  // namespace

const backend::Plugin& loadLlvmPlugin() {
  const std::string path = pathOfPlugin();
  // LLVM's registries and handlers outlive any one use of it.
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    failUnsupported(Origin::Unknown, "the LLVM back end is not installed; building it needs LLVM 22 ({})", dlerror());
  const auto* plugin = static_cast<const backend::Plugin*>(dlsym(library, "wavecc_llvm_plugin"));
  dlclose(library);
  if (!plugin || std::string_view(plugin->interfaceId) != WAVECC_INTERFACE_ID)
    failUnsupported(Origin::Unknown, "{} is not the LLVM back end of this version of wavecc", path);
  return *plugin;
}

}  // namespace wavecc::compiler

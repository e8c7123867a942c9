#include "compiler/kernels/maths_library.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "spirv/kernel_program.h"

namespace wavecc::compiler {
namespace {

constexpr off_t kLargestLibrary = off_t{1} << 30;

std::string pathOf(const char* folder, uint32_t pointerBits) {
  return fmt::format("{}/spirv{}-mesa3d-.spv", folder ? folder : WAVECC_LIBCLC_FOLDER, pointerBits == 64 ? "64" : "");
}

std::vector<uint32_t> readWords(const std::string& path) {
  const auto fail = [&](int error) {
    failUnsupported(
        Origin::Unknown,
        "a function must come from libclc, but {} cannot be read: {}; Debian has it in the package libclc-15", path,
        std::generic_category().message(error));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) fail(errno);
  if (status.st_size > kLargestLibrary) fail(EFBIG);
  std::vector<uint32_t> words(status.st_size / 4);
  if (std::fread(words.data(), 4, words.size(), file.get()) != words.size()) fail(EIO);
  return words;
}

}  // namespace

const spirv::KernelLibrary& MathsLibraries::load(const char* folder, uint32_t pointerBits) {
  const std::string path = pathOf(folder, pointerBits);
  const std::scoped_lock lock(mutex_);
  if (const auto known = std::ranges::find(loaded_, path, &Loaded::path); known != loaded_.end()) return *known->index;
  Loaded library{path, readWords(path)};
  library.index = std::make_shared<const spirv::KernelLibrary>(library.words);
  return *loaded_.emplace_back(std::move(library)).index;
}

std::string MathsLibraries::identify(const char* folder) {
  std::string text;
  for (const uint32_t pointerBits : {32, 64}) {
    const std::string path = pathOf(folder, pointerBits);
    struct stat status{};
    if (stat(path.c_str(), &status) == 0) text += fmt::format("{} {} {};", path, status.st_size, status.st_mtime);
  }
  return text;
}

}  // namespace wavecc::compiler

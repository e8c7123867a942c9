// Fails each allocation of a compile in turn, by replacing operator new for the library too.
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "embedder.h"
#include "frontend/opencl.h"
#include "wavecc/kernels.h"

namespace {

struct Shortage {
  long allowed = -1;  // Allocations before one fails. Negative is all.
  bool lasts = false;
  bool struck = false;
};

Shortage shortage;
std::atomic<long> liveBlocks;

}  // namespace

void* operator new(size_t size) {
  if (shortage.allowed == 0) {
    shortage.struck = true;
    if (!shortage.lasts) shortage.allowed = -1;
    throw std::bad_alloc();
  }
  if (shortage.allowed > 0) --shortage.allowed;
  void* block = std::malloc(size ? size : 1);
  if (!block) throw std::bad_alloc();
  ++liveBlocks;
  return block;
}

void operator delete(void* block) noexcept {
  liveBlocks -= block != nullptr;
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

namespace wavecc {
namespace {

namespace fs = std::filesystem;

#ifdef __SANITIZE_ADDRESS__
// There, each of an arena's many thousand objects is an allocation.
long nextToFail(long last) { return last + 1 + last / 16; }
#else
long nextToFail(long last) { return last + 1; }
#endif

long openFiles() { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); }

class Allocation : public OnDisk {
 protected:
  wavecc_status compileWith(wavecc_compiler* compiler, const wavecc_callbacks* hearing) const {
    return program.module_count ? wavecc_compile_kernels(compiler, &program, hearing, nullptr)
                                : wavecc_compile(compiler, &pipeline, hearing);
  }

  // Creates a compiler, compiles while memory is short, compiles again, and destroys the compiler.
  // Tells whether the shortage struck.
  bool attempt(Shortage planned, wavecc_status usual) {
    int errors = 0;
    const wavecc_callbacks counting{.size = sizeof counting,
                                    .user = &errors,
                                    .diagnostic =
                                        [](void* user, const wavecc_diagnostic* diagnostic) {
                                          *static_cast<int*>(user) += diagnostic->level == WAVECC_LEVEL_ERROR;
                                        },
                                    .trace = callbacks.trace};
    const long files = openFiles();
    const long blocks = liveBlocks;
    wavecc_compiler* compiler = nullptr;
    shortage = planned;
    wavecc_status first = wavecc_create_compiler(&options, &compiler);
    if (compiler) first = compileWith(compiler, &counting);
    const bool struck = std::exchange(shortage, {}).struck;
    if (compiler) {
      EXPECT_EQ(errors, first != WAVECC_OK);
      EXPECT_EQ(compileWith(compiler, nullptr), usual);
    }
    wavecc_destroy_compiler(compiler);
    const long leaked = liveBlocks - blocks;
    EXPECT_EQ(leaked, 0);
    EXPECT_EQ(openFiles(), files);
    // The library can do without some memory, such as that which it keeps for the next call.
    EXPECT_TRUE(first == usual || (struck && first == WAVECC_OUT_OF_MEMORY)) << wavecc_status_name(first);
    refusals += first == WAVECC_OUT_OF_MEMORY;
    return struck;
  }

  template <typename Prepare>
  void failEach(Prepare prepare, wavecc_status usual = WAVECC_OK) {
    for (const bool lasts : {false, true}) {
      refusals = 0;
      for (long allowed = 0;; allowed = nextToFail(allowed)) {
        prepare();
        const bool struck = attempt({allowed, lasts}, usual);
        ASSERT_FALSE(HasFailure()) << "at allocation " << allowed;
        if (!struck) break;
      }
      EXPECT_GE(refusals, 3);  // The compiler, its arena, and the arena's memory.
    }
  }

  int refusals = 0;
  wavecc_program program{.size = sizeof program, .chip = "gfx1100"};  // In place of the pipeline, if it has a module.
};

TEST_F(Allocation, OfACompileWithEveryOutput) {
  useShaderThatWarns();
  options.flags = 0;
  failEach([] {});
}

TEST_F(Allocation, OfACompileWithValidationAndATrace) {
  pipeline.flags = WAVECC_PIPELINE_VALIDATE;
  pipeline.chip = "gfx1100";
  callbacks.trace = [](void*, const wavecc_trace*) {};
  failEach([] {});
}

TEST_F(Allocation, OfKernelsThatNeedTheMathsLibrary) {
  const std::vector<uint32_t> words =
      frontend::compileOpenCl({.text = "kernel void k(global float* p) { *p = erf(*p); }", .useCache = false}).words;
  moduleRecord = {sizeof moduleRecord, WAVECC_FORMAT_SPIRV, words.data(), 4 * words.size()};
  const wavecc_module* modules[] = {&moduleRecord};
  program.modules = modules;
  program.module_count = 1;
  options.flags = 0;
  failEach([] {});

  program.maths_library_folder = scratch.path().c_str();
  failEach([] {}, WAVECC_UNSUPPORTED);
}

TEST_F(Allocation, OfACompileThatFails) {
  binding.set = 1;
  failEach([] {}, WAVECC_INVALID_INPUT);
}

TEST_F(Allocation, OfAStoreThatEvicts) {
  options.cache_bytes = 8192;
  uint32_t number = 0;
  failEach([&] { useNumber(++number); });
  EXPECT_TRUE(isCached());
  EXPECT_LE(bytesOnDisk(), options.cache_bytes);
}

TEST_F(Allocation, OfAHit) {
  useShaderThatWarns();
  compile();
  pipeline.flags = WAVECC_PIPELINE_CACHED_ONLY;
  failEach([] {});
}

}  // namespace
}  // namespace wavecc

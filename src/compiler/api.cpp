// The functions that libwavecc exports.
#include <algorithm>
#include <new>

#include "compiler/cache/build_id.h"
#include "compiler/call.h"
#include "compiler/records.h"
#include "compiler/results/statistics.h"
#include "wavecc/traps.h"

namespace {

using namespace wavecc;

constexpr const char* kGenerationNames[] = {"gfx6",    "gfx7",  "gfx8",    "gfx9", "gfx10",
                                            "gfx10.3", "gfx11", "gfx11.5", "gfx12"};
static_assert(std::size(kGenerationNames) == unsigned(target::Generation::Gfx12) + 1);

// For the calls that have no diagnostic callback.
template <typename Work>
wavecc_status statusOf(Work work) noexcept {
  try {
    return work();
  } catch (const compiler::BadArgument&) {
    return WAVECC_INVALID_ARGUMENT;
  } catch (const std::bad_alloc&) {
    return WAVECC_OUT_OF_MEMORY;
  } catch (...) {
    return WAVECC_UNSUPPORTED;
  }
}

std::optional<DiskCache> diskCacheFor(const wavecc_compiler_options& options) {
  if (!(options.flags & WAVECC_COMPILER_DISK_CACHE)) return std::nullopt;
  if (options.cache_folder && !*options.cache_folder)
    throw compiler::BadArgument("the name of the cache's folder is empty");
  return DiskCache::open(options.cache_folder, options.cache_bytes);
}

wavecc_status describeChip(const target::Chip* chip, wavecc_chip* theirs) {
  if (!theirs || theirs->size == 0 || theirs->size % alignof(wavecc_chip)) return WAVECC_INVALID_ARGUMENT;
  if (!chip) return WAVECC_UNSUPPORTED;
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the chip table's strings are literals.
  const wavecc_chip own{.size = std::min<uint32_t>(theirs->size, sizeof own),
                        .wave_sizes = chip->has(target::Feature::Wave32) ? 32U + 64U : 64U,
                        .name = chip->name.data(),
                        .code_name = chip->codeName.data(),
                        .generation = kGenerationNames[unsigned(chip->generation)],
                        .products = chip->products.data(),
                        .lds_bytes = chip->limits.ldsPerWorkgroup,
                        .waves_per_simd = chip->limits.wavesPerSimd};
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  std::memcpy(theirs, &own, own.size);
  return WAVECC_OK;
}

}  // namespace

const char* wavecc_version() { return WAVECC_VERSION; }

const uint8_t* wavecc_build_id() { return compiler::buildId().data(); }

const char* wavecc_status_name(wavecc_status status) {
  switch (status) {
    case WAVECC_OK: return "success";
    case WAVECC_INVALID_ARGUMENT: return "invalid argument";
    case WAVECC_INVALID_INPUT: return "invalid input";
    case WAVECC_UNSUPPORTED: return "not supported";
    case WAVECC_OUT_OF_MEMORY: return "out of memory";
    case WAVECC_INTERNAL_ERROR: return "internal error";
    case WAVECC_CANCELLED: return "cancelled";
    case WAVECC_NOT_CACHED: return "not cached";
    default: return "unknown status";
  }
}

wavecc_status wavecc_get_chip(uint32_t index, wavecc_chip* chip) {
  return describeChip(index < target::chips().size() ? &target::chips()[index] : nullptr, chip);
}

wavecc_status wavecc_find_chip(const char* name, wavecc_chip* chip) {
  if (!name) return WAVECC_INVALID_ARGUMENT;
  return statusOf([&] { return describeChip(target::findChip(name), chip); });
}

const char* wavecc_statistic_name(uint32_t index) { return compiler::statisticName(index); }

wavecc_status wavecc_create_compiler(const wavecc_compiler_options* options, wavecc_compiler** compiler) {
  if (!compiler) return WAVECC_INVALID_ARGUMENT;
  *compiler = nullptr;
  return statusOf([&] {
    const wavecc_compiler_options own =
        options ? compiler::adopt(options, "wavecc_compiler_options") : wavecc_compiler_options{};
    compiler::requireKnownFlags(own.flags, WAVECC_COMPILER_DISK_CACHE, "wavecc_compiler_options::flags");
    *compiler = new wavecc_compiler{.disk = diskCacheFor(own)};
    return WAVECC_OK;
  });
}

void wavecc_destroy_compiler(wavecc_compiler* compiler) { delete compiler; }

wavecc_status wavecc_compile(wavecc_compiler* compiler, const wavecc_pipeline* pipeline,
                             const wavecc_callbacks* callbacks) {
  return compiler::Call(compiler).compile(pipeline, callbacks);
}

wavecc_status wavecc_compile_part(wavecc_compiler* compiler, const wavecc_part* part,
                                  const wavecc_callbacks* callbacks) {
  return compiler::Call(compiler).compilePart(part, callbacks);
}

wavecc_status wavecc_compile_kernels(wavecc_compiler* compiler, const wavecc_program* program,
                                     const wavecc_callbacks* callbacks, wavecc_code_object_callback receive) {
  return compiler::Call(compiler).compileKernels(program, callbacks, receive);
}

wavecc_status wavecc_build_trap_handler(wavecc_compiler* compiler, const char* chip,
                                        const wavecc_callbacks* callbacks) {
  return compiler::Call(compiler).buildTrapHandler(chip, callbacks);
}

wavecc_status wavecc_inspect(wavecc_compiler* compiler, const wavecc_module* module,
                             const wavecc_callbacks* callbacks) {
  return compiler::Call(compiler).inspect(module, callbacks);
}

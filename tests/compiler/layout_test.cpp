// Programs that were built against a release rely on where its fields lie. Never change a row: add another.
#include <gtest/gtest.h>

#include "wavecc/graphics.h"
#include "wavecc/kernel_runtime.h"
#include "wavecc/kernels.h"
#include "wavecc/traps.h"

namespace wavecc {
namespace {

TEST(Layout, HasTheLastFieldOfEachReleasedStructWhereItWas) {
  const struct {
    size_t offset;
    size_t released;
    const char* name;
  } rows[] = {
#define FIELD(type, field, released) {offsetof(type, field), released, #type}
      FIELD(wavecc_chip, waves_per_simd, 44),
      FIELD(wavecc_module, bytes, 16),
      FIELD(wavecc_specialisation, bits, 8),
      FIELD(wavecc_stage, vgpr_limit, 44),
      FIELD(wavecc_ycbcr_conversion, components, 16),
      FIELD(wavecc_binding, conversion, 32),
      FIELD(wavecc_layout, bindings, 8),
      FIELD(wavecc_pipeline, graphics, 48),
      FIELD(wavecc_registers, scratch_bytes_per_wave, 36),
      FIELD(wavecc_argument, flags, 28),
      FIELD(wavecc_statistic, value, 24),
      FIELD(wavecc_location, stage, 24),
      FIELD(wavecc_code_range, location, 8),
      FIELD(wavecc_executable, llvm_ir, 152),
      FIELD(wavecc_diagnostic, location, 16),
      FIELD(wavecc_trace, text, 16),
      FIELD(wavecc_timing, nanoseconds, 16),
      FIELD(wavecc_entry_point, name, 8),
      FIELD(wavecc_constant, name, 24),
      FIELD(wavecc_module_summary, constant_count, 24),
      FIELD(wavecc_cache_entry, bytes, 32),
      FIELD(wavecc_callbacks, timing, 64),
      FIELD(wavecc_compiler_options, cache_bytes, 16),
      FIELD(wavecc_vertex_attribute, divisor, 24),
      FIELD(wavecc_colour_target, write_mask, 16),
      FIELD(wavecc_graphics_state, rasterised_stream, 44),
      FIELD(wavecc_graphics_executable, state, 64),
      FIELD(wavecc_part, state, 24),
      FIELD(wavecc_program, kernel_name, 80),
      FIELD(wavecc_parameter, pointee_alignment, 36),
      FIELD(wavecc_kernel, source_map_count, 144),
      FIELD(wavecc_code_object, variable_bytes, 44),
      FIELD(wavecc_trap_record, is_memory_violation, 36),
      FIELD(wavecc_kernel_image, reserved, 44),
      FIELD(wavecc_kernel_sampler, descriptor, 0),
      FIELD(wavecc_printf_header, capacity, 4),
#undef FIELD
  };
  for (const auto& [offset, released, name] : rows) EXPECT_EQ(offset, released) << name;
}

}  // namespace
}  // namespace wavecc

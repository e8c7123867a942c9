// What a runtime puts after a kernel's own arguments, in code object version 5.
#pragma once

#include <optional>
#include <string_view>

#include "ir/instruction.h"

namespace wavecc::abi {

constexpr uint32_t kHiddenArgumentAlignment = 8;
constexpr uint32_t kHiddenArgumentBytes = 256;

struct HiddenArgument {
  // The metadata lists it: for every kernel that reads any, if the program prints, if the launch adds LDS, or if no
  // registers give the apertures.
  enum class When : uint8_t { Always, Printing, LocalPointers, NoApertures };

  std::string_view kind;
  uint8_t offset;
  uint8_t bytes;
  std::optional<ir::SystemValue> value;
  When when = When::Always;
};

// clang-format off
inline constexpr HiddenArgument kHiddenArguments[] = {
    {"hidden_block_count_x",      0, 4, ir::SystemValue::WorkgroupCountX},
    {"hidden_block_count_y",      4, 4, ir::SystemValue::WorkgroupCountY},
    {"hidden_block_count_z",      8, 4, ir::SystemValue::WorkgroupCountZ},
    {"hidden_group_size_x",      12, 2, ir::SystemValue::WorkgroupSizeX},
    {"hidden_group_size_y",      14, 2, ir::SystemValue::WorkgroupSizeY},
    {"hidden_group_size_z",      16, 2, ir::SystemValue::WorkgroupSizeZ},
    {"hidden_remainder_x",       18, 2},
    {"hidden_remainder_y",       20, 2},
    {"hidden_remainder_z",       22, 2},
    {"hidden_global_offset_x",   40, 8, ir::SystemValue::GlobalOffsetX},
    {"hidden_global_offset_y",   48, 8, ir::SystemValue::GlobalOffsetY},
    {"hidden_global_offset_z",   56, 8, ir::SystemValue::GlobalOffsetZ},
    {"hidden_grid_dims",         64, 2, ir::SystemValue::WorkDimensions},
    {"hidden_printf_buffer",     72, 8, ir::SystemValue::PrintfBuffer, HiddenArgument::When::Printing},
    {"hidden_dynamic_lds_size", 120, 4, std::nullopt,                  HiddenArgument::When::LocalPointers},
    {"hidden_private_base",     192, 4, std::nullopt,                  HiddenArgument::When::NoApertures},
    {"hidden_shared_base",      196, 4, std::nullopt,                  HiddenArgument::When::NoApertures},
};
// clang-format on

}  // namespace wavecc::abi

// A trap handler, which records where a wave violated memory. docs/abi.md tells how a driver installs it.
#ifndef WAVECC_TRAPS_H
#define WAVECC_TRAPS_H

#include "wavecc/wavecc.h"

#ifdef __cplusplus
extern "C" {
#endif

// What the handler keeps at the address in TMA, so unlike the other structs it has no size. It must start as zeros.
// The first wave to trap fills it in, and every wave that traps ends.
typedef struct wavecc_trap_record {
  uint32_t waves;            // That have trapped.
  uint32_t status;           // The wave's STATUS register.
  uint64_t program_counter;  // Extend the sign of its low WAVECC_TRAP_ADDRESS_BITS to get the instruction's address.
  uint64_t exec;
  uint32_t exceptions;  // TRAPSTS, or on gfx12 EXCP_FLAG_PRIV.
  uint32_t mode;
  uint32_t hardware_id;          // HW_ID, or from gfx10 HW_ID1.
  uint32_t is_memory_violation;  // That bit of `exceptions`, as 0 or 1.
} wavecc_trap_record;

enum {
  WAVECC_TRAP_ADDRESS_BITS = 48,
};

// Gives the handler to the executable callback, with its disassembly. It serves both wave sizes, and has no registers,
// layout or arguments of its own. Before gfx8 the call gives WAVECC_UNSUPPORTED, as WAVECC_PIPELINE_TRAPS does.
WAVECC_API wavecc_status wavecc_build_trap_handler(wavecc_compiler* compiler, const char* chip,
                                                   const wavecc_callbacks* callbacks);

#ifdef __cplusplus
}
#endif

#endif

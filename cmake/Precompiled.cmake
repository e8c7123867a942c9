# Most files are small, so parsing the standard library again for each would be over a third of the build.

set(WAVECC_COMMON_HEADERS <algorithm> <array> <bit> <cmath> <cstring> <fmt/core.h> <memory> <optional> <span>
                          <stdexcept> <string> <vector>)

# Targets that name the same set share one precompiled header, so their code generation options must agree.
#   wavecc_precompile(<target> <set> [<further header>...])
function(wavecc_precompile target set)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  get_property(owner GLOBAL PROPERTY WAVECC_PRECOMPILED_${set})
  if(owner)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  else()
    target_precompile_headers(${target} PRIVATE ${WAVECC_COMMON_HEADERS} ${ARGN})
    set_property(GLOBAL PROPERTY WAVECC_PRECOMPILED_${set} ${target})
  endif()
endfunction()

# Compiles files of the calling folder with options that the precompiled header was not made with.
#   wavecc_compile_apart(<option> <source>...)
function(wavecc_compile_apart option)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${option} SKIP_PRECOMPILE_HEADERS ON)
endfunction()

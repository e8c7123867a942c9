# Compiles OpenCL C with clang, which gives the emulator's tests and benchmark code that wavecc had no part in.
include_guard()
find_program(WAVECC_CLANG clang-22 REQUIRED)

#   wavecc_clang(<output> <source> <clang option>...)
function(wavecc_clang output source)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${WAVECC_CLANG} -cl-std=CL2.0 -cl-no-stdinc -O2 -ffp-contract=off -cl-fp32-correctly-rounded-divide-sqrt
            -Werror -MD -MF ${output}.d ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
    DEPENDS ${source}
    DEPFILE ${output}.d
    VERBATIM)
endfunction()

#   wavecc_code_object(<output> <source> <gpu> <wave size> <code object version> [<clang option>...])
function(wavecc_code_object output source gpu wave version)
  wavecc_clang(${output} ${source} --target=amdgcn-amd-amdhsa -nogpulib -mcpu=${gpu} -mcode-object-version=${version}
               -m$<$<EQUAL:${wave},32>:no->wavefrontsize64 -mllvm -amdgpu-internalize-symbols ${ARGN})
endfunction()

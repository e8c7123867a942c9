include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

wavecc_test(emulator wavecc_emulator wavecc_check wavecc_harness_assembler ${CMAKE_DL_LIBS})
target_compile_definitions(emulator_tests PRIVATE KERNELS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
# The host's build of the kernels calls back into the test program.
target_link_options(emulator_tests PRIVATE LINKER:--export-dynamic-symbol=yieldHostLane)

# For the older chips, clang would flush denormals.
function(kernels_for gpu wave version)
  wavecc_code_object(${gpu}-${wave}.hsaco kernels/all.cl ${gpu} ${wave} ${version} -DWAVE=${wave}
                     -Xclang -fdenormal-fp-math-f32=ieee ${ARGN})
  target_sources(emulator_tests PRIVATE ${gpu}-${wave}.hsaco)
endfunction()

set(scan -mllvm -amdgpu-atomic-optimizer-strategy=DPP)
kernels_for(gfx600 64 5)
kernels_for(gfx700 64 6)
kernels_for(gfx803 64 5 ${scan})
kernels_for(gfx900 64 6 ${scan})
kernels_for(gfx1010 32 5)
kernels_for(gfx1030 32 5)
kernels_for(gfx1030 64 6 ${scan})
kernels_for(gfx1100 32 6 ${scan})
kernels_for(gfx1100 64 5)
kernels_for(gfx1151 32 5)
kernels_for(gfx1201 32 6)
kernels_for(gfx1201 64 5 ${scan})
wavecc_clang(host.so kernels/all.cl -shared -fPIC -lm)
target_sources(emulator_tests PRIVATE host.so)

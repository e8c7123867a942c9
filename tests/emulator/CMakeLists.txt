include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

wavecc_test(emulator wavecc_emulator wavecc_check wavecc_harness_assembler ${CMAKE_DL_LIBS})
target_compile_definitions(emulator_tests PRIVATE KERNELS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
# The host's build of the kernels calls back into the test program.
target_link_options(emulator_tests PRIVATE LINKER:--export-dynamic-symbol=yieldHostLane)

set(scan -mllvm -amdgpu-atomic-optimizer-strategy=DPP)
wavecc_code_object(gfx1030-32.hsaco kernels/all.cl gfx1030 32 5)
wavecc_code_object(gfx1030-64.hsaco kernels/all.cl gfx1030 64 6 ${scan})
wavecc_code_object(gfx1100-32.hsaco kernels/all.cl gfx1100 32 6 ${scan})
wavecc_code_object(gfx1100-64.hsaco kernels/all.cl gfx1100 64 5)
wavecc_clang(host.so kernels/all.cl -shared -fPIC -lm)
target_sources(emulator_tests PRIVATE gfx1030-32.hsaco gfx1030-64.hsaco gfx1100-32.hsaco gfx1100-64.hsaco host.so)

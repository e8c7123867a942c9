include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

wavecc_code_object(gfx1030.hsaco workloads.cl gfx1030 32 5)
wavecc_code_object(gfx1100.hsaco workloads.cl gfx1100 32 5)
add_executable(time-emulator main.cpp gfx1030.hsaco gfx1100.hsaco)
target_link_libraries(time-emulator PRIVATE wavecc_emulator)
target_compile_definitions(time-emulator PRIVATE WORKLOADS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

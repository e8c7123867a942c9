include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

wavecc_test(object wavecc_object)
wavecc_code_object(sample.hsaco sample.cl gfx1100 64 6)
target_sources(object_tests PRIVATE sample.hsaco)
target_compile_definitions(object_tests PRIVATE SAMPLE_PATH="${CMAKE_CURRENT_BINARY_DIR}/sample.hsaco")

wavecc_test(spirv wavecc_spirv wavecc_opt wavecc_frontend wavecc_harness_ir_interpreter Threads::Threads)
target_compile_definitions(spirv_tests PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/shaders")

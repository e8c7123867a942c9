wavecc_test(compiler wavecc_harness_caps wavecc_harness_ir_program wavecc_harness_assembler wavecc_frontend wavecc_check)
add_dependencies(compiler_tests wavecc_embed)
target_compile_definitions(compiler_tests PRIVATE
  WAVECC_LIBRARY="$<TARGET_FILE:wavecc_shared>" WAVECC_EMBED="$<TARGET_FILE:wavecc_embed>"
  WAVECC_HEADERS="${PROJECT_SOURCE_DIR}/include/wavecc" WAVECC_NM="${CMAKE_NM}")

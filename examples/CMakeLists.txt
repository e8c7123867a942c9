add_executable(wavecc_embed embed.c)
target_link_libraries(wavecc_embed PRIVATE wavecc_shared)
target_compile_options(wavecc_embed PRIVATE -Wpedantic)
set_target_properties(wavecc_embed PROPERTIES OUTPUT_NAME embed RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                              C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)

wavecc_test(cli wavecc_harness_scratch_folder wavecc_target)
add_dependencies(cli_tests wavecc_command)
target_compile_definitions(cli_tests PRIVATE WAVECC_COMMAND="$<TARGET_FILE:wavecc_command>")

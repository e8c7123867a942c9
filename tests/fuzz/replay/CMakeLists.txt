find_package(Python3 REQUIRED)

wavecc_test(fuzz ONE_PROCESS wavecc_fuzz_targets)
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
target_compile_definitions(fuzz_tests PRIVATE SEED_FOLDER="${seeds}")

add_test(NAME fuzz.seeds COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/fuzz/seeds.py
                                 $<TARGET_FILE:wavecc_command> ${seeds})
set_tests_properties(fuzz.seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
set_tests_properties(fuzz.all PROPERTIES FIXTURES_REQUIRED fuzz_seeds)

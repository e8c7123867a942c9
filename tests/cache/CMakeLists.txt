# A program of its own, since it replaces operator new and pwrite.
wavecc_test(cache wavecc_runner wavecc_harness_scratch_folder xxhash)
target_compile_definitions(cache_tests PRIVATE
  WAVECC_LIBRARY="$<TARGET_FILE:wavecc_shared>" WAVECC_READELF="${CMAKE_READELF}")

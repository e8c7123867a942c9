find_package(Vulkan REQUIRED)

wavecc_test(drivers wavecc_harness_glsl wavecc_harness_scratch_folder Vulkan::Vulkan)
add_dependencies(drivers_tests wavecc_vulkan)
target_compile_definitions(drivers_tests PRIVATE WAVECC_ICD="${PROJECT_BINARY_DIR}/share/vulkan/icd.d/wavecc_icd.json")

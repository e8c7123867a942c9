# Support that several suites share. Each part is a library, so that a suite builds only what it uses.
#   wavecc_harness(<path> <library>...) makes a library of <path>.cpp. That of ir/program is wavecc_harness_ir_program.
function(wavecc_harness path)
  string(REPLACE / _ name ${path})
  add_library(wavecc_harness_${name} STATIC ${path}.cpp)
  target_include_directories(wavecc_harness_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(wavecc_harness_${name} PUBLIC ${ARGN})
endfunction()

wavecc_harness(assembler wavecc_isa)
wavecc_harness(khronos_matrices)
wavecc_harness(scratch_folder wavecc_frontend)
wavecc_harness(ir/edge_values wavecc_ir)
wavecc_harness(ir/interpreter wavecc_ir)
wavecc_harness(ir/program wavecc_runner)
wavecc_harness(caps wavecc_support Threads::Threads)
wavecc_harness(kernels wavecc_frontend wavecc_runner wavecc_check)
target_compile_options(wavecc_harness_kernels PRIVATE -O0)

find_package(glslang REQUIRED)
wavecc_harness(glsl glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
wavecc_harness(job wavecc_harness_glsl wavecc_frontend wavecc_runner wavecc_check)

find_package(Vulkan REQUIRED)
wavecc_harness(vulkan_session wavecc_harness_glsl Vulkan::Vulkan GTest::gtest ${CMAKE_DL_LIBS})
add_dependencies(wavecc_harness_vulkan_session wavecc_vulkan)
target_compile_definitions(wavecc_harness_vulkan_session
                           PUBLIC WAVECC_ICD="${PROJECT_BINARY_DIR}/share/vulkan/icd.d/wavecc_icd.json")
target_compile_options(wavecc_harness_vulkan_session PRIVATE -O0)

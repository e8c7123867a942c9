file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(wavecc_random STATIC ${sources})
target_link_libraries(wavecc_random PUBLIC wavecc_harness_job ${CMAKE_DL_LIBS})
target_compile_definitions(wavecc_random PRIVATE WAVECC_HOST_COMPILER="${CMAKE_C_COMPILER}")
# The time goes to the compilers, so optimising the generator would only slow the build.
target_compile_options(wavecc_random PUBLIC -O0)
wavecc_precompile(wavecc_random random)

add_executable(random-programs main.cpp)
target_link_libraries(random-programs PRIVATE wavecc_random)
set_target_properties(random-programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_subdirectory(quick)

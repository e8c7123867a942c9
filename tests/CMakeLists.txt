find_package(GTest REQUIRED)
include(GoogleTest)

# Makes the program <name>_tests from every source file in and below the calling folder. Each case runs in a process
# of its own, unless they share a costly start and ask for ONE_PROCESS.
#   wavecc_test(<name> [ONE_PROCESS] <library>...)
function(wavecc_test name)
  cmake_parse_arguments(PARSE_ARGV 1 suite ONE_PROCESS "" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${suite_UNPARSED_ARGUMENTS} GTest::gmock GTest::gtest_main)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Optimising tests would triple their build time.
  target_compile_options(${name}_tests PRIVATE -O0)
  wavecc_precompile(${name}_tests tests <filesystem> <gmock/gmock.h>)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  if(suite_ONE_PROCESS)
    add_test(NAME ${name}.all COMMAND ${name}_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    return()
  endif()
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} NO_PRETTY_VALUES)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

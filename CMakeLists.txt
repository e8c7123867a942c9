cmake_minimum_required(VERSION 3.25)
project(wavecc VERSION 0.1.0 LANGUAGES C CXX)

option(WAVECC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WAVECC_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# A folder may use only the folders before it.
wavecc_add_layers(support target isa object analysis check emulator ir spirv opt abi backend llvm compiler frontend
                  runner formats drivers cli)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench/vulkan)
  add_subdirectory(bench/lavapipe)
  add_subdirectory(bench/probes)
  add_subdirectory(examples)
endif()

if(WAVECC_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench/emulator)  # Like the tests, it needs clang.
endif()

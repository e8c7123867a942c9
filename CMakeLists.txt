cmake_minimum_required(VERSION 3.25)
project(wavecc VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A compiler from SPIR-V to machine code for AMD GPUs")

option(WAVECC_TOOLS "Build the command and the drivers, beside the library" ON)
option(WAVECC_INSTALL "Make the rules for installing" ${PROJECT_IS_TOP_LEVEL})
option(WAVECC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WAVECC_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(WAVECC_FUZZ "Link the fuzz targets with libFuzzer; scripts/fuzz sets this" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Layers.cmake)
include(cmake/Shaders.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# A folder may use only the folders before it.
wavecc_add_layers(support target isa object analysis check emulator ir spirv opt abi backend llvm compiler)
if(WAVECC_TOOLS)
  wavecc_add_layers(frontend runner formats report drivers cli)
endif()

if(WAVECC_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND WAVECC_TOOLS)
  add_subdirectory(bench/vulkan)
  add_subdirectory(bench/lavapipe)
  add_subdirectory(bench/probes)
  add_subdirectory(examples)
endif()

if(WAVECC_TESTS AND WAVECC_TOOLS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench/emulator)  # Like the tests, it needs clang.
endif()

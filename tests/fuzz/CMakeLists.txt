add_library(wavecc_fuzz_targets STATIC compile.cpp ir_input.cpp spirv_input.cpp targets.cpp)
target_include_directories(wavecc_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
add_library(wavecc_fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(wavecc_fuzz_entry PUBLIC wavecc_fuzz_targets)

if(NOT WAVECC_FUZZ)
  target_link_libraries(wavecc_fuzz_targets PUBLIC wavecc_cli PRIVATE wavecc_ir)
  target_compile_options(wavecc_fuzz_targets PRIVATE -O0)
  add_subdirectory(replay)
  return()
endif()

# The build of scripts/fuzz. Of the layers above the library it takes only these files, which spares it the emulator.
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB parsers CONFIGURE_DEPENDS ${src}/formats/fossilize/*.cpp)
list(APPEND parsers ${src}/formats/json.cpp ${src}/cli/state/state_file.cpp ${src}/frontend/input.cpp)
foreach(name compiler executable kernels vulkan_state)
  list(APPEND parsers ${src}/runner/${name}.cpp)
endforeach()
target_sources(wavecc_fuzz_targets PRIVATE ${parsers})
target_include_directories(wavecc_fuzz_targets PRIVATE ${src})
target_link_libraries(wavecc_fuzz_targets PUBLIC wavecc_compiler PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
# The mutators' own branches would only cost time.
set_source_files_properties(ir_input.cpp spirv_input.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_executable(wavecc-fuzz)
target_link_libraries(wavecc-fuzz PRIVATE wavecc_fuzz_entry)
target_link_options(wavecc-fuzz PRIVATE -fsanitize=fuzzer)

# Every file of the library would otherwise parse these again.
target_precompile_headers(wavecc_support PRIVATE <algorithm> <array> <bit> <cmath> <cstring> <fmt/core.h> <memory>
                          <optional> <span> <stdexcept> <string> <vector>)
foreach(layer target isa object analysis ir spirv opt abi backend compiler)
  target_precompile_headers(wavecc_${layer} REUSE_FROM wavecc_support)
endforeach()

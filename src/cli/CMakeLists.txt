find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(wavecc_command ${sources})
wavecc_expose_folder(wavecc_command cli)
target_link_libraries(wavecc_command PRIVATE wavecc_check wavecc_formats wavecc_report wavecc_runner CLI11::CLI11
                                             nlohmann_json::nlohmann_json Threads::Threads)
set_target_properties(wavecc_command PROPERTIES OUTPUT_NAME wavecc EXPORT_NAME command BUILD_RPATH_USE_ORIGIN ON)
add_executable(wavecc::command ALIAS wavecc_command)

# These run once, and optimising their libraries would double the time to compile them.
set_source_files_properties(command_line.cpp state/state_file.cpp PROPERTIES COMPILE_OPTIONS -O0)

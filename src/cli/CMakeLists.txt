find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(wavecc_command ${sources})
wavecc_expose_folder(wavecc_command cli)
target_link_libraries(wavecc_command PRIVATE wavecc_check wavecc_formats wavecc_runner CLI11::CLI11 Threads::Threads)
set_target_properties(wavecc_command PROPERTIES OUTPUT_NAME wavecc BUILD_RPATH_USE_ORIGIN ON
                                                INSTALL_RPATH $ORIGIN/../lib)

# It runs once, and optimising CLI11 would double the time to compile it.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

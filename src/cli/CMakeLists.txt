find_package(CLI11 REQUIRED)

# The program and its module each take what they need from this archive. module/module.h says why there are two.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/(main|module/entry)\\.cpp$")
add_library(wavecc_cli STATIC ${sources})
wavecc_expose_folder(wavecc_cli cli)
wavecc_precompile(wavecc_cli product)
target_link_libraries(wavecc_cli PUBLIC wavecc_check wavecc_formats wavecc_report wavecc_runner)
target_link_libraries(wavecc_cli PRIVATE CLI11::CLI11 Threads::Threads ${CMAKE_DL_LIBS})

add_library(wavecc_command_module MODULE module/entry.cpp)
target_link_libraries(wavecc_command_module PRIVATE wavecc_cli)
target_link_options(wavecc_command_module PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(wavecc_command_module PROPERTIES OUTPUT_NAME wavecc-commands BUILD_RPATH_USE_ORIGIN ON
                                                       INSTALL_RPATH $ORIGIN)

add_executable(wavecc_command main.cpp)
target_link_libraries(wavecc_command PRIVATE wavecc_cli)
target_link_options(wavecc_command PRIVATE LINKER:--as-needed)
add_dependencies(wavecc_command wavecc_command_module)
set_target_properties(wavecc_command PROPERTIES OUTPUT_NAME wavecc EXPORT_NAME command BUILD_RPATH_USE_ORIGIN ON)
add_executable(wavecc::command ALIAS wavecc_command)

# A hash of the headers that the two must agree on.
set(module_id ${PROJECT_VERSION})
foreach(header options.h module/module.h ../frontend/translate.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${header} digest)
  string(SHA1 module_id "${module_id}${digest}")
endforeach()
set_source_files_properties(module/entry.cpp module/loader.cpp PROPERTIES COMPILE_DEFINITIONS
                            WAVECC_MODULE_ID="${module_id}")

# CLI11 is slow to optimise, but without any of that it would take longer than a compile.
wavecc_compile_apart(-O1 line/command_line.cpp)

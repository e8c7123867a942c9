# libwavecc-llvm.so, which the library loads only when a stage asks for it.
option(WAVECC_LLVM "Build the LLVM back end, if LLVM 22 is installed" ON)
find_path(WAVECC_LLVM_HEADERS llvm-c/Core.h PATHS /usr/lib/llvm-22/include NO_DEFAULT_PATH)
find_library(WAVECC_LLVM_LIBRARY LLVM-22)
if(NOT WAVECC_LLVM OR NOT WAVECC_LLVM_HEADERS OR NOT WAVECC_LLVM_LIBRARY)
  message(STATUS "Building without the LLVM back end")
  return()
endif()

wavecc_layer(llvm USES ir abi isa backend)
target_include_directories(wavecc_llvm SYSTEM PRIVATE ${WAVECC_LLVM_HEADERS})
target_link_libraries(wavecc_llvm PRIVATE ${WAVECC_LLVM_LIBRARY})
wavecc_define_interface_id(plugin.cpp)

add_library(wavecc_llvm_plugin MODULE $<TARGET_OBJECTS:wavecc_llvm>)
target_link_libraries(wavecc_llvm_plugin PRIVATE wavecc_llvm)
target_link_options(wavecc_llvm_plugin PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(wavecc_llvm_plugin PROPERTIES OUTPUT_NAME wavecc-llvm)

# The public header alone.
add_library(wavecc_header INTERFACE)
target_include_directories(wavecc_header INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(wavecc_header PROPERTIES EXPORT_NAME headers)
add_library(wavecc::headers ALIAS wavecc_header)

wavecc_layer(compiler USES header isa object analysis spirv opt abi backend)
target_link_libraries(wavecc_compiler PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
wavecc_define_interface_id(llvm_plugin.cpp)
set_source_files_properties(api.cpp PROPERTIES COMPILE_DEFINITIONS WAVECC_VERSION="${PROJECT_VERSION}")
set(WAVECC_LIBCLC_FOLDER /usr/lib/clc CACHE PATH "Where libclc's SPIR-V lies, unless a caller says otherwise")
set_source_files_properties(kernels/maths_library.cpp PROPERTIES COMPILE_DEFINITIONS
                            WAVECC_LIBCLC_FOLDER="${WAVECC_LIBCLC_FOLDER}")

# libwavecc.so. Without the list of exports, it would also export the standard library's templates.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(wavecc_shared SHARED $<TARGET_OBJECTS:wavecc_compiler>)
target_link_libraries(wavecc_shared PUBLIC wavecc_header PRIVATE wavecc_compiler)
target_link_options(wavecc_shared PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:--build-id=sha1)
set_target_properties(wavecc_shared PROPERTIES OUTPUT_NAME wavecc EXPORT_NAME wavecc VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
add_library(wavecc::wavecc ALIAS wavecc_shared)

find_package(Vulkan REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(wavecc_vulkan MODULE ${sources})
target_link_libraries(wavecc_vulkan PRIVATE wavecc_drivers Vulkan::Headers Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(wavecc_vulkan PRIVATE VK_NO_PROTOTYPES)
wavecc_precompile(wavecc_vulkan drivers)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(wavecc_vulkan PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(wavecc_vulkan PROPERTIES OUTPUT_NAME vulkan_wavecc LINK_DEPENDS ${exports}
                                               BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)

# The manifest names the library by a relative path, so the two work wherever they are put together.
set(path_to_libraries ../../../lib)
configure_file(wavecc_icd.json.in ${PROJECT_BINARY_DIR}/share/vulkan/icd.d/wavecc_icd.json @ONLY)

find_path(WAVECC_OPENCL_HEADERS CL/cl_icd.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(wavecc_opencl MODULE ${sources})
target_link_libraries(wavecc_opencl PRIVATE wavecc_drivers wavecc_frontend)
target_include_directories(wavecc_opencl SYSTEM PRIVATE ${WAVECC_OPENCL_HEADERS})
target_compile_definitions(wavecc_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
wavecc_precompile(wavecc_opencl drivers)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(wavecc_opencl PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(wavecc_opencl PROPERTIES OUTPUT_NAME OpenCL_wavecc LINK_DEPENDS ${exports}
                                               BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/wavecc.icd CONTENT "$<TARGET_FILE:wavecc_opencl>\n")

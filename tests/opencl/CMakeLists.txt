find_package(OpenCL REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

set(objects)
foreach(gpu gfx1030 gfx1100)
  list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/foreign-${gpu}.hsaco)
  wavecc_code_object(${CMAKE_CURRENT_BINARY_DIR}/foreign-${gpu}.hsaco foreign.cl ${gpu} 64 5 -cl-kernel-arg-info)
endforeach()
add_custom_target(opencl_test_objects DEPENDS ${objects})

wavecc_test(opencl wavecc_frontend OpenCL::OpenCL)
add_dependencies(opencl_tests wavecc_opencl opencl_test_objects)
target_compile_definitions(
  opencl_tests PRIVATE CL_TARGET_OPENCL_VERSION=300 WAVECC_VENDORS="${PROJECT_BINARY_DIR}/etc/OpenCL/vendors"
                       WAVECC_OBJECTS="${CMAKE_CURRENT_BINARY_DIR}")

# A process has one device, so the other chips get runs of their own, in wave64 and with exact bounds.
foreach(gpu gfx600 gfx700 gfx803 gfx900 gfx1010 gfx1100 gfx1151 gfx1201)
  add_test(NAME opencl.On.${gpu} COMMAND opencl_tests --gtest_filter=Kernels.*:Images.*)
  set_tests_properties(opencl.On.${gpu} PROPERTIES ENVIRONMENT "WAVECC_GPU=${gpu};WAVECC_WAVE=64;WAVECC_DEBUG=validate")
endforeach()

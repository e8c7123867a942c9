if(TARGET wavecc_bench_vulkan)
  add_executable(vulkan-run dispatch.cpp main.cpp)
  target_link_libraries(vulkan-run PRIVATE wavecc_bench_vulkan)
endif()

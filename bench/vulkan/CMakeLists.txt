find_package(Vulkan)
if(Vulkan_FOUND)
  add_library(wavecc_bench_vulkan STATIC device.cpp interface.cpp)
  target_include_directories(wavecc_bench_vulkan PUBLIC .)
  target_link_libraries(wavecc_bench_vulkan PUBLIC fmt::fmt Vulkan::Vulkan)

  add_executable(time-pipelines graphics_state.cpp main.cpp pipeline.cpp)
  target_link_libraries(time-pipelines PRIVATE wavecc_bench_vulkan wavecc_formats)
endif()

# What the drivers share.
add_library(wavecc_drivers STATIC gpu.cpp settings.cpp)
target_link_libraries(wavecc_drivers PUBLIC wavecc_runner Threads::Threads)
wavecc_expose_folder(wavecc_drivers drivers)
wavecc_precompile(wavecc_drivers drivers <condition_variable> <functional> <map> <mutex>)

add_subdirectory(vulkan)
add_subdirectory(opencl)

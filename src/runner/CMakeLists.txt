find_package(Vulkan REQUIRED)

# Of the compiler, it sees only what any embedder does.
wavecc_layer(runner USES emulator shared)
target_link_libraries(wavecc_runner PUBLIC Vulkan::Headers)

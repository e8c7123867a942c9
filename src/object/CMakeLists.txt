wavecc_layer(object USES target)
target_link_libraries(wavecc_object PRIVATE xxhash)

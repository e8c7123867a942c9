wavecc_layer(support)
target_link_libraries(wavecc_support PUBLIC fmt::fmt)

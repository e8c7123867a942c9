wavecc_layer(target USES support)

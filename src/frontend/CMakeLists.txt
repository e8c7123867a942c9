wavecc_layer(frontend USES support)

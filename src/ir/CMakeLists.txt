wavecc_layer(ir USES support)

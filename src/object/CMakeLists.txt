wavecc_layer(object USES target)

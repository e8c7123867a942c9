wavecc_layer(opt USES ir target isa)

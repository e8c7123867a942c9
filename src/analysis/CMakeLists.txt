wavecc_layer(analysis USES support target isa)

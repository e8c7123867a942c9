wavecc_layer(isa USES support target)

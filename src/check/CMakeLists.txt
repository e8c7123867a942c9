wavecc_layer(check USES support target isa analysis)

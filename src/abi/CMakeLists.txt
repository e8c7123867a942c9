wavecc_layer(abi USES ir opt target)

wavecc_layer(abi USES ir target)

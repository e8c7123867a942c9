wavecc_layer(emulator USES object)

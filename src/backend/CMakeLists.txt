wavecc_layer(backend USES abi opt isa analysis)

wavecc_test(ir wavecc_ir)

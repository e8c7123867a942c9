wavecc_test(support wavecc_support)

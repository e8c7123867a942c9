wavecc_test(object wavecc_object)

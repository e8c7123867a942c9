wavecc_test(random wavecc_random)

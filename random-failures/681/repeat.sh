wavecc run program.spv --gpu gfx1030 --wave 64 --groups 1 --buffer 0:0=inputs.bin --buffer 0:1=outputs.bin --push push.bin --save 0:1=found.bin "$@" && cmp found.bin expected.bin

wavecc run program.spv --gpu gfx1100 --wave 64 --backend llvm --groups 2 --buffer 0:0=inputs.bin --buffer 0:1=outputs.bin --push push.bin --save 0:1=found.bin "$@" && cmp found.bin expected.bin

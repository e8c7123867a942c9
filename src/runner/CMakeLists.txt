# Of the compiler, it sees only what any embedder does.
wavecc_layer(runner USES emulator shared)

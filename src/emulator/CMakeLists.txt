# Nothing reads errno or the host's exception flags, and keeping them exact would stop lane loops from vectorising.
wavecc_layer(emulator USES isa object OPTIONS -fno-math-errno -fno-trapping-math)
target_link_libraries(wavecc_emulator PRIVATE Threads::Threads)

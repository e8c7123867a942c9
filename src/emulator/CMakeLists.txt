wavecc_layer(emulator USES isa object)
target_link_libraries(wavecc_emulator PRIVATE Threads::Threads)

# Nothing reads errno or the host's exception flags, and keeping them exact would stop lane loops from vectorising.
target_compile_options(wavecc_emulator PRIVATE -fno-math-errno -fno-trapping-math)

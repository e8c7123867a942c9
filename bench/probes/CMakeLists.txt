# Small programs that the scripts of bench/ measure with.
add_executable(score-listings score_listings.cpp)
target_link_libraries(score-listings PRIVATE wavecc_analysis wavecc_frontend)

add_executable(time-passes time_passes.cpp)
target_link_libraries(time-passes PRIVATE wavecc_formats wavecc_runner)

add_executable(time-process time_process.cpp)

add_executable(empty-program empty_program.cpp)
target_link_options(empty-program PRIVATE LINKER:--no-as-needed)

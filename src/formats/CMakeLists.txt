find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

wavecc_layer(formats USES frontend runner)
target_link_libraries(wavecc_formats PUBLIC nlohmann_json::nlohmann_json PRIVATE PNG::PNG ZLIB::ZLIB)

# It runs once, and the JSON library is slow to optimise.
wavecc_compile_apart(-O0 state_file.cpp)

find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

wavecc_layer(formats USES frontend)
target_link_libraries(wavecc_formats PRIVATE nlohmann_json::nlohmann_json PNG::PNG)

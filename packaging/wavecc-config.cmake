# Where /lib is a link to /usr/lib, the prefix must come from the real path.
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR} wavecc_config_folder)
include(${wavecc_config_folder}/Targets.cmake)
include(${wavecc_config_folder}/Shaders.cmake)
unset(wavecc_config_folder)

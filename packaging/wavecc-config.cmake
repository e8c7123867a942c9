include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Shaders.cmake)

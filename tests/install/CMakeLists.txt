if(NOT WAVECC_INSTALL)
  return()
endif()
find_package(Python3 REQUIRED)
# The third way, Fetched, builds the project again, so it has a command of its own.
add_test(NAME install.all COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py Installed Packaged)
set_tests_properties(install.all PROPERTIES ENVIRONMENT WAVECC_BUILD=${PROJECT_BINARY_DIR})

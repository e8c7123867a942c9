find_package(Python3 REQUIRED)
add_test(NAME guide.all COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/guide_test.py)
set_tests_properties(guide.all PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)

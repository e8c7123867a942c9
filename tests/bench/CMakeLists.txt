find_package(Python3 REQUIRED)
add_test(NAME bench.scripts COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts_test.py)
set_tests_properties(bench.scripts PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bench)

# tests/run installs pytest, pandas and matplotlib in the build folder.
find_program(test_python python3 HINTS ${PROJECT_SOURCE_DIR}/build/python/bin NO_CACHE)
execute_process(COMMAND ${test_python} -c "import flit_core, pytest" RESULT_VARIABLE lacks_pytest ERROR_QUIET)
if(lacks_pytest)
  message(STATUS "Without PyPI's pytest and flit_core, the tests of the Python package are left out")
  return()
endif()

add_test(NAME "python: the package"
         COMMAND ${test_python} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set(environment ISOVP=$<TARGET_FILE:isovp> PYTHONPATH=${PROJECT_SOURCE_DIR}/platform/python
                PYTHONDONTWRITEBYTECODE=1 "ISOVP_CACHE=${PROJECT_BINARY_DIR}/rtl cache")
set_tests_properties("python: the package" PROPERTIES LABELS quick ENVIRONMENT "${environment}")

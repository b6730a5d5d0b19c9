isovp_tests(workbench
  SOURCES check_test.cpp debug_test.cpp reports_test.cpp tutorial_test.cpp
  USES isovp_test_program)
set_source_files_properties(tutorial_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            ISOVP_PROGRAM="$<TARGET_FILE:isovp>")

isovp_tests(cli
  SOURCES bad_input_test.cpp commands_test.cpp limits_test.cpp mishap_test.cpp names_test.cpp
          workloads_test.cpp
  USES isovp_test_program)

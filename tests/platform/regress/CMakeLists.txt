isovp_tests(regress
  SOURCES mutation_test.cpp regress_test.cpp
  USES isovp::regress isovp_test_program)

isovp_tests(simulation
  SOURCES cgl_test.cpp firmware_cache_test.cpp hazard_test.cpp qmm_test.cpp sike_test.cpp
  USES isovp::simulation isovp::toolchain isovp_test_program)

isovp_tests(cosim
  SOURCES axi_master_test.cpp bridge_test.cpp build_cache_test.cpp levels_test.cpp lockstep_test.cpp
  USES isovp::simulation isovp::toolchain isovp_test_program)

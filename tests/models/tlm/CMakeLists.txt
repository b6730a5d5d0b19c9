isovp_tests(target
  SOURCES target_test.cpp
  USES isovp::tlm isovp::cycle isovp::soc isovp::toolchain isovp::reference)

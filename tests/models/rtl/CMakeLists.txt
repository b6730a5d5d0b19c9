isovp_tests(rtl SOURCES rtl_test.cpp USES isovp::rtl isovp::simulation isovp::toolchain isovp_test_program)

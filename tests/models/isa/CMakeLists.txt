isovp_tests(isa
  SOURCES design_file_test.cpp encoding_test.cpp
  USES isovp::isa)

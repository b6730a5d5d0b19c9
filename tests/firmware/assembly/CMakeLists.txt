isovp_tests(assembly
  SOURCES assembly_test.cpp
  USES isovp::simulation isovp::toolchain nlohmann_json::nlohmann_json)

isovp_tests(reference
  SOURCES checker_test.cpp integers_test.cpp sike_test.cpp
  USES isovp::reference nlohmann_json::nlohmann_json)

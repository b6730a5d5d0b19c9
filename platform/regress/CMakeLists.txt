isovp_room(regress
  SOURCES case_runner.cpp coverage.cpp generator.cpp host_generator.cpp host_script.cpp plan.cpp
          regression.cpp shrinker.cpp
  USES isovp::simulation
  HIDES isovp::toolchain nlohmann_json::nlohmann_json)
# The time goes into the Verilated RTL, and this halves the build.
target_compile_options(isovp_regress PRIVATE -O1)

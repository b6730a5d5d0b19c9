isovp_room(sweep
  SOURCES area_model.cpp clock_model.cpp estimate.cpp exports.cpp findings.cpp fingerprint.cpp
          grid.cpp least_squares.cpp papers.cpp picture.cpp shards.cpp sweep.cpp synthesis_runs.cpp
          workloads.cpp
  USES isovp::simulation nlohmann_json::nlohmann_json
  HIDES isovp::rtl isovp::toolchain)
# The time goes into the simulations, and this halves the build.
target_compile_options(isovp_sweep PRIVATE -O1)

isovp_embed(isovp_sweep embedded_sweep ${CMAKE_CURRENT_SOURCE_DIR}
            figures.uc page/report.css page/report.html page/report.js synthesis_runs.json)

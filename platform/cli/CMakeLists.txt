find_package(CLI11 REQUIRED)

isovp_room(cli COLD
  USES isovp::analysis isovp::sweep
  HIDES isovp::debug isovp::estimate isovp::mutate isovp::proofs isovp::regress CLI11::CLI11)
isovp_program(isovp cli)
set_source_files_properties(options/arguments.cpp PROPERTIES COMPILE_DEFINITIONS
                            ISOVP_VERSION="${PROJECT_VERSION}")

isovp_riscv_program(benchmark SOURCES ${PROJECT_SOURCE_DIR}/firmware/host/examples/benchmark.c)
isovp_embed_riscv(isovp_cli benchmark_programs benchmark)

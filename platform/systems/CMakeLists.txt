isovp_room(systems
  USES isovp::riscv isovp::simulation
  HIDES isovp::cortex_m4 isovp::host_headers isovp::toolchain)

isovp_room(simulation
  USES isovp::cosim isovp::fpga isovp::reference isovp::riscv
  HIDES isovp::host_headers isovp::tlm Threads::Threads)

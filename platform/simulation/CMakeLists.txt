isovp_room(simulation
  SOURCES run_counter.cpp simulation.cpp testbench.cpp
  USES isovp::soc isovp::reference
  HIDES isovp::cycle)

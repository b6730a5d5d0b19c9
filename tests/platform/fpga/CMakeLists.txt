isovp_tests(fpga
  SOURCES board_test.cpp export_test.cpp netlist_test.cpp synth_test.cpp virtual_board.cpp
  USES isovp::simulation isovp_test_program)

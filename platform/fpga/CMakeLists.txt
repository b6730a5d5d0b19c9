isovp_room(fpga COLD USES isovp::driver isovp::riscv isovp::rtl
  HIDES isovp::bus isovp::host_headers isovp::reference Boost::headers Threads::Threads)

isovp_embed(isovp_fpga fpga_files ${CMAKE_CURRENT_SOURCE_DIR}
            board/isovp_uart_rx.sv board/isovp_uart_tx.sv board/isovp_uart_bridge.sv
            board/isovp_board.sv board/isovp_vc709.sv board/vc709.xdc board/build.tcl
            testbench/isovp_tb.sv multiplier_testbench/isovp_tb.sv export_readme.md
            multiplier_readme.md synth.ys)

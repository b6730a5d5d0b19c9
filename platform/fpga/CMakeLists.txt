isovp_room(fpga COLD USES isovp::driver isovp::riscv isovp::rtl
  HIDES isovp::bus isovp::host_headers isovp::reference Boost::headers Threads::Threads)

file(GLOB boards CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} boards/*/*)
isovp_embed(isovp_fpga fpga_files ${CMAKE_CURRENT_SOURCE_DIR}
            bridge/isovp_uart_rx.sv bridge/isovp_uart_tx.sv bridge/isovp_uart_bridge.sv
            bridge/isovp_board.sv ${boards}
            testbench/isovp_tb.sv multiplier_testbench/isovp_tb.sv export_readme.md
            multiplier_readme.md synth.ys ecp5_blocks.ys ecp5_logic.ys)

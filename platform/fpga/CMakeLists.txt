find_package(Boost REQUIRED)

isovp_room(fpga
  SOURCES board.cpp board_accelerator.cpp bridge_link.cpp bus_script.cpp exported_design.cpp
          resources.cpp serial_port.cpp synthesis.cpp yosys_reports.cpp
  USES isovp::rtl isovp::soc
  HIDES isovp::cosim Boost::headers)
# It waits for Yosys and for a serial line, so only its build time counts.
target_compile_options(isovp_fpga PRIVATE -O1)

isovp_embed(isovp_fpga embedded_fpga ${CMAKE_CURRENT_SOURCE_DIR}
            board/isovp_uart_rx.sv board/isovp_uart_tx.sv board/isovp_uart_bridge.sv
            board/isovp_board.sv board/isovp_vc709.sv board/vc709.xdc board/build.tcl
            testbench/isovp_tb.sv export_readme.md synth.ys)

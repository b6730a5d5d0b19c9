# Pins and timing of isovp_vc709. Vivado derives the accelerator's clock from the MMCM.

set_property CFGBVS GND [current_design]
set_property CONFIG_VOLTAGE 1.8 [current_design]

set_property -dict {PACKAGE_PIN H19 IOSTANDARD DIFF_SSTL15} [get_ports clk_200mhz_pi]
set_property -dict {PACKAGE_PIN G18 IOSTANDARD DIFF_SSTL15} [get_ports clk_200mhz_ni]
create_clock -name reference -period 5.000 [get_ports clk_200mhz_pi]

set_property -dict {PACKAGE_PIN AV40 IOSTANDARD LVCMOS18} [get_ports reset_button_i]

# The USB serial port. Directions are the FPGA's.
set_property -dict {PACKAGE_PIN AU33 IOSTANDARD LVCMOS18} [get_ports uart_rx_i]
set_property -dict {PACKAGE_PIN AU36 IOSTANDARD LVCMOS18} [get_ports uart_tx_o]

set_property -dict {PACKAGE_PIN AM39 IOSTANDARD LVCMOS18} [get_ports {led_o[0]}]
set_property -dict {PACKAGE_PIN AN39 IOSTANDARD LVCMOS18} [get_ports {led_o[1]}]
set_property -dict {PACKAGE_PIN AR37 IOSTANDARD LVCMOS18} [get_ports {led_o[2]}]
set_property -dict {PACKAGE_PIN AT37 IOSTANDARD LVCMOS18} [get_ports {led_o[3]}]

# None of these has a relation to the clock.
set_false_path -from [get_ports {reset_button_i uart_rx_i}]
set_false_path -to [get_ports {uart_tx_o led_o[*]}]

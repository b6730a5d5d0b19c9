# Builds the VC709's bitstream and its reports in the folder `vivado` of an isovp export:
#
#   vivado -mode batch -source board/build.tcl

cd [file dirname [file dirname [file normalize [info script]]]]
file mkdir vivado

set include_dirs {rtl}
foreach list_name {rtl.f board.f} {
  set list_file [open $list_name]
  foreach line [split [string trim [read $list_file]] "\n"] {
    if {[regexp {^\+incdir\+(.*)} $line -> folder]} {
      lappend include_dirs $folder
    } else {
      read_verilog -sv [list $line]
    }
  }
  close $list_file
}
foreach rom [glob rom*.hex] { read_mem $rom }
read_xdc board/vc709.xdc

synth_design -top isovp_vc709 -part xc7vx690tffg1761-2 -include_dirs $include_dirs \
  -verilog_define ISOVP_ROM_TILES=1
opt_design
place_design
phys_opt_design
route_design

write_checkpoint -force vivado/routed.dcp
report_utilization -hierarchical -file vivado/utilization.txt
report_timing_summary -file vivado/timing.txt

# A bitstream that misses its timing would give wrong answers now and then, so none is left.
file delete vivado/isovp_vc709.bit
foreach check {setup hold} {
  set slack [get_property SLACK [get_timing_paths -$check]]
  if {$slack < 0} {
    error "the $check slack is $slack ns; see vivado/timing.txt.\
           For a slower clock, export again with --set clock_mhz=N."
  }
}
write_bitstream vivado/isovp_vc709.bit

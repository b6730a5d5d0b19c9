# Runs an export's board/build.tcl with stand-ins for Vivado's commands. It shows that the script is
# sound Tcl and names files that exist, and no more. Its arguments are the script and a slack.
lassign $argv script reported_slack

proc must_exist {name} {
  if {![file isfile $name]} { error "there is no file $name" }
  puts "read $name"
}
proc read_verilog {language names} { foreach name $names { must_exist $name } }
proc read_mem {name} { must_exist $name }
proc read_xdc {name} { must_exist $name }
proc get_property {name paths} { return $::reported_slack }
foreach command {synth_design opt_design place_design phys_opt_design route_design write_checkpoint
                 report_utilization report_timing_summary get_timing_paths write_bitstream} {
  proc $command {args} { puts [info level 0] }
}
fconfigure stdout -buffering line
source $script

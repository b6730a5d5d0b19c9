isovp_room(regress COLD USES isovp::simulation HIDES isovp::host_headers isovp::toolchain)

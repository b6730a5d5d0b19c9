isovp_room(debug
  SOURCES breakpoints.cpp debugger.cpp recording.cpp replay.cpp symbols.cpp views.cpp
  USES isovp::isa
  HIDES isovp::reference isovp::toolchain)

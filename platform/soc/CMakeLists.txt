isovp_room(soc
  SOURCES clock.cpp driver.cpp
  USES isovp::tlm
  HIDES isovp::reference)

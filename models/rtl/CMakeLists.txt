isovp_room(rtl
  SOURCES parameters.cpp sources.cpp
  HIDES isovp::isa)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.sv)
isovp_embed(isovp_rtl embedded_rtl ${CMAKE_CURRENT_SOURCE_DIR} ${sources})

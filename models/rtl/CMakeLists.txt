isovp_room(rtl USES isovp::design HIDES isovp::bus_map isovp::isa isovp::reference)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.sv)
isovp_embed(isovp_rtl rtl_sources ${CMAKE_CURRENT_SOURCE_DIR} ${sources})

isovp_room(isa
  SOURCES byte_unit.cpp datapath.cpp design_file.cpp design_keys.cpp draft.cpp elaborate.cpp
          encoding.cpp field_units.cpp files.cpp hazard_monitor.cpp image.cpp image_file.cpp
          json_limits.cpp line_table.cpp opcodes.cpp prime.cpp representation.cpp source.cpp text.cpp
          transfer_format.cpp
  USES isovp::arith PkgConfig::isovp_gmp fmt::fmt
  HIDES tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The installed tree may be moved, so its layout is fixed and every path in it is relative.

# The CMake package.
include(CMakePackageConfigHelpers)
set(rooms types support arith design isa execution reference bus_map bus tlm cycle designs driver)
foreach(room IN LISTS rooms)
  set_target_properties(isovp_${room} PROPERTIES EXPORT_NAME detail_${room})
  install(TARGETS isovp_${room} EXPORT isovp ARCHIVE DESTINATION lib/isovp)
endforeach()
set_target_properties(isovp_models PROPERTIES EXPORT_NAME models)
install(TARGETS isovp_models EXPORT isovp ARCHIVE DESTINATION lib/isovp
        FILE_SET HEADERS DESTINATION include)
install(EXPORT isovp NAMESPACE isovp:: FILE isovp-targets.cmake DESTINATION lib/cmake/isovp)
set(package ${PROJECT_BINARY_DIR}/platform/library)
configure_file(platform/cmake/isovp-config.cmake.in ${package}/isovp-config.cmake @ONLY)
write_basic_package_version_file(${package}/isovp-config-version.cmake VERSION ${PROJECT_VERSION}
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${package}/isovp-config.cmake ${package}/isovp-config-version.cmake
        DESTINATION lib/cmake/isovp)
install(DIRECTORY platform/library/example DESTINATION share/isovp/platform/library)
if(NOT ISOVP_TOOLS)
  return()
endif()

# The program. Whoever has built it can install.
add_dependencies(isovp isovp_models)
install(TARGETS isovp DESTINATION bin)
if(TARGET isovp-cortex-m4)
  install(TARGETS isovp-cortex-m4 DESTINATION libexec/isovp)
endif()
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/install_printed.cmake]])
  isovp_install_printed([[$<TARGET_FILE:isovp>]] --manual share/man/man1/isovp.1)
  isovp_install_printed([[$<TARGET_FILE:isovp>]] --completion share/bash-completion/completions/isovp)")

# Sources to read, copy and compile against, at the paths that the docs give them.
install(FILES README.md DESTINATION share/isovp)
install(DIRECTORY docs DESTINATION share/isovp)
install(DIRECTORY platform/designs DESTINATION share/isovp/platform FILES_MATCHING PATTERN *.toml)
install(DIRECTORY platform/editors platform/python DESTINATION share/isovp/platform
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY models/rtl DESTINATION share/isovp/models FILES_MATCHING PATTERN *.sv)
install(FILES models/bus/map/multiplier_registers.h DESTINATION share/isovp/models/bus/map)
install(DIRECTORY firmware/microcode firmware/host DESTINATION share/isovp/firmware
        PATTERN CMakeLists.txt EXCLUDE PATTERN generator EXCLUDE PATTERN cc EXCLUDE)
install(PROGRAMS firmware/host/riscv/cc DESTINATION share/isovp/firmware/host/riscv)
file(CREATE_LINK ../share/isovp/firmware/host/riscv/cc ${package}/isovp-cc SYMBOLIC)
install(FILES ${package}/isovp-cc DESTINATION bin)

# The Debian package. dpkg-shlibdeps adds the shared libraries to Depends.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
  set(CPACK_PACKAGE_CONTACT "The isovp maintainers")
  set(CPACK_PACKAGE_DESCRIPTION
      "isovp compiles microcode for a described accelerator, runs it on SystemC\nmodels or on the RTL, and checks each operation against GMP.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Co-simulation compiles the RTL when it is first used.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, verilator")
  # For isovp-cc, and for linking isovp::models.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "gcc-riscv64-unknown-elf, cmake, pkgconf, libsystemc-dev, libgmp-dev, libssl-dev, libfmt-dev, libtomlplusplus-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "yosys, z3, gtkwave, gdb-multiarch, slurm-client, bash-completion, picolibc-riscv64-unknown-elf")
  include(CPack)
endif()

# Programs for the RISC-V host. Without the cross-compiler there are none, and all else builds.
find_program(ISOVP_RISCV_GCC riscv64-unknown-elf-gcc)
if(NOT ISOVP_RISCV_GCC)
  message(STATUS "Without riscv64-unknown-elf-gcc, SIKE on cgrha and ffm2-soc is left out")
endif()
set(ISOVP_RISCV_OUTPUT ${PROJECT_BINARY_DIR}/firmware/riscv)

# Builds ${ISOVP_RISCV_OUTPUT}/NAME.elf as the target riscv_NAME. OPTIONS go to GCC, and DEPENDS
# lists the generated headers and the targets that make them.
function(isovp_riscv_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "SOURCES;OPTIONS;DEPENDS")
  if(NOT ISOVP_RISCV_GCC)
    return()
  endif()
  set(runtime ${PROJECT_SOURCE_DIR}/firmware/host/riscv)
  # Their cycles must not depend on whether picolibc is installed.
  set(compile ${CMAKE_COMMAND} -E env ISOVP_RISCV_GCC=${ISOVP_RISCV_GCC} ${runtime}/cc --no-libc -O2 -g
              -Wall -Wextra -Wshadow $<$<BOOL:${ISOVP_WERROR}>:-Werror> ${program_OPTIONS})
  file(MAKE_DIRECTORY ${ISOVP_RISCV_OUTPUT}/${name} ${ISOVP_RISCV_OUTPUT}/embedded)
  set(objects "")
  foreach(source IN LISTS program_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME file)
    set(object ${ISOVP_RISCV_OUTPUT}/${name}/${file}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${compile} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ${runtime}/cc ${program_DEPENDS}
      DEPFILE ${object}.d
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()
  set(parts cc link.ld memory_map.h runtime.c runtime.h start.S)
  list(TRANSFORM parts PREPEND ${runtime}/)
  add_custom_command(
    OUTPUT ${ISOVP_RISCV_OUTPUT}/${name}.elf
           ${ISOVP_RISCV_OUTPUT}/embedded/${name}.elf
    COMMAND ${compile} ${objects} -o ${ISOVP_RISCV_OUTPUT}/${name}.elf
    COMMAND ${compile} ${objects} -Wl,--strip-debug -o ${ISOVP_RISCV_OUTPUT}/embedded/${name}.elf
    DEPENDS ${objects} ${parts}
    VERBATIM COMMAND_EXPAND_LISTS)
  add_custom_target(riscv_${name} ALL DEPENDS ${ISOVP_RISCV_OUTPUT}/${name}.elf)
endfunction()

# As isovp_embed, for those of the named programs that are built. Each comes back as NAME.elf,
# less its debugging information, which would bring the checkout's path into the installed program.
function(isovp_embed_riscv target function)
  set(files "")
  foreach(name IN LISTS ARGN)
    if(TARGET riscv_${name})
      list(APPEND files ${name}.elf)
      add_dependencies(${target} riscv_${name})
    endif()
  endforeach()
  isovp_embed(${target} ${function} ${ISOVP_RISCV_OUTPUT}/embedded ${files})
endfunction()

cmake_minimum_required(VERSION 3.25)
project(isovp LANGUAGES CXX
        DESCRIPTION "A cycle-accurate virtual prototype of isogeny-cryptography accelerators")
# Given to project(), it would also become the version of a parent project that has none.
set(PROJECT_VERSION 0.1.0)

option(ISOVP_TOOLS "Build the isovp program, and not just isovp::models" ${PROJECT_IS_TOP_LEVEL})
option(ISOVP_INSTALL "Make the install rules" ${PROJECT_IS_TOP_LEVEL})
option(ISOVP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ISOVP_FUZZER "Build the fuzzer in place of the tests; tests/fuzz/run sets this" OFF)
option(ISOVP_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(platform/cmake/dependencies.cmake)
include(platform/cmake/rooms.cmake)

# A folder comes after those that it uses. These are all that isovp::models needs.
foreach(folder IN ITEMS
    models/types models/support models/arith models/design models/isa models/execution
    models/reference models/bus/map models/bus models/tlm models/cycle
    platform/designs platform/driver platform/library)
  add_subdirectory(${folder})
endforeach()

if(ISOVP_TOOLS)
  enable_language(C)
  find_package(Boost CONFIG REQUIRED)
  find_package(Threads REQUIRED)
  include(platform/cmake/riscv.cmake)
  foreach(folder IN ITEMS
      models/rtl traces firmware/host firmware/toolchain
      firmware/host/generator firmware/host/cgrha firmware/host/multiplier
      platform/soc platform/hosts/gdb platform/hosts/riscv platform/hosts/cortex_m4
      platform/cosim platform/fpga platform/simulation platform/systems platform/workloads
      platform/estimate platform/sweep platform/regress platform/mutate
      platform/proofs platform/debug platform/analysis platform/cli)
    add_subdirectory(${folder})
  endforeach()
  # Users find the Cortex-M4's firmware and its assembly in this build folder.
  add_subdirectory(platform/hosts/cortex_m4/emulator platform/cortex_m4)
endif()

if(ISOVP_INSTALL)
  include(platform/cmake/install.cmake)
endif()

if(ISOVP_FUZZER)
  add_subdirectory(tests/fuzz)
elseif(ISOVP_TESTS AND ISOVP_TOOLS)
  enable_testing()
  add_subdirectory(tests)
endif()

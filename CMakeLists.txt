cmake_minimum_required(VERSION 3.25)
project(isovp VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A cycle-accurate virtual prototype of isogeny-cryptography accelerators")

option(ISOVP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ISOVP_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(platform/cmake/dependencies.cmake)
include(platform/cmake/rooms.cmake)

add_subdirectory(models/types)
add_subdirectory(models/arith)
add_subdirectory(models/isa)
add_subdirectory(models/reference)
add_subdirectory(models/tlm)
add_subdirectory(models/cycle)
add_subdirectory(models/rtl)
add_subdirectory(firmware/toolchain)
add_subdirectory(platform/soc)
add_subdirectory(platform/simulation)
add_subdirectory(platform/cli)

if(ISOVP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

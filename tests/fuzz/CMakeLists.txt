# Single files, since the rest of their libraries would take minutes to build under the sanitizers.
# Only the first two are missing from what the ordinary test can link.
set(borrowed platform/cli/options/exact_json.cpp platform/cli/options/input_json.cpp)
if(ISOVP_FUZZER)
  list(APPEND borrowed
       platform/driver/port_text.cpp platform/fpga/board_file.cpp
       platform/hosts/gdb/packets.cpp platform/hosts/gdb/session.cpp
       platform/regress/host_script.cpp platform/sweep/shards.cpp
       platform/workloads/answer_file.cpp platform/workloads/hex_input.cpp
       platform/workloads/sike/known_answers.cpp platform/workloads/sqisign/signature_answers.cpp
       platform/workloads/sqisign/signed_message.cpp)
endif()
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/)

if(ISOVP_FUZZER)
  add_executable(fuzzer targets.cpp ${borrowed})
  target_compile_definitions(fuzzer PRIVATE ISOVP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzzer PRIVATE isovp::debug isovp::reference -fsanitize=fuzzer)
  # Names in anonymous namespaces are unique only within a library.
  set_target_properties(fuzzer PROPERTIES UNITY_BUILD OFF)
  return()
endif()

isovp_tests(fuzz USES isovp::debug isovp::regress isovp::sweep)
target_sources(test_fuzz PRIVATE ${borrowed})

add_test(NAME "fuzz: libFuzzer finds nothing" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
set_tests_properties("fuzz: libFuzzer finds nothing" PROPERTIES LABELS extended TIMEOUT 3600)

isovp_tests(workloads EXCEPT ^cube/ USES isovp::workloads isovp_test_program)

# isovp with two more workloads: the example of docs/extending.md, and one that reports its calls.
isovp_program(isovp-with-cube cli cube/cube.cpp cube/talking.cpp)
isovp_warnings(isovp-with-cube)
target_compile_options(isovp-with-cube PRIVATE -O0)
add_dependencies(test_workloads isovp-with-cube)
target_compile_definitions(test_workloads PRIVATE ISOVP_WITH_CUBE="$<TARGET_FILE:isovp-with-cube>")

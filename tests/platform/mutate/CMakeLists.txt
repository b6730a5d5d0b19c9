isovp_tests(mutate USES isovp::mutate isovp::workloads isovp_test_program)

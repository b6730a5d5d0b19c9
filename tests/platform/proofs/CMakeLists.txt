isovp_tests(proofs USES isovp_test_program)

isovp_tests(docs USES isovp_test_program)

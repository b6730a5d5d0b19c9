isovp_tests(traces SOURCES waveform_test.cpp USES isovp::traces isovp_test_program)

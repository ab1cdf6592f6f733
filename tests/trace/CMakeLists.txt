mote_add_tests(trace)

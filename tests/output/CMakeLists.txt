mote_add_tests(output)

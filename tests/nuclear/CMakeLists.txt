mote_add_tests(nuclear)

mote_add_tests(engine)

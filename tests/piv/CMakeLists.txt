mote_add_tests(piv)

# Sends the core's allocations through allocations.c, which counts them.
target_link_options(piv_tests PRIVATE
                    "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc")

#ifndef MOTE_VERIFY_VERIFY_H
#define MOTE_VERIFY_VERIFY_H

#include "core/verify/problem.h"
#include "mote/verify.h"

/* mote_verify for any problems. Their list ends with NULL. */
mote_status verify_problems(const verify_problem *const *problems, mote_verify_listener *listener,
                            void *context, mote_error *error);

#endif

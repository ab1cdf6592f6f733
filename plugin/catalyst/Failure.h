#ifndef MOTE_CATALYST_FAILURE_H
#define MOTE_CATALYST_FAILURE_H

#include "mote/status.h"

#include <stdexcept>
#include <string>

namespace mote
{

// Becomes the status and message of a call.
struct Failure : std::runtime_error {
    Failure(mote_status kind, const std::string &message) : runtime_error(message), status(kind)
    {
    }

    mote_status status;
};

} // namespace mote

#endif

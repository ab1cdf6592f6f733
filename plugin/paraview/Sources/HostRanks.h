#ifndef HostRanks_h
#define HostRanks_h

#include "mote/ranks.h"

namespace mote
{

// The processes of pvbatch or pvserver, or null for one alone. The first call is collective.
const mote_ranks *host_ranks();

} // namespace mote

#endif

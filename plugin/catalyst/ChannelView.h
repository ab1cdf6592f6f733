// This rank's part of a channel, as a VTK object that points into the program's arrays.
#ifndef MOTE_CATALYST_CHANNEL_VIEW_H
#define MOTE_CATALYST_CHANNEL_VIEW_H

#include "mote/catalyst.h"
#include "plugin/vtk/DatasetView.h"

namespace mote
{

// The cause if ParaView would read out of bounds, or else nothing.
std::string find_fault(const mote_channel &channel);

DatasetView view_channel(const mote_channel &channel, int rank, int rank_count);

void get_whole_extent(const mote_channel &channel, int extent[6]);

} // namespace mote

#endif

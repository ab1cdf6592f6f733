/* Work that only some lanes of several vectors have is gathered into full vectors. A lane's result
 * is the same wherever it is worked out. */
#ifndef MOTE_KERNELS_CONTINUOUS_QUEUE_H
#define MOTE_KERNELS_CONTINUOUS_QUEUE_H

#include "kernels/continuous/tables.h"
#include "kernels/lanes/lanes.h"

typedef struct {
    int vector, lane;
} lane_address;

typedef struct {
    int count;
    lane_address entries[PACKS * FEW_NUCLIDES * LANES];
} lane_queue;

KERNEL_FN void enqueue(lane_queue *queue, int vector, vmask mask)
{
    int count = queue->count;
    FOR_SET_LANES (lane, mask)
        queue->entries[count++] = (lane_address){vector, lane};
    queue->count = count;
}

/* How many entries from `first` on go into one vector. */
KERNEL_FN int lanes_filled(const lane_queue *queue, int first)
{
    return queue->count - first < LANES ? queue->count - first : LANES;
}

#endif

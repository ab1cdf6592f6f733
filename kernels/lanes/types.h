/* Fixed-width integers for the structs that the host shares with kernels. Such structs hold only
 * 32-bit members, so that every compiler lays them out alike. */
#ifndef MOTE_KERNELS_TYPES_H
#define MOTE_KERNELS_TYPES_H

#ifdef __OPENCL_C_VERSION__
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
#define uint16_t ushort
#define uint8_t uchar
#else
#include <stdbool.h>
#include <stdint.h>
#endif

/* The widest vector of any target. Pad arrays to it, so that layouts are the same everywhere. */
#define MAX_LANES 16

#endif

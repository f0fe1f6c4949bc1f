/* The OpenCL C of --measure. Every kernel takes (results, input, rounds, stamp), and each of its
 * work items stores stamp + its id + how far its sum is from the right one. */
#ifndef CLREPORT_COLLECT_WORKLOAD_SOURCE_H
#define CLREPORT_COLLECT_WORKLOAD_SOURCE_H

#include "base/arena.h"

enum {
    SEED_WORDS = 256,            /* the input of arithmetic, all of them 1 */
    OPERATIONS_IN_A_ROUND = 256, /* for each lane of a vector */
    MOST_ROUNDS = 1 << 14,       /* a float counts no further, and llvmpipe cuts long loops short */
    READS_OF_AN_ITEM = 32,       /* vectors, when streaming */
};

const char *workload_source(Arena *arena, size_t float_lanes, size_t double_lanes);

#endif

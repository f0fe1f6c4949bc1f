/* The work that --measure times: its kernels, their buffers, and the check of every result. */
#ifndef CLREPORT_COLLECT_WORKLOADS_H
#define CLREPORT_COLLECT_WORKLOADS_H

#include "collect/trial.h"

typedef enum {
    BENCH_ECHO,
    BENCH_FILL,
    BENCH_STREAM,
    BENCH_FLOATS,
    BENCH_DOUBLES,
    BENCH_KERNELS
} BenchKernel;

typedef struct {
    Trial *trial;
    bool is_cpu;
    cl_kernel kernels[BENCH_KERNELS];
    size_t group_size;
    size_t arithmetic_groups, stream_groups; /* the most of a launch */
    cl_mem results, seeds, data, pinned;
    uint32_t *read_back, *mapped;
    size_t pinned_words;
    size_t filled_groups;
    cl_ulong last_end;
    double tick;         /* the nanoseconds that one unit of an event's time really takes */
    bool ignores_events; /* their durations were found to be wrong */
    uint32_t stamp;      /* new for each launch, so that an old result is a wrong one */
} Bench;

/* One run of a workload. */
typedef struct {
    double amount;      /* operations or bytes */
    double nanoseconds; /* on the device; for a ping, with the wait before it */
    bool is_largest;    /* a greater scale would change nothing */
    /* By the host's clock: before it was queued, and around the wait for it. */
    int64_t queued, wait_began, wait_ended;
    cl_ulong event_end; /* as the driver gave it, or 0 */
} Lap;

/* The work grows in proportion to `scale`, which starts at 1. */
typedef bool (*Workload)(Bench *bench, uint32_t scale, Lap *lap);

/* Each notes the cause in the trial when it returns false. A bench that is open can be pinged, with
 * next to no memory; the other workloads need it stocked. */
bool bench_open(Bench *bench, Trial *trial, bool with_fp64);
bool bench_stock(Bench *bench);
void bench_close(const Bench *bench);

bool run_ping(Bench *bench, uint32_t scale, Lap *lap);
bool run_floats(Bench *bench, uint32_t scale, Lap *lap);
bool run_doubles(Bench *bench, uint32_t scale, Lap *lap);
bool run_stream(Bench *bench, uint32_t scale, Lap *lap);
bool run_transfer(Bench *bench, uint32_t scale, Lap *lap);

#endif

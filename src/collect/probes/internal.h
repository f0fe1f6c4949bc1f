/* What the files of this folder share. */
#ifndef CLREPORT_COLLECT_PROBES_INTERNAL_H
#define CLREPORT_COLLECT_PROBES_INTERNAL_H

#include "collect/internal.h"

/* What every probe works with: one device, a context on it, and how the current probe is going. */

/* Announces a call and makes it. */
#define CALL(trial, function, ...)                                                                 \
    (channel_announce((trial)->channel, #function, NULL),                                          \
     (trial)->subject->cl->function(__VA_ARGS__))

/* The same for a call that returns a code, as a condition. */
#define SUCCEEDS(trial, function, ...) trial_succeeded(trial, CALL(trial, function, __VA_ARGS__))

/* Each notes the cause when it returns false or NULL. What they make belongs to the trial. */
bool trial_succeeded(Trial *trial, cl_int code);
bool trial_created(Trial *trial, const void *object);
bool trial_open_context(Trial *trial);
bool trial_open_queue(Trial *trial, cl_command_queue_properties properties);
bool trial_build(Trial *trial, const char *source, const char *options);
cl_kernel trial_make_kernel(Trial *trial, const char *name);
cl_mem trial_make_buffer(Trial *trial, cl_mem_flags flags, size_t size, void *contents);

/* A build that fails has its log already. */
void trial_fetch_log(Trial *trial, const char *options);

/* Sends the outcome and releases all but the context, ready for the next probe. */
void trial_conclude(Trial *trial, ProbeStatus status);

/* Keeps a worker that compiles from reading or filling the caches of drivers, since a cached
 * program proves nothing about the compiler, the linker or the headers of today. */

/* The source with a comment that no other build has, for caches that no variable turns off. */
const char *caches_make_unique(Arena *arena, const char *source);

/* The options of an OpenCL compiler, from --build-options or from a driver's variable. */

typedef enum {
    COMPILER_MACRO,  /* -D */
    COMPILER_FOLDER, /* -I and its like */
    COMPILER_HEADER, /* -include and its like */
    COMPILER_OTHER,
} CompilerOptionKind;

typedef struct {
    CompilerOptionKind kind;
    const char *name;  /* of a macro or another option, up to any '='; NULL for the rest */
    const char *value; /* without quotes; may be empty */
} CompilerOption;

typedef VECTOR(CompilerOption) CompilerOptions;

/* Those that were given, which may be NULL, and then those that drivers take from variables. */
CompilerOptions compiler_options_in_force(Arena *arena, const char *given);

/* The work that --measure times: its kernels, their buffers, and the check of every result. */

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

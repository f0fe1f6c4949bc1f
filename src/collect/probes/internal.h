/* What the probes share. */
#ifndef CLREPORT_COLLECT_PROBES_INTERNAL_H
#define CLREPORT_COLLECT_PROBES_INTERNAL_H

#include "collect/internal.h"

/* context.c */

/* Announces an OpenCL call and makes it. SUCCEEDS also tests the code that it returns. */
#define CALL(probe, function, ...)                                                                 \
    (channel_announce((probe)->channel, #function, NULL),                                          \
     (probe)->target->cl->function(__VA_ARGS__))
#define SUCCEEDS(probe, function, ...) probe_succeeded(probe, CALL(probe, function, __VA_ARGS__))

/* On failure, these store the cause in the probe. The probe owns the objects that they create. */
bool probe_succeeded(Probe *probe, cl_int code);
bool probe_created(Probe *probe, const void *object);
bool probe_open_context(Probe *probe);
bool probe_open_queue(Probe *probe, cl_command_queue_properties properties);
bool probe_build(Probe *probe, const char *source, const char *options);
cl_kernel probe_make_kernel(Probe *probe, const char *name);
cl_mem probe_make_buffer(Probe *probe, cl_mem_flags flags, size_t size, void *contents);

/* Fetches the build log, which probe_build itself does only on failure. */
void probe_fetch_log(Probe *probe, const char *options);

/* Sends the outcome and releases everything but the context, ready for the next probe. */
void probe_finish(Probe *probe, ProbeStatus status);

/* Returns the source with a unique comment added, to defeat caches that no variable turns off. */
const char *caches_make_unique(Arena *arena, const char *source);

/* compiler_options.c */

typedef enum {
    COMPILER_MACRO,  /* -D */
    COMPILER_FOLDER, /* -I and similar options */
    COMPILER_HEADER, /* -include and -imacros */
    COMPILER_OTHER,
} CompilerOptionKind;

typedef struct {
    CompilerOptionKind kind;
    const char *name;  /* of a macro or another option, up to any '='; NULL for the rest */
    const char *value; /* without quotes; may be empty */
} CompilerOption;

typedef VECTOR(CompilerOption) CompilerOptions;

/* Returns the options in `given`, which may be NULL, and then those in drivers' variables. */
CompilerOptions compiler_options_in_force(Arena *arena, const char *given);

/* workloads.c */

typedef enum {
    BENCH_ECHO,
    BENCH_FILL,
    BENCH_STREAM,
    BENCH_FLOATS,
    BENCH_DOUBLES,
    BENCH_KERNELS
} BenchKernel;

/* The state of --measure on one device. */
typedef struct {
    Probe *probe;
    bool is_cpu;
    bool is_busy; /* another process was found to use the device */
    cl_kernel kernels[BENCH_KERNELS];
    size_t group_size;
    size_t arithmetic_groups, stream_groups; /* the maximum for one launch */
    cl_mem results, seeds, data, pinned;
    uint32_t *read_back, *mapped;
    size_t pinned_words, filled_groups;
    cl_ulong last_end;
    double tick;         /* the real length of one unit of event time, in nanoseconds */
    bool ignores_events; /* their durations were found to be wrong */
    uint32_t stamp;      /* new for each launch, so that a stale result is a wrong one */
} Bench;

/* One run of a workload. */
typedef struct {
    double amount;      /* operations or bytes */
    double nanoseconds; /* on the device; for a ping, including the time in the queue */
    bool is_max_scale;  /* a greater scale would change nothing */
    int64_t queued, wait_began, wait_ended; /* by the host's clock */
    cl_ulong event_end;                     /* as the driver gave it, or 0 */
} Timing;

/* On failure, these and the workloads store the cause in the probe. After bench_open, which needs
 * almost no memory, only run_ping may be called. The other workloads need bench_allocate. */
bool bench_open(Bench *bench, Probe *probe, bool with_fp64);
bool bench_allocate(Bench *bench);
void bench_close(const Bench *bench);

/* The work is proportional to `scale`, which starts at 1. A ping launches a single work item. */
typedef bool (*Workload)(Bench *bench, uint32_t scale, Timing *timing);
bool run_ping(Bench *bench, uint32_t scale, Timing *timing);
bool run_floats(Bench *bench, uint32_t scale, Timing *timing);
bool run_doubles(Bench *bench, uint32_t scale, Timing *timing);
bool run_stream(Bench *bench, uint32_t scale, Timing *timing);
bool run_transfer(Bench *bench, uint32_t scale, Timing *timing);

#endif

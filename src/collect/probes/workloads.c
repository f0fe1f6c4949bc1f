/* The work that --measure times: its kernels, their buffers, and the check of every result. */
#include <inttypes.h>
#include <string.h>

#include "collect/probes/internal.h"
#include "os/clock.h"

enum {
    MAX_MEMORY = 1 << 30,
    MAX_PINNED = 32 << 20,
    FIRST_TRANSFER = 64 << 10,
    GPU_GROUP_SIZE = 256,
    GROUPS_PER_UNIT = 16,
};

/* The lines of workloads.cl, ended by NULL. The makefile generates this array. */
extern const char *const workload_lines[];

enum {
    SEED_WORDS = 16 * 16,
    OPERATIONS_PER_ROUND = 256, /* for each lane */
    MAX_ROUNDS = 1 << 14,       /* llvmpipe cuts a much longer loop short */
    READS_PER_ITEM = 32,        /* vectors, when streaming */
};

static const char *const kernel_names[BENCH_KERNELS] = {[BENCH_ECHO] = "echo",
                                                        [BENCH_FILL] = "fill",
                                                        [BENCH_STREAM] = "stream",
                                                        [BENCH_FLOATS] = "floats",
                                                        [BENCH_DOUBLES] = "doubles"};

/* A CPU is fastest with wide vectors, and a GPU with large work groups. */
static size_t lanes_of(const Bench *bench, BenchKernel kernel)
{
    uint64_t preferred =
        answers_number(bench->probe->answers,
                       kernel == BENCH_DOUBLES ? DEVICE_preferred_vector_width_double
                                               : DEVICE_preferred_vector_width_float,
                       0);
    return bench->is_cpu && (preferred == 8 || preferred == 16) ? (size_t)preferred : 4;
}

static size_t stream_group_bytes(const Bench *bench)
{
    return bench->group_size * READS_PER_ITEM * lanes_of(bench, BENCH_STREAM) * sizeof(uint32_t);
}

static const char *source_for(const Bench *bench, bool with_fp64)
{
    Text source = {0};
    text_printf(&source, "#define READS %d\n#define LANES %zu\n#define DOUBLE_LANES %zu\n",
                READS_PER_ITEM, lanes_of(bench, BENCH_FLOATS),
                with_fp64 ? lanes_of(bench, BENCH_DOUBLES) : 0);
    for (const char *const *line = workload_lines; *line; line++)
        text_add(&source, *line);
    return text_finish(&source, bench->probe->arena);
}

static bool make_kernel(Bench *bench, BenchKernel kernel)
{
    Probe *probe = bench->probe;
    size_t max_size = 0;
    bench->kernels[kernel] = probe_make_kernel(probe, kernel_names[kernel]);
    if (!bench->kernels[kernel] ||
        !SUCCEEDS(probe, clGetKernelWorkGroupInfo, bench->kernels[kernel], probe->target->device,
                  CL_KERNEL_WORK_GROUP_SIZE, sizeof max_size, &max_size, NULL))
        return false;
    while (bench->group_size > MAX(max_size, 1))
        bench->group_size /= 2;
    return true;
}

static bool make_results(Bench *bench, size_t items)
{
    bench->read_back = ARENA_ARRAY(bench->probe->arena, uint32_t, items);
    bench->results =
        probe_make_buffer(bench->probe, CL_MEM_WRITE_ONLY, items * sizeof(uint32_t), NULL);
    return bench->results;
}

bool bench_open(Bench *bench, Probe *probe, bool with_fp64)
{
    bool is_cpu = answers_are_of_cpu(probe->answers);
    *bench = (Bench){
        .probe = probe, .is_cpu = is_cpu, .tick = 1, .group_size = is_cpu ? 1 : GPU_GROUP_SIZE};
    if (!probe_open_queue(probe, CL_QUEUE_PROFILING_ENABLE) ||
        !probe_build(probe, source_for(bench, with_fp64), ""))
        return false;
    for (BenchKernel kernel = 0; kernel < BENCH_KERNELS; kernel++)
        if ((with_fp64 || kernel != BENCH_DOUBLES) && !make_kernel(bench, kernel))
            return false;
    uint32_t ones[SEED_WORDS];
    for (size_t i = 0; i < SEED_WORDS; i++)
        ones[i] = 1;
    bench->seeds =
        probe_make_buffer(probe, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof ones, ones);
    return bench->seeds && make_results(bench, 1);
}

/* Of the memory budget, 3/4 is data to stream, 1/8 is pinned, and 1/16 holds results. */
bool bench_allocate(Bench *bench)
{
    Probe *probe = bench->probe;
    const Answers *answers = probe->answers;
    size_t budget = (size_t)MIN(MAX_MEMORY, answers_number(answers, DEVICE_global_mem_size, 0) / 8);
    size_t data_bytes =
        (size_t)MIN(budget / 4 * 3, answers_number(answers, DEVICE_max_mem_alloc_size, 0));
    size_t max_groups = budget / 16 / sizeof(uint32_t) / bench->group_size;
    bench->stream_groups = MAX(data_bytes / stream_group_bytes(bench), 1);
    bench->arithmetic_groups =
        MAX((size_t)MIN(max_groups,
                        answers_number(answers, DEVICE_max_compute_units, 1) * GROUPS_PER_UNIT),
            1);
    data_bytes = bench->stream_groups * stream_group_bytes(bench);
    bench->pinned_words = MIN(MAX_PINNED, data_bytes / 6) / sizeof(uint32_t);
    size_t pinned_bytes = bench->pinned_words * sizeof(uint32_t);
    if (!make_results(bench,
                      MAX(bench->stream_groups, bench->arithmetic_groups) * bench->group_size))
        return false;
    bench->data = probe_make_buffer(probe, CL_MEM_READ_WRITE, data_bytes, NULL);
    bench->pinned = bench->data ? probe_make_buffer(probe, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR,
                                                    pinned_bytes, NULL)
                                : NULL;
    if (!bench->pinned)
        return false;
    bench->mapped = CALL(probe, clEnqueueMapBuffer, probe->queue, bench->pinned, CL_TRUE,
                         CL_MAP_WRITE, 0, pinned_bytes, 0, NULL, NULL, &probe->code);
    if (!probe_created(probe, bench->mapped))
        return false;
    memset(bench->mapped, 0xa5, pinned_bytes);
    return true;
}

/* These calls are not announced, so that a step that failed stays the last. */
void bench_close(const Bench *bench)
{
    const Probe *probe = bench->probe;
    if (bench->mapped &&
        probe->target->cl->clEnqueueUnmapMemObject(probe->queue, bench->pinned, bench->mapped, 0,
                                                   NULL, NULL) == CL_SUCCESS)
        probe->target->cl->clFinish(probe->queue);
}

/* Waits for a command, and times it from `since` to its end. No call is announced, since that would
 * add delay. The host's clock is an upper bound, and is used alone where event times do not
 * advance, as in early rusticl. */
static bool time_command(Bench *bench, cl_event event, cl_profiling_info since, int64_t queued,
                         Timing *timing)
{
    Probe *probe = bench->probe;
    const OpenCL *cl = probe->target->cl;
    cl_ulong start = 0, end = 0;
    timing->queued = queued;
    timing->wait_began = monotonic_ns();
    bool has_ended = probe_succeeded(probe, cl->clWaitForEvents(1, &event));
    timing->wait_ended = monotonic_ns();
    timing->nanoseconds = (double)MAX(timing->wait_ended - queued, 1);
    if (cl->clGetEventProfilingInfo(event, since, sizeof start, &start, NULL) == CL_SUCCESS &&
        cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) ==
            CL_SUCCESS &&
        start && end > start && end != bench->last_end && !bench->ignores_events)
        timing->nanoseconds = MIN(timing->nanoseconds, (double)(end - start) * bench->tick);
    bench->last_end = timing->event_end = end;
    cl->clReleaseEvent(event);
    return has_ended;
}

static bool read_words(Bench *bench, cl_mem buffer, size_t first, size_t count)
{
    return SUCCEEDS(bench->probe, clEnqueueReadBuffer, bench->probe->queue, buffer, CL_TRUE,
                    first * sizeof(uint32_t), count * sizeof(uint32_t), bench->read_back, 0, NULL,
                    NULL);
}

static bool check_words(Bench *bench, size_t count, const char *workload)
{
    Probe *probe = bench->probe;
    uint32_t correct = 0;
    while (correct < count && bench->read_back[correct] == bench->stamp + correct)
        correct++;
    if (correct == count)
        return true;
    channel_announce(probe->channel, "checking the result", NULL);
    probe->message = arena_printf(
        probe->arena, "wrong result: item %" PRIu32 " of '%s' gave %" PRIu32 " instead of %" PRIu32,
        correct, workload, bench->read_back[correct], bench->stamp + correct);
    return false;
}

static bool launch(Bench *bench, BenchKernel which, size_t items, cl_uint rounds, Timing *timing)
{
    Probe *probe = bench->probe;
    const OpenCL *cl = probe->target->cl;
    cl_kernel kernel = bench->kernels[which];
    cl_mem input = which == BENCH_FILL || which == BENCH_STREAM ? bench->data : bench->seeds;
    size_t group_size = MIN(items, bench->group_size);
    cl_event event = NULL;
    bench->stamp++;
    if (!SUCCEEDS(probe, clSetKernelArg, kernel, 0, sizeof(cl_mem), &bench->results) ||
        !probe_succeeded(probe, cl->clSetKernelArg(kernel, 1, sizeof(cl_mem), &input)) ||
        !probe_succeeded(probe, cl->clSetKernelArg(kernel, 2, sizeof rounds, &rounds)) ||
        !probe_succeeded(probe, cl->clSetKernelArg(kernel, 3, sizeof bench->stamp, &bench->stamp)))
        return false;
    channel_announce(probe->channel, "clEnqueueNDRangeKernel", kernel_names[which]);
    int64_t queued = monotonic_ns();
    return probe_succeeded(probe, cl->clEnqueueNDRangeKernel(probe->queue, kernel, 1, NULL, &items,
                                                             &group_size, 0, NULL, &event)) &&
           time_command(bench, event,
                        which == BENCH_ECHO ? CL_PROFILING_COMMAND_QUEUED
                                            : CL_PROFILING_COMMAND_START,
                        queued, timing) &&
           read_words(bench, bench->results, 0, items) &&
           check_words(bench, items, kernel_names[which]);
}

bool run_ping(Bench *bench, uint32_t scale, Timing *timing)
{
    (void)scale;
    *timing = (Timing){.is_max_scale = true};
    return launch(bench, BENCH_ECHO, 1, 0, timing);
}

static bool run_arithmetic(Bench *bench, BenchKernel kernel, uint32_t scale, Timing *timing)
{
    size_t items = bench->arithmetic_groups * bench->group_size;
    uint32_t rounds = MIN(scale, MAX_ROUNDS);
    *timing = (Timing){.amount = (double)items * rounds * OPERATIONS_PER_ROUND *
                                 (double)lanes_of(bench, kernel),
                       .is_max_scale = rounds == MAX_ROUNDS};
    return launch(bench, kernel, items, rounds, timing);
}

bool run_floats(Bench *bench, uint32_t scale, Timing *timing)
{
    return run_arithmetic(bench, BENCH_FLOATS, scale, timing);
}

bool run_doubles(Bench *bench, uint32_t scale, Timing *timing)
{
    return run_arithmetic(bench, BENCH_DOUBLES, scale, timing);
}

bool run_stream(Bench *bench, uint32_t scale, Timing *timing)
{
    size_t groups = (size_t)MIN((uint64_t)scale * GROUPS_PER_UNIT, bench->stream_groups),
           items = groups * bench->group_size;
    if (groups > bench->filled_groups && !launch(bench, BENCH_FILL, items, 0, timing))
        return false;
    bench->filled_groups = MAX(groups, bench->filled_groups);
    *timing = (Timing){.amount = (double)(groups * stream_group_bytes(bench)),
                       .is_max_scale = groups == bench->stream_groups};
    return launch(bench, BENCH_STREAM, items, 0, timing);
}

bool run_transfer(Bench *bench, uint32_t scale, Timing *timing)
{
    Probe *probe = bench->probe;
    size_t words = (size_t)MIN((uint64_t)scale * FIRST_TRANSFER / sizeof(uint32_t),
                               bench->pinned_words),
           bytes = words * sizeof(uint32_t);
    cl_event event = NULL;
    *timing = (Timing){.amount = (double)bytes, .is_max_scale = words == bench->pinned_words};
    bench->mapped[words - 1] = ++bench->stamp;
    bench->filled_groups = 0;
    channel_announce(probe->channel, "clEnqueueWriteBuffer", NULL);
    int64_t queued = monotonic_ns();
    return probe_succeeded(probe, probe->target->cl->clEnqueueWriteBuffer(
                                      probe->queue, bench->data, CL_FALSE, 0, bytes, bench->mapped,
                                      0, NULL, &event)) &&
           time_command(bench, event, CL_PROFILING_COMMAND_START, queued, timing) &&
           read_words(bench, bench->data, words - 1, 1) && check_words(bench, 1, "transfer");
}

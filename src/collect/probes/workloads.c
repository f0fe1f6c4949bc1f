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
    GROUPS_OF_A_UNIT = 16,
};

/* The lines of workloads.cl, which the build turns into C. NULL ends them. */
extern const char *const workload_lines[];

enum {
    SEED_WORDS = 16 * 16,
    OPERATIONS_IN_A_ROUND = 256, /* for each lane */
    MAX_ROUNDS = 1 << 14,        /* llvmpipe cuts a much longer loop short */
    READS_OF_AN_ITEM = 32,       /* vectors, when streaming */
};

static const char *const kernel_names[BENCH_KERNELS] = {[BENCH_ECHO] = "echo",
                                                        [BENCH_FILL] = "fill",
                                                        [BENCH_STREAM] = "stream",
                                                        [BENCH_FLOATS] = "floats",
                                                        [BENCH_DOUBLES] = "doubles"};

/* A processor is at its best with wide vectors, and a GPU with wide groups. */
static size_t lanes_of(const Bench *bench, BenchKernel kernel)
{
    uint64_t preferred =
        answers_number(bench->trial->answers,
                       kernel == BENCH_DOUBLES ? DEVICE_preferred_vector_width_double
                                               : DEVICE_preferred_vector_width_float,
                       0);
    return bench->is_cpu && (preferred == 8 || preferred == 16) ? (size_t)preferred : 4;
}

static size_t bytes_of_a_stream_group(const Bench *bench)
{
    return bench->group_size * READS_OF_AN_ITEM * lanes_of(bench, BENCH_STREAM) * sizeof(uint32_t);
}

static const char *source_for(const Bench *bench, bool with_fp64)
{
    Text source = {0};
    text_printf(&source, "#define READS %d\n#define LANES %zu\n#define DOUBLE_LANES %zu\n",
                READS_OF_AN_ITEM, lanes_of(bench, BENCH_FLOATS),
                with_fp64 ? lanes_of(bench, BENCH_DOUBLES) : 0);
    for (const char *const *line = workload_lines; *line; line++)
        text_add(&source, *line);
    return text_finish(&source, bench->trial->arena);
}

static bool make_kernel(Bench *bench, BenchKernel kernel)
{
    Trial *trial = bench->trial;
    size_t most = 0;
    bench->kernels[kernel] = trial_make_kernel(trial, kernel_names[kernel]);
    if (!bench->kernels[kernel] ||
        !SUCCEEDS(trial, clGetKernelWorkGroupInfo, bench->kernels[kernel], trial->subject->device,
                  CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL))
        return false;
    while (bench->group_size > MAX(most, 1))
        bench->group_size /= 2;
    return true;
}

static bool make_results(Bench *bench, size_t items)
{
    bench->read_back = ARENA_ARRAY(bench->trial->arena, uint32_t, items);
    bench->results =
        trial_make_buffer(bench->trial, CL_MEM_WRITE_ONLY, items * sizeof(uint32_t), NULL);
    return bench->results;
}

bool bench_open(Bench *bench, Trial *trial, bool with_fp64)
{
    bool is_cpu = answers_are_of_cpu(trial->answers);
    *bench = (Bench){
        .trial = trial, .is_cpu = is_cpu, .tick = 1, .group_size = is_cpu ? 1 : GPU_GROUP_SIZE};
    if (!trial_open_queue(trial, CL_QUEUE_PROFILING_ENABLE) ||
        !trial_build(trial, source_for(bench, with_fp64), ""))
        return false;
    for (BenchKernel kernel = 0; kernel < BENCH_KERNELS; kernel++)
        if ((with_fp64 || kernel != BENCH_DOUBLES) && !make_kernel(bench, kernel))
            return false;
    uint32_t ones[SEED_WORDS];
    for (size_t i = 0; i < SEED_WORDS; i++)
        ones[i] = 1;
    bench->seeds =
        trial_make_buffer(trial, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof ones, ones);
    return bench->seeds && make_results(bench, 1);
}

/* Of the memory that it may use, 3/4 are to stream from, 1/8 is pinned, and 1/16 takes results. */
bool bench_stock(Bench *bench)
{
    Trial *trial = bench->trial;
    const Answers *answers = trial->answers;
    size_t budget = (size_t)MIN(MAX_MEMORY, answers_number(answers, DEVICE_global_mem_size, 0) / 8);
    size_t data_bytes =
        (size_t)MIN(budget / 4 * 3, answers_number(answers, DEVICE_max_mem_alloc_size, 0));
    size_t most_groups = budget / 16 / sizeof(uint32_t) / bench->group_size;
    bench->stream_groups = MAX(data_bytes / bytes_of_a_stream_group(bench), 1);
    bench->arithmetic_groups =
        MAX((size_t)MIN(most_groups,
                        answers_number(answers, DEVICE_max_compute_units, 1) * GROUPS_OF_A_UNIT),
            1);
    data_bytes = bench->stream_groups * bytes_of_a_stream_group(bench);
    bench->pinned_words = MIN(MAX_PINNED, data_bytes / 6) / sizeof(uint32_t);
    size_t pinned_bytes = bench->pinned_words * sizeof(uint32_t);
    if (!make_results(bench,
                      MAX(bench->stream_groups, bench->arithmetic_groups) * bench->group_size))
        return false;
    bench->data = trial_make_buffer(trial, CL_MEM_READ_WRITE, data_bytes, NULL);
    bench->pinned = bench->data ? trial_make_buffer(trial, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR,
                                                    pinned_bytes, NULL)
                                : NULL;
    if (!bench->pinned)
        return false;
    bench->mapped = CALL(trial, clEnqueueMapBuffer, trial->queue, bench->pinned, CL_TRUE,
                         CL_MAP_WRITE, 0, pinned_bytes, 0, NULL, NULL, &trial->code);
    if (!trial_created(trial, bench->mapped))
        return false;
    memset(bench->mapped, 0xa5, pinned_bytes);
    return true;
}

/* These calls are not announced, so that a step that failed stays the last. */
void bench_close(const Bench *bench)
{
    const Trial *trial = bench->trial;
    if (bench->mapped &&
        trial->subject->cl->clEnqueueUnmapMemObject(trial->queue, bench->pinned, bench->mapped, 0,
                                                    NULL, NULL) == CL_SUCCESS)
        trial->subject->cl->clFinish(trial->queue);
}

/* Waits for a command, and times it from `since` to its end. Nothing is announced, since that would
 * delay it. Where the times of events stand still, as in early rusticl, the host's clock stands in.
 * A command cannot have taken longer than the host saw it take. */
static bool await(Bench *bench, cl_event event, cl_profiling_info since, int64_t queued, Lap *lap)
{
    Trial *trial = bench->trial;
    const OpenCL *cl = trial->subject->cl;
    cl_ulong start = 0, end = 0;
    lap->queued = queued;
    lap->wait_began = monotonic_ns();
    bool has_ended = trial_succeeded(trial, cl->clWaitForEvents(1, &event));
    lap->wait_ended = monotonic_ns();
    lap->nanoseconds = (double)MAX(lap->wait_ended - queued, 1);
    if (cl->clGetEventProfilingInfo(event, since, sizeof start, &start, NULL) == CL_SUCCESS &&
        cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) ==
            CL_SUCCESS &&
        start && end > start && end != bench->last_end && !bench->ignores_events)
        lap->nanoseconds = MIN(lap->nanoseconds, (double)(end - start) * bench->tick);
    bench->last_end = lap->event_end = end;
    cl->clReleaseEvent(event);
    return has_ended;
}

static bool read_nonblank_text(Bench *bench, cl_mem buffer, size_t first, size_t count)
{
    return SUCCEEDS(bench->trial, clEnqueueReadBuffer, bench->trial->queue, buffer, CL_TRUE,
                    first * sizeof(uint32_t), count * sizeof(uint32_t), bench->read_back, 0, NULL,
                    NULL);
}

static bool check_words(Bench *bench, size_t count, const char *workload)
{
    Trial *trial = bench->trial;
    uint32_t right = 0;
    while (right < count && bench->read_back[right] == bench->stamp + right)
        right++;
    if (right == count)
        return true;
    channel_announce(trial->channel, "checking the result", NULL);
    trial->message = arena_printf(
        trial->arena, "wrong result: item %" PRIu32 " of '%s' gave %" PRIu32 " instead of %" PRIu32,
        right, workload, bench->read_back[right], bench->stamp + right);
    return false;
}

static bool launch(Bench *bench, BenchKernel which, size_t items, cl_uint rounds, Lap *lap)
{
    Trial *trial = bench->trial;
    const OpenCL *cl = trial->subject->cl;
    cl_kernel kernel = bench->kernels[which];
    cl_mem input = which == BENCH_FILL || which == BENCH_STREAM ? bench->data : bench->seeds;
    size_t group_size = MIN(items, bench->group_size);
    cl_event event = NULL;
    bench->stamp++;
    if (!SUCCEEDS(trial, clSetKernelArg, kernel, 0, sizeof(cl_mem), &bench->results) ||
        !trial_succeeded(trial, cl->clSetKernelArg(kernel, 1, sizeof(cl_mem), &input)) ||
        !trial_succeeded(trial, cl->clSetKernelArg(kernel, 2, sizeof rounds, &rounds)) ||
        !trial_succeeded(trial, cl->clSetKernelArg(kernel, 3, sizeof bench->stamp, &bench->stamp)))
        return false;
    channel_announce(trial->channel, "clEnqueueNDRangeKernel", kernel_names[which]);
    int64_t queued = monotonic_ns();
    return trial_succeeded(trial, cl->clEnqueueNDRangeKernel(trial->queue, kernel, 1, NULL, &items,
                                                             &group_size, 0, NULL, &event)) &&
           await(bench, event,
                 which == BENCH_ECHO ? CL_PROFILING_COMMAND_QUEUED : CL_PROFILING_COMMAND_START,
                 queued, lap) &&
           read_nonblank_text(bench, bench->results, 0, items) &&
           check_words(bench, items, kernel_names[which]);
}

bool run_ping(Bench *bench, uint32_t scale, Lap *lap)
{
    (void)scale;
    *lap = (Lap){.is_largest = true};
    return launch(bench, BENCH_ECHO, 1, 0, lap);
}

static bool run_arithmetic(Bench *bench, BenchKernel kernel, uint32_t scale, Lap *lap)
{
    size_t items = bench->arithmetic_groups * bench->group_size;
    uint32_t rounds = MIN(scale, MAX_ROUNDS);
    *lap = (Lap){.amount = (double)items * rounds * OPERATIONS_IN_A_ROUND *
                           (double)lanes_of(bench, kernel),
                 .is_largest = rounds == MAX_ROUNDS};
    return launch(bench, kernel, items, rounds, lap);
}

bool run_floats(Bench *bench, uint32_t scale, Lap *lap)
{
    return run_arithmetic(bench, BENCH_FLOATS, scale, lap);
}

bool run_doubles(Bench *bench, uint32_t scale, Lap *lap)
{
    return run_arithmetic(bench, BENCH_DOUBLES, scale, lap);
}

bool run_stream(Bench *bench, uint32_t scale, Lap *lap)
{
    size_t groups = (size_t)MIN((uint64_t)scale * GROUPS_OF_A_UNIT, bench->stream_groups),
           items = groups * bench->group_size;
    if (groups > bench->filled_groups && !launch(bench, BENCH_FILL, items, 0, lap))
        return false;
    bench->filled_groups = MAX(groups, bench->filled_groups);
    *lap = (Lap){.amount = (double)(groups * bytes_of_a_stream_group(bench)),
                 .is_largest = groups == bench->stream_groups};
    return launch(bench, BENCH_STREAM, items, 0, lap);
}

bool run_transfer(Bench *bench, uint32_t scale, Lap *lap)
{
    Trial *trial = bench->trial;
    size_t words = (size_t)MIN((uint64_t)scale * FIRST_TRANSFER / sizeof(uint32_t),
                               bench->pinned_words),
           bytes = words * sizeof(uint32_t);
    cl_event event = NULL;
    *lap = (Lap){.amount = (double)bytes, .is_largest = words == bench->pinned_words};
    bench->mapped[words - 1] = ++bench->stamp;
    bench->filled_groups = 0;
    channel_announce(trial->channel, "clEnqueueWriteBuffer", NULL);
    int64_t queued = monotonic_ns();
    return trial_succeeded(trial, trial->subject->cl->clEnqueueWriteBuffer(
                                      trial->queue, bench->data, CL_FALSE, 0, bytes, bench->mapped,
                                      0, NULL, &event)) &&
           await(bench, event, CL_PROFILING_COMMAND_START, queued, lap) &&
           read_nonblank_text(bench, bench->data, words - 1, 1) &&
           check_words(bench, 1, "transfer");
}
